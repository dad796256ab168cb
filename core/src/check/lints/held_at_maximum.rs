use super::{Draft, Lint};
use crate::check::{Project, cluster::condition, scaler::Scaler};

pub const LINT: Lint = Lint {
    id: "held-at-maximum",
    summary: "The HPA reports that it wants more replicas than its maximum.",
    explanation: "\
This is the condition `ScalingLimited` with the reason `TooManyReplicas`, in a paste from the cluster. Either the load \
has outgrown the maximum, or the target is too low. A replay of the data says how many replicas were wanted, and when.",
    whole,
    ..Lint::PLAIN
};

fn whole(project: &Project) -> Vec<Draft> {
    project.scalers.iter().filter_map(find).collect()
}

fn find(scaler: &Scaler) -> Option<Draft> {
    let limited = condition(&scaler.spot, "ScalingLimited")?;
    (limited.text(&["status"]) == "True" && limited.text(&["reason"]) == "TooManyReplicas").then(|| {
        let message = format!("The HPA wants more than its maximum of {}.", scaler.autoscaler.spec.max_replicas);
        Draft::warning(scaler.maximum_spot().span(), message).help("Raise the maximum or the target.")
    })
}
