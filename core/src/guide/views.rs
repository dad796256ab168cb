//! The guide, ready to show. Backticks in its sentences mark code.

use serde::{Deserialize, Serialize};

use crate::generate::{Hardware, MetricCard, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    pub principle: Topic,
    /// Best first.
    pub metrics: Vec<Entry>,
    pub disputes: Vec<Dispute>,
    pub errata: Vec<Erratum>,
    pub corrections: Vec<Correction>,
    pub topics: Vec<Topic>,
}

/// All about one metric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[serde(flatten, deserialize_with = "crate::json::flattened")]
    pub card: MetricCard,
    pub advice: String,
    pub picking: String,
    pub readings: Vec<Reading>,
    /// The titles of the engines that have no such metric.
    pub missing_in: Vec<String>,
    pub sources: Vec<Source>,
}

/// How a metric is read from one engine, or on one kind of hardware.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// The id of the engine or hardware; `kubelet` for a resource metric.
    pub id: String,
    pub title: String,
    /// Set when a device's exporter reports it.
    pub hardware: Option<Hardware>,
    /// PromQL; `None` for a resource metric, which needs no rule.
    pub query: Option<String>,
    pub note: Option<String>,
    pub targets: Vec<DefaultTarget>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DefaultTarget {
    pub value: f64,
    /// "120 requests on Gaudi".
    pub text: String,
    /// Where the number comes from, and whether anyone has tested it.
    pub provenance: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Topic {
    pub title: String,
    pub points: Vec<String>,
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Dispute {
    pub title: String,
    pub sides: Vec<Side>,
    pub conclusion: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Side {
    pub source: Source,
    pub says: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Erratum {
    pub claim: String,
    pub fact: String,
    pub sources: Vec<Source>,
}

/// A published query that measured the wrong thing, and ours. Both are an adapter rule's `metricsQuery`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Correction {
    pub title: String,
    pub text: String,
    pub former: String,
    pub corrected: String,
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Source {
    pub title: String,
    pub url: String,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::Recommended => "recommended",
            Self::Usable => "usable",
            Self::NeedsTuning => "needs tuning",
            Self::Unsuitable => "unsuitable",
        }
    }
}
