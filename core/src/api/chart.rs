//! A timeline thinned to what a chart of a given width can show.

use std::ops::Range;

use super::{Chart, SignalChart, Viewport, study::Replayed};
use crate::{
    replay::{Timeline, Track},
    time,
};

const PIXELS_PER_BUCKET: usize = 2;
const WIDTHS: (usize, usize) = (200, 4000);

pub(super) fn chart(replayed: &Replayed, viewport: &Viewport, relative_time: bool) -> Chart {
    let timeline = &replayed.timeline;
    let last = timeline.syncs.len() - 1;
    let (from, to) = viewport.zoom.filter(|&(from, to)| from < to && from < last).unwrap_or((0, last));
    let syncs = thin(timeline, from..to.min(last) + 1, viewport.width.clamp(WIDTHS.0, WIDTHS.1) / PIXELS_PER_BUCKET);
    let kept = || syncs.iter().map(|&sync| &timeline.syncs[sync]);
    let signal = |(track, about): (&Track, &super::study::MetricAbout)| {
        let levels = syncs.iter().map(|&sync| timeline.level(track, sync));
        let (values, thresholds) = levels.map(|level| (level.value, level.threshold)).unzip();
        let title = if track.is_drawn_as_sum() { format!("{}, all pods", about.title) } else { about.title.clone() };
        SignalChart { title, threshold_label: threshold_label(timeline, track).into(), values, thresholds }
    };
    let waits = timeline.syncs.iter().any(|sync| sync.pending > 0);
    let memory = replayed.metrics.iter().map(|about| about.window).fold(timeline.spec.memory(), i64::max);
    Chart {
        warm_up_syncs: timeline.steps.first_from(timeline.steps.start + memory),
        start: time::to_seconds(timeline.steps.start),
        step: time::to_seconds(timeline.steps.step),
        sync_count: timeline.syncs.len(),
        relative_time,
        signals: timeline.tracks.iter().zip(&replayed.metrics).map(signal).collect(),
        desired: kept().map(crate::replay::Sync::desired).collect(),
        ready: kept().map(|sync| sync.ready).collect(),
        pending: kept().filter(|_| waits).map(|sync| sync.pending).collect(),
        actual: syncs.iter().filter_map(|&sync| timeline.actual.get(sync).copied()).collect(),
        events: (0..=last).filter(|&sync| timeline.syncs[sync].is_event()).collect(),
        syncs,
    }
}

fn threshold_label(timeline: &Timeline, track: &Track) -> &'static str {
    match (track.is_drawn_as_sum(), track.is_rescaled() && !timeline.observed, track.is_averaged()) {
        (true, false, _) => "target × pods",
        (true, true, _) | (false, false, true) => "target × ready replicas",
        (false, true, false) => "target × ready replicas ÷ recorded pods",
        (false, true, true) => "target × ready replicas² ÷ recorded pods",
        (false, false, false) => "target",
    }
}

/// Keeps each bucket's first sync and those with its extremes, so that no spike or outage is lost.
fn thin(timeline: &Timeline, range: Range<usize>, buckets: usize) -> Vec<usize> {
    let size = range.len().div_ceil(buckets);
    if size <= 4 {
        return range.collect();
    }
    let mut kept = vec![range.end - 1];
    for first in range.clone().step_by(size) {
        let bucket = first..range.end.min(first + size);
        let mut keep_extremes = |height: &dyn Fn(usize) -> f64| {
            let (mut lowest, mut highest) = ((first, f64::INFINITY), (first, f64::NEG_INFINITY));
            for sync in bucket.clone() {
                let height = height(sync);
                lowest = if height < lowest.1 { (sync, height) } else { lowest };
                highest = if height > highest.1 { (sync, height) } else { highest };
            }
            kept.extend([lowest.0, highest.0]);
        };
        keep_extremes(&|sync| f64::from(timeline.syncs[sync].desired()));
        for track in &timeline.tracks {
            keep_extremes(&|sync| timeline.level(track, sync).value.unwrap_or(f64::NEG_INFINITY));
        }
        kept.push(first);
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}
