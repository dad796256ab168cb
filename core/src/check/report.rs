//! A check's result, ready to show.

use serde::{Deserialize, Serialize};

use crate::config::Document;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// "1 error and 2 warnings in 3 autoscalers".
    pub summary: String,
    /// The most severe first.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    /// How many findings a comment silenced.
    pub silenced: usize,
    /// One for each metric of each autoscaler.
    pub traces: Vec<Trace>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// Certainly broken now.
    Error,
    /// A risk.
    Warning,
    /// Advice.
    Info,
}

impl Severity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }

    pub(super) fn error_if(is_certain: bool) -> Self {
        if is_certain { Self::Error } else { Self::Warning }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub id: String,
    pub severity: Severity,
    /// What is wrong, and what will happen in the cluster. Code is between backticks.
    pub message: String,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub location: Location,
    pub excerpt: Excerpt,
    /// What the user's own data or cluster shows.
    pub evidence: Option<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

/// Lines and characters count from 1, and the end is the first character after.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// The text at a location, and the rest of its first and last line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    /// The lines that go, each after `-`, and those that come, each after `+`.
    pub diff: Vec<String>,
    pub edits: Vec<Replacement>,
    /// `None` without data.
    pub replay: Option<BeforeAndAfter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Replacement {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BeforeAndAfter {
    pub before: Course,
    pub after: Course,
}

/// A replay in brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Course {
    pub headline: String,
    /// The most replicas asked for in each of some equal stretches of time.
    pub replicas: Vec<i32>,
}

/// A check that could not run, or a file that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Skipped {
    pub id: String,
    pub reason: String,
}

/// One sentence for each reason, with the checks that it kept from running.
pub fn skipped_by_reason(skipped: &[Skipped]) -> Vec<String> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for Skipped { id, reason } in skipped {
        match groups.iter_mut().find(|(known, _)| known == reason) {
            Some((_, ids)) => ids.push(id),
            None => groups.push((reason, vec![id])),
        }
    }
    groups.into_iter().map(|(reason, ids)| format!("{reason} ({})", ids.join(", "))).collect()
}

/// One metric's way from Prometheus to the HPA.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    /// "llm/chat-vllm".
    pub autoscaler: String,
    pub metric: String,
    pub links: Vec<TraceLink>,
    /// The query's result at the data's end, before it becomes thousandths; the mean over pods for a Pods metric.
    pub value: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TraceLink {
    pub stage: Stage,
    pub state: State,
    pub detail: String,
    /// For a broken link, the closest thing that would have matched.
    pub nearest: Option<String>,
}

impl TraceLink {
    /// The detail, and what is nearest unless that says it already.
    pub fn words(&self) -> String {
        let unsaid =
            self.nearest.as_ref().filter(|nearest| nearest.split(", ").any(|part| !self.detail.contains(part)));
        unsaid.map_or_else(|| self.detail.clone(), |nearest| format!("{} Nearest: `{nearest}`.", self.detail))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, ts(rename = "TraceStage"))]
pub enum Stage {
    Adapter,
    Series,
    Labels,
    Name,
    Query,
    Result,
    Quantity,
    Proposal,
}

impl Stage {
    pub fn title(self) -> &'static str {
        match self {
            Self::Adapter => "Metrics API",
            Self::Series => "Series",
            Self::Labels => "Labels",
            Self::Name => "Name served",
            Self::Query => "Query",
            Self::Result => "Result",
            Self::Quantity => "Quantity",
            Self::Proposal => "Proposal",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, ts(rename = "LinkState"))]
pub enum State {
    Healthy,
    Broken,
    /// Nothing given shows it.
    Unseen,
    /// An earlier link is broken.
    Unreached,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::Healthy => "ok",
            Self::Broken => "broken",
            Self::Unseen => "not seen",
            Self::Unreached => "not reached",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fixed {
    /// Every document given, in order.
    pub documents: Vec<Document>,
    /// The findings whose fixes were applied.
    pub applied: Vec<Finding>,
    /// What remains.
    pub checked: Checked,
}

/// What a check looks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(test, ts(rename = "CheckAbout"))]
pub struct About {
    pub id: String,
    pub summary: String,
    /// Paragraphs, with code between backticks.
    pub explanation: String,
}
