//! Gives series the labels that Prometheus would have attached to them.

use std::collections::BTreeMap;

use crate::{
    Error, Result,
    detect::Owner,
    pods,
    series::{Labels, NAME, SeriesSet},
};

const MOST_ALIKE_PODS: usize = 1000;

/// Where a workload runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    pub namespace: String,
    pub workload: String,
    pub service: String,
    /// Further labels that a rule expects. An empty value stands for the pod's name.
    pub expected: Vec<(String, String)>,
}

impl Placement {
    /// The series of `replicas` pods, which take turns at being like each of the scraped ones.
    pub fn spread(&self, scraped: &[SeriesSet], replicas: usize) -> Result<SeriesSet> {
        if replicas > MOST_ALIKE_PODS {
            return Err(Error::new(format!(
                "A bare scrape can stand for at most {MOST_ALIKE_PODS} replicas; export the fleet's series instead."
            )));
        }
        let mut all = SeriesSet::default();
        for (pod, scrape) in scraped.iter().cycle().take(replicas.max(scraped.len())).enumerate() {
            all.merge(scrape.flat_map(|series| [series.with_labels(self.label(series.labels(), pod))]));
        }
        Ok(all)
    }

    /// Labels stored series that have no target labels; each `instance` becomes a pod.
    pub fn adopt(&self, stored: &SeriesSet) -> SeriesSet {
        let mut pods = BTreeMap::new();
        stored.flat_map(|series| {
            let labels = series.labels();
            let next = pods.len();
            let pod = *pods.entry(labels.get("instance")).or_insert(next);
            [series.with_labels(self.label(labels, pod))]
        })
    }

    /// Moves series here from `home`, whichever labels their exporters put the names in.
    pub fn rename(&self, example: &SeriesSet, home: &Self) -> SeriesSet {
        let moved = |label: &str, value: &str| match value.strip_prefix(&home.workload) {
            Some(suffix) if label.contains("pod") && pods::belongs_to(value, &home.workload) => {
                format!("{}{suffix}", self.workload)
            }
            _ if label.contains("namespace") && value == home.namespace => self.namespace.clone(),
            _ if matches!(label, "service" | "job") && value == home.service => self.service.clone(),
            Some("") => self.workload.clone(),
            _ => value.to_owned(),
        };
        example.flat_map(|series| {
            let pairs: Vec<_> = series.labels().iter().map(|(label, value)| (label, moved(label, value))).collect();
            let labels: Labels = pairs.iter().map(|(label, value)| (*label, value.as_str())).collect();
            // Pods that were scraped without a Service stand for pods that are scraped through one.
            let is_ours = |(_, pod)| home.service.is_empty() && pods::belongs_to(pod, &self.workload);
            let owner = Owner::of(&labels);
            if owner.pod.is_some_and(is_ours) && owner.namespace.is_none_or(|(_, name)| name == self.namespace) {
                return [series.with_labels(labels.with("namespace", &self.namespace).with("service", &self.service))];
            }
            [series.with_labels(labels)]
        })
    }

    /// Gives the series of an example's pods the labels that a rule expects, and the names in `spellings`.
    pub fn disguise(&self, example: &SeriesSet, spellings: &[(String, String)]) -> SeriesSet {
        example.flat_map(|series| {
            let labels = series.labels();
            let Some(pod) = labels.get("pod").filter(|pod| pods::belongs_to(pod, &self.workload)) else {
                return [series.clone()];
            };
            let lacking = self.expected_of(pod).filter(|(label, _)| labels.get(label).is_none());
            let name = spellings.iter().find(|(own, _)| own == labels.name()).map(|(_, wanted)| (NAME, &**wanted));
            [series.with_labels(labels.iter().chain(lacking).chain(name).collect())]
        })
    }

    fn label(&self, labels: &Labels, pod: usize) -> Labels {
        let pod = format!("{}-{pod}", self.workload);
        let job = labels.get("job").unwrap_or(&self.service);
        let usual = [("namespace", &*self.namespace), ("service", &self.service), ("job", job), ("pod", &pod)];
        labels.iter().chain(usual).chain(self.expected_of(&pod)).collect()
    }

    fn expected_of<'a>(&'a self, pod: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.expected.iter().map(move |(label, value)| (&**label, if value.is_empty() { pod } else { value }))
    }
}
