//! Splits text into lines and JSON values, hands each to its format, and finds out whether it is data at all.

use super::{
    Data, Input,
    columns::{self, Columns},
    fault,
    json::{self, Json},
    limits,
    surroundings::{self, Line, Surroundings, is_space},
    table::Table,
    text::{self, Text},
};
use crate::{Error, Result, series::Series};

/// How much of a line decides whether it opens JSON, which may then run for a gigabyte.
const OPENING: usize = 1024;

#[derive(Default)]
pub struct Stream {
    lines_ended: u64,
    columns: Columns,
    text: Text,
    json: Json,
    table: Option<Table>,
    surroundings: Surroundings,
    kind: Kind,
    /// Until data is found, the text so far, with the lines around a configuration left empty.
    config: String,
    has_yaml: bool,
    /// The first line that could not be read, while it may yet prove to be part of some YAML.
    damage: Option<Error>,
    /// What to say if no data ever comes.
    first_prose: Option<Error>,
    http_failure: Option<Error>,
    /// The count of samples when it last grew, and the bytes read since.
    progress: (usize, usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Kind {
    #[default]
    Unknown,
    Data,
    Config,
}

impl Stream {
    /// Reads as much of `text` as is complete, and returns its length.
    pub fn consume(&mut self, text: &str, is_last: bool) -> Result<usize> {
        let mut rest = text;
        while !rest.is_empty() {
            let taken = self.step(rest, is_last).map_err(|error| self.placed(error))?;
            let Some(taken) = taken else { break };
            rest = &rest[taken..];
            let samples = self.columns.sample_count() + self.text.bare_count() + self.json.sample_count();
            self.progress = (samples, if samples == self.progress.0 { self.progress.1 + taken } else { 0 });
            if self.progress.1 > limits::BYTES_WITHOUT_DATA {
                let limit = limits::BYTES_WITHOUT_DATA >> 20;
                return Err(Error::new(format!(
                    "This has over {limit} MB of text without a sample; {}.",
                    fault::WHAT_TO_GIVE
                )));
            }
        }
        Ok(text.len() - rest.len())
    }

    fn placed(&self, error: Error) -> Error {
        Error { line: error.line.or(Some(self.lines_ended + 1)), ..error }
    }

    /// `None` when more text is needed.
    fn step(&mut self, text: &str, is_last: bool) -> Result<Option<usize>> {
        if self.kind == Kind::Config {
            self.config.push_str(text);
            return Ok(Some(text.len()));
        }
        if self.json.is_open() {
            return self.json_step(text, is_last);
        }
        match self.text.read_familiar(text, &mut self.lines_ended, &mut self.columns)? {
            0 => self.line_step(text, is_last),
            taken => Ok(Some(taken)),
        }
    }

    fn json_step(&mut self, text: &str, is_last: bool) -> Result<Option<usize>> {
        let taken = self.json.consume(text, is_last, &mut self.lines_ended, &mut self.columns)?;
        if self.json.has_config {
            self.settle(Kind::Config)?;
            return Ok(Some(0));
        }
        if self.json.sample_count() > 0 {
            self.settle(Kind::Data)?;
        }
        self.keep(&text[..taken]);
        Ok((taken > 0).then_some(taken))
    }

    fn line_step(&mut self, text: &str, is_last: bool) -> Result<Option<usize>> {
        let bytes = text.as_bytes();
        let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
        let next = match bytes[end..] {
            [] | [b'\r'] if !is_last => None,
            [] => Some(end),
            [b'\r', b'\n', ..] => Some(end + 2),
            _ => Some(end + 1),
        };
        if next.is_none() && end < OPENING {
            return Ok(None);
        }
        let opening = (0..=end.min(OPENING)).rev().find_map(|end| text.get(..end)).unwrap_or_default();
        let content = opening.trim_start_matches(is_space);
        let margin = opening.len() - content.len();
        let is_in_yaml = self.kind == Kind::Unknown && self.has_yaml && margin > 0;
        match surroundings::meter_length(content) {
            0 => {}
            meter => return Ok(Some(margin + meter)),
        }
        if !is_in_yaml && json::opens(content) {
            self.text.end_document(&mut self.columns)?;
            self.surroundings.reset();
            self.json.open();
            return Ok(Some(0));
        }
        if end > limits::LINE_BYTES {
            return Err(if surroundings::is_binary(opening) { fault::binary() } else { fault::too_long() });
        }
        let Some(next) = next else { return Ok(None) };
        let is_kept = self.line(text[..end].trim_matches(is_space), is_in_yaml, next > end)?;
        self.keep(if is_kept { &text[..next] } else { &text[end..next] });
        self.lines_ended += u64::from(next > end);
        Ok(Some(next))
    }

    /// Returns whether the line would belong to a configuration.
    fn line(&mut self, line: &str, is_in_yaml: bool, is_ended: bool) -> Result<bool> {
        let place = text::Place { line: self.lines_ended + 1, is_ended };
        let mut damage = None;
        if !is_in_yaml {
            if self.table_line(line, place.line)? {
                return Ok(false);
            }
            match self.text.read(line, place, &mut self.columns)? {
                text::Read::Comment => {
                    self.surroundings.reset();
                    return Ok(true);
                }
                text::Read::Data => {
                    self.surroundings.reset();
                    return self.settle(Kind::Data).map(|()| false);
                }
                text::Read::Damaged(error) => damage = Some(error.at_line(place.line)),
                text::Read::Foreign => {}
            }
        }
        let is_data = self.kind == Kind::Data;
        match self.surroundings.classify(line) {
            Line::ConfigKey if is_data => return Err(json::mixed_with_config()),
            Line::ConfigKey => return self.settle(Kind::Config).map(|()| true),
            _ if is_in_yaml => return Ok(true),
            Line::Failure(error) => return Err(error),
            Line::HttpFailure(error) => _ = self.http_failure.get_or_insert(error.at_line(place.line)),
            Line::Decoration => {
                self.text.note_break();
                return Ok(line.starts_with("---") || (self.has_yaml && line.starts_with('-')));
            }
            Line::Yaml if !is_data && (self.has_yaml || !is_title(line)) => self.has_yaml = true,
            Line::Yaml | Line::Other => match damage {
                Some(error) if is_data => return Err(error),
                Some(error) => _ = self.damage.get_or_insert(error),
                None if is_data => self.text.note_prose(|| foreign(line).at_line(place.line)),
                None if is_description(line) => self.first_prose = Some(described()),
                None => _ = self.first_prose.get_or_insert_with(|| foreign(line).at_line(place.line)),
            },
        }
        Ok(self.has_yaml)
    }

    /// Returns whether the line is a table's header or row.
    fn table_line(&mut self, line: &str, number: u64) -> Result<bool> {
        if line.starts_with('#') || (self.table.is_none() && self.kind == Kind::Data) {
            return Ok(false);
        }
        if let Some(table) = Table::open(line, &mut self.columns)? {
            self.text.end_document(&mut self.columns)?;
            // Spreadsheets put quotes and separators in a title, which may then look like a damaged sample.
            self.damage = None;
            self.table = Some(table);
            return self.settle(Kind::Data).map(|()| true);
        }
        match &mut self.table {
            Some(table) if table.could_hold(line) && !line.starts_with("sep=") => {
                table.read_row(line, number, &mut self.columns).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn keep(&mut self, text: &str) {
        if self.kind != Kind::Data {
            self.config.push_str(text);
        }
    }

    fn settle(&mut self, kind: Kind) -> Result<()> {
        match (std::mem::replace(&mut self.kind, kind), kind) {
            (Kind::Data, Kind::Config) => Err(json::mixed_with_config()),
            (Kind::Unknown, Kind::Data) => {
                self.config = String::new();
                self.damage.take().map_or(Ok(()), Err)
            }
            _ => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<Input> {
        let is_yaml = self.has_yaml && !self.json.has_opened() && self.http_failure.is_none();
        if self.kind == Kind::Config || (self.kind == Kind::Unknown && is_yaml) {
            return config(self.config);
        }
        if self.json.is_open() {
            return Err(self.placed(fault::cut_off("the JSON ends before its closing brackets")));
        }
        if let Some(error) = self.http_failure.or(self.damage) {
            return Err(error);
        }
        let is_answer = self.json.has_opened() || self.text.is_answer() || self.table.is_some();
        let first_bare = self.text.first_bare_line();
        let (mut scrapes, types) = self.text.finish(&mut self.columns)?;
        let mut series = self.columns.finish()?;
        match (series.is_empty(), scrapes.is_empty()) {
            (true, true) => {
                Err(self.json.why_empty().or(self.first_prose.filter(|_| self.table.is_none())).unwrap_or_else(|| {
                    let is_empty = self.kind == Kind::Unknown && self.config.trim_matches(is_space).is_empty();
                    let what = if is_empty { "is empty" } else { "holds no samples" };
                    Error::new(format!("This {what}; {}.", fault::WHAT_TO_GIVE))
                }))
            }
            (true, false) => Ok(Input::Data(text::untimed(scrapes))),
            (false, true) => {
                types.declare_in(&mut series);
                Ok(Input::Data(Data::Timed { resampled: is_answer && columns::is_resampled(&series), series }))
            }
            // Some exporters, such as cAdvisor, put timestamps on a part of their samples.
            (false, false) if !is_answer && scrapes.len() == 1 && series.sample_count() == series.len() => {
                let at_zero = |one: &Series| Series::new(one.labels().clone(), vec![0], one.values().to_vec());
                scrapes[0].extend(series.iter().map(at_zero));
                types.declare_in(&mut scrapes[0]);
                Ok(Input::Data(Data::Scrapes(scrapes)))
            }
            (false, false) => Err(Error {
                line: first_bare,
                ..Error::new("This sample has no timestamp, though others do; give every sample one, or none.")
            }),
        }
    }
}

/// `Exported: Monday` has the form of YAML, but no key is spelled so.
fn is_title(line: &str) -> bool {
    matches!(line.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..])
}

/// A line of `kubectl describe hpa`, or the heading of `kubectl get hpa`.
fn is_description(line: &str) -> bool {
    line.starts_with("Reference:  ") || line.split_whitespace().any(|word| word == "MINPODS")
}

fn described() -> Error {
    Error::new(
        "This is kubectl's summary of an HPA, which leaves out its spec; give `kubectl get hpa -o yaml`, or what Check's \
         commands for a cluster collect.",
    )
}

fn foreign(line: &str) -> Error {
    let line = fault::excerpt(line);
    Error::new(format!("{line} is neither a sample nor YAML; remove it, or {}.", fault::WHAT_TO_GIVE))
}

fn config(text: String) -> Result<Input> {
    let is_garbled = |line: &str| line.split('#').next().is_some_and(|code| code.contains(char::REPLACEMENT_CHARACTER));
    match text.lines().position(is_garbled) {
        Some(index) => Err(fault::not_utf8().at_line(index as u64 + 1)),
        None => Ok(Input::Config(text)),
    }
}
