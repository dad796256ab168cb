use super::{Draft, Lint, Probe, queue_only_signal::is_queue_only, spread};
use crate::{
    catalog,
    check::lint::lacks_data,
    generate::{Hardware, Preset},
    hpa::Target,
    replay::Extent,
    series::Series,
    time::{MINUTE, Millis},
    units::{number, rough_duration},
};

pub const LINT: Lint = Lint {
    id: "queue-below-target",
    summary: "In the data, requests queue up while the metric stays below its target.",
    explanation: "\
The pods are full, and the autoscaler sees no reason to add one. It may even remove some. Usually the target is for a \
larger batch than these pods run.

Queues count when most pods' are as long as the engine's default target for queue size, for two minutes in a row. \
Autoscalers with several metrics are not judged.",
    each,
    lacks: lacks_data,
    is_symptom: true,
    ..Lint::PLAIN
};

const SHORTEST: Millis = 2 * MINUTE;

fn each(probe: &Probe) -> Option<Draft> {
    if probe.scaler.autoscaler.spec.metrics.len() > 1 || probe.has_formula() || is_queue_only(probe) {
        return None;
    }
    let (steps, reading, target) = (probe.data()?.steps, probe.reading.as_ref()?, probe.metric.target.amount());
    let is_shared = matches!(probe.metric.target, Target::AverageValue(_))
        && !probe.metric.kind.is_per_pod()
        && spread::extent(probe) == Some(Extent::Total);
    let (queues, long) = queues(probe)?;
    let unanswered = steps.times().zip(&reading.values).map(|(time, value)| {
        let mut lengths: Vec<_> = queues.iter().filter_map(|queue| queue.value_at(time)).collect();
        let (pods, middle) = (lengths.len() as f64, lengths.len().checked_sub(1)? / 2);
        // One pod's queue is a matter of routing, which more replicas would not mend.
        let waiting = *lengths.select_nth_unstable_by(middle, f64::total_cmp).1;
        let value = (*value)? / if is_shared { pods } else { 1.0 };
        (waiting >= long && value < target).then_some((waiting, value))
    });
    let unanswered: Vec<_> = unanswered.collect();
    let stretch = unanswered.split(Option::is_none).max_by_key(|stretch| stretch.len())?;
    let length = Some((stretch.len() as Millis - 1) * steps.step).filter(|length| *length >= SHORTEST)?;
    let (waiting, value) = stretch.iter().flatten().max_by(|one, other| one.0.total_cmp(&other.0))?;
    let evidence = format!(
        "For {}, up to {} requests wait at the median pod, and the metric then reads {}{}.",
        rough_duration(length),
        number(waiting.round()),
        probe.amount(*value),
        if is_shared { " per replica" } else { "" }
    );
    let message = format!("Requests queue up below the target of {}, so no replica is added for them.", number(target));
    Some(
        Draft::warning(probe.amount_spot().span(), message)
            .evidence(evidence)
            .help("Set the target below what the metric reads when a queue starts."),
    )
}

/// The queue of each of the workload's pods, and the length that counts as long.
fn queues<'a>(probe: &Probe<'a>) -> Option<(Vec<&'a Series>, f64)> {
    let series = &probe.data()?.series;
    series.names().find_map(|name| {
        let metric = catalog::readers(name).iter().find(|reader| reader.metric.id == "queue-size")?.metric;
        let own: Vec<_> = series.named(name).filter(|it| probe.scaler.pod_label(it.labels()).is_some()).collect();
        let pods: rustc_hash::FxHashSet<_> =
            own.iter().filter_map(|it| it.labels().get(probe.scaler.pod_label(it.labels())?)).collect();
        // With several series to a pod, their number is not that of the replicas.
        (!own.is_empty() && own.len() == pods.len())
            .then(|| (own, metric.target(Preset::Recommended, Hardware::Cpu).value))
    })
}
