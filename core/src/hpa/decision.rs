//! One sync's result, with every step kept as data so that it can be explained.

use serde::{Deserialize, Serialize};

use super::{MetricKind, Policy};
use crate::time::Millis;

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub current: i32,
    pub desired: i32,
    /// One per metric; none when the sync ended before reading them.
    pub proposals: smallvec::SmallVec<[Result<Proposal, Failure>; 1]>,
    pub course: Course,
    pub conditions: Conditions,
}

impl Decision {
    /// The one reason that best says why the count is what it is.
    pub fn reason(&self) -> Reason {
        match self.course {
            Course::Disabled => Reason::ScalingDisabled,
            Course::OutOfBounds if self.desired < self.current => Reason::TooManyReplicas,
            Course::OutOfBounds => Reason::TooFewReplicas,
            Course::MetricsFailed(reason) => reason,
            Course::Computed(steps) if steps.limited == Reason::DesiredWithinRange => {
                steps.stabilized.reason.unwrap_or(Reason::DesiredWithinRange)
            }
            Course::Computed(steps) => steps.limited,
        }
    }

    /// What the metrics asked for, before windows, policies and bounds.
    pub fn recommendation(&self) -> Option<i32> {
        match self.course {
            Course::Computed(steps) => Some(steps.recommendation),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    /// The workload has no replicas, which switches the HPA off.
    Disabled,
    /// The count was outside min..max and jumps to the bound.
    OutOfBounds,
    MetricsFailed(Reason),
    Computed(Computation),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Computation {
    pub recommendation: i32,
    pub stabilized: Stabilized,
    /// How far the count may move in the direction it is heading; `None` when it is heading nowhere.
    pub rate_limit: Option<RateLimit>,
    /// The reason of the `ScalingLimited` condition.
    pub limited: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stabilized {
    pub replicas: i32,
    pub window: Millis,
    /// The earlier recommendation that prevailed.
    pub held_by: Option<Recommendation>,
    pub reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recommendation {
    pub time: Millis,
    pub replicas: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateLimit {
    pub replicas: i32,
    pub rule: RateRule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RateRule {
    /// Without `behavior`: twice the current count, or 4.
    Doubling,
    Disabled,
    /// `base` is the count at the start of the policy's period.
    Policy {
        policy: Policy,
        base: i32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proposal {
    pub replicas: i32,
    /// What was held against the target: thousandths, or percent for Utilization.
    pub usage: i64,
    pub ratio: f64,
    /// The pod count in the formula.
    pub pods: i32,
    /// The second pass, which stands in for pods without a usable sample.
    pub filled: Option<Filled>,
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Filled {
    pub pods: i32,
    /// They count as idle; otherwise as at the target.
    pub as_idle: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    WithinTolerance,
    /// ⌈usage ÷ target⌉
    Quotient,
    /// ⌈ratio × pods⌉
    RatioTimesPods,
    /// The second pass pointed the other way, so the count stays.
    Reversed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NoValue,
    NoPods,
    NoUsableSample,
    MissingRequest,
}

/// The HPA's status conditions. A reason stays until a later sync overwrites it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub struct Conditions {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub able_to_scale: Option<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaling_active: Option<Reason>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaling_limited: Option<Reason>,
}

/// Spelled as `kubectl describe hpa` shows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Reason {
    SucceededGetScale,
    SucceededRescale,
    ReadyForNewScale,
    ScaleUpStabilized,
    ScaleDownStabilized,
    ScalingDisabled,
    ValidMetricFound,
    FailedGetObjectMetric,
    FailedGetExternalMetric,
    FailedGetPodsMetric,
    FailedGetResourceMetric,
    FailedGetContainerResourceMetric,
    DesiredWithinRange,
    ScaleUpLimit,
    ScaleDownLimit,
    TooManyReplicas,
    TooFewReplicas,
}

impl Reason {
    pub(super) fn failed_get(kind: &MetricKind) -> Self {
        match kind {
            MetricKind::Object { .. } => Self::FailedGetObjectMetric,
            MetricKind::External => Self::FailedGetExternalMetric,
            MetricKind::Pods => Self::FailedGetPodsMetric,
            MetricKind::Resource => Self::FailedGetResourceMetric,
            MetricKind::ContainerResource { .. } => Self::FailedGetContainerResourceMetric,
        }
    }
}
