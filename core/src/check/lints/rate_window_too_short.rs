use super::{Draft, Lint, Probe};
use crate::{
    check::{
        Severity, Stage,
        lint::lacks_query,
        query::{
            Form, Selector,
            rewrite::{self, wrap},
        },
    },
    series::SeriesSet,
    time::Millis,
    units::{duration, rough_duration},
};

pub const LINT: Lint = Lint {
    id: "rate-window-too-short",
    summary: "A range is shorter than two scrape intervals.",
    explanation: "\
`rate` and its relatives need two samples in their range. Below two intervals the result comes and goes, and at one \
interval or less it is always empty. Four intervals also survive a missed scrape.

The interval is taken from the data or, without data, from the ServiceMonitors and PodMonitors given, if they agree. \
In a subquery it is the step.",
    each,
    lacks,
    fits_any_reader: true,
    ..Lint::PLAIN
};

fn lacks(probe: &Probe) -> Option<&'static str> {
    let is_unknown = |selector: &&Selector| selector.range.is_some() && interval(probe, selector).is_none();
    let needs_interval = probe.query.as_ref().is_some_and(|query| query.term.selectors().iter().any(is_unknown));
    lacks_query(probe).or(needs_interval.then_some("Needs the scrape interval: raw samples, or the ServiceMonitor."))
}

/// The scrape interval, and whether it was measured.
pub fn interval(probe: &Probe, selector: &Selector) -> Option<(Millis, bool)> {
    let measured = probe.data().filter(|data| data.shows_interval).and_then(|data| {
        let selected: SeriesSet = selector.select(&data.series).into_iter().cloned().collect();
        selected.names().filter_map(|name| selected.scrape_interval(name)).max()
    });
    measured.map(|interval| (interval, true)).or(probe.project.inputs.scrape_interval.map(|interval| (interval, false)))
}

fn each(probe: &Probe) -> Option<Draft> {
    of_selectors(probe).or_else(|| of_subquery(probe))
}

fn of_subquery(probe: &Probe) -> Option<Draft> {
    let calls = probe.query.as_ref()?.term.all().into_iter().filter(|term| term.measures_change());
    calls.flat_map(|call| &call.parts).find_map(|part| {
        let Form::Subquery { range, step: Some(step), inside } = &part.form else { return None };
        let how_often = if range <= step { "never holds" } else { "often lacks" };
        (*range < 2 * step).then(|| {
            let (length, step_length) = (duration(*range), duration(*step));
            let message =
                format!("A range of {length} in steps of {step_length} {how_often} the two samples that it needs.");
            Draft::new(Severity::error_if(range <= step), probe.span_of(inside), message)
                .help("Make the range at least twice the step.")
                .breaks((range <= step).then_some(Stage::Result))
        })
    })
}

fn of_selectors(probe: &Probe) -> Option<Draft> {
    let (mut changes, mut first) = (Vec::new(), None);
    for (call, around) in probe.query.as_ref()?.term.paths() {
        let Some(selector) = call.function().and(call.parts.iter().find_map(|part| part.selector())) else { continue };
        let Some((range, place)) = &selector.range else { continue };
        let Some((interval, is_measured)) = interval(probe, selector) else { continue };
        let samples = if call.measures_change() { 2 } else { 1 };
        if *range >= samples * (interval - interval / 20) || *range == 0 {
            continue;
        }
        let window = rewrite::window(Some(interval));
        changes.push((place.clone(), rewrite::duration(window)));
        // A longer range holds more of an increase, and the target is for the old one.
        if matches!(call.name(), "increase" | "delta") && around.iter().all(|outer| outer.ratio().is_none()) {
            changes.extend(wrap(call, "(", &format!(" * {})", *range as f64 / window as f64)));
        }
        first.get_or_insert((
            place,
            *range,
            interval,
            is_measured,
            samples == 2 && *range <= interval + interval / 100,
            window,
        ));
    }
    let (place, range, interval, is_measured, is_always, window) = first?;
    let outcome = if is_always {
        "never holds the two samples that it needs. The query is always empty"
    } else {
        "often holds too few samples. The metric comes and goes"
    };
    let origin = if is_measured { "The samples are" } else { "The monitors given scrape" };
    let longer = probe.read_changed(&changes).and_then(|reading| reading.last());
    let longer = longer.map(|value| format!(" Over {} the query reads {}.", duration(window), probe.amount(value)));
    let draft = Draft::new(
        Severity::error_if(is_always && is_measured),
        probe.span_of(place),
        format!("A range of {} {outcome}.", duration(range)),
    );
    let draft = draft.evidence(format!("{origin} {} apart.{}", rough_duration(interval), longer.unwrap_or_default()));
    let is_empty = probe.reading.as_ref().is_some_and(|reading| reading.answer.is_empty());
    Some(
        draft
            .breaks(is_empty.then_some(Stage::Result))
            .fix(format!("Use a range of {}", duration(window)), probe.edits(&changes)),
    )
}
