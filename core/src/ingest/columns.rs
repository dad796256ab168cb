//! Collects the samples of every format by series, within the limits.

use std::{collections::hash_map::Entry, rc::Rc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{fault, limits};
use crate::{
    Error, Result,
    series::{Interned, Interner, Labels, Series, SeriesSet},
    time::{Millis, SECOND},
};

/// A series' place in [`Columns`].
pub type Id = usize;

#[derive(Default)]
pub struct Columns {
    interner: Interner,
    ids: FxHashMap<Interned, Id>,
    all: Vec<Column>,
    label_bytes: usize,
    samples: usize,
    /// The last column to be completed, whose times the next may share.
    model: Option<Id>,
}

struct Column {
    labels: Labels,
    times: Rc<Vec<Millis>>,
    values: Vec<f64>,
    /// The line on which time first failed to advance.
    disorder: Option<u64>,
    has_shared: bool,
}

impl Columns {
    pub fn id<'a>(&mut self, pairs: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Result<Id> {
        let is_garbled = |text: &str| !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER);
        if pairs.clone().any(|(name, value)| is_garbled(name) || is_garbled(value)) {
            return Err(fault::not_utf8());
        }
        let labels = self.interner.labels(pairs);
        let place = match self.ids.entry(Interned::new(labels.clone())) {
            Entry::Occupied(known) => return Ok(*known.get()),
            Entry::Vacant(place) => place,
        };
        let id = self.all.len();
        limits::check(id + 1, limits::SERIES, "series")?;
        self.label_bytes += labels.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
        if self.label_bytes > limits::LABEL_BYTES {
            return Err(limits::exceeded(limits::LABEL_BYTES >> 20, "MB of labels"));
        }
        place.insert(id);
        self.all.push(Column { labels, times: Rc::default(), values: Vec::new(), disorder: None, has_shared: false });
        Ok(id)
    }

    pub fn labels(&self, id: Id) -> &Labels {
        &self.all[id].labels
    }

    pub fn sample_count(&self) -> usize {
        self.samples
    }

    #[inline]
    pub fn push(&mut self, id: Id, time: Millis, value: f64, line: u64) -> Result<()> {
        self.samples += 1;
        limits::check(self.samples, limits::SAMPLES, "samples")?;
        let column = &mut self.all[id];
        if column.times.last().is_some_and(|&last| time <= last) {
            column.disorder.get_or_insert(line);
        }
        Rc::make_mut(&mut column.times).push(time);
        column.values.push(value);
        Ok(())
    }

    /// Adds a whole series, of as many times as values.
    pub fn extend(&mut self, id: Id, times: &[Millis], values: &[f64], line: u64) -> Result<()> {
        if !self.all[id].values.is_empty() || (1..times.len()).any(|index| times[index - 1] >= times[index]) {
            return times.iter().zip(values).try_for_each(|(&time, &value)| self.push(id, time, value, line));
        }
        self.samples += values.len();
        let times = self.known_times(times).unwrap_or_else(|| Rc::new(times.to_vec()));
        let column = &mut self.all[id];
        (column.times, column.values, column.has_shared) = (times, values.to_vec(), true);
        self.model = Some(id);
        limits::check(self.samples, limits::SAMPLES, "samples")
    }

    /// Says that a run of one series' samples has ended. Sharing its times now halves the memory that reading takes.
    pub fn pause(&mut self, id: Id) {
        const WORTH_SHARING: usize = 256;
        let column = &self.all[id];
        if column.has_shared || column.values.len() < WORTH_SHARING {
            return;
        }
        let known = self.known_times(&column.times);
        let column = &mut self.all[id];
        column.has_shared = true;
        column.values.shrink_to_fit();
        if let Some(times) = known {
            column.times = times;
        }
        self.model = Some(id);
    }

    fn known_times(&self, times: &[Millis]) -> Option<Rc<Vec<Millis>>> {
        Some(&self.all[self.model?].times).filter(|known| are_same(known, times)).cloned()
    }

    pub fn finish(self) -> Result<SeriesSet> {
        let mut previous: Option<Series> = None;
        let checked = self.all.into_iter().map(|column| {
            column.check_repeats()?;
            let series = match &previous {
                Some(previous) if are_same(previous.times(), &column.times) => {
                    previous.sibling(column.labels, column.values)
                }
                _ => Series::new(column.labels, Rc::unwrap_or_clone(column.times), column.values),
            };
            Ok(previous.insert(series).clone())
        });
        SeriesSet::of_distinct(checked)
    }
}

impl Column {
    /// Exports may overlap, but two values for one time come from two sources that the labels fail to tell apart.
    fn check_repeats(&self) -> Result<()> {
        let Some(line) = self.disorder else { return Ok(()) };
        let mut samples: Vec<_> = self.times.iter().zip(self.values.iter().map(|value| value.to_bits())).collect();
        samples.sort_by_key(|&(time, _)| time);
        if samples.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) {
            return Err(two_values(&self.labels).at_line(line));
        }
        Ok(())
    }
}

/// In WASM, `==` on slices compares byte by byte.
fn are_same(one: &[Millis], other: &[Millis]) -> bool {
    one.len() == other.len() && (0..one.len()).all(|index| one[index] == other[index])
}

pub fn two_values(labels: &Labels) -> Error {
    Error::new(format!(
        "{} has two different values at one time; remove one, or export with the labels that tell them apart.",
        fault::excerpt(&labels.to_string())
    ))
}

/// Whether a query's answer lies on the steps of a range query, which its format does not say.
///
/// Prometheus scrapes each target at an offset of its own, so raw samples are hardly ever on whole seconds, and those
/// of two targets are never on one grid.
pub fn is_resampled(set: &SeriesSet) -> bool {
    let mut seen = FxHashSet::default();
    let distinct = set.iter().filter(|series| seen.insert(Rc::as_ptr(series.timestamps())));
    let columns: Vec<_> = distinct.map(Series::times).collect();
    let step = columns.iter().flat_map(|times| times.windows(2)).map(|pair| pair[1] - pair[0]).min();
    let (Some(step), Some((start, _))) = (step, set.span()) else { return false };
    let mut targets = set.iter().map(|series| ["instance", "pod"].map(|name| series.labels().get(name)));
    let mut has_several_targets = || targets.next().is_some_and(|first| targets.any(|other| other != first));
    let is_on_grid = || columns.iter().all(|times| times.iter().all(|time| (time - start) % step == 0));
    set.names().any(str::is_empty) || ((start % SECOND == 0 || has_several_targets()) && is_on_grid())
}
