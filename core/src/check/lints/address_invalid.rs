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
it, and it goes after any port or path in the URL. This is a warning, as values that were not given may clear the \
port.",
    each,
    whole,
    ..Lint::PLAIN
};

fn each(probe: &Probe) -> Option<Draft> {
    let Serving::Trigger(trigger) = probe.serving else { return None };
    let (address, spot) = (&trigger.server_address, probe.spot.toward(&["metadata", "serverAddress"]));
    let is_placeholder = has_placeholder(address) || !address.contains(|c: char| c.is_lowercase() || c.is_numeric());
    if address.contains("://") || is_placeholder {
        return None;
    }
    let draft =
        Draft::error(spot.span(), "This address has no scheme, so KEDA cannot send its query.").breaks(Stage::Query);
    // Only a port tells which scheme is meant.
    let authority = address.split('/').next().unwrap_or_default();
    let scheme = match authority.rsplit_once(':').map(|(_, port)| port) {
        Some("443" | "8443") => "https://",
        Some("80" | "8080" | "8428" | "9090") => "http://",
        _ => return Some(draft.help("Write it as `http://host:port` or `https://host:port`.")),
    };
    Some(draft.fix(format!("Put `{scheme}` before it"), spot.splice(&[(0..0, scheme.to_owned())])))
}

fn whole(project: &Project) -> Vec<Draft> {
    let address = project.inputs.setup.adapter.as_ref().and_then(PrometheusAddress::of);
    let mut values = project.inputs.of_kind("").filter_map(|it| it.toward(&[SUBCHART]).at(&["prometheus", "url"]));
    let draft =
        address.filter(|it| it.is_broken() && !has_placeholder(&it.url)).and_then(|address| {
            let url = values.find(|url| url.text(&[]) == address.url)?;
            let message = format!("The chart makes `{}` of this, which the adapter cannot reach.", address.joined());
            Some(Draft::warning(url.span(), message).help(
                "Give only the scheme and the host here, and the rest in `prometheus.port` and `prometheus.path`.",
            ))
        });
    Vec::from_iter(draft)
}
