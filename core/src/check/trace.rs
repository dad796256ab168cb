//! The chain of one metric, link by link. A link is healthy only if the data or the cluster shows it.

use super::{
    Stage, State, Trace, TraceLink,
    cluster::condition,
    lint::Draft,
    probe::{Probe, Serving},
};
use crate::{
    hpa::{self, Basis, Controller, Observation, Phase, PodGroup, PodReading, PodReadings, Spec, Target},
    quantity::Quantity,
    source::Api,
    units::{count, number},
};

const RULES: &str = "Give the adapter's ConfigMap or Helm values to follow this link.";
const DATA: &str = "Give data to see it.";

type Seen = (State, String);
type Look = fn(&Probe) -> Seen;

pub fn trace<'a>(probe: &Probe, drafts: impl Iterator<Item = &'a Draft>) -> Trace {
    let broken =
        drafts.filter_map(|draft| Some((draft.breaks?, draft))).min_by_key(|(stage, draft)| (*stage, draft.severity));
    let has_cluster = probe.project.cluster.api(probe.api).is_some_and(|api| api.service.is_some());
    let is_adapters = matches!(probe.api, Api::Custom | Api::External);
    let stages: [(_, _, Look); 8] = [
        (Stage::Adapter, has_cluster, adapter),
        (Stage::Series, !matches!(probe.serving, Serving::Elsewhere), series),
        (Stage::Labels, is_adapters, labels),
        (Stage::Name, is_adapters, name),
        (Stage::Query, !matches!(probe.serving, Serving::Elsewhere), query),
        (Stage::Result, !matches!(probe.serving, Serving::Elsewhere), result),
        (Stage::Quantity, true, quantity),
        (Stage::Proposal, true, proposal),
    ];
    let links = stages.into_iter().filter_map(|(stage, applies, look)| {
        let ((state, detail), nearest) = match broken {
            Some((at, draft)) if at == stage => {
                ((State::Broken, draft.evidence.clone().unwrap_or(draft.message.clone())), draft.nearest.clone())
            }
            _ if !applies => return None,
            Some((at, _)) if at < stage => {
                let written = probe.query.as_ref().filter(|_| stage == Stage::Query);
                ((State::Unreached, written.map(|query| shortened(&query.expanded)).unwrap_or_default()), None)
            }
            _ => (look(probe), None),
        };
        Some(TraceLink { stage, state, detail, nearest })
    });
    let is_served = broken.is_none_or(|(stage, _)| stage >= Stage::Result);
    Trace {
        autoscaler: probe.scaler.label(),
        metric: probe.metric.name.clone(),
        links: links.collect(),
        value: probe.reading.as_ref().and_then(super::reading::Reading::last).filter(|_| is_served),
    }
}

fn seen_if(is_seen: bool, detail: impl Into<String>) -> Seen {
    (if is_seen { State::Healthy } else { State::Unseen }, detail.into())
}

fn unseen(probe: &Probe) -> Seen {
    let why = match probe.serving {
        Serving::NoRules => RULES,
        Serving::NotServed | Serving::BadRequest(_) => "No rule leads to this metric.",
        Serving::Elsewhere if probe.api == Api::Resource => "It comes from the resource metrics API, not from a query.",
        Serving::Elsewhere => "It comes from a scaler other than Prometheus.",
        _ if probe.query.is_none() && probe.entry().is_some() => "The query cannot be run.",
        _ if probe.data().is_some() => "The data does not show it.",
        _ => DATA,
    };
    seen_if(false, probe.unsupported.as_deref().unwrap_or(why))
}

fn adapter(probe: &Probe) -> Seen {
    let Some(service) = probe.project.cluster.api(probe.api).and_then(|api| api.service) else { return unseen(probe) };
    let is_available = condition(service, "Available").is_some_and(|it| it.text(&["status"]) == "True");
    let state = if is_available { "is available" } else { "is defined; its status was not given" };
    seen_if(is_available, format!("`{}` {state}.", service.text(&["metadata", "name"])))
}

fn series(probe: &Probe) -> Seen {
    let (found, what) = match (&probe.serving, &probe.query, probe.data()) {
        (Serving::Rule { entry, series, .. }, ..) => {
            (probe.discovered(entry, series).count(), entry.rule.series_query.trim().to_owned())
        }
        (_, Some(query), data) => {
            let selectors = query.term.selectors();
            let mut titles: Vec<_> = selectors.iter().map(|selector| selector.title()).collect();
            titles.dedup();
            (data.map_or(0, |data| selectors.iter().map(|it| it.select(&data.series).len()).sum()), titles.join("`, `"))
        }
        _ if probe.is_listed() == Some(true) => return seen_if(true, "The adapter has discovered some."),
        _ => return unseen(probe),
    };
    match found {
        0 if probe.is_listed() == Some(true) => seen_if(true, format!("The adapter has discovered `{what}`.")),
        0 => seen_if(false, format!("Looks for `{what}`. {}", unseen(probe).1)),
        _ => seen_if(true, format!("{found} series of `{what}`.")),
    }
}

fn labels(probe: &Probe) -> Seen {
    let (Some(entry), Some(query)) = (probe.entry(), &probe.query) else { return unseen(probe) };
    let namespace = entry
        .label_of("namespace")
        .filter(|_| probe.api == Api::Custom || entry.rule.resources.namespaced != Some(false));
    let mapped = [
        namespace.map(|label| (label, "namespace")),
        probe.object_label().map(|label| (label.to_owned(), probe.resource())),
    ];
    let pairs: Vec<_> =
        mapped.into_iter().flatten().map(|(label, resource)| format!("`{label}` names the {resource}")).collect();
    let mapping = if pairs.is_empty() { "No label is mapped".to_owned() } else { pairs.join(", and ") };
    let is_seen = probe
        .labelled_data()
        .is_some_and(|data| query.term.sources().iter().any(|it| !it.select(&data.series).is_empty()));
    match probe.data() {
        _ if is_seen || probe.current().is_some() => seen_if(true, format!("{mapping}.")),
        Some(data) if data.is_placed => {
            seen_if(false, format!("{mapping}. A bare scrape cannot show that Prometheus adds them."))
        }
        _ => seen_if(false, format!("{mapping}. {}", unseen(probe).1)),
    }
}

fn name(probe: &Probe) -> Seen {
    let name = probe.asked_name();
    match probe.serving {
        _ if probe.is_listed() == Some(true) => seen_if(true, format!("The API lists `{name}`.")),
        Serving::Rule { is_discovered: true, .. } => {
            seen_if(true, format!("The rule serves `{name}`, which the HPA asks for."))
        }
        Serving::Rule { .. } => seen_if(false, format!("The rule would serve `{name}`, once its series exist.")),
        _ => unseen(probe),
    }
}

fn query(probe: &Probe) -> Seen {
    let Some(query) = &probe.query else { return unseen(probe) };
    let is_imagined = probe.metric.kind.is_per_pod() && probe.scaler.pods.is_empty();
    let remark = if is_imagined { " No pod of the workload is known, so two names stand in." } else { "" };
    seen_if(true, shortened(&query.expanded) + remark)
}

/// A matcher may list a thousand pods.
fn shortened(query: &str) -> String {
    let parts = query.split('"').map(|part| match part.split('|').collect::<Vec<_>>()[..] {
        [first, second, _, _, _, ..] => format!("{first}|{second}|…"),
        _ => part.to_owned(),
    });
    format!(
        "`{}`",
        parts.collect::<Vec<_>>().join("\"").replace('`', "'").split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

fn answer<'a>(probe: &'a Probe) -> Option<&'a [f64]> {
    Some(&probe.reading.as_ref()?.answer[..]).filter(|answer| !answer.is_empty())
}

fn listed(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = if items.len() > 4 { format!(" and {} more", items.len() - 4) } else { String::new() };
    items.take(4).collect::<Vec<_>>().join("; ") + &more
}

fn result(probe: &Probe) -> Seen {
    let Some(answer) = answer(probe) else {
        return match probe.data() {
            _ if probe.current().is_some() => seen_if(true, "The HPA's status has a value."),
            Some(data) if !data.has_two_moments => {
                seen_if(false, "None at this one moment. A rate needs a second scrape.")
            }
            Some(_) if probe.query.is_some() => seen_if(false, "None at the data's end."),
            _ => unseen(probe),
        };
    };
    let whose =
        if probe.metric.kind.is_per_pod() { format!(", for {}", count(answer.len(), "pod")) } else { String::new() };
    seen_if(true, format!("{} at the data's end{whose}.", listed(answer.iter().map(|value| probe.amount(*value)))))
}

fn quantity(probe: &Probe) -> Seen {
    match (answer(probe), probe.current()) {
        (Some(answer), _) => seen_if(
            true,
            listed(answer.iter().map(|value| format!("`{}`", Quantity::from_milli(probe.api.to_milli(*value))))),
        ),
        (None, Some(current)) => seen_if(true, format!("`{current}`, by the HPA's status.")),
        (None, None) => unseen(probe),
    }
}

/// What this metric alone asks for, before windows, policies and bounds.
fn proposal(probe: &Probe) -> Seen {
    let status = |key| probe.scaler.spot.text(&["status", key]);
    let Some(answer) = answer(probe).filter(|_| !probe.has_formula()) else {
        let asked = format!(
            "The HPA has {} and wants {}, by its status.",
            status("currentReplicas"),
            status("desiredReplicas")
        );
        return if probe.current().is_some() { seen_if(true, asked) } else { unseen(probe) };
    };
    let milli: Vec<_> = answer.iter().map(|value| probe.api.to_milli(*value)).collect();
    let replicas = if probe.metric.kind.is_per_pod() { milli.len() } else { probe.ready_pods().max(1) };
    let reading = if probe.metric.kind.is_per_pod() {
        let pods = milli.iter().map(|sample| PodReading { sample: Some(*sample), request: None }).collect();
        hpa::Reading::PerPod(PodReadings { pods, ..PodReadings::default() })
    } else {
        hpa::Reading::Values(milli)
    };
    let pod = PodGroup {
        count: 1,
        phase: Phase::Running,
        ready: true,
        deleting: false,
        start_time: Some(0),
        ready_transition: Some(0),
    };
    let spec = Spec {
        min_replicas: 1,
        max_replicas: i32::MAX,
        metrics: vec![probe.metric.clone()],
        ..probe.scaler.autoscaler.spec.clone()
    };
    let (pods, current) = (vec![pod; replicas], replicas as i32);
    let seen =
        Observation { time: 0, spec_replicas: current, status_replicas: current, pods: &pods, readings: &[reading] };
    let Some(Ok(proposal)) = Controller::new(&spec).sync(&seen).proposals.pop() else { return unseen(probe) };
    let per = if matches!(probe.metric.target, Target::AverageValue(_)) { " per replica" } else { "" };
    let tolerance = if proposal.basis == Basis::WithinTolerance { ", within the tolerance" } else { "" };
    let (target, wanted) = (number(probe.metric.target.amount()), proposal.replicas);
    seen_if(
        true,
        format!(
            "With {} and a target of {target}{per}, it asks for {wanted}{tolerance}.",
            count(current, "ready replica")
        ),
    )
}
