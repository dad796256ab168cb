//! KEDA ScaledObjects, and the HPA that KEDA makes of each.

use super::{
    Autoscaler, Place,
    autoscaler::{OBJECT_FIELDS, identity},
    behavior,
    field::Field,
};
use crate::{
    Result,
    hpa::{Metric, MetricKind, Spec, Target},
    quantity::Quantity,
    time::{Millis, SECOND},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Keda {
    pub hpa_name: String,
    /// One for each of the HPA's metrics, in order.
    pub triggers: Vec<Trigger>,
    /// May be 0, unlike the HPA's minimum.
    pub min_replicas: i32,
    pub idle_replicas: Option<i32>,
    pub polling_interval: Millis,
    /// `None` when it was left to KEDA; see [`Keda::cooldown`].
    pub cooldown_period: Option<Millis>,
    pub initial_cooldown_period: Millis,
    pub fallback: Option<Fallback>,
    /// A field or annotation that changes the scaling in a way that Replicast does not follow.
    pub unmodelled: Option<(String, Place)>,
    /// The annotation that keeps KEDA from adding replicas.
    pub pause: Option<String>,
}

impl Keda {
    /// KEDA puts the names of the ScaledObject and of its HPA into labels.
    pub const NAME_LIMIT: usize = 63;
    pub const HPA_PREFIX: &str = "keda-hpa-";

    pub fn cooldown(&self) -> Millis {
        self.cooldown_period.unwrap_or(300 * SECOND)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    Prometheus(PrometheusTrigger),
    /// `cpu` or `memory`, which the HPA reads without KEDA.
    Resource,
    Other {
        scaler: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrometheusTrigger {
    pub server_address: String,
    pub query: String,
    pub activation_threshold: f64,
    pub ignore_null_values: bool,
    pub use_cached_metrics: bool,
    pub query_place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fallback {
    pub failure_threshold: i32,
    pub replicas: i32,
    pub behavior: FallbackBehavior,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FallbackBehavior {
    Static,
    CurrentReplicas,
    CurrentReplicasIfHigher,
    CurrentReplicasIfLower,
    ScalingModifiers,
}

const PAUSES: &[&str] = &["paused-replicas", "paused", "paused-scale-out"];
const SPEC_FIELDS: &[&str] = &[
    "scaleTargetRef",
    "pollingInterval",
    "initialCooldownPeriod",
    "cooldownPeriod",
    "idleReplicaCount",
    "minReplicaCount",
    "maxReplicaCount",
    "advanced",
    "triggers",
    "fallback",
];

pub(super) fn read(object: Field) -> Result<Autoscaler> {
    object.only(OBJECT_FIELDS)?.required("apiVersion")?.one_of(&[("keda.sh/v1alpha1", ())])?;
    let (name, namespace) = identity(object)?;
    let spec = object.required("spec")?.only(SPEC_FIELDS)?;
    let target = spec.required("scaleTargetRef")?.only(&["apiVersion", "kind", "name", "envSourceContainerName"])?;
    let advanced = spec.optional("advanced", |advanced| {
        advanced.only(&["horizontalPodAutoscalerConfig", "restoreToOriginalReplicaCount", "scalingModifiers"])?;
        advanced.optional("horizontalPodAutoscalerConfig", |config| config.only(&["name", "behavior"]))
    })?;
    let hpa_setting = |key| advanced.flatten().and_then(|config| config.peek(key));
    let seconds = |key, least| spec.optional(key, |field| Ok(Millis::from(field.at_least(least)?) * SECOND));

    let max_replicas = spec.optional("maxReplicaCount", |field| field.at_least(1))?.unwrap_or(100);
    let min_replicas = spec.optional("minReplicaCount", |field| field.integer(0, max_replicas))?.unwrap_or(0);
    let (mut triggers, mut metrics, mut metric_places) = (Vec::new(), Vec::new(), Vec::new());
    let trigger_list = spec.required("triggers")?;
    for (index, field) in trigger_list.items()?.enumerate() {
        let (trigger, metric) = read_trigger(field, index)?;
        triggers.push(trigger);
        metrics.push(metric);
        metric_places.push(field.place());
    }
    if triggers.is_empty() {
        return Err(trigger_list.error("A ScaledObject needs at least one trigger; add one of `type: prometheus`."));
    }
    let keda = Keda {
        hpa_name: hpa_setting("name")
            .and_then(Field::scalar)
            .map_or_else(|| format!("{}{name}", Keda::HPA_PREFIX), str::to_owned),
        triggers,
        min_replicas,
        idle_replicas: spec.optional("idleReplicaCount", |field| read_idle_replicas(field, min_replicas))?,
        polling_interval: seconds("pollingInterval", 1)?.unwrap_or(30 * SECOND),
        cooldown_period: seconds("cooldownPeriod", 0)?,
        initial_cooldown_period: seconds("initialCooldownPeriod", 0)?.unwrap_or(0),
        fallback: spec.optional("fallback", read_fallback)?,
        unmodelled: unmodelled(object),
        pause: annotation_in_force(object, PAUSES).map(|(key, _)| key),
    };
    let behavior = hpa_setting("behavior").map(behavior::read).transpose()?;
    Ok(Autoscaler {
        name,
        namespace,
        target_api_version: target.optional("apiVersion", Field::string)?.unwrap_or("apps/v1").to_owned(),
        target_kind: target.optional("kind", Field::string)?.unwrap_or("Deployment").to_owned(),
        target_name: target.required("name")?.string()?.to_owned(),
        spec: Spec { min_replicas: min_replicas.max(1), max_replicas, metrics, behavior },
        keda: Some(keda),
        place: object.place(),
        metric_places,
    })
}

fn read_idle_replicas(field: Field, min_replicas: i32) -> Result<i32> {
    let idle = field.at_least(0)?;
    if idle >= min_replicas {
        return Err(field.error(format!(
            "`idleReplicaCount` must be below `minReplicaCount` ({min_replicas}); raise that or remove this."
        )));
    }
    Ok(idle)
}

fn read_fallback(fallback: Field) -> Result<Fallback> {
    fallback.only(&["failureThreshold", "replicas", "behavior"])?;
    let behaviors = [
        ("static", FallbackBehavior::Static),
        ("currentReplicas", FallbackBehavior::CurrentReplicas),
        ("currentReplicasIfHigher", FallbackBehavior::CurrentReplicasIfHigher),
        ("currentReplicasIfLower", FallbackBehavior::CurrentReplicasIfLower),
        ("scalingModifiers", FallbackBehavior::ScalingModifiers),
    ];
    Ok(Fallback {
        failure_threshold: fallback.required("failureThreshold")?.at_least(0)?,
        replicas: fallback.required("replicas")?.at_least(0)?,
        behavior: fallback.optional("behavior", |field| field.one_of(&behaviors))?.unwrap_or(FallbackBehavior::Static),
    })
}

fn unmodelled(object: Field) -> Option<(String, Place)> {
    let modifiers = object.peek_path(&["spec", "advanced", "scalingModifiers"]).filter(|field| !field.node.is_empty());
    if let Some(modifiers) = modifiers {
        return Some(("advanced.scalingModifiers".to_owned(), modifiers.place()));
    }
    annotation_in_force(object, &[PAUSES, &["paused-scale-in", "force-activation"]].concat())
}

fn annotation_in_force(object: Field, names: &[&str]) -> Option<(String, Place)> {
    names.iter().find_map(|name| {
        let key = format!("autoscaling.keda.sh/{name}");
        let annotation = object.peek_path(&["metadata", "annotations", &key])?;
        let is_on = *name == "paused-replicas" || parse_bool(annotation.scalar()?) != Some(false);
        is_on.then(|| (key.clone(), annotation.place()))
    })
}

fn read_trigger(trigger: Field, index: usize) -> Result<(Trigger, Metric)> {
    trigger.only(&["type", "name", "metadata", "metricType", "useCachedMetrics", "authenticationRef"])?;
    let scaler = trigger.required("type")?.string()?;
    let metadata = trigger.required("metadata")?;
    metadata.entries()?.try_for_each(|entry| entry.string().map(drop))?;
    if matches!(scaler, "cpu" | "memory") {
        return Ok((Trigger::Resource, read_resource_metric(trigger, metadata, scaler)?));
    }
    let types = [("AverageValue", Target::AverageValue as fn(_) -> _), ("Value", Target::Value)];
    let target = trigger.optional("metricType", |field| field.one_of(&types))?.unwrap_or(Target::AverageValue);
    let metric = |threshold| Metric {
        name: format!("s{index}-{scaler}"),
        kind: MetricKind::External,
        selector: Vec::new(),
        target: target(threshold),
    };
    if scaler != "prometheus" {
        // Each scaler names its target differently, and its metric is never served here.
        return Ok((Trigger::Other { scaler: scaler.to_owned() }, metric(Quantity::from_milli(1000))));
    }
    let query = metadata.required("query")?;
    let read_flag = |field: Field| parse_bool(field.string()?).ok_or_else(|| field.must_be("\"true\" or \"false\""));
    let prometheus = PrometheusTrigger {
        server_address: metadata.required("serverAddress")?.string()?.to_owned(),
        query: query.string()?.to_owned(),
        activation_threshold: metadata.optional("activationThreshold", read_float)?.unwrap_or(0.0),
        ignore_null_values: metadata.optional("ignoreNullValues", read_flag)?.unwrap_or(true),
        use_cached_metrics: trigger.optional("useCachedMetrics", Field::boolean)?.unwrap_or(false),
        query_place: query.place(),
    };
    Ok((Trigger::Prometheus(prometheus), metric(read_threshold(metadata.required("threshold")?)?)))
}

fn read_resource_metric(trigger: Field, metadata: Field, resource: &str) -> Result<Metric> {
    // Before KEDA 2.18 the target's type could stand in the metadata.
    let target_type = metadata.peek("type").filter(|_| trigger.peek("metricType").is_none());
    let target_type = target_type.map_or_else(|| trigger.required("metricType"), Ok)?;
    let value = metadata.required("value")?;
    let target = if target_type.one_of(&[("Utilization", true), ("AverageValue", false)])? {
        let percent = value.string()?.parse().ok().filter(|percent| *percent > 0);
        Target::Utilization(percent.ok_or_else(|| value.must_be("a whole percentage such as \"60\""))?)
    } else {
        Target::AverageValue(value.quantity()?)
    };
    let kind = match metadata.optional("containerName", Field::string)? {
        None | Some("") => MetricKind::Resource,
        Some(container) => MetricKind::ContainerResource { container: container.to_owned() },
    };
    Ok(Metric { name: resource.to_owned(), kind, selector: Vec::new(), target })
}

/// KEDA rounds the threshold to three decimals, and the API server refuses an HPA whose target is then 0.
fn read_threshold(field: Field) -> Result<Quantity> {
    let threshold: Quantity =
        format!("{:.3}", read_float(field)?).parse().map_err(|_| field.must_be("a smaller number"))?;
    if threshold > Quantity::from_milli(0) { Ok(threshold) } else { Err(field.must_be("at least 0.001")) }
}

fn read_float(field: Field) -> Result<f64> {
    let number = field.string()?.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| field.must_be("a plain number such as \"0.7\", without a unit"))
}

/// Go's `strconv.ParseBool`.
fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
