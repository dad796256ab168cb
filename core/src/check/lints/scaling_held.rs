use super::{Draft, Lint};
use crate::check::{Project, scaler::Scaler};

pub const LINT: Lint = Lint {
    id: "scaling-held",
    summary: "A setting keeps the autoscaler from adding replicas, whatever the load.",
    explanation: "\
KEDA's annotations `paused`, `paused-replicas` and `paused-scale-out`, `selectPolicy: Disabled` under `scaleUp`, and a \
maximum that equals the minimum all have their uses, during maintenance for instance. They are easily left behind, and \
the metrics look healthy all the while.",
    whole,
    ..Lint::PLAIN
};

fn whole(project: &Project) -> Vec<Draft> {
    project.scalers.iter().filter_map(|it| paused(it).or_else(|| disabled(it)).or_else(|| pinned(it))).collect()
}

fn paused(scaler: &Scaler) -> Option<Draft> {
    let pause = scaler.autoscaler.keda.as_ref()?.pause.as_ref()?;
    let annotation = scaler.spot.toward(&["metadata", "annotations", pause]);
    let message = if pause.ends_with("replicas") {
        format!("This holds the workload at {}, whatever the load.", annotation.text(&[]))
    } else {
        "KEDA adds no replica while this is set.".to_owned()
    };
    Some(Draft::warning(annotation.key_span(), message).help("Remove the annotation to resume."))
}

fn disabled(scaler: &Scaler) -> Option<Draft> {
    let policy = scaler.spot.at(&[scaler.behavior_path(), &["scaleUp", "selectPolicy"]].concat())?;
    (policy.text(&[]) == "Disabled").then(|| {
        Draft::warning(policy.span(), "Scaling up is turned off, so the workload can only shrink.")
            .help("Remove `selectPolicy`, or set it to `Max`.")
    })
}

fn pinned(scaler: &Scaler) -> Option<Draft> {
    let spec = &scaler.autoscaler.spec;
    (spec.min_replicas == spec.max_replicas && !scaler.reaches_zero()).then(|| {
        let message =
            format!("The minimum and the maximum are both {}, so the count never changes.", spec.max_replicas);
        Draft::warning(scaler.maximum_spot().span(), message)
    })
}
