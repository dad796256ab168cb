//! Everything on the Tune page, ready to show.

use serde::{Deserialize, Serialize};

use crate::{
    api::{Notice, Stat},
    assumption::Assumption,
    capacity::{Accuracy, Model, Point},
    generate::Choices,
    simulate::{Course, Score, Shape, Summary},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    pub model: Model,
    /// The model as a file.
    pub text: String,
    /// "One replica saturates at 8.2 requests/s".
    pub headline: String,
    /// Where the model comes from, and how well it predicts.
    pub caption: String,
    /// "A step takes 15 ms + 0.86 ms per request + …".
    pub formula: String,
    pub stats: Vec<Stat>,
    pub saturation_rate: f64,
    /// Empty for a model that was not fitted here.
    pub points: Vec<Point>,
    pub accuracy: Option<Accuracy>,
    /// Batch and step seconds at the typical lengths, as far as the data reaches and beyond.
    pub measured_line: Vec<(f64, f64)>,
    pub extrapolated_line: Vec<(f64, f64)>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Simulation {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub run: SimulatedRun,
    /// Another config on the same requests.
    pub versus: Option<SimulatedRun>,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub conditions: Conditions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SimulatedRun {
    pub summary: Summary,
    /// "Active requests at 120 per replica, 1 to 6 replicas".
    pub setup: String,
    pub headline: String,
    pub stats: Vec<Stat>,
    pub course: Course,
}

/// What was simulated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SimulationConditions"))]
#[serde(rename_all = "camelCase")]
pub struct Conditions {
    pub capacity: Capacity,
    /// "19,366 requests in 58 min, from conv.csv".
    pub demand: String,
    /// The shape with nothing left open, where the demand is one.
    pub shape: Option<Shape>,
    /// Unix seconds, where the demand has dates.
    pub start: Option<f64>,
    pub slo_ttft_seconds: f64,
    pub startup_seconds: f64,
    pub assumptions: Vec<Assumption>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Tuned {
    /// The user's present config.
    pub baseline: Contender,
    pub recommended: Recommendation,
    /// The configs that no other beats in both cost and violation, cheapest first.
    pub frontier: Vec<Contender>,
    pub configs_tried: usize,
    /// The bounds of the search.
    pub min: i32,
    pub max: i32,
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub conditions: Conditions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Contender {
    /// On the whole demand: what simulating `yaml` gives.
    pub summary: Summary,
    /// On the time and seed that the search did not see.
    pub unseen: Score,
    pub setup: String,
    /// "Up 1 pod per 90 s; down 25% per 90 s, after 3 min".
    pub behavior: String,
    /// The two figures of the frontier, written out: "3.1" and "2 min".
    pub replica_hours: String,
    pub violation: String,
    pub yaml: String,
    /// What generates it; `None` for a pasted config.
    pub choices: Option<Choices>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TuneRecommendation"))]
#[serde(rename_all = "camelCase")]
pub struct Recommendation {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub contender: Contender,
    pub meets_goal: bool,
    /// It is the present config.
    pub is_baseline: bool,
    pub reason: String,
    /// How it and the present config did on what the search did not see.
    pub judgement: String,
    /// Its figures beside the present config's.
    pub stats: Vec<Stat>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TuneProgress {
    /// In simulations.
    pub done: usize,
    pub total: usize,
    pub result: Option<Box<Tuned>>,
}

impl Tuned {
    /// The frontier and the present config, cheapest first.
    pub fn points(&self) -> Vec<&Contender> {
        let mut points: Vec<_> = self.frontier.iter().filter(|point| **point != self.baseline).collect();
        let place = points.partition_point(|point| point.summary.replica_hours < self.baseline.summary.replica_hours);
        points.insert(place, &self.baseline);
        points
    }
}
