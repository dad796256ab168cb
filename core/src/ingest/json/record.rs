//! What one JSON object holds, which is known only at its end, since keys come in any order.

use serde_json::Value;

use super::grafana;
use crate::{
    Error, Result,
    ingest::columns::{Columns, Id},
    time::Millis,
};

#[derive(Default)]
pub struct Record {
    line: u64,
    pub metric: Metric,
    pub has_metric: bool,
    pub times: Vec<Millis>,
    pub values: Vec<f64>,
    /// VictoriaMetrics' values, which have `null` for a staleness marker.
    pub bare_values: Vec<Option<f64>>,
    /// A fault only if the object proves to be a series.
    pub bad_value: Option<Error>,
    pub schema: Option<Value>,
    pub columns: Vec<Vec<Option<f64>>>,
    error: Option<String>,
    is_partial: bool,
}

/// A series' labels, with their names and values in one string.
#[derive(Default)]
pub struct Metric {
    text: String,
    /// Where each name starts, where its value starts, and where that ends.
    bounds: Vec<[usize; 3]>,
    pub is_nested: bool,
}

impl Metric {
    pub fn clear(&mut self) {
        self.text.clear();
        self.bounds.clear();
        self.is_nested = false;
    }

    pub fn push(&mut self, name: &str, value: &str) {
        let start = self.text.len();
        self.text.push_str(name);
        self.text.push_str(value);
        self.bounds.push([start, start + name.len(), self.text.len()]);
    }

    fn id(&self, columns: &mut Columns) -> Result<Id> {
        if self.is_nested {
            return Err(not_text());
        }
        columns.id(self.bounds.iter().map(|&[name, value, end]| (&self.text[name..value], &self.text[value..end])))
    }
}

impl Record {
    pub fn at(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    /// Takes note of a member that is not a sample.
    pub fn note(&mut self, key: &str, text: &str) {
        const LONGEST: usize = 300;
        match (key, text) {
            ("error", "" | "null" | "false") => {}
            ("error", _) => self.error = Some(text.chars().filter(|c| !c.is_control()).take(LONGEST).collect()),
            ("status", "error") => _ = self.error.get_or_insert_with(|| "no reason given".to_owned()),
            ("isPartial", "true") => self.is_partial = true,
            _ => {}
        }
    }

    /// An empty record in this one's buffers, which spares each series its allocations.
    pub fn reused_at(self, line: u64) -> Self {
        let Self { mut metric, mut times, mut values, .. } = self;
        times.clear();
        values.clear();
        metric.clear();
        Self { metric, times, values, ..Self::at(line) }
    }

    pub fn store(&mut self, columns: &mut Columns) -> Result<()> {
        let line = self.line;
        self.store_series(columns).map_err(|error| error.at_line(line))
    }

    fn store_series(&mut self, columns: &mut Columns) -> Result<()> {
        if let Some(error) = &self.error {
            return Err(Error::new(format!(
                "The server answered with an error ({error}); put that right and ask again."
            )));
        }
        if self.is_partial {
            return Err(Error::new("The server marks this answer as partial; ask again when all its storage is up."));
        }
        if let Some(schema) = &self.schema {
            return grafana::store(schema, &self.columns, self.line, columns);
        }
        if self.times.is_empty() && (!self.has_metric || self.bare_values.is_empty()) {
            return Ok(());
        }
        self.bad_value.take().map_or(Ok(()), Err)?;
        if self.times.len() != self.values.len().max(self.bare_values.len()) {
            return Err(not_a_sample());
        }
        if !self.bare_values.is_empty() {
            (self.times, self.values) = present(&self.times, &self.bare_values);
        }
        let id = self.metric.id(columns)?;
        columns.extend(id, &self.times, &self.values, self.line)
    }
}

/// The series with the labels of a JSON object.
pub fn id(labels: Option<&Value>, columns: &mut Columns) -> Result<Id> {
    let members = labels.and_then(Value::as_object).into_iter().flatten();
    let mut pairs = Vec::new();
    for (name, value) in members.filter(|(_, value)| !value.is_null()) {
        pairs.push((name.as_str(), value.as_str().ok_or_else(not_text)?));
    }
    columns.id(pairs.into_iter())
}

fn not_text() -> Error {
    Error::new("A label's value here is not text; export the data again.")
}

pub fn present(times: &[Millis], values: &[Option<f64>]) -> (Vec<Millis>, Vec<f64>) {
    times.iter().zip(values).filter_map(|(&time, value)| Some((time, (*value)?))).unzip()
}

pub fn not_a_sample() -> Error {
    Error::new("A sample here is not one time and one value, like [1790000000, \"3\"]; export the data again.")
}
