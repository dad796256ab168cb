//! Grafana's data frames, as its panel and query inspectors show them.

use serde_json::Value;

use super::record;
use crate::{
    Result,
    ingest::{columns::Columns, text::selector},
    time::{LATEST, Millis},
};

pub fn store(schema: &Value, values: &[Vec<Option<f64>>], line: u64, columns: &mut Columns) -> Result<()> {
    let fields = schema["fields"].as_array().into_iter().flatten().zip(values);
    let Some((_, times)) = fields.clone().find(|(field, _)| field["type"] == "time") else { return Ok(()) };
    let as_time = |time: &Option<f64>| time.filter(|time| time.abs() <= LATEST as f64).map(|time| time as Millis);
    let times: Vec<_> = times.iter().map(as_time).collect::<Option<_>>().ok_or_else(record::not_a_sample)?;
    for (field, values) in fields.filter(|(field, _)| field["type"] == "number") {
        if values.len() != times.len() {
            return Err(record::not_a_sample());
        }
        let id = match (field.get("labels"), field["name"].as_str()) {
            (None, Some(legend)) if legend != "Value" => selector::legend(legend, columns)?,
            (labels, _) => record::id(labels, columns)?,
        };
        let (times, values) = record::present(&times, values);
        columns.extend(id, &times, &values, line)?;
    }
    Ok(())
}
