//! A CSV of KPIs: a row for each value (release, model, runtime, load, KPI, value), or a row for each run.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::FxHashMap;

use super::{
    Load, Measure, Reading, Results, Run, Tool,
    kpi::{Named, words},
    run::per,
};
use crate::{
    Error, Result,
    ingest::{Numbers, Splitter, cut_off, excerpt},
};

/// Titles and remarks may stand above the header.
const HEADER_WITHIN_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Release,
    Model,
    Runtime,
    Users,
    Rate,
    Kpi,
    Value,
    Unit,
    Better,
    Requests,
    InputTokens,
    OutputTokens,
}

fn role(heading: &str) -> Option<Role> {
    Some(match words(heading).join("_").as_str() {
        "release" | "version" | "rhoai_version" | "build" => Role::Release,
        "model" | "model_name" | "model_id" => Role::Model,
        "runtime" | "engine" | "serving_runtime" => Role::Runtime,
        "load" | "users" | "virtual_users" | "concurrency" | "max_concurrency" => Role::Users,
        "rate" | "rate_rps" | "request_rate" | "qps" => Role::Rate,
        "kpi" | "kpi_name" | "metric" => Role::Kpi,
        "value" => Role::Value,
        "unit" | "units" => Role::Unit,
        "better" | "direction" => Role::Better,
        "ok" | "completed" => Role::Requests,
        "input_tokens" | "prompt_tokens" => Role::InputTokens,
        "output_tokens" => Role::OutputTokens,
        _ => return None,
    })
}

pub fn read(text: &str) -> Result<Option<Results>> {
    let text = text.replace("\r\n", "\n");
    let mut lines = text.split(['\n', '\r']).zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let header = lines.by_ref().take(HEADER_WITHIN_LINES).find_map(|(line, _)| Table::open(line));
    let Some(mut table) = header else { return Ok(None) };
    let mut lines = lines.filter(|(line, _)| !line.starts_with('#') && !line.starts_with("```")).peekable();
    while let Some((line, number)) = lines.next() {
        let is_unended = lines.peek().is_none() && !text.ends_with(['\n', '\r']);
        table.read_row(line, is_unended).map_err(|error| error.at_line(number))?;
    }
    table.finish().map(Some)
}

/// The runs of one place, and how often each KPI has come there. A second time is a repeat.
type Repeats = (Vec<usize>, FxHashMap<Rc<str>, usize>);

struct Table {
    splitter: Splitter,
    numbers: Numbers,
    header: Vec<String>,
    columns: BTreeMap<Role, usize>,
    /// The KPIs' columns, where each row is a run.
    wide: Vec<(usize, Named)>,
    names: FxHashMap<[String; 3], Named>,
    runs: Vec<Run>,
    /// By release, model, runtime and load.
    repeats: FxHashMap<[String; 4], Repeats>,
    /// How many rows had a fraction in their last cell, and the fewest digits that one had.
    fractions: (usize, usize),
}

impl Table {
    fn open(line: &str) -> Option<Self> {
        [',', ';', '\t', '|'].into_iter().filter(|&delimiter| line.contains(delimiter)).find_map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let header = splitter.split(line).ok()?;
            let roles = header.iter().enumerate().rev().filter_map(|(index, cell)| Some((role(cell)?, index)));
            let columns: BTreeMap<_, _> = roles.collect();
            let has = |role| columns.contains_key(&role);
            let is_placed = [Role::Release, Role::Model, Role::Users, Role::Rate].into_iter().any(has);
            let is_long = has(Role::Kpi) && has(Role::Value);
            let others = header.iter().enumerate().filter(|(_, cell)| !is_long && role(cell).is_none());
            let is_kpi = |named: &Named| !matches!(named.kpi.measure, Measure::Other { higher_is_better: false, .. });
            let wide: Vec<_> =
                others.map(|(index, cell)| (index, Named::parse(cell, ""))).filter(|(_, it)| is_kpi(it)).collect();
            let is_timed = header.iter().any(|cell| cell.eq_ignore_ascii_case("time"));
            ((is_long && (is_placed || !is_timed)) || (is_placed && !wide.is_empty())).then(|| Self {
                splitter,
                numbers: Numbers::new(delimiter),
                header,
                columns,
                wide,
                names: FxHashMap::default(),
                runs: Vec::new(),
                repeats: FxHashMap::default(),
                fractions: (0, usize::MAX),
            })
        })
    }

    fn read_row(&mut self, line: &str, is_unended: bool) -> Result<()> {
        let cells = self.splitter.split(line)?;
        if cells.iter().all(String::is_empty) || cells == self.header {
            return Ok(());
        }
        self.check_shape(&cells, is_unended)?;
        let cell = |role| self.columns.get(&role).map_or("", |&index| cells[index].as_str());
        let mut run = Run::new(Tool::Table, load(cell(Role::Users), cell(Role::Rate)));
        [run.release, run.model, run.runtime] = [Role::Release, Role::Model, Role::Runtime].map(|it| cell(it).into());
        [run.traffic.requests, run.traffic.input_tokens, run.traffic.output_tokens] =
            [Role::Requests, Role::InputTokens, Role::OutputTokens].map(|role| cell(role).parse().ok());
        if !self.wide.is_empty() {
            for (index, named) in &self.wide {
                run.readings.extend(reading(&mut self.numbers, named, &cells[*index])?);
            }
            self.runs.push(run);
            return Ok(());
        }
        let key = [Role::Kpi, Role::Unit, Role::Better].map(|role| cell(role).to_owned());
        if !self.names.contains_key(&key) {
            self.names.insert(key.clone(), named(&key)?);
        }
        let named = &self.names[&key];
        let reading = reading(&mut self.numbers, named, cell(Role::Value))?;
        let place = [run.release.clone(), run.model.clone(), run.runtime.clone(), run.load.label()];
        let (runs, seen) = self.repeats.entry(place).or_default();
        let repeat = seen.entry(named.name.clone()).or_default();
        if *repeat == runs.len() {
            runs.push(self.runs.len());
            self.runs.push(run);
        }
        self.runs[runs[*repeat]].readings.extend(reading);
        *repeat += 1;
        Ok(())
    }

    fn check_shape(&mut self, cells: &[String], is_unended: bool) -> Result<()> {
        let width = self.header.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        if cells.len() < width {
            return Err(cut_off("this row has fewer cells than the header"));
        }
        if cells.iter().skip(self.header.len()).any(|cell| !cell.is_empty()) {
            return Err(Error::new("This row has more cells than the header; quote any cell that holds a separator."));
        }
        let last = &cells[width - 1];
        let digits = last.split_once(['.', ',']).map_or(0, |(_, fraction)| fraction.len());
        let (rows, fewest) = self.fractions;
        let is_short = rows >= 5 && fewest >= 3 && digits + 1 < fewest && last.parse::<f64>().is_ok_and(|it| it > 0.0);
        if is_unended && (is_short || (last.is_empty() && self.columns.get(&Role::Value) == Some(&(width - 1)))) {
            return Err(cut_off("its last value stops short, with no line break after it"));
        }
        if last != "0" && !last.is_empty() {
            self.fractions = (rows + 1, fewest.min(digits));
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Results> {
        self.runs.retain(|run| !run.readings.is_empty());
        if self.runs.is_empty() {
            return Err(Error::new("This table has a header but no values; export it again with its rows."));
        }
        // A token takes from about a millisecond to under a second, so its time shows the unit.
        let bare = self.runs.iter().flat_map(|run| &run.readings).filter(|reading| !reading.has_unit);
        let per_token = bare.filter(|reading| matches!(reading.kpi.measure, Measure::Tpot | Measure::Itl));
        let votes: i64 = per_token.map(|reading| if reading.value < 1.0 { 1 } else { -1 }).sum();
        for run in &mut self.runs {
            run.bare_milliseconds = if votes > 0 { 1000.0 } else { 1.0 };
            run.traffic.requests_per_second = run.value(&Measure::RequestThroughput, None);
            let tokens = per(run.value(&Measure::Throughput, None), run.traffic.requests_per_second);
            run.traffic.output_tokens = run.traffic.output_tokens.or(tokens);
        }
        let unknown: BTreeSet<_> = self.names.values().filter(|it| !it.is_known).map(|it| excerpt(&it.name)).collect();
        let shown: Vec<_> = unknown.iter().take(5).map(String::as_str).collect();
        let more = if unknown.len() > shown.len() { " and others" } else { "" };
        let assumption = (!shown.is_empty()).then(|| {
            let names = shown.join(", ");
            format!("Lower is taken to be better for {names}{more}; a `better` column can say `higher`.")
        });
        Ok(Results { runs: self.runs, assumptions: assumption.into_iter().collect() })
    }
}

fn named([name, unit, better]: &[String; 3]) -> Result<Named> {
    if name.is_empty() {
        return Err(Error::new("This row names no KPI; fill it in, or remove the row."));
    }
    let mut named = Named::parse(name, unit);
    let higher_is_better = match words(better).first().map(String::as_str) {
        None => return Ok(named),
        Some("higher" | "high" | "up" | "more") => true,
        Some("lower" | "low" | "down" | "less") => false,
        Some(_) => return Err(Error::new(format!("{} is no direction; write `higher` or `lower`.", excerpt(better)))),
    };
    if higher_is_better != named.kpi.measure.higher_is_better() {
        named.kpi.measure = Measure::Other { name: name.clone(), higher_is_better };
    }
    Ok(Named { is_known: true, ..named })
}

fn reading(numbers: &mut Numbers, named: &Named, cell: &str) -> Result<Option<Reading>> {
    // topsail lists every request's value beside the statistics.
    if cell.starts_with('[') || ["-", "na", "none"].contains(&cell.to_ascii_lowercase().as_str()) {
        return Ok(None);
    }
    let value = numbers.read(cell, "").map_err(|error| {
        let has_unit = error.message.contains("Formatted data");
        let advice = format!("{} is not a plain number; put its unit in a `unit` column.", excerpt(cell));
        if has_unit { Error::new(advice) } else { error }
    })?;
    let value = value.map(|value| value * named.factor.unwrap_or(1.0)).filter(|it| named.kpi.measure.admits(*it));
    let has_unit = named.factor.is_some();
    Ok(value.map(|value| Reading { kpi: named.kpi.clone(), name: named.name.clone(), value, has_unit }))
}

/// A bare number under `load` counts users.
fn load(users: &str, rate: &str) -> Load {
    let amount = |text: &str| text.trim().replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite() && *it > 0.0);
    let with_unit = |units: &[&str]| units.iter().find_map(|unit| amount(users.strip_suffix(unit)?));
    let cap = amount(users).or_else(|| with_unit(&["users", "user", "concurrent"]));
    match (amount(rate).or_else(|| with_unit(&["rps", "req/s", "qps"])), cap) {
        (Some(rate), cap) => Load::Rate { rate, cap },
        (None, Some(users)) => Load::Concurrency(users),
        (None, None) => Load::Named(if users.is_empty() { rate } else { users }.to_owned()),
    }
}
