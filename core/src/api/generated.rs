//! The YAML alone, as `replicast generate` gives it.

use serde::{Deserialize, Serialize};

use super::{
    Level, Notice, Settings,
    conversion::conversion,
    study::{Bench, about_choice, excess_over_devices, namespace_of},
};
use crate::{
    Error, Result,
    assumption::{Assumption, Setting},
    generate::{self, Hardware, Output, Plan},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Generated {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub output: Output,
    pub assumptions: Vec<Assumption>,
    pub notices: Vec<Notice>,
}

/// An HPA among the configuration is converted where KEDA is asked for. Otherwise it is left aside, so that our own
/// output can be given again as the base to merge into.
pub(super) fn generate(bench: &mut Bench, settings: &Settings) -> Result<Generated> {
    let given = bench.setup(&settings.configs)?;
    let dataset = bench.dataset(&settings.replay)?;
    let said = settings.services.first().cloned().unwrap_or_default();
    if let Some(output) = conversion(settings, &given, dataset.as_deref())? {
        let assumptions =
            given.autoscalers.iter().filter_map(|it| namespace_of(it, &said, dataset.as_deref()).1).collect();
        return Ok(Generated { output, assumptions, notices: Vec::new() });
    }
    let plans: Vec<_> =
        bench.plans(settings, &given, dataset.as_ref())?.into_iter().map(|planned| planned.plan).collect();
    if dataset.as_ref().is_some_and(|dataset| dataset.workloads.is_empty()) && said.engine.is_none() {
        return Err(Error::new("The data has no series of an inference server that Replicast knows; name the engine."));
    }
    let output = generate::output(&plans, settings.format, &settings.cluster, given.adapter.as_ref())?;
    let plans = generate::as_run(&plans, settings.format)?;
    let whose = |plan: &Plan, text: String| if plans.len() > 1 { format!("{}: {text}", plan.name) } else { text };
    let assumptions = plans.iter().flat_map(|plan| {
        let shaping = plan.assumptions().into_iter().filter(|assumption| assumption.setting != Some(Setting::Startup));
        shaping.map(|assumption| Assumption { text: whose(plan, assumption.text), ..assumption })
    });
    let notices = plans
        .iter()
        .flat_map(|plan| plan.notices().into_iter().map(|notice| Notice { text: whose(plan, notice.text), ..notice }));
    let all_on_cpu = plans.iter().all(|plan| plan.hardware == Hardware::Cpu);
    let maxima =
        plans.iter().filter(|plan| all_on_cpu || plan.hardware != Hardware::Cpu).map(|plan| i64::from(plan.max)).sum();
    let excess = settings.replay.devices.and_then(|devices| excess_over_devices(maxima, devices));
    let unused = given.autoscalers.iter().filter(|it| plans.iter().all(|plan| plan.name != it.target_name)).map(|it| {
        format!("The autoscaler {} in the configuration is left aside; this YAML follows the choices alone.", it.name)
    });
    let of_server = dataset.iter().flat_map(|it| &it.arranged.fetched).flat_map(|it| it.warnings.clone());
    let warnings = unused.take(1).chain(of_server).map(|text| Notice {
        level: Level::Warning,
        text,
        setting: None,
        suggestion: None,
    });
    let choice = dataset.as_ref().and_then(|dataset| about_choice(dataset, settings));
    let notices = notices.chain(excess).chain(choice).chain(warnings).collect();
    Ok(Generated { assumptions: assumptions.collect(), notices, output })
}
