use super::gaps::{Blame, Gap, edit_selectors, nearest};
use super::{Draft, Lint, Probe};
use crate::{
    catalog,
    check::{Severity, Stage, lint::lacks_data, probe::Serving},
    source::Api,
};

pub const LINT: Lint = Lint {
    id: "series-not-found",
    summary: "A metric name or a label value in a query matches nothing in the data.",
    explanation: "\
Engines rename their metrics between versions, and Prometheus 3 may store `vllm:x` as `vllm_x`. Neither the adapter \
nor KEDA says a word when a selector matches nothing.

It is an error when the data has other series of the same exporter. Otherwise the data may just be incomplete, and \
it is a warning. TGI and TEI report nothing until their first request.",
    each,
    lacks: lacks_data,
    ..Lint::PLAIN
};

fn each(probe: &Probe) -> Option<Draft> {
    let Some(gap) = Gap::first(probe) else { return unlisted(probe) };
    if gap.blame != Blame::Series {
        return None;
    }
    let outcome = match (&probe.serving, gap.is_discovery) {
        _ if gap.is_optional => "The query always takes its default there.",
        (Serving::Trigger(trigger), _) if trigger.ignore_null_values => {
            "KEDA reads the empty result as 0, and never scales up."
        }
        (_, true) => "The adapter never lists the metric, and the target stays `<unknown>`.",
        _ => "The query is empty, and the target stays `<unknown>`.",
    };
    let draft = if gap.label.is_empty() { of_name(probe, &gap, outcome)? } else { of_label(probe, &gap, outcome)? };
    let severity = if gap.is_optional && !gap.label.is_empty() { Severity::Warning } else { draft.severity };
    let stage = if probe.api == Api::Keda { Stage::Series } else { gap.stage() };
    Some(Draft { severity, ..draft }.breaks((!gap.is_optional).then_some(stage)))
}

fn stems(name: &str) -> impl Iterator<Item = &'static str> {
    catalog::readers(name).iter().map(|reader| reader.stem)
}

fn of_name(probe: &Probe, gap: &Gap, outcome: &str) -> Option<Draft> {
    let (data, name) = (&probe.data()?.series, gap.selector.title());
    let exporter = |name: &'_ str| name.split([':', '_']).next().unwrap_or_default().to_owned();
    let is_same = |own: &&str| {
        own.replace(':', "_").eq_ignore_ascii_case(&name.replace(':', "_"))
            || stems(own).any(|stem| stems(name).any(|it| it == stem))
            || own.strip_suffix("_total") == Some(name)
    };
    let same = data.names().find(is_same);
    let near = same.or_else(|| nearest(name, data.names()));
    let is_covered = same.is_some() || data.names().any(|own| exporter(own) == exporter(name));
    let evidence = match near {
        Some(near) => format!("The data has no `{name}`, but it has `{near}`."),
        None if is_covered => format!("The data has no `{name}`."),
        None => format!("The data has no `{name}`, nor anything else of its exporter, so it may be incomplete."),
    };
    let draft =
        Draft::new(Severity::error_if(is_covered), gap.span(probe), format!("No series is called `{name}`. {outcome}"));
    let draft = draft.evidence(evidence).nearest(near.map(str::to_owned));
    let Some(new) = same.or(near.filter(|near| is_typo(name, near))) else { return Some(draft) };
    Some(draft.fix(format!("Read `{new}`"), rename(probe, name, new)))
}

pub fn rename(probe: &Probe, old: &str, new: &str) -> Option<Vec<crate::check::yaml::Edit>> {
    let mut edits = edit_selectors(probe, |selector, text| {
        let place = selector.name_place();
        let start = text[place.clone()].find(old).filter(|_| selector.title() == old).map(|at| place.start + at);
        Vec::from_iter(start.map(|start| (start..start + old.len(), new.to_owned())))
    })?;
    if let Some(entry) = probe.entry().filter(|entry| entry.selector.as_ref().is_some_and(|it| it.title() == old)) {
        // The name that is served must stay.
        entry.rule.literal_name()?;
        if let Some(start) = entry.rule.name_matches.find(old) {
            edits.extend(
                entry.spot.as_ref()?.at(&["name", "matches"])?.splice(&[(start..start + old.len(), new.to_owned())])?,
            );
        }
    }
    Some(edits)
}

fn of_label(probe: &Probe, gap: &Gap, outcome: &str) -> Option<Draft> {
    let (matcher, scaler) = (gap.matcher?, probe.scaler);
    let is_users =
        gap.selector.written(matcher).is_some() || probe.metric.selector.iter().any(|it| it.key == gap.label);
    let has_workload = !scaler.pods.is_empty() || gap.values().is_empty();
    let message = if is_users {
        format!("No series of `{}` has `{matcher}`. {outcome}", gap.selector.title())
    } else {
        format!(
            "No series of `{}` is of {}/{}. {outcome}",
            gap.selector.title(),
            scaler.namespace,
            scaler.autoscaler.target_name
        )
    };
    let is_of_workload =
        crate::check::query::is_pod_label(&gap.label) || crate::check::query::is_namespace_label(&gap.label);
    let near = nearest(&matcher.value, gap.values()).map(|value| format!("{}=\"{value}\"", gap.label));
    let near = gap.other_label().map(|label| format!("{label}{}\"{}\"", matcher.op, matcher.value)).or(near);
    let severity = Severity::error_if(has_workload || (is_users && !is_of_workload));
    let draft = match misspelt_workload(probe).filter(|_| !is_users && !has_workload) {
        Some(name) => Draft::new(severity, scaler.spot.toward(&["spec", "scaleTargetRef", "name"]).span(), message)
            .help(format!("The data has pods of `{name}`. If that is the workload, correct `scaleTargetRef`.")),
        None => Draft::new(severity, gap.span(probe), message),
    };
    Some(draft.evidence(gap.what_is_there()).nearest(near.filter(|_| is_users)))
}

/// It gets no fix, because `llama-7b` and `llama-8b` are as close as a typo.
fn misspelt_workload<'a>(probe: &Probe<'a>) -> Option<&'a str> {
    let workloads = &probe.project.context.dataset?.workloads;
    let here = workloads.iter().filter(|it| it.namespace.as_ref() == Some(&probe.scaler.namespace));
    here.filter_map(|it| it.name.as_deref()).find(|name| is_typo(&probe.scaler.autoscaler.target_name, name))
}

fn is_typo(written: &str, meant: &str) -> bool {
    matches!(strsim::osa_distance(written, meant), 1..=2)
}

/// The cluster's adapter has the rule, and has found no series for it.
fn unlisted(probe: &Probe) -> Option<Draft> {
    let entry = probe.entry().filter(|_| probe.is_listed() == Some(false) && !probe.is_api_down)?;
    let message = format!(
        "The cluster's adapter does not list `{}`, so it has found no series for this rule. The target stays `<unknown>`.",
        probe.asked_name()
    );
    let help = format!(
        "Ask Prometheus for `{}`. A new series is listed only after `--metrics-relist-interval`.",
        entry.rule.series_query.trim()
    );
    Some(Draft::error(entry.spot.as_ref()?.toward(&["seriesQuery"]).span(), message).help(help).breaks(Stage::Series))
}
