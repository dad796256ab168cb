//! A set of series, indexed by metric name.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    rc::{Rc, Weak},
};

use rustc_hash::FxHashMap;

use super::{Labels, Series, Timestamps};
use crate::{Result, time::Millis};

/// Series in order of name, then of labels. Each has at least one sample.
#[derive(Clone, Debug, Default)]
pub struct SeriesSet {
    /// Copies of a set share each family until one changes it.
    by_name: BTreeMap<String, Rc<BTreeMap<Labels, Series>>>,
    types: BTreeMap<String, MetricType>,
    columns: KnownColumns,
}

/// What a `# TYPE` line declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricType {
    Counter,
    Gauge,
    Histogram,
    Summary,
}

/// Timestamp columns that the next series may share, by their length and their first, middle and last time.
#[derive(Clone, Debug, Default)]
struct KnownColumns(FxHashMap<(usize, [Millis; 3]), Weak<Timestamps>>);

impl KnownColumns {
    fn share(&mut self, series: &mut Series) {
        let times = series.times();
        let fingerprint = (times.len(), [0, times.len() / 2, times.len() - 1].map(|index| times[index]));
        let known = self.0.entry(fingerprint).or_default();
        match known.upgrade() {
            Some(column) if column == series.timestamps => series.timestamps = column,
            _ => *known = Rc::downgrade(&series.timestamps),
        }
    }
}

const CUMULATIVE_SUFFIXES: [&str; 4] = ["_total", "_bucket", "_sum", "_count"];

impl SeriesSet {
    pub fn iter(&self) -> impl Iterator<Item = &Series> + Clone {
        self.by_name.values().flat_map(|family| family.values())
    }

    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Series> + Clone + use<'a> {
        self.by_name.get(name).into_iter().flat_map(|family| family.values())
    }

    /// The metric names, in order; "" stands for nameless series.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_name.keys().map(String::as_str)
    }

    pub fn len(&self) -> usize {
        self.by_name.values().map(|family| family.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub fn sample_count(&self) -> usize {
        self.iter().map(|series| series.times().len()).sum()
    }

    /// The times of the first and the last sample.
    pub fn span(&self) -> Option<(Millis, Millis)> {
        let first = self.iter().filter_map(|series| series.times().first()).min()?;
        let last = self.iter().filter_map(|series| series.times().last()).max()?;
        Some((*first, *last))
    }

    /// Adds a series, or merges it into the one with the same labels, where its samples win.
    pub fn insert(&mut self, series: Series) {
        if series.times().is_empty() {
            return;
        }
        let family = Rc::make_mut(self.by_name.entry(series.labels.name().to_owned()).or_default());
        let stored = match family.entry(series.labels.clone()) {
            Entry::Vacant(entry) => entry.insert(series),
            Entry::Occupied(entry) => {
                let stored = entry.into_mut();
                stored.merge(&series);
                stored
            }
        };
        self.columns.share(stored);
    }

    /// Quicker than inserting one by one, for series whose labels all differ.
    pub(crate) fn of_distinct(all: impl Iterator<Item = Result<Series>>) -> Result<Self> {
        let mut set = Self::default();
        let mut families = FxHashMap::<String, Vec<_>>::default();
        for series in all {
            let mut series = series?;
            if !series.times().is_empty() {
                set.columns.share(&mut series);
                families.entry(series.labels.name().to_owned()).or_default().push((series.labels.clone(), series));
            }
        }
        set.by_name.extend(families.into_iter().map(|(name, family)| (name, Rc::new(BTreeMap::from_iter(family)))));
        Ok(set)
    }

    pub fn merge(&mut self, other: Self) {
        if self.is_empty() && self.types.is_empty() {
            *self = other;
            return;
        }
        self.types.extend(other.types);
        self.extend(other.by_name.into_values().flat_map(|family| Rc::unwrap_or_clone(family).into_values()));
    }

    /// Adds one sample; cheaply, when it is the series' newest.
    pub fn append(&mut self, labels: &Labels, time: Millis, value: f64) {
        match self.get_mut(labels) {
            Some(series) => series.append(time, value),
            None => self.insert(Series::new(labels.clone(), vec![time], vec![value])),
        }
    }

    /// Ends a series at `time`, as Prometheus does when a scrape lacks it. A later sample starts it again.
    pub fn mark_stale(&mut self, labels: &Labels, time: Millis) {
        if let Some(series) = self.get_mut(labels) {
            series.mark_stale(time);
        }
    }

    pub fn get(&self, labels: &Labels) -> Option<&Series> {
        self.by_name.get(labels.name())?.get(labels)
    }

    fn get_mut(&mut self, labels: &Labels) -> Option<&mut Series> {
        Rc::make_mut(self.by_name.get_mut(labels.name())?).get_mut(labels)
    }

    /// A set with the same metric types, and whatever `change` makes of each series.
    pub fn flat_map<'a, I: IntoIterator<Item = Series>>(&'a self, change: impl FnMut(&'a Series) -> I) -> Self {
        let mut changed = Self { types: self.types.clone(), ..Self::default() };
        changed.extend(self.iter().flat_map(change));
        changed
    }

    pub fn declare(&mut self, family: &str, metric_type: MetricType) {
        self.types.insert(family.to_owned(), metric_type);
    }

    /// The declared type of the family that a metric name belongs to.
    pub fn metric_type(&self, name: &str) -> Option<MetricType> {
        self.types.get(name).copied().or_else(|| {
            let (family, suffix) = name.split_at(name.rfind('_')?);
            let declared = *self.types.get(family)?;
            let belongs = match declared {
                MetricType::Counter => suffix == "_total",
                MetricType::Histogram => matches!(suffix, "_bucket" | "_sum" | "_count"),
                MetricType::Summary => matches!(suffix, "_sum" | "_count"),
                MetricType::Gauge => false,
            };
            belongs.then_some(declared)
        })
    }

    /// Whether a metric only grows until its process restarts: by its declared type, or else by its name.
    pub fn is_cumulative(&self, name: &str) -> bool {
        match self.metric_type(name) {
            Some(MetricType::Counter | MetricType::Histogram) => true,
            Some(MetricType::Gauge) => false,
            Some(MetricType::Summary) => !self.types.contains_key(name),
            None => CUMULATIVE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)),
        }
    }
}

impl Extend<Series> for SeriesSet {
    fn extend<I: IntoIterator<Item = Series>>(&mut self, all: I) {
        for series in all {
            self.insert(series);
        }
    }
}

impl FromIterator<Series> for SeriesSet {
    fn from_iter<I: IntoIterator<Item = Series>>(all: I) -> Self {
        let mut set = Self::default();
        set.extend(all);
        set
    }
}

impl PartialEq for SeriesSet {
    fn eq(&self, other: &Self) -> bool {
        self.by_name == other.by_name && self.types == other.types
    }
}
