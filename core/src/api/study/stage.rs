//! Sets one autoscaler's scene: its data, its syncs, and the pods that it starts from.

use super::{Bench, Dataset, MetricAbout, Replayed, Same, Subject, cast::Role};
use crate::{
    Error, Result,
    api::{Notice, ReplaySettings, Replicas},
    assumption::{Assumption, Setting},
    detect::Workload,
    generate::{Hardware, Plan},
    recording::Placement,
    replay::{Job, Pods, Scene, Summary, Target, Timeline},
    series::SeriesSet,
    time::Steps,
    units::count,
};

#[derive(PartialEq)]
pub(super) struct SceneKey {
    dataset: Same<Dataset>,
    placed: Option<Placed>,
    target: Target,
    steps: Steps,
}

/// Data that is given the workload's labels, rather than used with its own.
#[derive(PartialEq)]
struct Placed {
    at: Placement,
    /// Where its own labels put it.
    home: Option<Placement>,
    /// How many pods bare scrapes stand for.
    replicas: usize,
    /// For an example under a generated rule: its series' names, each with the rule's spelling.
    spellings: Option<Vec<(String, String)>>,
}

impl Placed {
    fn series(&self, dataset: &Dataset) -> Result<SeriesSet> {
        let arranged = &dataset.arranged;
        match &self.home {
            _ if dataset.is_scraped() => self.at.spread(&arranged.scraped_pods, self.replicas),
            Some(home) => {
                let renamed = self.at.rename(&arranged.series, home);
                Ok(self.spellings.as_ref().map(|spellings| self.at.disguise(&renamed, spellings)).unwrap_or(renamed))
            }
            None => Ok(self.at.adopt(&arranged.series)),
        }
    }
}

fn home(workload: &Workload) -> Placement {
    let [namespace, workload, service] =
        [&workload.namespace, &workload.name, &workload.service].map(|name| name.clone().unwrap_or_default());
    Placement { namespace, workload, service, expected: Vec::new() }
}

pub(super) struct Staged {
    pub role: Role,
    pub ready: Result<Ready>,
    notices: Vec<Notice>,
}

pub(super) struct Ready {
    pub job: Job,
    pub steps: Steps,
    metrics: Vec<MetricAbout>,
}

/// What staging has to say besides its result.
#[derive(Default)]
pub(super) struct Remarks {
    pub notices: Vec<Notice>,
    pub assumptions: Vec<Assumption>,
}

impl Remarks {
    pub fn assume(&mut self, setting: impl Into<Option<Setting>>, text: impl Into<String>) {
        self.assumptions.push(Assumption::new(setting, text));
    }
}

impl Bench {
    pub(super) fn stage(&mut self, mut role: Role, settings: &ReplaySettings) -> Staged {
        let mut remarks = Remarks { notices: role.plan.iter().flat_map(Plan::notices).collect(), ..Remarks::default() };
        let ready = self.make_ready(&role, settings, &mut remarks);
        if settings.replicas == Some(Replicas::Observed) {
            role.assumptions.retain(|assumption| assumption.setting != Some(Setting::Startup));
        }
        role.assumptions.splice(..0, remarks.assumptions);
        role.assumptions.extend(role.dataset.iter().flat_map(|dataset| dataset.arranged.assumptions.clone()));
        Staged { role, ready, notices: remarks.notices }
    }

    fn make_ready(&mut self, role: &Role, settings: &ReplaySettings, remarks: &mut Remarks) -> Result<Ready> {
        let dataset = role.dataset.as_ref().ok_or_else(|| Error::new("There is no data to replay yet; load some."))?;
        let (reads, steps) = dataset.steps(settings)?;
        let said = match settings.replicas {
            Some(Replicas::Count(count)) => Some(count),
            _ => None,
        };
        let manifest = role.manifest().map(|workload| workload.replicas.unwrap_or(1));
        let scraped_pods = dataset.arranged.scraped_pods.len().max(said.or(manifest).unwrap_or(1) as usize);
        let placed = (dataset.is_placed() || role.is_renamed).then(|| Placed {
            at: role.placement(),
            home: role.workload.as_ref().filter(|workload| workload.has_target_labels).map(home),
            replicas: if dataset.is_scraped() { scraped_pods } else { 0 },
            spellings: role.plan.as_ref().filter(|_| dataset.is_example).map(Plan::respellings),
        });
        let fetched = dataset.arranged.fetched.as_deref();
        if settings.replicas == Some(Replicas::Observed) && fetched.is_some_and(|fetched| !fetched.has_pod_states) {
            return Err(Error::new("The states of the pods have not been fetched yet; fetch the data again."));
        }
        let key = SceneKey { dataset: Same(dataset.clone()), placed, target: role.target.clone(), steps: reads };
        let scene = self.scenes.get(key, |key| {
            let placed = key.placed.as_ref().map(|placed| placed.series(dataset));
            let series = placed.unwrap_or_else(|| Ok(dataset.arranged.series.clone()))?;
            let mut scene = Scene::new(series, key.target.clone(), reads);
            let counted = fetched.and_then(|it| it.recorded_pods(&key.target.namespace, &key.target.name, reads));
            scene.recorded_pods = counted.unwrap_or(scene.recorded_pods);
            Ok(scene)
        })?;

        let initial = said.or(scene.replicas_seen()).or(manifest).unwrap_or(1);
        let pods = if settings.replicas == Some(Replicas::Observed) {
            check_observable(&scene, remarks)?;
            Pods::Observed
        } else {
            remarks.assume(Setting::Replicas, start_assumption(dataset, &scene, initial, said.is_some()));
            Pods::Following { initial, startup: role.startup, need_devices: role.hardware != Hardware::Cpu }
        };
        if dataset.is_moment() {
            remarks.assume(Setting::WhatIf, "The data shows one moment, and the load stays as it is then.");
        }
        if dataset.is_placed() && !dataset.is_example && role.plan.is_none() {
            remarks.assumptions.push(attached_labels(&role.target));
        }
        let mut job =
            Job { autoscaler: role.autoscaler.clone(), scene, feeds: Vec::new(), pods, assumed_pods: initial.max(1) };
        let metrics = self.feed(&mut job, role, dataset, settings, remarks)?;
        Ok(Ready { job, steps, metrics })
    }
}

impl Role {
    pub(super) fn manifest(&self) -> Option<&crate::config::Workload> {
        self.given.workloads.iter().find(|workload| {
            workload.name == self.target.name
                && workload.namespace.as_ref().is_none_or(|own| *own == self.target.namespace)
        })
    }

    fn placement(&self) -> Placement {
        let mapped = self.target.pod_labels.iter().map(|label| (label.clone(), String::new()));
        let Target { namespace, name, service, .. } = self.target.clone();
        let planned = self.plan.iter().flat_map(|plan| plan.series_labels("")).filter(|(label, _)| label != "service");
        Placement { namespace, workload: name, service, expected: planned.chain(mapped).collect() }
    }
}

impl Staged {
    pub fn into_subject(self, timeline: Option<Timeline>) -> Subject {
        let Role { autoscaler, target, chosen: plan, workload, assumptions, dataset, .. } = self.role;
        let is_moment = dataset.as_ref().is_some_and(|dataset| dataset.is_moment());
        let replayed = self.ready.and_then(|Ready { job, metrics, .. }| {
            let timeline = timeline.ok_or_else(|| Error::new("This autoscaler was not replayed."))?;
            Ok(Replayed { summary: Summary::of(&timeline), timeline, metrics, job, is_moment })
        });
        Subject { autoscaler, target, plan, dataset, workload, replayed, notices: self.notices, assumptions }
    }
}

/// Whoever counts devices has some, so where no service is known to be on an accelerator, all are taken to be.
pub(super) fn share_devices(staged: &mut [Staged], devices: Option<i32>) {
    if devices.is_some() && staged.iter().all(|staged| staged.role.hardware == Hardware::Cpu) {
        for ready in staged.iter_mut().filter_map(|staged| staged.ready.as_mut().ok()) {
            if let Pods::Following { need_devices, .. } = &mut ready.job.pods {
                *need_devices = true;
            }
        }
    }
}

fn check_observable(scene: &Scene, remarks: &mut Remarks) -> Result<()> {
    let Target { namespace, name, .. } = &scene.target;
    if scene.scale.is_none() {
        return Err(Error::new(format!(
            "The data has no kube_deployment_spec_replicas for {namespace}/{name}; add kube-state-metrics' series, \
             or start from a number of replicas."
        )));
    }
    if scene.observed_pods.is_none() {
        let text =
            "Every pod is ready, since the data has neither kube_pod_status_phase nor kube_pod_status_ready for them.";
        remarks.assume(Setting::Replicas, text);
    }
    remarks.assume(None, "The HPA is new at the first sync, so its windows and policies have no history.");
    Ok(())
}

fn start_assumption(dataset: &Dataset, scene: &Scene, initial: i32, is_said: bool) -> String {
    let replicas = count(initial, "replica");
    if dataset.is_scraped() {
        return match (dataset.arranged.scraped_pods.len(), initial) {
            (1, 1) => "The scraped pod is the only replica.".to_owned(),
            (1, _) => format!("There are {replicas}, all like the scraped pod."),
            _ => format!("There are {replicas}, like the scraped pods."),
        };
    }
    let why = match scene.replicas_seen() {
        _ if is_said => "",
        Some(_) => ", as the data does",
        None => "; the data does not say how many there were",
    };
    format!("The replay starts from {replicas}{why}.")
}

fn attached_labels(target: &Target) -> Assumption {
    let Target { namespace, service, .. } = target;
    let text = format!(
        "Prometheus stores the series with the labels `namespace` ({namespace}), `service` and `job` ({service}) and `pod`. \
         This is unverified."
    );
    let query =
        format!("count by (namespace, service, job, pod) (up{{namespace={}}})", serde_json::Value::from(&**namespace));
    Assumption::new(None, text).verified_by(query)
}
