//! From a workload's series to what each of its replicas did, and to the demand on them all.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{Column, Profile, Tally, Window};
use crate::{
    catalog::Engine,
    detect::{Owner, Workload},
    series::{Series, SeriesSet},
    simulate::Slice,
    time::{Millis, SECOND, to_seconds},
};

const SHORTEST_WINDOW: f64 = 15.0;
/// A window spans this many requests' lives, so that most begin and end within it.
const LATENCIES_PER_WINDOW: f64 = 3.0;
const REQUESTS_PER_WINDOW: f64 = 8.0;
const MOST_WINDOWS: usize = 4000;
/// Thinning keeps runs of windows together, since a backlog carries over from one to the next.
const WINDOWS_PER_RUN: usize = 8;
const MOST_SLICES: Millis = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Observed {
    pub windows: Vec<Window>,
    /// All replicas over all the time.
    pub total: Window,
    /// The most requests seen running on a replica, and how often others waited while about that many ran.
    pub largest_batch: f64,
    pub full_batches: usize,
    pub cache_tokens: Option<f64>,
    /// The series that a fit needs and the data lacks.
    pub missing: Vec<String>,
    pub demand: Vec<Slice>,
    pub start: Millis,
}

type Pod<'a> = Vec<(&'static Column, &'a Series)>;

pub fn observe(set: &SeriesSet, workload: &Workload, engine: &Engine, period: RangeInclusive<Millis>) -> Observed {
    let profile = Profile::of(engine);
    let mut pods = BTreeMap::<_, Pod>::new();
    for column in &profile.series {
        let is_kept = |series: &&Series| {
            column.filter().is_none_or(|(label, value)| series.labels().get(label).unwrap_or_default() == value)
        };
        for series in select(set, workload, engine, &column.stem).iter().copied().filter(is_kept) {
            pods.entry(Owner::of(series.labels()).replica()).or_default().push((column, series));
        }
    }
    let has = |tally| pods.values().flatten().any(|(column, _)| column.tally == tally);
    let mut observed = Observed { missing: missing(engine, has), start: *period.start(), ..Observed::default() };
    let length = period.end() - period.start();
    let grain = workload.scrape_interval.unwrap_or(15 * SECOND).max(length / MOST_SLICES).max(1);
    let mut slices = vec![Window::default(); (length / grain + 1) as usize];
    let mut queued_behind = Vec::new();
    for pod in pods.values() {
        let intervals = intervals(pod, &period);
        for (end, interval) in &intervals {
            spread(interval, end - period.start(), grain, &mut slices);
            queued_behind.extend((interval.tallies[Tally::Waiting] > 0.0).then_some(interval.tallies[Tally::Running]));
        }
        let total = Window::total(intervals.iter().map(|(_, interval)| interval));
        observed.total.merge(&total);
        observed.windows.extend(windows(&intervals, &total).map(|window| completed(window, profile)));
    }
    observed.largest_batch = observed.total.tallies[Tally::Running];
    observed.full_batches = queued_behind.iter().filter(|&&batch| batch >= 0.9 * observed.largest_batch).count();
    let stride = observed.windows.len().div_ceil(MOST_WINDOWS).max(1);
    observed.windows = observed.windows.chunks(WINDOWS_PER_RUN).step_by(stride).flatten().copied().collect();
    observed.demand = demand(&slices, to_seconds(grain), &observed.total);
    observed.cache_tokens = profile.cache_info.as_ref().and_then(|info| {
        let labels = select(set, workload, engine, &info.series).first()?.labels();
        let factors = info.factors.iter().map(|label| labels.get(label)?.parse::<f64>().ok());
        factors.product::<Option<f64>>().filter(|&tokens| tokens >= 1.0)
    });
    observed
}

/// One copy of the workload's series, under the first of their names that the data has.
fn select<'a>(set: &'a SeriesSet, workload: &Workload, engine: &Engine, stem: &str) -> Vec<&'a Series> {
    let is_its_own = |series: &&Series| {
        let (labels, owner) = (series.labels(), Owner::of(series.labels()));
        owner.workload() == workload.name.as_deref()
            && owner.namespace.map(|(_, namespace)| namespace) == workload.namespace.as_deref()
            && workload.only.iter().all(|(label, value)| labels.get(label).unwrap_or_default() == value)
    };
    let naming = &engine.exporter.naming;
    let names = naming.all_names(stem);
    let mut found = names.map(|name| set.named(&name).filter(is_its_own).collect::<Vec<_>>());
    found.find(|series| !series.is_empty()).unwrap_or_default()
}

fn missing(engine: &Engine, has: impl Fn(Tally) -> bool) -> Vec<String> {
    use Tally::{
        Finished, FirstTokenSeconds, FirstTokens, GapSeconds, Gaps, Generated, Latencies, LatencySeconds, PassSeconds,
        Passes, QueueSeconds, Queued,
    };
    let profile = Profile::of(engine);
    let by_latency = [LatencySeconds, Latencies, QueueSeconds, Queued];
    let mut ways: Vec<Vec<Tally>> = vec![by_latency.to_vec()];
    if profile.single_pass {
        ways.push(vec![PassSeconds, Passes]);
    } else {
        let first_token = [FirstTokenSeconds, FirstTokens];
        ways.push([&first_token[..], &[LatencySeconds, Latencies]].concat());
        ways.insert(0, [&first_token[..], &[GapSeconds, Gaps]].concat());
        for way in &mut ways {
            way.push(Generated);
        }
    }
    let counted = if has(Latencies) { Latencies } else { Finished };
    let lacking = |way: Vec<Tally>| {
        let columns: Option<Vec<_>> = way.into_iter().chain([counted]).map(|tally| profile.column(tally)).collect();
        let absent = columns?.into_iter().filter(|column| !has(column.tally));
        let mut names: Vec<_> =
            absent.filter_map(|column| engine.exporter.naming.spellings(&column.stem).next()).collect();
        names.sort();
        names.dedup();
        Some(names)
    };
    ways.into_iter().filter_map(lacking).min_by_key(Vec::len).unwrap_or_default()
}

/// What happened between each two scrapes, by the time of the later one.
fn intervals(pod: &Pod, period: &RangeInclusive<Millis>) -> Vec<(Millis, Window)> {
    let times = pod.iter().map(|(_, series)| series.times()).max_by_key(|times| times.len()).unwrap_or_default();
    let times = &times[times.partition_point(|time| time < period.start())..];
    let times = &times[..times.partition_point(|time| time <= period.end())];
    let mut all = vec![Window::default(); times.len()];
    for (column, series) in pod {
        let (mut scrape, mut before) = (0, None);
        for (&time, &value) in
            series.times().iter().zip(series.values()).filter(|(_, value)| (0.0..1e18).contains(*value))
        {
            scrape += times[scrape..].iter().take_while(|&&scraped| scraped < time).count();
            let Some(window) = all.get_mut(scrape) else { break };
            match before.replace(value) {
                _ if column.tally.is_gauge() && time != times[scrape] => {}
                _ if column.tally.is_gauge() => window.tallies[column.tally] += value,
                // A counter that fell has started again from zero.
                Some(before) => {
                    window.tallies[column.tally] +=
                        if value < before { value } else { value - before } / column.scale();
                }
                None => {}
            }
        }
    }
    let has = |tally| pod.iter().any(|(column, _)| column.tally == tally);
    let (counts_arrivals, counts_finished) = (has(Tally::Arrived), has(Tally::Finished));
    let in_flight = |window: &Window| window.tallies[Tally::Running] + window.tallies[Tally::Waiting];
    let mut overdrawn = 0.0;
    let between = (1..all.len()).map(|scrape| {
        let mut window = Window { seconds: to_seconds(times[scrape] - times[scrape - 1]), ..all[scrape] };
        if !counts_finished {
            window.tallies[Tally::Finished] = window.tallies[Tally::Latencies];
        }
        if !counts_arrivals {
            // Completions understate demand while a backlog grows.
            let arrived = window.requests() + in_flight(&window) - in_flight(&all[scrape - 1]) + overdrawn;
            (window.tallies[Tally::Arrived], overdrawn) = (arrived.max(0.0), arrived.min(0.0));
        }
        (times[scrape], window)
    });
    between.collect()
}

/// Shares an interval's counts among the slices of time that it overlaps.
fn spread(interval: &Window, end: Millis, grain: Millis, slices: &mut [Window]) {
    let start = end - (interval.seconds * 1000.0).round() as Millis;
    for slice in start / grain..=end / grain {
        let overlap = end.min((slice + 1) * grain) - start.max(slice * grain);
        for tally in [Tally::Arrived, Tally::Finished, Tally::Generated, Tally::PromptTokens, Tally::Prompts] {
            slices[slice as usize].tallies[tally] += interval.tallies[tally] * overlap as f64 / (end - start) as f64;
        }
    }
}

fn shortest_window(total: &Window) -> f64 {
    SHORTEST_WINDOW.max(LATENCIES_PER_WINDOW * (total.latency().unwrap_or(0.0) - total.queue_time()))
}

fn windows(intervals: &[(Millis, Window)], total: &Window) -> impl Iterator<Item = Window> {
    // Scrapes come a few milliseconds early or late.
    let shortest = 0.98 * shortest_window(total);
    let mut open = Window::default();
    intervals.iter().filter_map(move |(_, interval)| {
        if open.seconds == 0.0 && interval.tallies[Tally::Arrived] + interval.requests() == 0.0 {
            return None;
        }
        open.merge(interval);
        (open.seconds >= shortest && open.requests() >= REQUESTS_PER_WINDOW).then(|| std::mem::take(&mut open))
    })
}

/// Derives what an engine does not export from what it does.
fn completed(mut window: Window, profile: &Profile) -> Window {
    let (served, requests) = (window.latency().map(|latency| latency - window.queue_time()), window.requests());
    if profile.single_pass {
        if let Some(served) = served.filter(|_| window.pass().is_none()) {
            window.tallies.book(Tally::PassSeconds, served * requests, requests);
        }
        (window.tallies[Tally::FirstTokenSeconds], window.tallies[Tally::FirstTokens]) = (0.0, 0.0);
        return window;
    }
    // An engine that times its steps leaves out how long decoding stalls for other requests' prompts.
    if let Some(served) = served.filter(|_| window.gap().is_none() || profile.column(Tally::PassSeconds).is_some()) {
        let decoding = served - window.pass().or(window.unqueued_first_token()).unwrap_or(0.0);
        window.tallies[Tally::GapSeconds] = decoding * requests;
        window.tallies[Tally::Gaps] = (window.lengths().output_tokens - 1.0) * requests;
    }
    window
}

/// Lengths are means over longer stretches than counts, since tokens are booked later than their requests arrive.
fn demand(slices: &[Window], seconds: f64, total: &Window) -> Vec<Slice> {
    let stretches = slices.chunks((2.0 * shortest_window(total) / seconds).ceil() as usize);
    let of_stretch = |stretch: &[Window]| {
        let sum = Window::total(stretch);
        let lengths = if sum.requests() < REQUESTS_PER_WINDOW { total } else { &sum }.lengths();
        stretch
            .iter()
            .map(|slice| Slice { seconds, requests: slice.tallies[Tally::Arrived], lengths })
            .collect::<Vec<_>>()
    };
    stretches.flat_map(of_stretch).collect()
}
