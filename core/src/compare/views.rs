//! The verdict, and all that the shells show with it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    pub verdict: Verdict,
    /// One sentence.
    pub reason: String,
    pub practical_percent: f64,
    /// When inconclusive: about how many more runs would settle it.
    pub further_runs: Option<u32>,
    /// Where the noise was read from.
    pub noise: String,
    pub patterns: Vec<Pattern>,
    pub kpis: Vec<KpiChange>,
    pub heat_map: HeatMap,
    pub sweeps: Vec<Sweep>,
    pub unpaired: Vec<Unpaired>,
    pub assumptions: Vec<String>,
    /// The whole report, for a pull request or a job summary.
    pub markdown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ReleaseVerdict"))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Regression,
    NoRegression,
    Inconclusive,
}

/// Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ChangeOutcome"))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Regression,
    /// Large enough to matter, but not certain.
    Suspect,
    /// Worse than its noise usually is, but alone.
    Outlier,
    Improvement,
    /// Real, and below the practical size.
    Small,
    Unchanged,
    /// Nothing shows its noise.
    Unknown,
}

/// In percent of the baseline, with the 95 % interval of this one comparison.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// Null for failures and other counts, which are usually zero.
    pub change_percent: Option<f64>,
    pub interval_percent: Option<(f64, f64)>,
    pub is_worse: bool,
    pub outcome: Outcome,
}

/// KPIs that moved together. What they do not share is null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Pattern {
    pub text: String,
    pub model: Option<String>,
    pub runtime: Option<String>,
    pub load: Option<String>,
    pub kpi: Option<String>,
    pub kpi_count: usize,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct KpiChange {
    pub model: String,
    pub runtime: String,
    pub load: String,
    pub kpi: String,
    pub unit: String,
    pub higher_is_better: bool,
    /// What the baseline's runs or history predict.
    pub baseline: f64,
    pub candidate: f64,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub change: Change,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HeatMap {
    pub kpis: Vec<String>,
    pub rows: Vec<HeatRow>,
}

/// One model on one runtime, over all its loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HeatRow {
    pub title: String,
    pub cells: Vec<Option<HeatCell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct HeatCell {
    /// Indices into `Judgement::kpis`, one for each load.
    pub kpis: Vec<usize>,
    /// From -3, much better, to 3, much worse.
    pub heat: i8,
    pub text: String,
    pub interval: String,
    /// The gravest among the loads.
    pub outcome: Outcome,
}

/// One model on one runtime at several loads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Sweep {
    pub title: String,
    pub curves: Vec<Curve>,
    pub capacity: Option<Capacity>,
    /// What follows for the target, or why nothing does.
    pub advice: String,
}

/// A KPI against the active requests per replica.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SweepCurve"))]
#[serde(rename_all = "camelCase")]
pub struct Curve {
    pub title: String,
    pub unit: String,
    pub baseline: Vec<(f64, f64)>,
    pub candidate: Vec<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SweepCapacity"))]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    pub ttft_goal_seconds: f64,
    pub before: Limit,
    pub after: Limit,
    /// Active requests per replica. It is `before`'s unless the change is more than noise.
    pub target: f64,
    /// Opens Preview with that target.
    pub link: String,
}

/// The most that one replica serves within the goal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SweepLimit"))]
#[serde(rename_all = "camelCase")]
pub struct Limit {
    pub active_requests: f64,
    pub tokens_per_second: f64,
    pub target: f64,
    /// The sweep ended before the limit was reached.
    pub is_lower_bound: bool,
}

/// A test that only one side has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Unpaired {
    pub side: Side,
    pub model: String,
    pub runtime: String,
    pub load: String,
    /// Empty when the whole run has no partner.
    pub kpis: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CompareSide"))]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Baseline,
    Candidate,
}
