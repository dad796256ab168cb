use super::{Draft, Lint, Probe};
use crate::{
    check::{Project, Stage, inputs::has_placeholder, probe::Serving},
    config::chart::{PrometheusAddress, SUBCHART},
};

pub const LINT: Lint = Lint {
    id: "address-invalid",
    summary: "Prometheus's address is written so that no request can reach it.",
    explanation: "\
KEDA puts the API's path straight after `serverAddress`, which must therefore start with `http://` or `https://`.

The adapter's chart joins `prometheus.url`, `prometheus.port` and `prometheus.path`. The port is 9090 unless you set \
it, so a URL with a port of its own ends up with two. This is a warning, as values that were not given may clear the \
port.",
    each,
    whole,
    ..Lint::PLAIN
};

fn each(probe: &Probe) -> Option<Draft> {
    let Serving::Trigger(trigger) = probe.serving else { return None };
    let (address, spot) = (&trigger.server_address, probe.spot.toward(&["metadata", "serverAddress"]));
    (!address.contains("://") && !address.is_empty() && !has_placeholder(address)).then(|| {
        Draft::error(spot.span(), "This address has no scheme, so KEDA cannot send its query.")
            .fix("Put `http://` before it", spot.splice(&[(0..0, "http://".to_owned())]))
            .breaks(Stage::Query)
    })
}

fn whole(project: &Project) -> Vec<Draft> {
    let address = project.inputs.setup.adapter.as_ref().and_then(PrometheusAddress::of);
    let mut values = project.inputs.of_kind("").filter_map(|it| it.toward(&[SUBCHART]).at(&["prometheus", "url"]));
    let draft = address.filter(PrometheusAddress::has_two_ports).and_then(|address| {
        let url = values.find(|url| url.text(&[]) == address.url)?;
        let message = format!("The chart makes `{}` of this, which the adapter cannot reach.", address.joined());
        Some(Draft::warning(url.span(), message).help("Give the port in `prometheus.port` only."))
    });
    Vec::from_iter(draft)
}
