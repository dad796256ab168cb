//! What the shells ask.

use serde::{Deserialize, Serialize};

use super::tuning::{Capacity, Experiment, Simulation, TuneProgress, Tuned};
use super::{Comparison, Contrast, Explanation, Generated, Loaded, Preview, QueryRequest, Report};
pub use crate::recording::Scrapes;
use crate::{
    config::Document,
    generate::{Choices, Cluster, Format, Hardware},
    guide::Reference,
};

/// Everything that the user has set, apart from the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Settings {
    /// One entry per workload to scale. None stands for one with every choice left open.
    pub services: Vec<Choices>,
    /// Pasted YAML. Its autoscalers replace `services`; an adapter config alone is the base to merge into.
    pub configs: Vec<Document>,
    pub format: Format,
    pub cluster: Cluster,
    pub replay: ReplaySettings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ReplaySettings {
    /// By default the replay starts from the pods seen in the data.
    pub replicas: Option<Replicas>,
    /// Overrides every service's start-up time, and sets it for pasted autoscalers.
    pub startup_seconds: Option<f64>,
    /// Unix seconds.
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// What several bare scrapes are.
    pub scrapes: Option<Scrapes>,
    /// The time between bare scrapes that are moments.
    pub scrape_interval_seconds: Option<f64>,
    /// A value per recorded pod to try in place of the one that a single moment shows.
    pub what_if: Option<f64>,
    /// Keeps a series' last value for Prometheus's five minutes, instead of ending it at its first missed scrape.
    pub keep_stale: bool,
    /// A pod's request (cores or bytes), for Utilization targets when neither data nor YAML gives it.
    pub request: Option<f64>,
    /// How many pods on accelerators the cluster can run, over all autoscalers.
    pub devices: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Replicas {
    /// Reads the real state at each sync from kube-state-metrics series.
    Observed,
    /// Starts from this many and follows its own decisions.
    #[serde(untagged)]
    Count(i32),
}

/// The part of a preview that the user is looking at.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Viewport {
    /// An index into `Preview::autoscalers`.
    pub autoscaler: usize,
    /// The chart's width in CSS pixels.
    pub width: usize,
    /// The first and last sync to draw; all by default.
    pub zoom: Option<(usize, usize)>,
    /// The sync to explain; the most telling one by default.
    pub sync: Option<usize>,
}

/// What new data does to the data already loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum LoadMode {
    /// A bare scrape joins earlier ones of the same engine, as do series of devices and replicas; anything else replaces.
    #[default]
    Paste,
    Replace,
    Add,
    /// Replaces, with data that stands in for whichever workload the user names.
    Example,
    /// Keeps load-test results beside the data, which stays as it is.
    Results,
    /// As `Paste`, but YAML is taken with its faults, for a check.
    Faulty,
    /// Tells which part of an experiment a file is, and hands its text back.
    Experiment,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Request {
    /// Replaces the data with a synthetic example. Answered by `Loaded`.
    LoadExample {
        engine: String,
        hardware: Hardware,
    },
    /// Starts listing a Prometheus server's inference workloads. This and the next two are answered by `Live`.
    ListWorkloads {
        range: crate::live::TimeRange,
    },
    /// Starts replacing the data with a server's.
    Fetch(Box<super::FetchRequest>),
    /// The server's answer to the last request that `Live` asked for, whatever its status.
    Answer {
        status: u16,
        body: String,
    },
    Preview {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        viewport: Viewport,
    },
    /// Explains one sync of the last preview. Answered by `Explanation`.
    Explain {
        autoscaler: usize,
        sync: usize,
    },
    /// Every decision of every autoscaler.
    Replay {
        #[serde(default)]
        settings: Settings,
        /// The time whose decision is explained, in Unix seconds; the most telling one by default.
        #[serde(default)]
        explain: Option<f64>,
    },
    /// The same as a file, with the guesses that a preview makes.
    Export {
        settings: Settings,
        format: super::ExportFormat,
    },
    /// The YAML, with or without data.
    Generate {
        #[serde(default)]
        settings: Settings,
    },
    /// The settings that a Grafana panel's options stand for, on the frames that were loaded last.
    Panel {
        options: Box<super::PanelOptions>,
    },
    /// The model of one replica: fitted, or read from a saved one.
    Capacity {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        experiment: Experiment,
    },
    Simulate {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        experiment: Experiment,
        /// Another config to run on the same requests.
        #[serde(default)]
        versus: Vec<Document>,
    },
    /// Tunes in one go.
    Tune {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        experiment: Experiment,
    },
    /// Tunes a little at a time: ask for `ContinueTuning` until the `TuneProgress` has a result, or stop to cancel.
    BeginTuning {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        experiment: Experiment,
    },
    ContinueTuning,
    Query(QueryRequest),
    /// Whether a release made a replica slower.
    Compare(super::CompareRequest),
    /// Traces each metric of the YAML, and reports its faults.
    Check(super::CheckRequest),
    /// Applies the fix of the finding with this index in a check of the same request, or else every fix.
    Fix {
        check: super::CheckRequest,
        #[serde(default)]
        finding: Option<usize>,
    },
    /// What each check looks for, the commands for a cluster, and an example.
    CheckGuide,
    /// The metric guide, or its part on one metric or engine.
    Guide {
        metric: Option<String>,
        engine: Option<String>,
    },
    /// Every metric of the selected workload, replayed side by side.
    GuideComparison {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        viewport: Viewport,
    },
    /// The guide's former queries beside their corrections.
    GuideContrasts {
        #[serde(default)]
        settings: Settings,
        #[serde(default)]
        viewport: Viewport,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Response {
    Loaded(Loaded),
    Live(super::Turn),
    Preview(Box<Preview>),
    Explanation(Explanation),
    Panel(Box<super::PanelSetup>),
    Replay(Report),
    Export(String),
    Generate(Box<Generated>),
    Capacity(Box<Capacity>),
    Simulate(Box<Simulation>),
    Tune(Box<Tuned>),
    BeginTuning(TuneProgress),
    ContinueTuning(TuneProgress),
    /// The body that Prometheus's HTTP API would answer with.
    Query(String),
    Compare(Box<crate::compare::Judgement>),
    Guide(Box<Reference>),
    Check(Box<crate::check::Checked>),
    Fix(Box<crate::check::Fixed>),
    CheckGuide(super::CheckGuide),
    GuideComparison(Box<Comparison>),
    GuideContrasts(Vec<Contrast>),
}
