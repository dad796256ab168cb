//! Finds each run's partners: the same model, runtime, load and size of prompt.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Side, Unpaired,
    cell::Cell,
    releases::{Sides, numbers},
};
use crate::{
    Error, Result,
    loadtest::{Kpi, Load, Reading, Run},
    units::number,
};

const MOST_CELLS: usize = 50_000;
/// Prompts that are this many times as long make another test.
const OTHER_PROMPTS: f64 = 1.5;

pub struct Pairs<'a> {
    pub places: Vec<Place<'a>>,
    pub cells: Vec<Cell>,
    pub unpaired: Vec<Unpaired>,
}

pub struct Place<'a> {
    pub model: String,
    pub runtime: String,
    pub load: String,
    /// Empty unless the model was tested with prompts of several lengths.
    pub prompts: String,
    /// By release, oldest first.
    pub baseline: Vec<Vec<&'a Run>>,
    pub candidate: Vec<&'a Run>,
}

pub fn pair<'a>(sides: &Sides<'a>, assumptions: &mut Vec<String>) -> Result<Pairs<'a>> {
    let mut pairs = Pairs { places: Vec::new(), cells: Vec::new(), unpaired: Vec::new() };
    for place in places(sides) {
        let releases: Vec<_> = place.baseline.iter().chain([&place.candidate]).collect();
        let mut readings = BTreeMap::<&Kpi, Vec<Vec<(&Run, &Reading)>>>::new();
        for (release, runs) in releases.iter().enumerate() {
            for (run, reading) in runs.iter().flat_map(|&run| run.readings.iter().map(move |reading| (run, reading))) {
                readings.entry(&reading.kpi).or_insert_with(|| vec![Vec::new(); releases.len()])[release]
                    .push((run, reading));
            }
        }
        let first_cell = pairs.cells.len();
        let mut lonely = BTreeMap::<Side, Vec<String>>::new();
        for by_release in readings.values() {
            let [.., previous, candidate] = &by_release[..] else { continue };
            match (Cell::new(pairs.places.len(), by_release, assumptions), previous.first(), candidate.first()) {
                (Some(cell), ..) => pairs.cells.push(cell),
                (None, _, Some((_, it))) => lonely.entry(Side::Candidate).or_default().push(it.name.to_string()),
                (None, Some((_, it)), _) => lonely.entry(Side::Baseline).or_default().push(it.name.to_string()),
                // What earlier releases dropped is no news.
                _ => {}
            }
        }
        if pairs.cells.len() > MOST_CELLS {
            return Err(Error::new(format!("This is more than {MOST_CELLS} KPIs; compare fewer models at a time.")));
        }
        let is_paired = pairs.cells.len() > first_cell;
        pairs.unpaired.extend(lonely.into_iter().map(|(side, kpis)| Unpaired {
            side,
            model: place.model.clone(),
            runtime: place.runtime.clone(),
            load: place.load.clone(),
            kpis: if is_paired { kpis } else { Vec::new() },
        }));
        if is_paired {
            assumptions.extend(place.moved_rate());
            pairs.places.push(place);
        }
    }
    let mut said = BTreeSet::new();
    assumptions.retain(|assumption| said.insert(assumption.clone()));
    Ok(pairs)
}

fn places<'a>(sides: &Sides<'a>) -> impl Iterator<Item = Place<'a>> {
    let releases = || sides.baseline.iter().chain([&sides.candidate]);
    let runs = || releases().flat_map(|release| &release.runs);
    // A file that names no model or runtime is of the only one that the others name.
    let only = |field: fn(&Run) -> &String| {
        let named: BTreeSet<_> = runs().map(|run| field(run)).filter(|name| !name.is_empty()).collect();
        named.first().filter(|_| named.len() == 1).map(|name| (*name).clone())
    };
    let (model, runtime) = (only(|run| &run.model), only(|run| &run.runtime));
    let server =
        |run: &Run| (model.as_ref().unwrap_or(&run.model).clone(), runtime.as_ref().unwrap_or(&run.runtime).clone());

    let mut lengths = BTreeMap::<_, Vec<f64>>::new();
    for run in runs() {
        lengths.entry(server(run)).or_default().extend(run.traffic.input_tokens);
    }
    for lengths in lengths.values_mut() {
        lengths.sort_by(f64::total_cmp);
        *lengths =
            lengths.chunk_by(|shorter, longer| *longer < shorter * OTHER_PROMPTS).map(|alike| alike[0]).collect();
    }

    let mut places = BTreeMap::new();
    for (index, release) in releases().enumerate() {
        for &run in &release.runs {
            let (model, runtime) = server(run);
            let lengths = &lengths[&(model.clone(), runtime.clone())];
            let size = run.traffic.input_tokens.and_then(|own| lengths.iter().rfind(|size| **size <= own));
            let prompts = size.filter(|_| lengths.len() > 1).map(|size| format!("prompts of {}", number(size.round())));
            let label = run.load.label();
            let load = prompts.as_ref().map_or_else(|| label.clone(), |prompts| format!("{label}, {prompts}"));
            let order = match run.load {
                Load::Concurrency(amount) | Load::Rate { rate: amount, .. } => vec![0, (amount * 1e3).round() as u64],
                _ => [vec![1], numbers(&label)].concat(),
            };
            let key = (model.clone(), runtime.clone(), prompts.clone(), order, load.clone());
            let place = places.entry(key).or_insert_with(|| Place {
                model,
                runtime,
                load,
                prompts: prompts.unwrap_or_default(),
                baseline: vec![Vec::new(); sides.baseline.len()],
                candidate: Vec::new(),
            });
            place.baseline.get_mut(index).unwrap_or(&mut place.candidate).push(run);
        }
    }
    places.into_values()
}

impl<'a> Place<'a> {
    /// The runs of the last earlier release that was tested here.
    pub fn previous(&self) -> &[&'a Run] {
        self.baseline.iter().rfind(|runs| !runs.is_empty()).map_or(&[], Vec::as_slice)
    }

    fn moved_rate(&self) -> Option<String> {
        let (before, after) = (self.previous().first()?.load.rate()?, self.candidate.first()?.load.rate()?);
        ((after / before - 1.0).abs() > 0.05).then(|| {
            let (before, after) = (number(before), number(after));
            format!("GuideLLM's {} offered {before} req/s before and {after} after; they are paired.", self.load)
        })
    }
}
