//! One autoscaler, and its workload in the data.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    Context,
    inputs::Inputs,
    query::{is_namespace_label, is_pod_label},
    rules::Rules,
    yaml::Spot,
};
use crate::{
    api::study::Dataset,
    config::{Autoscaler, Workload},
    hpa::{MetricKind, SYNC_PERIOD},
    pods,
    recording::{Period, Placement},
    series::{Labels, SeriesSet},
    time::Steps,
};

/// Longer data is read at wider steps.
const MOST_STEPS: i64 = 2000;

pub struct Scaler<'a> {
    pub autoscaler: Autoscaler,
    pub spot: Spot,
    pub namespace: String,
    /// The manifest or the user says it.
    pub is_namespace_known: bool,
    pub workload: Option<&'a Workload>,
    /// Those in the data and in the namespace, in order.
    pub pods: Vec<String>,
    /// Where the data has pods named after the workload, if it has none in the namespace.
    pub found_elsewhere: Option<String>,
    pub data: Option<Data<'a>>,
}

pub struct Data<'a> {
    pub series: Cow<'a, SeriesSet>,
    /// They end with the data.
    pub steps: Steps,
    /// The workload's labels were attached to series that had none.
    pub is_placed: bool,
    pub has_two_moments: bool,
    /// The samples are as far apart as Prometheus's scrapes.
    pub shows_interval: bool,
}

/// Every pod that a label of the data names, with its namespaces.
#[derive(Default)]
pub struct Pods<'a> {
    namespaces: BTreeMap<&'a str, BTreeSet<&'a str>>,
    mapped_labels: BTreeSet<String>,
}

impl<'a> Pods<'a> {
    pub fn index(dataset: Option<&'a Dataset>, rules: &Rules) -> Self {
        let Some(dataset) = dataset else { return Self::default() };
        let mut pods = Self {
            mapped_labels: rules.entries.iter().filter_map(|it| it.label_of("pod")).collect(),
            ..Self::default()
        };
        for labels in dataset.arranged.series.iter().map(crate::series::Series::labels) {
            for (label, pod) in
                labels.iter().filter(|(label, _)| is_pod_label(label) || pods.mapped_labels.contains(*label))
            {
                pods.namespaces.entry(pod).or_default().extend(namespace_beside(labels, label));
            }
        }
        pods
    }
}

/// The namespace of the pod in `pod_label`: `exported_namespace` for `exported_pod`.
pub fn namespace_beside<'a>(labels: &'a Labels, pod_label: &str) -> Option<&'a str> {
    let namespaces = labels.iter().filter(|(label, _)| is_namespace_label(label));
    let shared_start =
        |label: &str| label.bytes().zip(pod_label.bytes()).take_while(|(one, other)| one == other).count();
    namespaces.max_by_key(|(label, _)| (shared_start(label), *label == "namespace")).map(|(_, namespace)| namespace)
}

impl<'a> Scaler<'a> {
    pub fn new(autoscaler: Autoscaler, spot: &Spot, inputs: &'a Inputs, all: &Pods, context: Context<'a>) -> Self {
        let (name, workload) = (&*autoscaler.target_name, inputs.workload(&autoscaler));
        let start = name.get(..50).unwrap_or(name);
        let named = all.namespaces.range(start..).take_while(|(pod, _)| pod.starts_with(start));
        let named: Vec<_> = named.filter(|(pod, _)| is_pod_of(pod, &autoscaler)).collect();
        let seen = named.iter().find_map(|(_, namespaces)| namespaces.first()).map(|namespace| (*namespace).to_owned());
        let said = autoscaler.namespace.clone().or(context.namespace.map(str::to_owned));
        let is_namespace_known = said.is_some();
        let namespace = said.or(workload.and_then(|it| it.namespace.clone())).or(seen.clone()).unwrap_or_else(|| {
            crate::api::study::namespace_of(&autoscaler, &crate::generate::Choices::default(), context.dataset).0
        });
        let here = named.iter().filter(|(_, namespaces)| namespaces.is_empty() || namespaces.contains(&*namespace));
        let mut pods: Vec<_> = here.map(|(pod, _)| (**pod).to_owned()).collect();
        let data = context.dataset.and_then(|dataset| Data::new(dataset, &autoscaler, &namespace, all));
        if let Some(data) = data.as_ref().filter(|data| data.is_placed) {
            let attached: BTreeSet<_> = data.series.iter().filter_map(|series| series.labels().get("pod")).collect();
            pods = attached.into_iter().map(str::to_owned).collect();
        }
        let found_elsewhere = seen.filter(|_| pods.is_empty());
        Self { spot: spot.clone(), namespace, is_namespace_known, workload, pods, found_elsewhere, data, autoscaler }
    }

    pub fn label(&self) -> String {
        let name = &self.autoscaler.name;
        if self.is_namespace_known || self.data.is_some() { format!("{}/{name}", self.namespace) } else { name.clone() }
    }

    /// The label that names one of the workload's pods, if any does.
    pub fn pod_label<'l>(&self, labels: &'l Labels) -> Option<&'l str> {
        let is_here = |label| namespace_beside(labels, label).is_none_or(|namespace| namespace == self.namespace);
        let is_listed = |pod: &str| self.pods.binary_search_by(|own| (**own).cmp(pod)).is_ok();
        let named = labels.iter().filter(|(label, pod)| is_listed(pod) && is_here(*label));
        named.map(|(label, _)| label).max_by_key(|label| is_pod_label(label))
    }

    /// Whether the workload can have no pods at all.
    pub fn reaches_zero(&self) -> bool {
        match &self.autoscaler.keda {
            Some(keda) => keda.idle_replicas.unwrap_or(keda.min_replicas) == 0,
            None => self.spot.text(&["spec", "minReplicas"]) == "0",
        }
    }

    pub fn maximum_spot(&self) -> Spot {
        self.spot.toward(&["spec", if self.autoscaler.keda.is_some() { "maxReplicaCount" } else { "maxReplicas" }])
    }

    /// The path to `behavior`.
    pub fn behavior_path(&self) -> &'static [&'static str] {
        match self.autoscaler.keda {
            Some(_) => &["spec", "advanced", "horizontalPodAutoscalerConfig", "behavior"],
            None => &["spec", "behavior"],
        }
    }
}

/// Only the built-in kinds name their pods in a known way.
fn is_pod_of(pod: &str, autoscaler: &Autoscaler) -> bool {
    let name = &autoscaler.target_name;
    match &*autoscaler.target_kind {
        "Deployment" | "StatefulSet" | "ReplicaSet" | "Rollout" => pods::belongs_to(pod, name),
        _ => pod.strip_prefix(name).is_some_and(|suffix| suffix.starts_with('-')),
    }
}

impl<'a> Data<'a> {
    fn new(dataset: &'a Dataset, autoscaler: &Autoscaler, namespace: &str, pods: &Pods) -> Option<Self> {
        let arranged = &dataset.arranged;
        let steps = match arranged.period {
            Period::Moment(moment) => Steps::instant(moment),
            Period::Span { start, end } => {
                let step = ((end - start) / SYNC_PERIOD / MOST_STEPS + 1) * SYNC_PERIOD;
                Steps::through(start + (end - start) % step, end, step).ok()?
            }
        };
        let has_labels = !pods.namespaces.is_empty() || !dataset.lacks_target_labels();
        let series = if has_labels {
            Cow::Borrowed(&arranged.series)
        } else {
            let described = autoscaler.spec.metrics.iter().find_map(|metric| match &metric.kind {
                MetricKind::Object { name, .. } => Some(name),
                _ => None,
            });
            let placement = Placement {
                namespace: namespace.to_owned(),
                workload: autoscaler.target_name.clone(),
                service: described.unwrap_or(&autoscaler.target_name).clone(),
                expected: pods.mapped_labels.iter().map(|label| (label.clone(), String::new())).collect(),
            };
            let scraped = &arranged.scraped_pods;
            Cow::Owned(if scraped.is_empty() {
                placement.adopt(&arranged.series)
            } else {
                placement.spread(scraped, 1).ok()?
            })
        };
        let shows_interval = arranged.has_two_moments && !arranged.resampled && !dataset.is_scraped();
        Some(Self { series, steps, is_placed: !has_labels, has_two_moments: arranged.has_two_moments, shows_interval })
    }
}
