//! One workload's choices with nothing left open.

use super::{
    Choices, Hardware, Origin, Preset, Scope, Signal, Verdict, given,
    identity::{Identity, engine_of, manifest},
    limits,
    names::identifier,
    signal::{Circumstances, equals},
};
use crate::{
    Result,
    catalog::{self, Engine, Metric, Target},
    config::Setup,
    detect::Workload,
    hpa::Behavior,
    pods,
    time::{self, Millis},
};

#[derive(Clone, Debug)]
pub struct Plan {
    pub engine: &'static Engine,
    pub hardware: Hardware,
    pub preset: Preset,
    pub metric: &'static Metric,
    /// `None` for a resource metric, which needs no Prometheus.
    pub signal: Option<Signal>,
    /// The name under which the HPA asks for the metric.
    pub metric_name: String,
    /// `Deployment` or `StatefulSet`.
    pub kind: String,
    pub name: String,
    pub namespace: String,
    /// The Service in front of the pods. The HPA names it only when [`Plan::scope`] says so.
    pub service: String,
    /// Per replica, in the metric's unit.
    pub target: f64,
    pub(super) default_target: Target,
    /// What a pasted workload's arguments let a pod take on, in the metric's unit.
    pub(super) given_limit: Option<f64>,
    pub min: i32,
    pub max: i32,
    pub behavior: Option<Behavior>,
    pub startup: Millis,
    /// The `replicas` of a pasted workload.
    pub replicas: Option<i32>,
    /// The most pods seen in the data or in a pasted workload.
    pub pods_seen: i32,
    /// The engine's container and its HTTP port, where chosen or pasted.
    pub(super) container: Option<String>,
    pub(super) port: Option<u16>,
    pub(super) origins: Origins,
    pub(super) choices: Choices,
    pub(super) workload: Option<Workload>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Origins {
    pub engine: Origin,
    pub hardware: Origin,
    pub name: Origin,
    pub namespace: Origin,
    pub service: Origin,
}

impl Plan {
    /// Each value is the user's choice, or else from a workload in `setup`, or from the data, or a default.
    pub fn resolve(choices: &Choices, workload: Option<&Workload>, setup: &Setup) -> Result<Self> {
        let detected_engine = workload.and_then(|workload| workload.engine.as_deref());
        let detected_engine = detected_engine.or_else(|| engine_of(manifest(choices, workload, setup)?));
        let (engine, engine_origin) =
            first_of(given(choices.engine.as_ref()), detected_engine, &catalog::engines()[0].id);
        let engine = catalog::engine(engine)?;
        let identity = Identity::resolve(choices, workload, setup, engine)?;
        let detected_hardware = identity.hardware.or(workload.and_then(|workload| workload.hardware));
        let (hardware, hardware_origin) = first_of(choices.hardware, detected_hardware, Hardware::Cpu);
        let preset = choices.preset.unwrap_or_default();
        let settings = engine.preset(preset);

        let (found, workload) = (workload, workload.map(|workload| identity.adopt(workload)));
        let metric = match given(choices.metric.as_ref()) {
            Some(id) => engine.metric(id, hardware)?,
            None => default_metric(engine, preset, hardware, workload.as_ref())?,
        };
        let may_have_service = identity.may_have_service;
        let given_all =
            Circumstances { engine, hardware, metric, choices, workload: workload.as_ref(), may_have_service };
        let signal = (!metric.is_resource()).then(|| Signal::resolve(given_all)).transpose()?;
        let scope = signal.as_ref().map(|signal| signal.scope);
        if scope == Some(Scope::Service) {
            identity.check_service()?;
        }

        let most_pods = workload.as_ref().map_or(0, |workload| workload.most_pods.try_into().unwrap_or(i32::MAX));
        let pods_seen = most_pods.max(identity.replicas.unwrap_or(0));
        let (min, max) = limits::bounds(choices, settings.max, pods_seen)?;
        let behavior = choices.behavior.clone().or_else(|| settings.behavior.clone());
        behavior.iter().try_for_each(limits::check_behavior)?;
        let limit = manifest(choices, found, setup).and_then(|pasted| pasted.limit(engine, metric));
        let default_target = limits::default_target(metric.target(preset, hardware), preset, limit);
        Ok(Self {
            engine,
            hardware,
            preset,
            metric,
            signal,
            metric_name: match given(choices.metric_name.as_ref()) {
                Some(name) if scope.is_some() => identifier("metric's name", name)?,
                _ => usual_metric_name(&identity.name.0, engine, metric, scope),
            },
            target: limits::target(choices.target.unwrap_or(default_target.value), metric)?,
            default_target,
            given_limit: limit.map(|(_, limit)| limit),
            min,
            max,
            behavior,
            startup: limits::startup(choices.startup_seconds.unwrap_or(engine.startup_seconds.on(hardware)))?,
            replicas: identity.replicas,
            pods_seen,
            container: identity.container,
            port: identity.port,
            origins: Origins {
                engine: engine_origin,
                hardware: hardware_origin,
                name: identity.name.1,
                namespace: identity.namespace.1,
                service: identity.service.1,
            },
            kind: identity.kind,
            name: identity.name.0,
            namespace: identity.namespace.0,
            service: identity.service.0,
            choices: choices.clone(),
            workload,
        })
    }

    /// `None` for a resource metric.
    pub fn scope(&self) -> Option<Scope> {
        self.signal.as_ref().map(|signal| signal.scope)
    }

    /// The labels that the rule expects on the series of the pod called `pod`. Data that lacks them, or that stands in
    /// for another workload, must be given them before a replay.
    pub fn series_labels(&self, pod: &str) -> Vec<(String, String)> {
        let pair = |label: &str, value: &str| (label.to_owned(), value.to_owned());
        let Some(signal) = &self.signal else { return vec![pair("namespace", &self.namespace), pair("pod", pod)] };
        let object = if signal.scope == Scope::Service { &self.service } else { pod };
        let mut labels = vec![pair(&signal.namespace_label, &self.namespace), pair(&signal.object_label, object)];
        labels.extend(signal.only.iter().cloned());
        labels
    }

    /// The other names of each series that was chosen by its name, paired with that name.
    pub fn respellings(&self) -> Vec<(String, String)> {
        let naming = &self.metric.naming;
        let families = self.metric.series.iter().map(|stem| naming.all_names(stem).collect::<Vec<_>>());
        let chosen =
            families.filter_map(|all| Some((self.choices.series.iter().find(|name| all.contains(name))?, all)));
        chosen.flat_map(|(wanted, all)| all.into_iter().map(|own| (own, wanted.clone()))).collect()
    }

    /// The matchers that select this workload's series, and no other's.
    pub fn matchers(&self, signal: &Signal) -> String {
        let object = match signal.scope {
            Scope::Service => equals(&signal.object_label, &self.service),
            Scope::Pod => format!(r#"{}=~"{}""#, signal.object_label, pods::pattern(&self.name)),
        };
        format!("{},{object}", equals(&signal.namespace_label, &self.namespace))
    }

    /// The series that a what-if load multiplies: all that are added up, or the numerator of a ratio.
    pub fn load_series(&self) -> Vec<String> {
        let mut names = self.signal.as_ref().map(Signal::names).unwrap_or_default();
        if !self.metric.query.total {
            names.truncate(1);
        }
        names.concat()
    }

    /// This plan for the same data, with some choices made anew.
    pub(super) fn changed(&self, change: impl FnOnce(&mut Choices)) -> Result<Self> {
        let Choices { series, labels, only, window_seconds, .. } = self.choices.clone();
        let mut choices = Choices { series, labels, only, window_seconds, ..self.explicit_choices() };
        change(&mut choices);
        let Self { replicas, pods_seen, origins, .. } = *self;
        let plan = Self::resolve(&choices, self.workload.as_ref(), &Setup::default())?;
        Ok(Self { replicas, pods_seen, origins, choices: self.choices.clone(), ..plan })
    }

    /// As [`Plan::explicit_choices`], but a name that is a stand-in stays open, and so stays flagged.
    pub fn shared_choices(&self) -> Choices {
        let mut choices = self.explicit_choices();
        choices.name.take_if(|_| self.origins.name == Origin::Default);
        choices.namespace.take_if(|_| self.origins.namespace == Origin::Default);
        choices
    }

    /// The choices that lead to the same YAML without the data.
    pub fn explicit_choices(&self) -> Choices {
        let mut choices = Choices {
            engine: Some(self.engine.id.clone()),
            hardware: Some(self.hardware),
            preset: Some(self.preset).filter(|&preset| preset != Preset::default()),
            name: Some(self.name.clone()),
            kind: Some(self.kind.clone()).filter(|kind| kind != Identity::KINDS[0]),
            namespace: Some(self.namespace.clone()),
            service: Some(self.service.clone()).filter(|service| *service != self.name),
            metric: Some(self.metric.id.clone()),
            target: Some(self.target),
            min: Some(self.min),
            max: Some(self.max),
            behavior: self.behavior.clone().filter(|_| self.behavior != self.engine.preset(self.preset).behavior),
            startup_seconds: self.choices.startup_seconds.map(|_| time::to_seconds(self.startup)),
            metric_name: Some(self.metric_name.clone())
                .filter(|name| *name != usual_metric_name(&self.name, self.engine, self.metric, self.scope())),
            container: self.container.clone(),
            port: self.port,
            ..Choices::default()
        };
        let usual = Self::resolve(&choices, None, &Setup::default()).ok().and_then(|plan| plan.signal);
        if let (Some(signal), Some(usual)) = (&self.signal, usual) {
            signal.spell_out(&usual, &mut choices);
        }
        choices
    }
}

pub(super) fn first_of<T>(chosen: Option<T>, detected: Option<T>, default: T) -> (T, Origin) {
    match (chosen, detected) {
        (Some(chosen), _) => (chosen, Origin::Chosen),
        (None, Some(detected)) => (detected, Origin::Detected),
        (None, None) => (default, Origin::Default),
    }
}

/// Why some data cannot show a metric.
pub(super) enum Lack {
    Series(Vec<String>),
    SecondMoment,
}

/// Without data, or with a nameless result that may be any metric, nothing is known to be lacking.
pub(super) fn lack(metric: &Metric, workload: Option<&Workload>) -> Option<Lack> {
    let workload = workload.filter(|workload| workload.engine.is_some())?;
    let missing = metric.missing_from(&workload.names);
    if !missing.is_empty() {
        return Some(Lack::Series(missing));
    }
    (metric.query.needs_two_moments() && !workload.has_two_moments).then_some(Lack::SecondMoment)
}

/// The preset's first metric that the data can show, or else any fit one that it can, or else the preset's first.
fn default_metric(
    engine: &'static Engine,
    preset: Preset,
    hardware: Hardware,
    workload: Option<&Workload>,
) -> Result<&'static Metric> {
    let preferred = engine.preset(preset).metrics.iter().map(|id| engine.metric(id, hardware));
    let preferred = preferred.collect::<Result<Vec<_>>>()?;
    let may_depart = |metric: &&Metric| preset == Preset::Recommended && metric.guide.verdict != Verdict::Unsuitable;
    let mut candidates = preferred.iter().copied().chain(engine.metrics(hardware).filter(may_depart));
    Ok(candidates.find(|metric| lack(metric, workload).is_none()).unwrap_or(preferred[0]))
}

/// `chat_vllm_active_requests`. Each workload has a rule of its own, so that changing one never changes another.
fn usual_metric_name(workload: &str, engine: &Engine, metric: &Metric, scope: Option<Scope>) -> String {
    if scope.is_none() {
        return metric.id.clone();
    }
    let needs_engine = !format!("-{workload}-").contains(&format!("-{}-", engine.id));
    let starts_badly = workload.starts_with(|first: char| first.is_ascii_digit());
    let parts = [
        (starts_badly, ""),
        (true, workload),
        (needs_engine, &engine.id),
        (true, &metric.id),
        (metric.query.total && scope == Some(Scope::Pod), "per_pod"),
    ];
    let parts: Vec<_> = parts.into_iter().filter_map(|(is_wanted, part)| is_wanted.then_some(part)).collect();
    parts.join("_").replace(['-', '.'], "_")
}
