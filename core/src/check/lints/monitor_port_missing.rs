use rustc_hash::FxHashMap;

use super::{Draft, Lint};
use crate::check::{Project, yaml::Spot};

pub const LINT: Lint = Lint {
    id: "monitor-port-missing",
    summary: "A ServiceMonitor names a port that its Service does not have.",
    explanation: "\
An endpoint's `port` is the name of a port of the Service: neither a number, nor the container's name for it. With any \
other, Prometheus drops the target without an error, and the series never appear.

Only Services among the files, in the monitor's own namespace, are looked at. One endpoint that matches is enough.",
    whole,
    ..Lint::PLAIN
};

fn whole(project: &Project) -> Vec<Draft> {
    let mut by_label = FxHashMap::<_, Vec<_>>::default();
    for service in project.inputs.of_kind("Service") {
        for label in service.at(&["metadata", "labels"]).iter().flat_map(Spot::entries) {
            by_label.entry(key(service, &label)).or_default().push(service);
        }
    }
    let mut drafts = Vec::new();
    for monitor in project.inputs.of_kind("ServiceMonitor").filter(|it| selects_by_labels_alone(it)) {
        let wanted: Vec<_> = monitor.toward(&["spec", "selector", "matchLabels"]).entries().collect();
        let candidates = wanted.iter().filter_map(|label| by_label.get(&key(monitor, label))).min_by_key(|it| it.len());
        let is_selected = |service: &&&Spot| {
            wanted.iter().all(|label| service.text(&["metadata", "labels", label.key()]) == label.text(&[]))
        };
        let selected = candidates.into_iter().flatten().filter(is_selected);
        let ports: Vec<_> = selected.flat_map(|service| service.each(&["spec", "ports"])).collect();
        drafts.extend(missing(&monitor.each(&["spec", "endpoints"]), &ports));
    }
    drafts
}

fn key(object: &Spot, label: &Spot) -> [String; 3] {
    [object.text(&["metadata", "namespace"]), label.key(), label.text(&[])].map(str::to_owned)
}

fn selects_by_labels_alone(monitor: &Spot) -> bool {
    let is_own = |namespace: &Spot| namespace.text(&[]) == monitor.text(&["metadata", "namespace"]);
    monitor.each(&["spec", "selector", "matchExpressions"]).is_empty()
        && monitor.text(&["spec", "namespaceSelector", "any"]) != "true"
        && monitor.each(&["spec", "namespaceSelector", "matchNames"]).iter().all(is_own)
}

fn missing(endpoints: &[Spot], ports: &[Spot]) -> Option<Draft> {
    let names: Vec<_> = ports.iter().map(|it| it.text(&["name"])).filter(|name| !name.is_empty()).collect();
    let wanted: Vec<_> = endpoints.iter().map(|endpoint| endpoint.get("port")).collect::<Option<_>>()?;
    let first = wanted.first().filter(|_| !ports.is_empty())?;
    wanted.iter().all(|port| !names.contains(&port.text(&[]))).then(|| {
        let message = format!("The Service has no port called `{}`, so this monitor scrapes nothing.", first.text(&[]));
        let evidence =
            (!names.is_empty()).then(|| format!("Its named ports: `{}`.", names[..names.len().min(8)].join("`, `")));
        Draft::warning(first.span(), message)
            .evidence(evidence)
            .help("Name the Service's port that serves the metrics.")
    })
}
