//! Checks YAML against the loaded data, and replays each fix.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{
    Settings, headline,
    study::{Bench, Dataset},
};
use crate::{
    Error, Result,
    check::{self, BeforeAndAfter, Checked, Context, Course, Fixed, Outcome},
    config::Document,
    generate::Hardware,
    time,
};

/// Each fix that is tried costs a check and a replay of every autoscaler.
const MOST_TRIALS: usize = 48;
const COURSE_POINTS: usize = 60;
const EXAMPLE_ENGINE: &str = "triton";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct CheckRequest {
    /// `configs` is what is checked; the first service's namespace and the start-up time count too.
    pub settings: Settings,
    pub subject: CheckSubject,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CheckSubject {
    /// The YAML given. An example that is loaded is not taken for the user's data.
    #[default]
    Configs,
    /// What a preview of the same settings runs: the YAML given if it has an autoscaler, else the generated one. It is
    /// quick, as fixes are not tried.
    Preview,
    /// The YAML given, on the synthetic data that [`CheckGuide::example`] is written for.
    Example,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckGuide {
    pub checks: Vec<check::About>,
    /// Shell commands that collect what a check needs of a cluster.
    pub collect: String,
    pub example: Document,
}

pub fn check_guide() -> CheckGuide {
    let example = Document { name: "example.yaml".to_owned(), text: include_str!("../check/example.yaml").to_owned() };
    CheckGuide { checks: check::all(), collect: check::COLLECT.to_owned(), example }
}

pub(super) fn check(bench: &mut Bench, request: &CheckRequest) -> Result<Checked> {
    let settings = &request.settings;
    let dataset = dataset(bench, request)?;
    let context = context(settings, dataset.as_deref())?;
    if request.subject == CheckSubject::Preview && bench.setup(&settings.configs)?.autoscalers.is_empty() {
        let text = bench.study(settings)?.output.map(|output| output.runs_as).unwrap_or_default();
        let mut checked = check::check(&[Document { name: "The generated YAML".to_owned(), text }], context)?.checked;
        checked.findings.iter_mut().for_each(|finding| finding.fix = None);
        return Ok(checked);
    }
    let mut outcome = check::check(&settings.configs, context)?;
    if request.subject != CheckSubject::Preview {
        try_fixes(bench, request, context, &mut outcome);
    }
    Ok(outcome.checked)
}

pub(super) fn fix(bench: &mut Bench, request: &CheckRequest, only: Option<usize>) -> Result<Fixed> {
    let dataset = dataset(bench, request)?;
    let fixed = check::fix(&request.settings.configs, context(&request.settings, dataset.as_deref())?, only)?;
    if only.is_some() && fixed.applied.is_empty() {
        return Err(Error::new("This finding has no fix that can be applied; check the YAML again."));
    }
    Ok(fixed)
}

fn dataset(bench: &mut Bench, request: &CheckRequest) -> Result<Option<Rc<Dataset>>> {
    if request.subject == CheckSubject::Example {
        return bench.stand_in(EXAMPLE_ENGINE, Hardware::Nvidia).map(Some);
    }
    Ok(bench.dataset(&request.settings.replay)?.filter(|dataset| !dataset.is_example && !dataset.is_query_result()))
}

fn context<'a>(settings: &'a Settings, dataset: Option<&'a Dataset>) -> Result<Context<'a>> {
    let service = settings.services.first();
    let startup = settings.replay.startup_seconds.or(service.and_then(|service| service.startup_seconds));
    let namespace = service.and_then(|service| service.namespace.as_deref());
    Ok(Context { dataset, namespace, startup: startup.map(time::from_seconds).transpose()? })
}

/// Withdraws a fix that does not hold, and gives the others their replays.
fn try_fixes(bench: &mut Bench, request: &CheckRequest, context: Context, outcome: &mut Outcome) {
    let (settings, before) = (&request.settings, outcome.checked.clone());
    let mut of_example =
        context.dataset.filter(|_| request.subject == CheckSubject::Example).and_then(|it| Bench::of_dataset(it).ok());
    let bench = of_example.as_mut().unwrap_or(bench);
    let fixable = outcome.checked.findings.iter_mut().zip(&outcome.owners).filter(|(finding, _)| finding.fix.is_some());
    for (finding, owner) in fixable.take(MOST_TRIALS / outcome.autoscalers.len().max(1)) {
        let own = [finding.clone()];
        let configs = check::applied(&settings.configs, &own);
        let rechecked = check::check(&configs, context).ok();
        let Some(rechecked) = rechecked.filter(|after| check::is_improvement(&before, &after.checked, &own)) else {
            finding.fix = None;
            continue;
        };
        if let Some((fix, owner)) = finding.fix.as_mut().zip(*owner).filter(|_| context.dataset.is_some()) {
            let changed = Settings { configs, ..settings.clone() };
            let [before, after] =
                [settings, &changed].map(|settings| course(bench, settings, &outcome.autoscalers[owner]));
            fix.replay = before.zip(after).map(|(before, mut after)| {
                if let Some(next) = error_of(&rechecked, owner).filter(|_| after == before) {
                    after.headline = format!("The same, until another fault is mended too: {}", next.message);
                }
                BeforeAndAfter { before, after }
            });
        }
    }
}

fn error_of(outcome: &Outcome, owner: usize) -> Option<&check::Finding> {
    let mut findings = outcome.checked.findings.iter().zip(&outcome.owners);
    Some(findings.find(|(finding, of)| finding.severity == check::Severity::Error && **of == Some(owner))?.0)
}

fn course(bench: &mut Bench, settings: &Settings, (namespace, name): &(Option<String>, String)) -> Option<Course> {
    let study = bench.study(settings).ok()?;
    let subject =
        study.subjects.iter().find(|it| it.autoscaler.name == *name && it.autoscaler.namespace == *namespace)?;
    let replayed = subject.replayed.as_ref().ok()?;
    let stretches = replayed.timeline.syncs.chunks(replayed.timeline.syncs.len().div_ceil(COURSE_POINTS).max(1));
    let replicas = stretches.filter_map(|syncs| syncs.iter().map(crate::replay::Sync::desired).max()).collect();
    Some(Course { headline: headline::headline(replayed), replicas })
}
