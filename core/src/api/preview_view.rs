//! Everything on the Preview page, ready to show: the shells hold no arithmetic.

use serde::{Deserialize, Serialize};

use crate::{
    assumption::{Assumption, Setting},
    config::Document,
    generate::{Choices, Form, Output},
};

/// What a paste or a file turned out to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Loaded {
    /// `added` is false when it replaced the earlier data.
    Data {
        added: bool,
    },
    /// Valid YAML, for `Settings::configs`. It supersedes earlier documents that hold the same things.
    Config {
        document: Document,
        holds: Vec<Holding>,
        /// Of its autoscalers and workloads: "llm/chat".
        names: Vec<String>,
    },
    /// Load-test results, for a `CompareRequest`.
    Results {
        id: usize,
        runs: usize,
    },
    Experiment {
        document: Document,
        part: Part,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Holding {
    Autoscaler,
    AdapterRules,
    Workload,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub data: DataSummary,
    /// One per service, or per pasted autoscaler.
    pub autoscalers: Vec<AutoscalerSummary>,
    /// The controls of the selected service. `None` when a pasted autoscaler replaces them.
    pub form: Option<Form>,
    /// `None` when a pasted autoscaler replaces the choices.
    pub output: Option<Output>,
    /// `None` when there is nothing to replay; a notice then says why.
    pub outcome: Option<Outcome>,
    pub notices: Vec<Notice>,
    pub assumptions: Vec<Assumption>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DataSummary {
    /// "vLLM", or "Unknown engine".
    pub title: String,
    /// "llm/chat-vllm", "4 pods", "2 h at 15 s".
    pub facts: Vec<String>,
    /// How many bare scrapes the data consists of; 0 for stored series.
    pub scrapes: usize,
    /// The data shows one moment, so the replay holds its load and `whatIf` applies.
    pub is_moment: bool,
    /// The loaded example is of another engine than the selected autoscaler, so synthetic data stands in for it.
    pub is_stand_in: bool,
    /// The data has the kube-state-metrics series that `Replicas::Observed` needs.
    pub can_observe: bool,
    /// How it came from a server; `None` for files and examples.
    pub fetched: Option<crate::live::Method>,
    pub workloads: Vec<FoundWorkload>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FoundWorkload {
    /// "llm/chat-vllm (vLLM)".
    pub label: String,
    /// The choices that select it.
    pub choices: Choices,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct AutoscalerSummary {
    /// "llm/chat-vllm".
    pub label: String,
    pub is_scaled_object: bool,
    /// "Active requests at 120 per replica, 1 to 6 replicas".
    pub setup: String,
    pub headline: String,
    /// What gives the same YAML without the data; `None` for a pasted autoscaler.
    pub choices: Option<Choices>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub headline: String,
    /// What kind of result this is, and what it cannot tell.
    pub caption: String,
    pub stats: Vec<Stat>,
    /// The replicas that the replay started from.
    pub initial_replicas: i32,
    pub startup_seconds: f64,
    pub chart: Chart,
    pub explanation: Explanation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stat {
    pub value: String,
    pub label: String,
}

/// Sync `i` is at `start + i * step` seconds. Every column has one entry per entry of `syncs`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub start: f64,
    pub step: f64,
    pub sync_count: usize,
    /// Times are to be shown as offsets from the first sync ("now", "+5 min") rather than by the clock.
    pub relative_time: bool,
    /// How many syncs pass before the HPA's windows and the query's have a full history.
    pub warm_up_syncs: usize,
    /// The syncs to draw: at most a few per pixel, chosen to keep every extreme.
    pub syncs: Vec<usize>,
    pub signals: Vec<SignalChart>,
    pub desired: Vec<i32>,
    pub ready: Vec<i32>,
    /// Pods that wait for a device; empty when none ever does.
    pub pending: Vec<i32>,
    /// What the cluster really ran; empty when the data does not say.
    pub actual: Vec<Option<i32>>,
    /// The syncs that change the replica count.
    pub events: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SignalChart {
    pub title: String,
    /// What the dashed line is: "target × ready replicas" or "target".
    pub threshold_label: String,
    pub values: Vec<Option<f64>>,
    pub thresholds: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub sync: usize,
    /// Unix seconds.
    pub time: f64,
    /// "Why 3 replicas".
    pub title: String,
    pub steps: Vec<ExplanationStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ExplanationStep {
    /// "Target asks for".
    pub label: String,
    /// "⌈372 ÷ 120⌉ = 4".
    pub value: String,
    /// The step in a sentence.
    pub detail: String,
    /// This step changed the number, or ended the sync.
    pub decisive: bool,
}

/// Something the user should know or answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub level: Level,
    pub text: String,
    /// The control that answers it.
    pub setting: Option<Setting>,
    /// A value worth trying there.
    pub suggestion: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Error,
    Warning,
    Question,
    Info,
}

impl Holding {
    pub(crate) fn those(autoscaler: bool, rules: bool, workload: bool) -> Vec<Self> {
        let all = [(autoscaler, Self::Autoscaler), (rules, Self::AdapterRules), (workload, Self::Workload)];
        all.into_iter().filter_map(|(is_held, holding)| is_held.then_some(holding)).collect()
    }
}

/// The field of an `Experiment` that a file belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ExperimentPart"))]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Arrivals,
    Model,
    Sweep,
}
