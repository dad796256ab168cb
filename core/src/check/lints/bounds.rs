//! The most that a query can give, in the terms of its target.

use super::spread;
use crate::{
    catalog::{self, Reader},
    check::{
        probe::Probe,
        query::{Selector, Term, core_of},
    },
    hpa::Target,
    replay::Extent,
};

/// Without data, a pod is taken to have at most this many devices or engines.
const MOST_SERIES_PER_POD: f64 = 8.0;

/// What a target's number is held against can never be above this.
pub fn ceiling(probe: &Probe) -> Option<f64> {
    let per_pod = of_term(probe, &probe.query.as_ref().filter(|_| !probe.has_formula())?.term)?;
    let is_total = matches!(probe.metric.target, Target::Value(_)) && spread::extent(probe) != Some(Extent::PerPod);
    Some(per_pod * if is_total { f64::from(probe.scaler.autoscaler.spec.max_replicas) } else { 1.0 })
}

fn of_term(probe: &Probe, term: &Term) -> Option<f64> {
    if let Some(selector) = term.selector() {
        return of_series(selector);
    }
    let first = || of_term(probe, term.parts.first()?);
    match (term.name(), term.binary()) {
        ("sum", _) if term.parts[0].all().iter().any(|inner| inner.aggregate().is_some()) => first(),
        ("sum", _) => Some(first()? * series_per_pod(probe, term)),
        (
            "avg" | "max" | "min" | "quantile" | "topk" | "avg_over_time" | "max_over_time" | "min_over_time"
            | "last_over_time" | "label_replace",
            _,
        ) => first(),
        ("clamp_max", _) if term.extent == Some(Extent::PerPod) => {
            Some(term.parts.last()?.constant()?.min(first().unwrap_or(f64::MAX)))
        }
        ("histogram_quantile", _) => highest_bucket(probe, term),
        (_, Some(("*", left, right))) => Some(
            left.constant().or_else(|| of_term(probe, left))? * right.constant().or_else(|| of_term(probe, right))?,
        ),
        (_, Some(("/", left, right))) => {
            right.constant().map_or_else(|| is_share(left, right).then_some(1.0), |divisor| Some(first()? / divisor))
        }
        (_, Some(("or", _, right))) => Some(first()?.max(right.constant().or_else(|| of_term(probe, right))?)),
        (_, Some((">" | ">=", _, right))) if right.constant().is_some() => first().map(|ceiling| ceiling.max(1.0)),
        ("", None) if term.range().is_some() => first(),
        _ => None,
    }
    .filter(|ceiling| *ceiling > 0.0)
}

pub fn of_series(selector: &Selector) -> Option<f64> {
    let patterns = catalog::series_patterns();
    let of_name = |name: &str| {
        let is_whole = |reader: &&Reader| {
            reader.metric.series.len() == 1
                && reader
                    .metric
                    .filter
                    .as_ref()
                    .is_none_or(|filter| selector.matchers.iter().any(|it| it.to_string() == *filter))
        };
        let known = catalog::readers(name).iter().filter(is_whole).find_map(|reader| reader.metric.ceiling);
        known.or(patterns.fractions.has(name).then_some(1.0)).or(patterns.percentages.has(name).then_some(100.0))
    };
    selector.names.iter().map(|name| of_name(name)).reduce(|one, other| Some(one?.max(other?)))?
}

/// Memory in use over all of it.
fn is_share(dividend: &Term, divisor: &Term) -> bool {
    let is_memory =
        |term: &Term| term.sources().iter().all(|it| it.all_names(super::signal_ignores_load::is_reserved_memory));
    let is_all =
        divisor.sources().iter().any(|it| it.title().to_lowercase().contains("total")) || divisor.sources().len() > 1;
    is_memory(dividend)
        && is_memory(divisor)
        && is_all
        && std::ptr::eq(core_of(dividend), dividend)
        && dividend.name() == core_of(divisor).name()
}

fn series_per_pod(probe: &Probe, term: &Term) -> f64 {
    let selected = probe
        .data()
        .zip(term.sources().first().copied())
        .map_or(0, |(data, selector)| selector.select(&data.series).len());
    if selected == 0 || probe.scaler.pods.is_empty() {
        MOST_SERIES_PER_POD
    } else {
        selected.div_ceil(probe.scaler.pods.len()) as f64
    }
}

fn highest_bucket(probe: &Probe, call: &Term) -> Option<f64> {
    let buckets = call.sources().first()?.select(&probe.data()?.series);
    buckets
        .iter()
        .filter_map(|series| series.labels().get("le")?.parse().ok())
        .filter(|bound: &f64| bound.is_finite())
        .reduce(f64::max)
}

/// Whether it only adds series up or picks among them, and so keeps their unit.
pub fn is_plain(term: &Term) -> bool {
    term.all()
        .iter()
        .all(|it| it.selector().is_some() || it.aggregate().is_some() || matches!(it.binary(), Some(("+", ..))))
}

/// Where the engine stops taking requests, the flag that sets it, and whether the workload's manifest gives it.
pub fn engine_cap(probe: &Probe) -> Option<(f64, &'static str, bool)> {
    let term = &probe.query.as_ref().filter(|_| !probe.has_formula())?.term;
    let is_per_pod =
        matches!(probe.metric.target, Target::AverageValue(_)) || spread::extent(probe) == Some(Extent::PerPod);
    let names: Vec<_> = term.sources().into_iter().flat_map(|selector| &selector.names).collect();
    let readers = catalog::readers(names.first().filter(|_| is_plain(term) && is_per_pod)?);
    let images =
        || probe.scaler.workload.iter().flat_map(|workload| &workload.containers).map(|container| &container.image);
    let runs = |reader: &&Reader| {
        reader.engine.is_some_and(|engine| engine.images.iter().any(|part| images().any(|image| image.contains(part))))
    };
    let reader = readers.iter().find(runs).or(readers.first())?;
    let usual = reader.metric.cap.as_ref().map(|cap| (&*cap.flag, cap.value));
    // The batch's limit does not hold the queue.
    let is_batch = names.iter().all(|name| catalog::readers(name).iter().any(|it| it.metric.id == "batch-size"));
    let workload = probe.scaler.workload.filter(|_| usual.is_some() || is_batch);
    let given = workload.and_then(|workload| workload.limit(reader.engine?, reader.metric));
    let (flag, cap) = given.or(usual)?;
    // The data may show that the limit was raised some other way.
    let is_passed = |cap: f64| {
        probe.data().is_some_and(|data| {
            term.sources()
                .iter()
                .flat_map(|it| it.select(&data.series))
                .any(|it| it.values().iter().any(|value| *value > cap))
        })
    };
    (!is_passed(cap)).then_some((cap, flag, given.is_some()))
}
