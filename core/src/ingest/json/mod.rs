//! Streams JSON and takes the series from wherever they stand in it, so that any envelope, or none, will do.

mod grafana;
mod record;
mod token;

use serde_json::Value;

use self::{
    record::Record,
    token::{Scalar, Token},
};
use super::{columns::Columns, fault, limits, number, surroundings};
use crate::{Error, Result};

#[derive(Default)]
pub struct Json {
    /// `None` between documents.
    expected: Option<Expected>,
    stack: Vec<Frame>,
    /// Of the innermost open object, or of the document.
    record: Record,
    outer_records: Vec<Record>,
    last_record: Record,
    tree_bytes: usize,
    samples: usize,
    first_line: Option<u64>,
    has_result: bool,
    has_histograms: bool,
    pub has_config: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Value,
    ValueOrEnd,
    KeyOrEnd,
    Colon,
    CommaOrEnd,
}

struct Frame {
    is_object: bool,
    role: Role,
    key: String,
    /// How many members or items are complete.
    length: usize,
}

enum Role {
    Other,
    /// Series, or the two halves of a scalar.
    Result,
    /// Samples, or VictoriaMetrics' bare values.
    Values,
    /// `[time, "value"]`
    Sample,
    Timestamps,
    /// Grafana's list of columns, and one of them.
    Columns,
    Column,
    Labels,
    /// Something small that is kept whole: a Grafana schema.
    Tree(Value),
}

/// Whether a line starts JSON, and not a selector such as `{"a.b", c="d"}` or a prompt such as `[me@host ~]$`.
pub fn opens(line: &str) -> bool {
    let after = |mark| line.strip_prefix(mark).map(|rest: &str| rest.trim_start_matches(surroundings::is_space));
    if let Some(rest) = after('{') {
        let key = token::next(rest).ok().flatten().filter(|_| rest.starts_with('"'));
        return key.map_or(rest.is_empty() || rest.starts_with('"'), |(_, length)| {
            rest[length..].trim_start().chars().next().is_none_or(|next| next == ':')
        });
    }
    after('[').is_some_and(|rest| {
        let is_sample = rest.split_once(',').is_some_and(|(time, _)| number::seconds(time).is_ok());
        rest.is_empty() || rest.starts_with(['{', '[', ']']) || is_sample
    })
}

pub fn mixed_with_config() -> Error {
    Error::new("A configuration starts here, after the data; give the two as separate files or pastes.")
}

impl Json {
    pub fn open(&mut self) {
        self.expected = Some(Expected::Value);
    }

    pub fn is_open(&self) -> bool {
        self.expected.is_some()
    }

    pub fn has_opened(&self) -> bool {
        self.first_line.is_some()
    }

    pub fn sample_count(&self) -> usize {
        self.samples
    }

    pub fn why_empty(&self) -> Option<Error> {
        let message = if self.has_histograms {
            "This holds only native histograms, which are not supported; query their `_bucket`, `_sum` and `_count` series."
                .to_owned()
        } else if self.has_result {
            "The query's result is empty; check the metric's name, the labels and the time range.".to_owned()
        } else {
            format!("This JSON holds no samples; {}.", fault::WHAT_TO_GIVE)
        };
        Some(Error::new(message).at_line(self.first_line?))
    }

    /// Reads up to the end of the document or the last complete token, and returns the length read.
    pub fn consume(&mut self, text: &str, is_last: bool, lines: &mut u64, columns: &mut Columns) -> Result<usize> {
        self.first_line.get_or_insert(*lines + 1);
        let mut rest = text;
        while let Some(expected) = self.expected.filter(|_| !self.has_config) {
            let shortcut = match (expected, self.stack.last().map(|frame| &frame.role)) {
                (Expected::ValueOrEnd, Some(Role::Values)) => self.read_samples(rest.as_bytes()),
                (Expected::KeyOrEnd, Some(Role::Labels)) => self.read_labels(rest)?,
                _ => 0,
            };
            if shortcut > 0 {
                (rest, self.expected) = (&rest[shortcut..], Some(Expected::CommaOrEnd));
                continue;
            }
            rest = token::skip_space(rest, lines);
            let Some((token, length)) = token::next(rest)? else { break };
            if !self.accept(expected, token, *lines + 1, columns)? {
                let found = fault::excerpt(&rest[..length]);
                return Err(if is_last && rest[length..].trim().is_empty() && length > 1 {
                    fault::cut_off("the JSON ends before its closing brackets")
                } else {
                    Error::new(format!(
                        "The JSON is broken at {found}, so a part may be missing; save the answer to a file and load that."
                    ))
                });
            }
            rest = &rest[length..];
        }
        limits::check(self.samples, limits::SAMPLES, "samples")?;
        Ok(text.len() - rest.len())
    }

    fn read_samples(&mut self, bytes: &[u8]) -> usize {
        let Record { times, values, .. } = &mut self.record;
        let (mut rest, before) = (bytes, values.len());
        let mut next = bytes;
        while let Some((time, value, after)) = token::sample(next) {
            times.push(time);
            values.push(value);
            rest = after;
            let [b',', following @ ..] = after else { break };
            next = following;
        }
        self.samples += values.len() - before;
        bytes.len() - rest.len()
    }

    fn read_labels(&mut self, text: &str) -> Result<usize> {
        let (mut start, mut end) = (0, 0);
        while let Some((name, value, length)) = token::label(&text[start..]) {
            self.add_label(name, value)?;
            end = start + length;
            if text.as_bytes().get(end) != Some(&b',') {
                break;
            }
            start = end + 1;
        }
        Ok(end)
    }

    /// Returns whether the grammar allows the token.
    fn accept(&mut self, expected: Expected, token: Token, line: u64, columns: &mut Columns) -> Result<bool> {
        use Expected::{Colon, CommaOrEnd, KeyOrEnd, Value, ValueOrEnd};
        let in_object = self.stack.last().is_some_and(|frame| frame.is_object);
        self.expected = match (expected, token) {
            (Value | ValueOrEnd, Token::Punctuation(b'{')) => self.begin(true, line).map(|()| Some(KeyOrEnd))?,
            (Value | ValueOrEnd, Token::Punctuation(b'[')) => self.begin(false, line).map(|()| Some(ValueOrEnd))?,
            (Value | ValueOrEnd, Token::Scalar(Scalar::Word(word))) if !is_literal(word) => return Ok(false),
            (Value | ValueOrEnd, Token::Scalar(scalar)) => self.scalar(&scalar).map(|()| Some(CommaOrEnd))?,
            (KeyOrEnd, Token::Scalar(key)) => {
                self.key(key.text());
                if matches!(key, Scalar::Word(_)) && !self.has_config {
                    return Ok(false);
                }
                Some(Colon)
            }
            (Colon, Token::Punctuation(b':')) => Some(Value),
            // Whoever deletes the last series by hand leaves a comma behind.
            (CommaOrEnd, Token::Punctuation(b',')) => Some(if in_object { KeyOrEnd } else { ValueOrEnd }),
            (KeyOrEnd | CommaOrEnd, Token::Punctuation(b'}')) if in_object => self.end(columns)?,
            (ValueOrEnd | CommaOrEnd, Token::Punctuation(b']')) if !in_object => self.end(columns)?,
            _ => return Ok(false),
        };
        Ok(true)
    }

    fn key(&mut self, key: &str) {
        let depth = self.stack.len();
        let Some(frame) = self.stack.last_mut() else { return };
        key.clone_into(&mut frame.key);
        if !matches!(frame.role, Role::Tree(_) | Role::Labels) {
            self.has_config |= match key {
                "kind" | "rules" => depth == 1,
                // Deeper down, it describes one of Grafana's data sources.
                "apiVersion" => depth <= 3,
                _ => surroundings::is_config_key(key),
            };
            self.has_result |= matches!(key, "result" | "frames");
            self.has_histograms |= matches!(key, "histogram" | "histograms");
        }
    }

    fn begin(&mut self, is_object: bool, line: u64) -> Result<()> {
        if self.stack.len() == limits::NESTING {
            let limit = limits::NESTING;
            return Err(Error::new(format!("This JSON is nested more than {limit} deep; {}.", fault::WHAT_TO_GIVE)));
        }
        let tree = || Role::Tree(if is_object { serde_json::Map::new().into() } else { Value::Array(Vec::new()) });
        let is_in_data = self.stack.iter().nth_back(1).is_some_and(|frame| frame.key == "data");
        let role = match (self.stack.last().map(|frame| (&frame.role, frame.key.as_str())), is_object) {
            (Some((Role::Tree(_) | Role::Labels, _)), _) => tree(),
            (Some((_, "metric")), true) => {
                (self.tree_bytes, self.record.has_metric) = (0, true);
                self.record.metric.clear();
                Role::Labels
            }
            (Some((_, "schema")), true) => {
                self.tree_bytes = 0;
                tree()
            }
            (_, true) => Role::Other,
            (None | Some((_, "result")), _) => Role::Result,
            (Some((_, "values")), _) if is_in_data => Role::Columns,
            (Some((_, "values")), _) => Role::Values,
            (Some((_, "timestamps")), _) => Role::Timestamps,
            (Some((_, "value") | (Role::Values | Role::Result, _)), _) => Role::Sample,
            (Some((Role::Columns, _)), _) => {
                self.record.columns.push(Vec::new());
                Role::Column
            }
            _ => Role::Other,
        };
        if self.stack.is_empty() {
            self.record = Record::at(line);
        }
        if is_object && matches!(role, Role::Other) {
            let inner = std::mem::take(&mut self.last_record).reused_at(line);
            self.outer_records.push(std::mem::replace(&mut self.record, inner));
        }
        self.stack.push(Frame { is_object, role, key: String::new(), length: 0 });
        Ok(())
    }

    fn scalar(&mut self, scalar: &Scalar) -> Result<()> {
        let Some(frame) = self.stack.last_mut() else { return Ok(()) };
        let (text, record) = (scalar.text(), &mut self.record);
        match (&frame.role, frame.length) {
            (Role::Tree(_), _) => {
                let is_null = matches!(scalar, Scalar::Word("null"));
                return self.grow_tree(if is_null { Value::Null } else { text.into() }, text.len());
            }
            (Role::Labels, _) => {
                let value = if matches!(scalar, Scalar::Word("null")) { "" } else { text };
                let name = std::mem::take(&mut frame.key);
                return self.add_label(&name, value);
            }
            (Role::Sample | Role::Result, 0) => record.times.push(number::seconds(text)?),
            (Role::Sample | Role::Result, 1) => {
                record.values.push(number::value(text)?);
                self.samples += 1;
            }
            (Role::Sample | Role::Result, _) => return Err(record::not_a_sample()),
            (Role::Timestamps, _) => record.times.push(number::unix(text)?),
            (Role::Values | Role::Column, _) => {
                let value = number::value(text).ok();
                if value.is_none() && text != "null" && matches!(frame.role, Role::Values) {
                    record.bad_value.get_or_insert_with(|| fault::not_a_number(text));
                }
                self.samples += usize::from(value.is_some());
                let is_column = matches!(frame.role, Role::Column);
                record.columns.last_mut().filter(|_| is_column).unwrap_or(&mut record.bare_values).push(value);
            }
            _ => record.note(&frame.key, text),
        }
        frame.length += 1;
        Ok(())
    }

    fn add_label(&mut self, name: &str, value: &str) -> Result<()> {
        self.record.metric.push(name, value);
        self.tree_bytes += name.len() + value.len() + 1;
        self.check_labels()
    }

    fn grow_tree(&mut self, value: Value, size: usize) -> Result<()> {
        let Some(Frame { role, key, .. }) = self.stack.last_mut() else { return Ok(()) };
        self.tree_bytes += key.len() + size + 1;
        match role {
            Role::Tree(Value::Object(members)) => _ = members.insert(std::mem::take(key), value),
            Role::Tree(Value::Array(items)) => items.push(value),
            Role::Labels => self.record.metric.is_nested = true,
            _ => self.record.schema = Some(value),
        }
        self.check_labels()
    }

    fn check_labels(&self) -> Result<()> {
        limits::check(self.tree_bytes, limits::LINE_BYTES, "bytes of labels in one series")
    }

    fn end(&mut self, columns: &mut Columns) -> Result<Option<Expected>> {
        let Some(frame) = self.stack.pop() else { return Ok(None) };
        match frame.role {
            Role::Tree(value) => self.grow_tree(value, 0)?,
            Role::Sample if frame.length != 2 => return Err(record::not_a_sample()),
            Role::Result => self.has_result |= frame.length == 0,
            Role::Other if frame.is_object => {
                let mut inner = std::mem::replace(&mut self.record, self.outer_records.pop().unwrap_or_default());
                // A Grafana frame has its columns one level below its schema.
                if !inner.columns.is_empty() && inner.schema.is_none() {
                    self.record.columns = std::mem::take(&mut inner.columns);
                }
                inner.store(columns)?;
                self.last_record = inner;
            }
            _ => {}
        }
        let Some(parent) = self.stack.last_mut() else {
            return std::mem::take(&mut self.record).store(columns).map(|()| None);
        };
        parent.length += 1;
        Ok(Some(Expected::CommaOrEnd))
    }
}

fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null") || word.parse::<f64>().is_ok()
}
