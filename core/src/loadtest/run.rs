//! One run of a load test: one model, on one runtime, at one load.

use std::rc::Rc;

use super::{Kpi, Measure, Statistic};
use crate::units::number;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub tool: Tool,
    /// Each of these is empty where the file does not say.
    pub release: String,
    pub model: String,
    pub runtime: String,
    pub load: Load,
    pub traffic: Traffic,
    pub readings: Vec<Reading>,
    /// What a latency of 1 most likely is in milliseconds, where a table gives no unit.
    pub bare_milliseconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    LlmLoadTest,
    VllmBench,
    GuideLlm,
    Table,
    Prometheus,
}

/// The load that was offered.
#[derive(Clone, Debug, PartialEq)]
pub enum Load {
    /// Users who each send their next request when the last has ended.
    Concurrency(f64),
    /// Requests per second, with at most `cap` in flight.
    Rate {
        rate: f64,
        cap: Option<f64>,
    },
    /// A step of GuideLLM's sweep. The sweep picks each rate from what it has measured, so only the step recurs.
    SweepStep {
        step: usize,
        rate: f64,
    },
    /// Every request at once.
    Unbounded,
    Named(String),
}

/// The load that was served. Rates and counts are of the requests that succeeded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub requests: Option<f64>,
    pub requests_per_second: Option<f64>,
    /// The mean number of requests in flight.
    pub concurrency: Option<f64>,
    /// Means per request.
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub kpi: Kpi,
    /// What the tool calls it.
    pub name: Rc<str>,
    /// In the measure's unit if `has_unit`, and otherwise as it was written.
    pub value: f64,
    pub has_unit: bool,
}

impl Run {
    pub(super) fn new(tool: Tool, load: Load) -> Self {
        Self {
            tool,
            release: String::new(),
            model: String::new(),
            runtime: String::new(),
            load,
            traffic: Traffic::default(),
            readings: Vec::new(),
            bare_milliseconds: 1.0,
        }
    }

    /// Notes a value that is in the measure's unit, under the tool's own word for the measure.
    pub(super) fn note(&mut self, word: &str, measure: Measure, statistic: Option<Statistic>, value: Option<f64>) {
        let name = statistic.map_or_else(|| word.to_owned(), |statistic| format!("{word}_{statistic}"));
        let kpi = Kpi { measure, statistic };
        if let Some(value) = value.filter(|value| kpi.measure.admits(*value))
            && self.readings.iter().all(|reading| reading.kpi != kpi)
        {
            self.readings.push(Reading { kpi, name: name.into(), value, has_unit: true });
        }
    }

    /// A KPI in its measure's unit.
    pub fn value(&self, measure: &Measure, statistic: Option<Statistic>) -> Option<f64> {
        let is_wanted = |reading: &&Reading| reading.kpi.measure == *measure && reading.kpi.statistic == statistic;
        self.readings.iter().find(is_wanted).map(|reading| self.in_unit(reading))
    }

    pub fn in_unit(&self, reading: &Reading) -> f64 {
        let is_bare = !reading.has_unit && reading.kpi.measure.is_latency();
        reading.value * if is_bare { self.bare_milliseconds } else { 1.0 }
    }

    /// A latency's mean, or else its median, in seconds.
    pub fn typical_seconds(&self, measure: &Measure) -> Option<f64> {
        let statistics = [Some(Statistic::Mean), Some(Statistic::Median), None];
        statistics.into_iter().find_map(|statistic| self.value(measure, statistic)).map(|millis| millis / 1000.0)
    }

    /// The mean number of requests in flight: as measured, as offered, or by Little's law.
    pub fn concurrency(&self) -> Option<f64> {
        let offered = if let Load::Concurrency(users) = self.load { Some(users) } else { None };
        let latency = || {
            let decoding = || Some(self.typical_seconds(&Measure::Tpot)? * (self.traffic.output_tokens? - 1.0));
            let from_parts = || Some(self.typical_seconds(&Measure::Ttft)? + decoding()?);
            let mean = self.value(&Measure::Latency, Some(Statistic::Mean)).map(|millis| millis / 1000.0);
            mean.or_else(from_parts).or_else(|| self.typical_seconds(&Measure::Latency))
        };
        self.traffic.concurrency.or(offered).or_else(|| Some(self.traffic.requests_per_second? * latency()?))
    }
}

impl Load {
    /// Runs at loads with the same label are partners.
    pub fn label(&self) -> String {
        match self {
            Self::Concurrency(users) => format!("{} concurrent", number(*users)),
            Self::Rate { rate, cap: None } => format!("{} req/s", number(*rate)),
            Self::Rate { rate, cap: Some(cap) } => format!("{} req/s, up to {} at once", number(*rate), number(*cap)),
            Self::SweepStep { step, .. } => format!("sweep step {step}"),
            Self::Unbounded => "unbounded".to_owned(),
            Self::Named(name) => name.clone(),
        }
    }

    /// Requests per second, if the load was offered as a rate.
    pub fn rate(&self) -> Option<f64> {
        match *self {
            Self::Rate { rate, .. } | Self::SweepStep { rate, .. } => Some(rate),
            _ => None,
        }
    }
}

/// A quotient that exists.
pub(super) fn per(amount: Option<f64>, base: Option<f64>) -> Option<f64> {
    Some(amount? / base?).filter(|quotient| quotient.is_finite())
}
