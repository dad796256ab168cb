//! What a lint is, and what it finds.

use super::{
    About, Finding, Fix, Project, Severity, Stage,
    inputs::Inputs,
    probe::{Probe, Serving},
    yaml::{self, Edit, Span},
};
use crate::source::Api;

pub const NEEDS_RULES: &str = "Needs the adapter's rules: its ConfigMap or Helm values.";

pub struct Lint {
    pub id: &'static str,
    pub summary: &'static str,
    /// Its page in the manual.
    pub explanation: &'static str,
    /// Looks at one metric of one autoscaler.
    pub each: fn(&Probe) -> Option<Draft>,
    /// Looks at everything together.
    pub whole: fn(&Project) -> Vec<Draft>,
    /// Why `each` could not tell, when it found nothing.
    pub lacks: fn(&Probe) -> Option<&'static str>,
    /// It judges a rule's query whichever HPA reads it.
    pub fits_any_reader: bool,
    /// It runs only when no link was found to break.
    pub is_last_resort: bool,
    /// An error, or another finding at the same place, says it better.
    pub is_symptom: bool,
}

impl Lint {
    pub const PLAIN: Self = Self {
        id: "",
        summary: "",
        explanation: "",
        each: |_| None,
        whole: |_| Vec::new(),
        lacks: |_| None,
        fits_any_reader: false,
        is_last_resort: false,
        is_symptom: false,
    };
    pub const OF_QUERY: Self = Self { lacks: lacks_query, ..Self::PLAIN };
    pub const OF_ANY_QUERY: Self = Self { fits_any_reader: true, ..Self::OF_QUERY };

    pub fn about(&self) -> About {
        About { id: self.id.to_owned(), summary: self.summary.to_owned(), explanation: self.explanation.to_owned() }
    }
}

pub fn lacks_query(probe: &Probe) -> Option<&'static str> {
    match probe.serving {
        Serving::NoRules if probe.project.inputs.has_broken_rules => Some("Needs adapter rules that load."),
        Serving::NoRules => Some(NEEDS_RULES),
        Serving::Possibly => Some("Needs data, as the rule does not spell out which series it stands for."),
        _ if probe.unsupported.is_some() => Some("The query uses PromQL that Replicast does not evaluate."),
        _ => None,
    }
}

pub fn lacks_data(probe: &Probe) -> Option<&'static str> {
    lacks_query(probe).or((probe.query.is_some() && probe.data().is_none()).then_some("Needs data."))
}

pub fn lacks_labels(probe: &Probe) -> Option<&'static str> {
    let is_placed = probe.query.is_some() && probe.labelled_data().is_none();
    lacks_data(probe).or(is_placed.then_some("Needs data with the labels that Prometheus stores."))
}

/// A finding, with its places still as bytes.
#[derive(Clone, Debug)]
pub struct Draft {
    pub id: &'static str,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub evidence: Option<String>,
    pub help: Option<String>,
    pub fix: Option<(String, Vec<Edit>)>,
    /// The link of the trace that does not hold.
    pub breaks: Option<Stage>,
    pub nearest: Option<String>,
    /// For a fault of the cluster, the APIs whose metrics it breaks.
    pub apis: Vec<Api>,
}

impl Draft {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            id: "",
            severity,
            span,
            message,
            evidence: None,
            help: None,
            fix: None,
            breaks: None,
            nearest: None,
            apis: Vec::new(),
        }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn evidence(self, evidence: impl Into<Option<String>>) -> Self {
        Self { evidence: evidence.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn fix(self, title: impl Into<String>, edits: Option<Vec<Edit>>) -> Self {
        Self { fix: edits.filter(|edits| !edits.is_empty()).map(|edits| (title.into(), edits)), ..self }
    }

    pub fn breaks(self, stage: impl Into<Option<Stage>>) -> Self {
        Self { breaks: stage.into(), ..self }
    }

    pub fn nearest(self, nearest: impl Into<Option<String>>) -> Self {
        Self { nearest: nearest.into(), ..self }
    }

    pub fn stops(self, apis: &[Api]) -> Self {
        Self { breaks: Some(Stage::Adapter), apis: apis.to_vec(), ..self }
    }

    pub fn of(self, lint: &Lint) -> Self {
        Self { id: lint.id, ..self }
    }

    pub fn finish(self, inputs: &Inputs) -> Finding {
        let (location, excerpt) = inputs.files[self.span.file].locate(&self.span.bytes);
        let is_shared = |edit: &Edit| inputs.files[edit.span.file].is_shared(edit.span.bytes.start);
        let fix = self.fix.filter(|(_, edits)| !edits.iter().any(is_shared)).map(|(title, edits)| {
            let replacement = |edit: &Edit| inputs.files[edit.span.file].replacement(&edit.span.bytes, &edit.text);
            let mut files: Vec<_> = edits.iter().map(|edit| edit.span.file).collect();
            files.dedup();
            let edits: Vec<_> = edits.iter().map(replacement).collect();
            let diff = files.into_iter().flat_map(|file| yaml::diff(&inputs.files[file], &edits)).collect();
            Fix { title, diff, edits, replay: None }
        });
        let Self { id, severity, message, evidence, help, .. } = self;
        Finding { id: id.to_owned(), severity, message, location, excerpt, evidence, help, fix }
    }
}
