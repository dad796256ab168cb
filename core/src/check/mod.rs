//! Finds why an autoscaler shows `<unknown>` or scales wrongly. Each metric is followed from its series to the HPA's
//! proposal, and each lint looks at that chain.

mod cluster;
mod fix;
mod inputs;
mod lint;
mod lints;
mod probe;
mod query;
mod reading;
mod report;
mod rules;
mod scaler;
mod trace;
mod yaml;

use rustc_hash::FxHashSet;

pub use cluster::COLLECT;
pub(crate) use fix::{applied, fix, is_improvement};
pub use inputs::has_telltale;
pub use report::*;

use crate::{
    Error, Result,
    api::{Holding, study::Dataset},
    config::{Document, Setup},
    time::Millis,
    units::count,
};
use cluster::Cluster;
use inputs::Inputs;
use lint::Draft;
use probe::Probe;
use rules::Rules;
use scaler::{Pods, Scaler};
use yaml::Silences;

/// How the error starts when the YAML holds no autoscaler and no rule.
pub const NOTHING_TO_CHECK: &str = "There is nothing to check here";

/// What a check knows besides the YAML.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    pub dataset: Option<&'a Dataset>,
    /// Where objects that name no namespace are applied.
    pub namespace: Option<&'a str>,
    pub startup: Option<Millis>,
}

/// All that was given, read.
struct Project<'a> {
    context: Context<'a>,
    inputs: &'a Inputs<'a>,
    rules: Rules<'a>,
    cluster: Cluster<'a>,
    scalers: Vec<Scaler<'a>>,
    /// The namespace and name of each workload that is scaled.
    targets: std::collections::BTreeSet<(String, String)>,
}

/// A result, and for each finding the index of the autoscaler that it was found on.
pub(crate) struct Outcome {
    pub checked: Checked,
    pub owners: Vec<Option<usize>>,
    /// The namespace, if written, and the name of each autoscaler.
    pub autoscalers: Vec<(Option<String>, String)>,
}

/// Every check, in the order of the chain.
pub fn all() -> Vec<About> {
    lints::all().map(lint::Lint::about).collect()
}

/// What a document holds, whether or not that is valid, and the objects that could be read.
pub(crate) fn holdings(document: &Document) -> Result<(Vec<Holding>, Setup)> {
    let documents = std::slice::from_ref(document);
    let inputs = Inputs::read(documents)?;
    let has_scraping =
        ["Service", "ServiceMonitor", "PodMonitor"].iter().any(|kind| inputs.of_kind(kind).next().is_some());
    if inputs.is_empty() && inputs.setup.workloads.is_empty() && !has_scraping {
        return Err(nothing_to_check(documents));
    }
    let has_autoscaler =
        ["HorizontalPodAutoscaler", "ScaledObject"].iter().any(|kind| inputs.of_kind(kind).next().is_some());
    let has_rules = inputs.setup.adapter.is_some() || inputs.has_broken_rules;
    let holds = Holding::those(has_autoscaler, has_rules, !inputs.setup.workloads.is_empty());
    let autoscalers = inputs.autoscalers.into_iter().map(|(autoscaler, _)| autoscaler).collect();
    Ok((holds, Setup { autoscalers, ..inputs.setup }))
}

fn nothing_to_check(documents: &[Document]) -> Error {
    let what = "give a HorizontalPodAutoscaler, a ScaledObject, or the adapter's ConfigMap or Helm values";
    let error = Error::new(format!("{NOTHING_TO_CHECK}; {what}."));
    if let [only] = documents { error.in_file(&only.name) } else { error }
}

pub(crate) fn check(documents: &[Document], context: Context) -> Result<Outcome> {
    // Findings and fixes tell the documents apart by name.
    let mut names = FxHashSet::default();
    if let Some(twin) = documents.iter().find(|document| !names.insert(&document.name)) {
        return Err(Error::new("Two documents have this name; give each its own.").in_file(&twin.name));
    }
    let inputs = Inputs::read(documents)?;
    if inputs.is_empty() {
        return Err(nothing_to_check(documents));
    }
    let rules = Rules::new(&inputs, context.dataset.map(|dataset| &dataset.arranged.series));
    let pods = Pods::index(context.dataset, &rules);
    let scalers = inputs
        .autoscalers
        .iter()
        .map(|(autoscaler, spot)| Scaler::new(autoscaler.clone(), spot, &inputs, &pods, context));
    let scalers: Vec<_> = scalers.collect();
    let targets = scalers.iter().map(|it| (it.namespace.clone(), it.autoscaler.target_name.clone())).collect();
    let project = Project { scalers, targets, cluster: Cluster::read(&inputs), context, inputs: &inputs, rules };

    let mut drafts: Vec<(Option<usize>, Draft)> = Vec::new();
    for lint in lints::all() {
        drafts.extend((lint.whole)(&project).into_iter().map(|draft| (None, draft.of(lint))));
    }
    let outages: Vec<_> =
        drafts.iter().map(|(_, draft)| draft).filter(|draft| draft.breaks.is_some()).cloned().collect();
    let mut checked = Checked { skipped: inputs.unread.clone(), ..Checked::default() };
    for (owner, scaler) in project.scalers.iter().enumerate() {
        for index in 0..scaler.autoscaler.spec.metrics.len() {
            let mut probe = Probe::new(&project, scaler, index);
            let outages: Vec<_> = outages.iter().filter(|draft| draft.apis.contains(&probe.api)).collect();
            probe.is_api_down = !outages.is_empty();
            let found = run(&probe, &mut checked.skipped);
            checked.traces.push(trace::trace(&probe, outages.into_iter().chain(&found)));
            drafts.extend(found.into_iter().map(|draft| (Some(owner), draft)));
        }
    }
    drafts.extend(unused_rules(&project, &pods, &mut checked.skipped).into_iter().map(|draft| (None, draft)));

    checked.assumptions = assumptions(&project);
    let owners = conclude(&mut checked, drafts, &inputs);
    let names =
        inputs.autoscalers.iter().map(|(autoscaler, _)| (autoscaler.namespace.clone(), autoscaler.name.clone()));
    Ok(Outcome { checked, owners, autoscalers: names.collect() })
}

fn run(probe: &Probe, skipped: &mut Vec<Skipped>) -> Vec<Draft> {
    let mut found: Vec<Draft> = Vec::new();
    for lint in lints::all() {
        if lint.is_last_resort && (probe.is_api_down || found.iter().any(|draft| draft.breaks.is_some())) {
            continue;
        }
        let explains = |cause: &Draft, draft: &Draft| cause.severity == Severity::Error || cause.span == draft.span;
        match ((lint.each)(probe), (lint.lacks)(probe)) {
            (Some(draft), _) if lint.is_symptom && found.iter().any(|cause| explains(cause, &draft)) => {}
            (Some(draft), _) => found.push(draft.of(lint)),
            (None, Some(reason)) if !skipped.iter().any(|it| it.id == lint.id && it.reason == reason) => {
                skipped.push(Skipped { id: lint.id.to_owned(), reason: reason.to_owned() });
            }
            (None, _) => {}
        }
    }
    found
}

/// Rules that come without any HPA are tried with an imagined one. Nothing may read them, so their faults are risks.
fn unused_rules(project: &Project, pods: &Pods, skipped: &mut Vec<Skipped>) -> Vec<Draft> {
    if project.scalers.iter().any(|scaler| scaler.autoscaler.keda.is_none()) {
        return Vec::new();
    }
    let mut drafts = Vec::new();
    for (entry, spot) in project.rules.entries.iter().filter_map(|entry| Some((entry, entry.spot.as_ref()?))) {
        let scaler = Scaler::new(entry.imagined_autoscaler(), spot, project.inputs, pods, Context::default());
        let probe = Probe::of_rule(project, &scaler, entry);
        let found =
            lints::all().filter(|lint| lint.fits_any_reader).filter_map(|lint| Some((lint.each)(&probe)?.of(lint)));
        drafts.extend(found.map(|draft| Draft { severity: draft.severity.max(Severity::Warning), ..draft }));
    }
    if project.scalers.is_empty() && !project.rules.entries.is_empty() {
        let reason = "Needs the HPA that reads the rules.";
        let unrun = lints::OF_AUTOSCALERS.iter().filter(|lint| !lint.fits_any_reader);
        skipped.extend(unrun.map(|lint| Skipped { id: lint.id.to_owned(), reason: reason.to_owned() }));
    }
    drafts
}

/// Orders the findings, and leaves out those that are silenced or that repeat one on a shared rule.
fn conclude(checked: &mut Checked, mut drafts: Vec<(Option<usize>, Draft)>, inputs: &Inputs) -> Vec<Option<usize>> {
    drafts.sort_by_key(|(_, draft)| (draft.severity, draft.span.file, draft.span.bytes.start));
    let mut seen = FxHashSet::default();
    drafts.retain(|(_, draft)| seen.insert((draft.id, draft.span.clone())));
    let silences: Vec<_> = inputs.files.iter().map(|file| Silences::of(&file.clean)).collect();
    drafts.retain(|(_, Draft { id, span, .. })| {
        !silences[span.file].cover(id, inputs.files[span.file].line_of(span.bytes.start))
    });
    checked.silenced = seen.len() - drafts.len();
    let owners;
    (owners, checked.findings) = drafts.into_iter().map(|(owner, draft)| (owner, draft.finish(inputs))).unzip();
    checked.summary = summary(checked, inputs.autoscalers.len());
    owners
}

/// "1 error, 2 warnings"; `None` without findings.
pub fn tally(findings: &[Finding]) -> Option<String> {
    let nouns = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")];
    let counts = nouns.map(|(severity, noun)| (findings.iter().filter(|it| it.severity == severity).count(), noun));
    let parts: Vec<_> =
        counts.iter().filter(|(amount, _)| *amount > 0).map(|(amount, noun)| count(*amount, noun)).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn summary(checked: &Checked, autoscalers: usize) -> String {
    if checked.findings.is_empty() && checked.skipped.iter().any(|it| it.reason == lint::NEEDS_RULES) {
        return "No findings yet: add the adapter's rules, which most checks need".to_owned();
    }
    let found = tally(&checked.findings).unwrap_or_else(|| "No findings".to_owned());
    if autoscalers == 0 { found } else { format!("{found} in {}", count(autoscalers, "autoscaler")) }
}

fn assumptions(project: &Project) -> Vec<String> {
    let dataset = project.context.dataset;
    let mut all: Vec<_> = dataset.iter().flat_map(|it| &it.arranged.assumptions).map(|it| it.text.clone()).collect();
    if project.scalers.iter().any(|scaler| scaler.data.as_ref().is_some_and(|data| data.is_placed)) {
        all.push("The data has no namespace or pod labels, so the workload's are attached. They prove nothing.".into());
    }
    let mut guessed: Vec<_> =
        project.scalers.iter().filter(|it| !it.is_namespace_known).map(|it| &*it.namespace).collect();
    guessed.sort_unstable();
    guessed.dedup();
    if !guessed.is_empty() {
        all.push(format!("Autoscalers that name no namespace are applied in {}.", guessed.join(" or ")));
    }
    all
}
