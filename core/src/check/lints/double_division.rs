use super::spread;
use super::{Draft, Lint, Probe};
use crate::{
    check::{Severity, query::core_of},
    hpa::Target,
    replay::Extent,
    source::Api,
    units::{count, number},
};

pub const LINT: Lint = Lint {
    id: "double-division",
    summary: "A value that is not a total over pods is divided by the replica count.",
    explanation: "\
With `AverageValue` on an Object or External metric, the HPA divides by the replicas. That is KEDA's default. A \
mean, a share or a latency is then divided a second time, and the more replicas there are, the lighter the load \
looks.

Use a sum, or a target of type `Value`.",
    each,
    ..Lint::OF_QUERY
};

fn each(probe: &Probe) -> Option<Draft> {
    if !matches!(probe.metric.target, Target::AverageValue(_)) || spread::extent(probe)? != Extent::PerPod {
        return None;
    }
    let (core, target) = (core_of(&probe.query.as_ref()?.term), probe.metric.target.amount());
    let pods = probe.ready_pods();
    let counts = |value: f64| ((value / target).ceil(), (value / target * pods as f64).ceil());
    let matters = |value: &f64| counts(*value).0 < counts(*value).1;
    let telling = probe.reading.as_ref().and_then(|reading| reading.last().filter(matters).or(reading.highest()));
    let evidence = telling.filter(matters).map(|value| {
        let (asked, needed) = counts(value);
        format!(
            "With {} it reads {} against {}. The HPA asks for {}, where it should ask for {}.",
            count(pods, "pod"),
            probe.amount(value),
            number(target),
            number(asked),
            number(needed)
        )
    });
    let kind = if probe.api == Api::Keda && probe.spot.get("metricType").is_none() {
        "KEDA's default, `AverageValue`,"
    } else {
        "`AverageValue`"
    };
    let message = format!(
        "The query gives a mean, a share or a latency, and {kind} divides it by the replicas again. The workload gets too few."
    );
    let is_mean = core.name() == "avg"
        && core.parts[0].all().iter().all(|term| term.ratio().is_none() && !term.name().starts_with("histogram_"));
    let span = if core.name().is_empty() { probe.amount_spot().span() } else { probe.span_of(&core.name_span()) };
    let draft = Draft::new(Severity::error_if(evidence.is_some()), span, message).evidence(evidence);
    // One series per pod makes the sum the total of the same mean; an engine may have several.
    let is_summable = is_mean
        && probe.api == Api::Keda
        && probe.has_pod_sources(core)
        && core.sources().iter().all(|it| it.all_names(is_amount));
    Some(if is_summable {
        draft.fix("Take the sum", probe.edits(&[(core.name_span(), "sum".to_owned())]))
    } else {
        draft.fix("Use a target of type `Value`", spread::retype(probe, "Value"))
    })
}

fn is_amount(name: &str) -> bool {
    crate::catalog::readers(name).iter().any(|reader| reader.metric.query.total)
}
