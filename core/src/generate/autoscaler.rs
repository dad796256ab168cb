//! A plan as an adapter rule and a HorizontalPodAutoscaler.

use std::fmt::Write;

use super::{Plan, Scope};
use crate::{
    config::{
        GroupResource, Resources, Rule,
        yaml::{comment, indent, quoted, scalar},
    },
    hpa::{Behavior, ScalingRules},
    quantity::Quantity,
};

impl Plan {
    /// `None` for a resource metric.
    pub fn rule(&self) -> Option<Rule> {
        let signal = self.signal.as_ref()?;
        let resource = signal.scope.resource();
        let mapped = [(&signal.namespace_label, "namespace"), (&signal.object_label, resource)];
        let overrides = mapped.into_iter().map(|(label, resource)| (label.clone(), GroupResource::new("", resource)));
        Some(Rule {
            comment: Some(format!("{} of {} ({}), per {resource}", self.metric.title, self.name, self.engine.title)),
            series_query: signal.discovery(),
            resources: Resources { overrides: overrides.collect(), ..Resources::default() },
            name_as: self.metric_name.clone(),
            metrics_query: signal.template(),
            ..Rule::default()
        })
    }

    /// The HPA, called `name`.
    pub(super) fn hpa(&self, name: &str) -> String {
        format!(
            "{}\
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: {}
    name: {}
  minReplicas: {}
  maxReplicas: {}
  metrics:
{}{}",
            header("autoscaling/v2", "HorizontalPodAutoscaler", name, &self.namespace),
            self.kind,
            scalar(&self.name),
            self.min,
            self.max,
            indent(&(self.target_comment() + &self.hpa_metric()), 4),
            indent(&behavior(self.behavior.as_ref()), 2),
        )
    }

    /// What the target means, and where it is from.
    pub(super) fn target_comment(&self) -> String {
        let default = &self.default_target;
        let mut text = format!("{}: {} per replica.", self.metric.title, self.amount(self.target));
        if self.target == default.value {
            _ = write!(text, "\n{}", default.provenance(self.hardware).replace(". ", ".\n"));
        }
        comment(&text)
    }

    pub(super) fn quantity(&self) -> Quantity {
        Quantity::from_milli((self.target * 1000.0).round() as i64)
    }

    /// Whether the HPA divides what it reads by the replicas. It must for a total, and must not for a mean.
    fn target_type(&self) -> &'static str {
        if self.metric.query.total { "AverageValue" } else { "Value" }
    }

    fn hpa_metric(&self) -> String {
        let (name, quantity) = (scalar(&self.metric_name), quoted(&self.quantity().to_string()));
        match self.scope() {
            None => format!(
                "\
- type: Resource
  resource:
    name: {name}
    target:
      type: Utilization
      averageUtilization: {}
",
                self.target
            ),
            Some(Scope::Pod) => format!(
                "\
- type: Pods
  pods:
    metric:
      name: {name}
    target:
      type: AverageValue
      averageValue: {quantity}
"
            ),
            Some(Scope::Service) => format!(
                "\
- type: Object
  object:
    describedObject:
      apiVersion: v1
      kind: Service
      name: {}
    metric:
      name: {name}
    target:
      type: {}
      {}: {quantity}
",
                scalar(&self.service),
                self.target_type(),
                if self.metric.query.total { "averageValue" } else { "value" },
            ),
        }
    }
}

/// An object up to its `metadata`, to which labels or annotations may be added.
pub(super) fn header(api_version: &str, kind: &str, name: &str, namespace: &str) -> String {
    let (name, namespace) = (scalar(name), scalar(namespace));
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: {namespace}\n")
}

/// The `behavior` field. An empty one is written too, since the controller tells it from none.
pub(super) fn behavior(behavior: Option<&Behavior>) -> String {
    let Some(Behavior { scale_up, scale_down }) = behavior else { return String::new() };
    let direction = |key, rules: &Option<ScalingRules>| rules.as_ref().map(|rules| map(key, &scaling_rules(rules)));
    map(
        "behavior",
        &[direction("scaleUp", scale_up), direction("scaleDown", scale_down)].into_iter().flatten().collect::<String>(),
    )
}

fn scaling_rules(rules: &ScalingRules) -> String {
    let policies = rules.policies.as_ref().map(|policies| {
        policies.iter().fold(String::from("policies:\n"), |mut text, policy| {
            let (kind, value, period) = (policy.kind, policy.value, policy.period_seconds);
            _ = writeln!(text, "  - type: {kind:?}\n    value: {value}\n    periodSeconds: {period}");
            text
        })
    });
    let lines = [
        rules.stabilization_window_seconds.map(|seconds| format!("stabilizationWindowSeconds: {seconds}\n")),
        rules.select_policy.map(|selection| format!("selectPolicy: {selection:?}\n")),
        rules.tolerance.map(|tolerance| format!("tolerance: {}\n", scalar(&tolerance.to_string()))),
        policies,
    ];
    lines.into_iter().flatten().collect()
}

/// `key:` with the lines of `body` below it.
pub(super) fn map(key: &str, body: &str) -> String {
    if body.is_empty() { format!("{key}: {{}}\n") } else { format!("{key}:\n{}", indent(body, 2)) }
}
