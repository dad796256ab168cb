//! One KPI at one place, on a scale where noise adds up and higher is worse.

use super::robust::{median, trimmed_mean};
use crate::loadtest::{Kpi, Measure, Reading, Run, Statistic};

pub struct Cell {
    pub place: usize,
    pub kpi: Kpi,
    pub name: String,
    pub unit: &'static str,
    pub scale: Scale,
    /// The baseline's typical value, which the values below are relative to.
    pub centre: f64,
    /// By release, oldest first, and then by repeat.
    pub baseline: Vec<Vec<f64>>,
    pub candidate: Vec<f64>,
    /// The candidate is zero, which a logarithm cannot hold.
    pub has_vanished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// Failures, and whatever else is usually zero, vary by their square root and not in proportion.
    pub is_count: bool,
    pub higher_is_better: bool,
}

/// KPIs that one cause would move together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Speed,
    Footprint,
    Failures,
}

/// Makes a count's Poisson noise 0.05 on the scale, whatever the count.
const COUNT_FACTOR: f64 = 0.1;
/// Anscombe's.
const COUNT_OFFSET: f64 = 0.375;

impl Cell {
    /// `None` unless both sides have the KPI. The last of `releases` is the candidate.
    pub fn new(place: usize, releases: &[Vec<(&Run, &Reading)>], assumptions: &mut Vec<String>) -> Option<Self> {
        let (candidate, baseline) = releases.split_last()?;
        let (new, old) = (candidate.first()?.1, baseline.iter().flatten().next_back()?.1);
        let measure = &new.kpi.measure;
        let all = || releases.iter().flatten();
        let has_unit = all().any(|(_, reading)| reading.has_unit);
        if let Some((run, _)) = all().find(|(_, reading)| has_unit && !reading.has_unit && measure.is_latency()) {
            let unit = if run.bare_milliseconds > 1.0 { "seconds" } else { "milliseconds" };
            assumptions.push(format!("Latencies without a unit are taken to be {unit}; a `unit` column can say."));
        }
        if *measure == Measure::Tpot && new.name.starts_with("itl") != old.name.starts_with("itl") {
            assumptions
                .push("One tool's ITL is paired with the other's TPOT: both are decoding time per token.".into());
        }
        let is_fraction = *measure == Measure::FailureRate && !has_unit && all().all(|(_, it)| it.value <= 1.0);
        let value = |(run, reading): &(&Run, &Reading)| match (is_fraction, has_unit) {
            (true, _) => reading.value * 100.0,
            (_, true) => run.in_unit(reading),
            _ => reading.value,
        };
        let typical = median(baseline.iter().flatten().map(value));
        let is_count = typical == 0.0 || matches!(measure, Measure::Failures | Measure::FailureRate);
        let scale = Scale { is_count, higher_is_better: measure.higher_is_better() };
        let has_vanished = median(candidate.iter().map(value)) == 0.0 && !is_count;
        let least = if is_count { 0.0 } else { typical / 1e4 };
        let scaled = |runs: &Vec<_>| runs.iter().map(|it| scale.of(value(it).max(least))).collect::<Vec<_>>();
        let (mut baseline, mut candidate) = (baseline.iter().map(scaled).collect::<Vec<_>>(), scaled(candidate));
        let centre = trimmed_mean(&baseline.concat());
        baseline.iter_mut().flatten().chain(&mut candidate).for_each(|value| *value -= centre);
        let unit = if has_unit || is_fraction { measure.unit() } else { "" };
        Some(Self {
            place,
            kpi: new.kpi.clone(),
            name: new.name.to_string(),
            unit,
            scale,
            centre,
            baseline,
            candidate,
            has_vanished,
        })
    }

    pub fn class(&self) -> Class {
        match self.kpi.measure {
            _ if self.scale.is_count => Class::Failures,
            Measure::ModelLoad | Measure::Resource(_) => Class::Footprint,
            _ => Class::Speed,
        }
    }

    /// Such as a memory request, which would pin any average that it joined.
    pub fn is_constant(&self) -> bool {
        self.baseline.iter().flatten().chain(&self.candidate).all(|value| *value == self.candidate[0])
    }

    /// How much such a KPI usually differs between runs. It counts as one more run, so it matters only to very few.
    pub fn usual_noise(&self) -> f64 {
        match (&self.kpi.measure, self.kpi.statistic) {
            _ if self.scale.is_count => COUNT_FACTOR / 2.0,
            (_, Some(Statistic::Min | Statistic::Max | Statistic::Percentile(900..))) => 0.1,
            (Measure::Ttft | Measure::ModelLoad, _) => 0.05,
            _ => 0.03,
        }
    }
}

impl Scale {
    fn sign(self) -> f64 {
        if self.higher_is_better { -1.0 } else { 1.0 }
    }

    fn of(self, value: f64) -> f64 {
        self.sign() * if self.is_count { COUNT_FACTOR * (value + COUNT_OFFSET).sqrt() } else { value.ln() }
    }

    pub fn value(self, scaled: f64) -> f64 {
        let scaled = self.sign() * scaled;
        if self.is_count { ((scaled / COUNT_FACTOR).powi(2) - COUNT_OFFSET).max(0.0) } else { scaled.exp() }
    }

    /// The step on the scale that makes a value worse by `share` of itself.
    pub fn step(self, share: f64) -> f64 {
        self.sign() * (self.sign() * share).ln_1p()
    }

    /// What a step does to a value, in percent. Counts have no such measure.
    pub fn percent(self, step: f64) -> Option<f64> {
        (!self.is_count).then(|| 100.0 * (self.sign() * step).min(20.0).exp_m1())
    }
}
