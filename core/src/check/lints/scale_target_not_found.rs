use super::{Draft, Lint};
use crate::check::{Project, cluster::condition, scaler::Scaler};

pub const LINT: Lint = Lint {
    id: "scale-target-not-found",
    summary: "`scaleTargetRef` does not lead to the workload.",
    explanation: "\
The HPA looks for that kind and name in its own namespace. If there is none, it reports `FailedGetScale` and reads no \
metric at all.

That condition in a paste from the cluster is an error. A workload among the files that has the name but another kind \
is a warning.",
    whole,
    ..Lint::PLAIN
};

fn whole(project: &Project) -> Vec<Draft> {
    project.scalers.iter().filter_map(|scaler| find(project, scaler)).collect()
}

fn find(project: &Project, scaler: &Scaler) -> Option<Draft> {
    let (kind, name) = (&scaler.autoscaler.target_kind, &scaler.autoscaler.target_name);
    let reference = scaler.spot.toward(&["spec", "scaleTargetRef"]);
    let namesake = project.inputs.namesakes(&scaler.autoscaler).next().filter(|_| scaler.workload.is_none());
    // A Rollout or an operator's object often has a Deployment of its own name.
    let namesake = namesake.filter(|_| matches!(&**kind, "Deployment" | "StatefulSet"));
    let failure = condition(&scaler.spot, "AbleToScale").filter(|it| it.text(&["reason"]) == "FailedGetScale");
    let span = reference.toward(&[if namesake.is_some() { "kind" } else { "name" }]).span();
    let draft = match (failure, namesake) {
        (Some(failure), _) => {
            let cause = failure.text(&["message"]);
            let draft =
                Draft::error(span, format!("The HPA cannot get the scale of the {kind} `{name}`, so it does nothing."))
                    .evidence(cause.to_owned());
            let help = format!("Compare the kind and the name with `kubectl get deploy,sts -n {}`.", scaler.namespace);
            if cause.contains("not found") { draft.help(help) } else { draft }
        }
        (None, Some(other)) => Draft::warning(
            span,
            format!("`{name}` is a {}, not a {kind}. The autoscaler will not find it.", other.kind),
        ),
        (None, None) => return None,
    };
    let Some(other) = namesake else { return Some(draft) };
    let edit = reference.put(&["kind"], other.kind.as_str().into());
    Some(draft.fix(format!("Scale the {}", other.kind), edit.map(|edit| vec![edit])))
}
