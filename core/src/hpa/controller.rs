//! One sync, in the order of `reconcileAutoscaler`.

use std::cmp::Ordering;

use super::{
    Computation, Conditions, Course, Decision, Failure, Observation, Proposal, Reason, Spec,
    proposal::{Tolerance, propose},
    rate_limit::RateLimiter,
    stabilization::Stabilizer,
};
use crate::time::{Millis, SECOND};

pub const SYNC_PERIOD: Millis = 15 * SECOND;

/// One HPA and what the controller remembers of it.
#[derive(Clone, Debug)]
pub struct Controller<'a> {
    spec: &'a Spec,
    tolerance: Tolerance,
    stabilizer: Stabilizer,
    rate_limiter: RateLimiter,
    conditions: Conditions,
}

impl<'a> Controller<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let behavior = spec.behavior.as_ref();
        Self {
            spec,
            tolerance: Tolerance::of(behavior),
            stabilizer: Stabilizer::new(behavior),
            rate_limiter: RateLimiter::new(behavior),
            conditions: Conditions::default(),
        }
    }

    /// Times must not go backwards from one call to the next.
    pub fn sync(&mut self, seen: &Observation) -> Decision {
        let current = seen.spec_replicas;
        self.conditions.able_to_scale = Some(Reason::SucceededGetScale);
        self.stabilizer.remember_initial(seen.time, current);

        let bounded = current.max(self.spec.min_replicas).min(self.spec.max_replicas);
        let mut proposals = smallvec::SmallVec::new();
        let (desired, course) = if current == 0 {
            self.conditions.scaling_active = Some(Reason::ScalingDisabled);
            (0, Course::Disabled)
        } else if bounded == current {
            let metrics = self.spec.metrics.iter().zip(seen.readings);
            proposals = metrics.map(|(metric, reading)| propose(metric, reading, seen, self.tolerance)).collect();
            self.follow_metrics(seen, &proposals)
        } else {
            (bounded, Course::OutOfBounds)
        };

        if desired != current {
            self.conditions.able_to_scale = Some(Reason::SucceededRescale);
            self.rate_limiter.remember(seen.time, current, desired);
        }
        Decision { current, desired, proposals, course, conditions: self.conditions }
    }

    fn follow_metrics(&mut self, seen: &Observation, proposals: &[Result<Proposal, Failure>]) -> (i32, Course) {
        let current = seen.spec_replicas;
        let recommendation = proposals.iter().flatten().map(|proposal| proposal.replicas).fold(0, i32::max);
        // A failed metric might have asked for more, so the others may raise the count but not lower it.
        if recommendation < current
            && let Some(failed) = proposals.iter().position(Result::is_err)
        {
            let reason = Reason::failed_get(&self.spec.metrics[failed].kind);
            self.conditions.scaling_active = Some(reason);
            return (current, Course::MetricsFailed(reason));
        }

        let stabilized = self.stabilizer.stabilize(seen.time, current, recommendation);
        let wanted = stabilized.replicas;
        let rate_limit = self.rate_limiter.limit(seen.time, current, wanted);
        let allowed = rate_limit.map(|limit| limit.replicas);
        let (min, max) = (self.spec.min_replicas, self.spec.max_replicas);
        let (desired, limited) = match (wanted.cmp(&current), allowed) {
            (Ordering::Greater, Some(allowed)) if allowed < max.min(wanted) => (allowed, Reason::ScaleUpLimit),
            (Ordering::Less, Some(allowed)) if allowed > min.max(wanted) => (allowed, Reason::ScaleDownLimit),
            _ if wanted > max => (max, Reason::TooManyReplicas),
            _ if wanted < min => (min, Reason::TooFewReplicas),
            _ => (wanted, Reason::DesiredWithinRange),
        };
        self.conditions = Conditions {
            able_to_scale: Some(stabilized.reason.unwrap_or(Reason::ReadyForNewScale)),
            scaling_active: Some(Reason::ValidMetricFound),
            scaling_limited: Some(limited),
        };
        (desired, Course::Computed(Computation { recommendation, stabilized, rate_limit, limited }))
    }
}
