use super::spread;
use super::{Draft, Lint, Probe};
use crate::{check::Severity, hpa::Target, replay::Extent, source::Api, units::number};

pub const LINT: Lint = Lint {
    id: "total-with-value-target",
    summary: "A total over pods has a `Value` target, so replicas multiply without converging.",
    explanation: "\
With `Value` the HPA multiplies the ready replicas by value ÷ target, and expects the value to fall. A total does \
not fall when pods are added, so it multiplies again until the maximum, or shrinks to the minimum.

`AverageValue` with the same number means that much per replica.",
    each,
    ..Lint::OF_QUERY
};

fn each(probe: &Probe) -> Option<Draft> {
    if !matches!(probe.metric.target, Target::Value(_)) || spread::extent(probe)? != Extent::Total {
        return None;
    }
    let (target, max) = (probe.metric.target.amount(), probe.scaler.autoscaler.spec.max_replicas);
    let tolerance = crate::hpa::Tolerance::of(probe.scaler.autoscaler.spec.behavior.as_ref()).up;
    let above =
        probe.reading.as_ref().and_then(|reading| reading.last().filter(|value| *value > (1.0 + tolerance) * target));
    let evidence = above.map(|value| {
        format!("It reads {} against {}, so each step multiplies the replicas by {}, up to {max}. Per replica, it asks for {}.", probe.amount(value), number(target), number(value / target), number((value / target).ceil()))
    });
    let span =
        if probe.api == Api::Keda { probe.spot.toward(&["metricType"]) } else { probe.target_spot().toward(&["type"]) }
            .span();
    let message = "The query gives a total, which more pods do not lower. With a `Value` target the HPA multiplies the replicas again and again.";
    let is_certain = above.is_some()
        && probe.has_pod_sources(&probe.query.as_ref()?.term)
        && !super::queue_only_signal::is_queue_only(probe);
    Some(
        Draft::new(Severity::error_if(is_certain), span, message)
            .evidence(evidence)
            .fix("Use `AverageValue`", spread::retype(probe, "AverageValue")),
    )
}
