//! Time series as columns. Series with the same timestamps, as those of one scrape target have, share one column of
//! them, and clones share everything.

mod labels;
mod set;
mod staleness;
mod timestamps;

use std::{ops::Range, rc::Rc};

pub(crate) use labels::is_identifier;
pub use labels::{Interned, Interner, Labels, NAME};
pub use set::{MetricType, SeriesSet};
pub use timestamps::{LOOKBACK, Timestamps};

use crate::time::{Millis, Steps};

/// Samples in order of time, at most one per millisecond.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    labels: Labels,
    timestamps: Rc<Timestamps>,
    values: Rc<Vec<f64>>,
}

impl Series {
    /// The samples may come in any order. Of several at one time, the last counts.
    pub fn new(labels: Labels, mut times: Vec<Millis>, mut values: Vec<f64>) -> Self {
        if times.len() != values.len() || !times.is_sorted_by(|a, b| a < b) {
            let mut samples: Vec<_> = times.into_iter().zip(values).rev().collect();
            samples.sort_by_key(|&(time, _)| time);
            samples.dedup_by_key(|&mut (time, _)| time);
            (times, values) = samples.into_iter().unzip();
        }
        times.shrink_to_fit();
        values.shrink_to_fit();
        Self { labels, timestamps: Rc::new(Timestamps { times, stale: Vec::new() }), values: Rc::new(values) }
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn times(&self) -> &[Millis] {
        &self.timestamps.times
    }

    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The column that this series may share with others.
    pub fn timestamps(&self) -> &Rc<Timestamps> {
        &self.timestamps
    }

    pub fn with_labels(&self, labels: Labels) -> Self {
        Self { labels, ..self.clone() }
    }

    /// A series with a value at each of this one's times.
    pub(crate) fn sibling(&self, labels: Labels, mut values: Vec<f64>) -> Self {
        values.shrink_to_fit();
        Self { labels, timestamps: self.timestamps.clone(), values: Rc::new(values) }
    }

    /// The steps at which an instant selector sees this series, in order.
    pub fn live_ranges(&self, steps: Steps) -> Vec<Range<usize>> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        self.timestamps.for_each_visible(steps, |_, visible| match ranges.last_mut() {
            Some(last) if last.end == visible.start => last.end = visible.end,
            _ => ranges.push(visible),
        });
        ranges
    }

    /// What an instant selector sees at `time`.
    pub fn value_at(&self, time: Millis) -> Option<f64> {
        let mut value = None;
        self.timestamps.for_each_visible(Steps::instant(time), |sample, _| value = Some(self.values[sample]));
        value
    }

    fn append(&mut self, time: Millis, value: f64) {
        if self.times().last().is_some_and(|&last| time <= last) {
            self.merge(&Self::new(self.labels.clone(), vec![time], vec![value]));
        } else {
            Rc::make_mut(&mut self.timestamps).times.push(time);
            Rc::make_mut(&mut self.values).push(value);
        }
    }

    fn mark_stale(&mut self, time: Millis) {
        let stale = &mut Rc::make_mut(&mut self.timestamps).stale;
        if let Err(index) = stale.binary_search(&time) {
            stale.insert(index, time);
        }
    }

    fn merge(&mut self, newer: &Self) {
        if self.times().last() < newer.times().first() {
            Rc::make_mut(&mut self.timestamps).times.extend(newer.times());
            Rc::make_mut(&mut self.values).extend(newer.values());
        } else {
            let (times, values) = ([self.times(), newer.times()].concat(), [self.values(), newer.values()].concat());
            let stale = self.timestamps.stale.clone();
            *self = Self::new(self.labels.clone(), times, values);
            Rc::make_mut(&mut self.timestamps).stale = stale;
        }
        for &time in &newer.timestamps.stale {
            self.mark_stale(time);
        }
    }
}
