//! Label sets, ordered and spelled as in Prometheus.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    rc::Rc,
};

use rustc_hash::{FxHashSet, FxHasher};
use serde::{Serialize, Serializer};

/// The label that holds a series' metric name.
pub const NAME: &str = "__name__";

type Pair = (Rc<str>, Rc<str>);

/// Label names and values, sorted by name. As in Prometheus, a label with an empty value does not exist.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Labels(Rc<[Pair]>);

impl Labels {
    /// Where a name is repeated, its last value counts.
    fn from_pairs(mut pairs: Vec<Pair>) -> Self {
        if !pairs.is_sorted_by(|a, b| a.0 < b.0) {
            pairs.reverse();
            pairs.sort_by(|a, b| a.0.cmp(&b.0));
            pairs.dedup_by(|a, b| a.0 == b.0);
        }
        pairs.retain(|(_, value)| !value.is_empty());
        Self(pairs.into())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// The metric name, or "" for a nameless series.
    pub fn name(&self) -> &str {
        self.get(NAME).unwrap_or_default()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> + Clone {
        self.0.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets one label; an empty value removes it.
    pub fn with(&self, name: &str, value: &str) -> Self {
        if self.get(name).unwrap_or_default() == value {
            return self.clone();
        }
        Self::from_pairs(self.0.iter().cloned().chain([(name.into(), value.into())]).collect())
    }

    pub fn without(&self, name: &str) -> Self {
        self.with(name, "")
    }

    /// Only the labels whose names pass.
    pub fn filter(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(name, _)| keep(name)).cloned().collect())
    }
}

/// Neighbours in a set share most of their strings, whose addresses then spare the comparison.
impl Ord for Labels {
    fn cmp(&self, other: &Self) -> Ordering {
        let compare =
            |one: &Rc<str>, other: &Rc<str>| if Rc::ptr_eq(one, other) { Ordering::Equal } else { one.cmp(other) };
        for (one, other) in self.0.iter().zip(other.0.iter()) {
            let order = compare(&one.0, &other.0).then_with(|| compare(&one.1, &other.1));
            if order.is_ne() {
                return order;
            }
        }
        self.0.len().cmp(&other.0.len())
    }
}

impl PartialOrd for Labels {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for Labels {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(pairs: I) -> Self {
        Self::from_pairs(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// A PromQL selector, such as `up{job="api"}`.
impl fmt::Display for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare_name = is_identifier(self.name(), "_:");
        if bare_name {
            f.write_str(self.name())?;
            if self.0.len() == 1 {
                return Ok(());
            }
        }
        f.write_str("{")?;
        for (index, (name, value)) in self.iter().filter(|(name, _)| !(bare_name && *name == NAME)).enumerate() {
            let comma = if index == 0 { "" } else { ", " };
            // JSON's escapes are a subset of PromQL's.
            let quoted = serde_json::Value::from;
            if is_identifier(name, "_") {
                write!(f, "{comma}{name}={}", quoted(value))?;
            } else {
                write!(f, "{comma}{}={}", quoted(name), quoted(value))?;
            }
        }
        f.write_str("}")
    }
}

pub(crate) fn is_identifier(name: &str, punctuation: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

impl fmt::Debug for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Builds label sets that hold each distinct name and value once.
#[derive(Default)]
pub struct Interner(FxHashSet<Rc<str>>);

impl Interner {
    pub fn labels<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Labels {
        Labels::from_pairs(pairs.into_iter().map(|(name, value)| (self.intern(name), self.intern(value))).collect())
    }

    fn intern(&mut self, text: &str) -> Rc<str> {
        self.0.get(text).cloned().unwrap_or_else(|| {
            let text = Rc::<str>::from(text);
            self.0.insert(text.clone());
            text
        })
    }
}

/// A key for label sets that one [`Interner`] built, where equal strings have one address.
#[derive(PartialEq, Eq)]
pub struct Interned {
    /// Kept, so that a growing table need not visit the labels again.
    hash: u64,
    labels: Labels,
}

impl Interned {
    pub fn new(labels: Labels) -> Self {
        let mut hasher = FxHasher::default();
        for (name, value) in labels.0.iter() {
            hasher.write_usize(name.as_ptr().addr());
            hasher.write_usize(value.as_ptr().addr());
        }
        Self { hash: hasher.finish(), labels }
    }
}

impl Hash for Interned {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
