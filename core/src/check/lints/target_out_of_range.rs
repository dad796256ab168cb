use super::bounds;
use super::{Draft, Lint, Probe};
use crate::{
    catalog,
    check::{
        Severity,
        query::{Selector, core_of},
    },
    quantity::Quantity,
    source::Api,
    units::number,
};

pub const LINT: Lint = Lint {
    id: "target-out-of-range",
    summary: "The target is outside what the query can produce, usually through a unit mistake.",
    explanation: "\
vLLM's cache gauge runs from 0 to 1 despite the `perc` in its name, so three quarters is `750m`. DCGM's utilization \
runs from 0 to 100. Most latencies are in seconds, and Triton's are in microseconds. In a Kubernetes quantity `m` is \
a thousandth and `M` a million.

A target above the range never scales up. One far below it is always exceeded, and the workload stays at its \
maximum.",
    each,
    ..Lint::OF_QUERY
};

/// No server that is in use answers more slowly, in seconds.
const SLOWEST: [(&str, f64); 4] =
    [("inter_token", 10.0), ("per_output_token", 10.0), ("first_token", 200.0), ("", 1000.0)];
/// What an idle Triton waits, at most, in microseconds.
const IDLE_QUEUE: f64 = 100.0;
/// Half a waiting request per pod is a target that people mean.
const FEWEST_REQUESTS: f64 = 0.5;
const MOST_REQUESTS: f64 = 1e6;

fn each(probe: &Probe) -> Option<Draft> {
    let (term, target) = (&probe.query.as_ref().filter(|_| !probe.has_formula())?.term, probe.metric.target.amount());
    let range = probe.reading.as_ref().and_then(|reading| reading.lowest().zip(reading.highest()));
    let evidence = range.map(|(lowest, highest)| {
        format!("In the data it runs from {} to {}.", probe.amount(lowest), probe.amount(highest))
    });
    let draft = |severity, message: String| {
        Draft::new(severity, probe.amount_spot().span(), message).evidence(evidence.clone())
    };
    let (written, never) = (number(target), "The autoscaler never scales up on it.");
    let source = *term.sources().first()?;
    let is_exceeded = range.is_some_and(|(_, highest)| highest > target * probe.ready_pods().max(1) as f64);
    if let Some(ceiling) = bounds::ceiling(probe).filter(|ceiling| target >= *ceiling && !is_exceeded) {
        let is_fraction = bounds::of_series(source) == Some(1.0) && ceiling < 100.0;
        let cause = if is_fraction {
            format!("`{}` runs from 0 to 1", source.title())
        } else {
            format!("The query never gives more than {}", number(ceiling))
        };
        let draft = draft(Severity::Error, format!("{cause}, so a target of {written} is never exceeded. {never}"));
        return Some(if is_fraction && (10.0..100.0).contains(&target) {
            rescale(draft, probe, target / 100.0)
        } else {
            draft
        });
    }
    if let Some((cap, flag, is_given)) = bounds::engine_cap(probe).filter(|(cap, ..)| target >= *cap) {
        let whose = if is_given { "" } else { "the default of " };
        return Some(draft(
            Severity::Warning,
            format!(
                "A pod never shows more than {} ({whose}`{flag}`), so a target of {written} is never exceeded. {never}",
                number(cap)
            ),
        ));
    }
    let always = "The workload runs to its maximum and stays there.";
    let is_percent =
        bounds::ceiling(probe).is_some_and(|ceiling| ceiling >= 100.0) && bounds::of_series(source).is_some();
    if is_percent && target <= 1.0 {
        let draft = draft(
            Severity::Warning,
            format!(
                "The query gives percent, from 0 to 100, and any work at all exceeds a target of {written}. {always}"
            ),
        );
        return Some(rescale(draft, probe, target * 100.0));
    }
    let is_of_requests = counts_requests(probe, source);
    if is_of_requests && target >= MOST_REQUESTS && !is_exceeded {
        let message = format!("This is {written} requests; in a quantity, `M` is a million. {never}");
        return Some(draft(Severity::Warning, message));
    }
    if is_of_requests && probe.amount_spot().text(&[]).ends_with('m') && target < FEWEST_REQUESTS {
        let message = format!("`m` is a thousandth, so this is {written} requests, which one exceeds. {always}");
        return Some(rescale(draft(Severity::Warning, message), probe, target * 1000.0));
    }
    let slowest =
        SLOWEST.iter().find(|(part, _)| source.title().contains(part)).map_or(f64::MAX, |(_, seconds)| *seconds);
    let is_mean = core_of(term).ratio().is_some() || core_of(term).name() == "histogram_quantile";
    let message = match (probe.time_unit(), range) {
        (Some("s"), _) if target >= slowest && !is_exceeded => {
            format!("The query gives seconds, and a target of {written} looks like milliseconds. {never}")
        }
        (Some("µs"), _) if target < IDLE_QUEUE => format!(
            "The query gives microseconds, and even an idle server waits about 50, against a target of {written}. {always}"
        ),
        (_, Some((lowest, _)))
            if lowest > 1000.0 * target * probe.ready_pods().max(1) as f64 && !super::raw_counter::applies(probe) =>
        {
            format!(
                "The query is always over a thousand times the target of {written}, which looks like another unit. {always}"
            )
        }
        (_, Some((_, highest)))
            if (is_mean || is_of_requests)
                && highest > 0.0
                && highest * 1000.0 < target
                && probe.time_unit().is_none() =>
        {
            format!(
                "The query never reaches a thousandth of the target of {written}, which looks like another unit. {never}"
            )
        }
        (_, Some((_, highest)))
            if highest > 0.0
                && highest <= 1.0
                && target >= 10.0
                && is_named_fraction(source.title())
                && bounds::of_series(source).is_none() =>
        {
            format!("The query looks like a fraction, and the target of {written} like percent. {never}")
        }
        _ => return None,
    };
    Some(draft(Severity::Warning, message))
}

fn counts_requests(probe: &Probe, source: &Selector) -> bool {
    let is_count = |name: &str| catalog::readers(name).iter().any(|reader| reader.metric.unit == "requests");
    source.all_names(is_count) && probe.query.as_ref().is_some_and(|query| bounds::is_plain(&query.term))
}

fn is_named_fraction(name: &str) -> bool {
    ["_ratio", "_fraction", "_perc", "_utilization", "_usage"].iter().any(|end| name.ends_with(end))
}

fn rescale(draft: Draft, probe: &Probe, target: f64) -> Draft {
    let milli = (target * 1000.0).round();
    let written = if probe.api == Api::Keda {
        (milli / 1000.0).to_string()
    } else {
        Quantity::from_milli(milli as i64).to_string()
    };
    let is_json_number = probe.amount_spot().node.style == crate::config::tree::Style::Plain
        && probe.target_spot().node.style != crate::config::tree::Style::Plain;
    let written = if is_json_number { (milli / 1000.0).to_string() } else { written };
    draft.fix(format!("Set the target to `{written}`"), probe.amount_spot().set(&written))
}
