//! The numbers that an autoscaler can take.

use super::{Choices, Preset};
use crate::{
    Error, Result,
    catalog::{Metric, Target},
    hpa::{Behavior, ScalingRules, Tolerance},
    time::{self, HOUR, Millis},
    units,
};

/// The HPA counts in thousandths.
const SMALLEST_TARGET: f64 = 0.001;
/// Keeps target × replicas, in thousandths, well inside 64 bits.
const LARGEST_TARGET: f64 = 1e9;
const LONGEST_STARTUP: Millis = 24 * HOUR;

/// Rounds to what the HPA can hold.
pub(super) fn target(value: f64, metric: &Metric) -> Result<f64> {
    let smallest = if metric.is_resource() { 1.0 } else { SMALLEST_TARGET };
    let largest = metric.ceiling.unwrap_or(LARGEST_TARGET);
    if (smallest..=largest).contains(&value) {
        return Ok(if metric.is_resource() { value.round() } else { (value * 1000.0).round() / 1000.0 });
    }
    let hint = if largest == 1.0 && value > 1.0 && value <= 100.0 {
        format!(" (for {value}%, write {})", units::number(value / 100.0))
    } else {
        String::new()
    };
    Err(Error::new(format!(
        "The target for {} must be a number from {} to {}{hint}.",
        metric.noun,
        units::number(smallest),
        units::number(largest)
    )))
}

/// The value at which the HPA starts to add replicas.
pub(super) fn acts_above(target: f64) -> f64 {
    target * (1.0 + Tolerance::of(None).up)
}

/// For a pod that is full before the usual target acts: half its limit, about as OPEA's 120 is of 256.
pub(super) fn target_within(limit: f64, usual: f64) -> Option<f64> {
    (acts_above(usual) >= limit).then_some((limit / 2.0).max(1.0))
}

pub(super) fn default_target(usual: &Target, preset: Preset, limit: Option<(&str, f64)>) -> Target {
    let lowered = limit.filter(|_| preset == Preset::Recommended).and_then(|(flag, limit)| {
        Some(Target::untested(target_within(limit, usual.value)?, format!("Half of the workload's {flag} of {limit}")))
    });
    lowered.unwrap_or_else(|| usual.clone())
}

/// The default maximum leaves room to double, so that applying it never removes pods.
pub(super) fn bounds(choices: &Choices, preset_max: i32, pods_seen: i32) -> Result<(i32, i32)> {
    let min = choices.min.unwrap_or(1);
    if min < 1 {
        return Err(Error::new(
            "The minimum must be at least 1 replica: with no pod left, no metric could ask for one again.",
        ));
    }
    let max = choices.max.unwrap_or(preset_max.max(pods_seen.saturating_mul(2)).max(min));
    if max < min {
        return Err(Error::new(format!("The maximum of {max} is below the minimum; make it at least {min}.")));
    }
    Ok((min, max))
}

pub(super) fn startup(seconds: f64) -> Result<Millis> {
    if !(0.0..=time::to_seconds(LONGEST_STARTUP)).contains(&seconds) {
        return Err(Error::new("The start-up time must be between 0 and a day; write one such as 4m."));
    }
    time::from_seconds(seconds)
}

/// What the API server's `validateScalingRules` demands.
pub(super) fn check_behavior(behavior: &Behavior) -> Result<()> {
    for (direction, rules) in [("scale-up", &behavior.scale_up), ("scale-down", &behavior.scale_down)] {
        if let Some(fault) = rules.as_ref().and_then(fault) {
            return Err(Error::new(format!("The {direction} {fault}.")));
        }
    }
    Ok(())
}

fn fault(rules: &ScalingRules) -> Option<&'static str> {
    let policies = rules.policies.as_deref();
    let any = |is_wrong: fn(&crate::hpa::Policy) -> bool| policies.unwrap_or_default().iter().any(is_wrong);
    let faults = [
        (
            rules.stabilization_window_seconds.is_some_and(|window| !(0..=3600).contains(&window)),
            "window must be from 0 to 3600 seconds",
        ),
        (policies.is_some_and(<[_]>::is_empty), "behavior needs at least one policy"),
        (any(|policy| policy.value < 1), "step must be at least 1 pod or percent"),
        (any(|policy| !(1..=1800).contains(&policy.period_seconds)), "period must be from 1 to 1800 seconds"),
        (rules.tolerance.is_some_and(|tolerance| tolerance.milli() < 0), "tolerance cannot be negative"),
    ];
    faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
}
