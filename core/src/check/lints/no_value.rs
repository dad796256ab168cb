use super::{Draft, Lint, Probe};
use crate::check::{Severity, Stage, cluster::condition};

pub const LINT: Lint = Lint {
    id: "no-value",
    summary: "The metric has no value, and no other check says why.",
    explanation: "\
With data, the query's selectors all find series and its result is still empty: the two sides of an operator may \
have different labels, or a comparison may drop everything. With a paste from the cluster, the HPA's own condition \
is quoted.",
    each,
    is_last_resort: true,
    ..Lint::PLAIN
};

/// What Kubernetes' clients say of an API group that has no APIService, and of a 503.
const API_DOWN: [&str; 2] = ["no custom metrics API", "the server is currently unable to handle the request"];

fn each(probe: &Probe) -> Option<Draft> {
    in_data(probe).or_else(|| in_status(probe))
}

fn in_data(probe: &Probe) -> Option<Draft> {
    let (data, query, reading) = (probe.labelled_data()?, probe.query.as_ref()?, probe.reading.as_ref()?);
    if let Some(failure) = reading.failure.as_ref().filter(|failure| !failure.contains("Replicast")) {
        return Some(
            Draft::error(probe.query_span(), "Prometheus fails this query, so the target is `<unknown>`.")
                .evidence(failure.clone())
                .breaks(Stage::Result),
        );
    }
    let terms = query.term.all();
    let is_filtered = terms.iter().any(|term| term.is_comparison() || term.name().starts_with("absent"));
    let lacks_samples = !data.shows_interval && terms.iter().any(|term| term.range().is_some());
    if reading.failure.is_some() || reading.elements.iter().any(|count| *count > 0) || is_filtered || lacks_samples {
        return None;
    }
    let labels =
        |term: &crate::check::query::Term| probe.read(&query.text[term.span.clone()])?.examples.into_iter().next();
    let mismatch = terms.iter().rev().find_map(|term| {
        let (op, left, right) =
            term.binary().filter(|(_, left, right)| !left.is_scalar && !right.is_scalar && labels(term).is_none())?;
        let [left, right] = [labels(left)?, labels(right)?].map(|labels| labels.without(crate::series::NAME));
        Some((*term, format!("The left of `{op}` has `{left}`, and the right `{right}`.")))
    });
    let (span, evidence) =
        mismatch.map_or_else(|| (probe.query_span(), None), |(term, text)| (probe.span_of(&term.bare), Some(text)));
    let cause = if evidence.is_some() {
        "The two sides have different labels, so no series finds a partner and the query is empty."
    } else {
        "The query is empty throughout the data."
    };
    let draft = Draft::new(
        Severity::error_if(evidence.is_some()),
        span,
        format!("{cause} The autoscaler never sees the load."),
    );
    Some(draft.evidence(evidence).breaks(Stage::Result))
}

fn in_status(probe: &Probe) -> Option<Draft> {
    let spot = &probe.scaler.spot;
    let failed = ["ScalingActive", "Ready"]
        .into_iter()
        .filter_map(|kind| condition(spot, kind))
        .find(|it| it.text(&["status"]) == "False")?;
    let (reason, text) = (failed.text(&["reason"]), failed.text(&["message"]));
    let metrics = &probe.scaler.autoscaler.spec.metrics;
    let named = metrics.iter().position(|metric| text.contains(&metric.name)).unwrap_or(0);
    // The adapter names the object only when it has run the query: `… metric m for services chat`.
    let not_found = text.split_once("could not find the metric ").map(|(_, rest)| rest.split_whitespace().count());
    let (stage, help) = if API_DOWN.iter().any(|words| text.contains(words)) {
        let help = "The metrics API itself does not answer, so its adapter is missing or down. Add what the cluster \
                    says of it: `replicast check --collect` and the Check page give the commands.";
        (Stage::Adapter, help)
    } else if not_found.is_some_and(|words| words <= 3) {
        (Stage::Name, "The adapter does not list this metric. Add its rules, and data from Prometheus, to see why.")
    } else if text.contains("no metrics returned") || not_found.is_some() {
        let help =
            "The adapter answers, but its query is empty for this workload. Add data from Prometheus to see why.";
        (Stage::Quantity, help)
    } else {
        (Stage::Quantity, "Add the adapter's rules and log, and data from Prometheus, to see why.")
    };
    let draft = Draft::error(
        failed.toward(&["reason"]).span(),
        format!("The autoscaler reports `{reason}`, so it does not scale."),
    );
    let draft = draft.evidence(text.to_owned()).breaks(stage);
    (named == probe.index && reason != "ScalingDisabled")
        .then(|| if probe.api == crate::source::Api::Resource { draft } else { draft.help(help) })
}
