//! What the guide shows on data.

use serde::{Deserialize, Serialize};

use crate::{
    api::Chart,
    generate::Verdict,
    guide::{Correction, Growth},
};

/// Every metric of one workload, each replayed through its own generated YAML.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// The engine's id.
    pub engine: String,
    pub headline: String,
    /// How the replays were set up.
    pub caption: String,
    /// What the data shows of saturation, and how that is judged.
    pub saturation: String,
    /// The count that every replay is held at.
    pub replicas: i32,
    /// The stretches in which requests wait, in Unix seconds.
    pub queued: Vec<(f64, f64)>,
    pub candidates: Vec<Candidate>,
    pub absent: Vec<Absent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub id: String,
    pub title: String,
    pub verdict: Verdict,
    /// "120 requests".
    pub target: String,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub trial: Trial,
    /// `None` when the data has too little overload to tell.
    pub growth: Option<Growth>,
    /// "stops rising (+1%)".
    pub growth_text: String,
}

/// What one rule and target make of the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// When it first asks for more replicas than are held, in Unix seconds.
    pub first_ask: Option<f64>,
    /// "2 min before the queue forms", "never".
    pub first_ask_text: String,
    /// The most replicas that it asks for, before windows, policies and bounds.
    pub most_replicas: i32,
    /// The highest value drawn.
    pub peak: f64,
    pub chart: Chart,
}

/// A metric that the data cannot show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Absent {
    pub id: String,
    pub title: String,
    /// "not in the data".
    pub reason: String,
}

/// A former query and its correction, with the same target on the same data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Contrast {
    pub correction: Correction,
    /// The loaded data cannot show it, so a synthetic example does.
    pub is_synthetic: bool,
    pub summary: String,
    pub former: Trial,
    pub corrected: Trial,
}
