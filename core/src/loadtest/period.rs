//! A period of Prometheus data as runs. Its load is whatever came, so each KPI is read off at set numbers of active
//! requests per replica, from the minutes whose load was near.

use std::collections::BTreeMap;

use super::{Load, Measure, Results, Run, Statistic, Tool};
use crate::{
    Error, Result,
    catalog::{self, Engine, QueryParts},
    detect::{self, Owner, Workload},
    generate::Hardware,
    ingest::Data,
    promql::Query,
    series::{Series, SeriesSet},
    time::{HOUR, MINUTE, Millis, SECOND, Steps},
};

/// Neighbouring minutes share their traffic and their machine's state; only stretches this long count as repeats.
const SHORTEST_REPEAT: Millis = HOUR;
const MOST_REPEATS: Millis = 12;
const FEWEST_WINDOWS: usize = 3;
const LOADS: [f64; 11] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 512.0, 1024.0];
/// The catalog's metric, and the KPI that it gives.
const KPIS: [(&str, &str, Measure); 5] = [
    ("token-rate", "throughput", Measure::Throughput),
    ("request-rate", "request_throughput", Measure::RequestThroughput),
    ("first-token-latency", "ttft", Measure::Ttft),
    ("next-token-latency", "itl", Measure::Itl),
    ("request-latency", "latency", Measure::Latency),
];

/// A value for each pod and step.
type Values = BTreeMap<(String, usize), f64>;

pub fn runs(data: Data) -> Result<Results> {
    let Data::Timed { series, .. } = data else {
        return Err(Error::new("This is one /metrics scrape, which shows no speed; export a period from Prometheus."));
    };
    let series = series.with_inferred_staleness();
    let mut runs = Vec::new();
    for workload in detect::workloads(&series) {
        if let Some(engine) = workload.engine.as_deref().and_then(|id| catalog::engine(id).ok()) {
            runs.extend(Period::of(&series, &workload, engine)?.map(|period| period.runs()).transpose()?);
        }
    }
    let runs = runs.concat();
    if runs.is_empty() {
        return Err(Error::new(
            "This Prometheus data shows no speed under load; export a few busy minutes of an engine's own series, \
             with its latencies and token counters.",
        ));
    }
    let assumption = "Prometheus periods are compared at equal active requests per replica, each hour or more counting \
                      as one run. That holds only if prompts and answers were about as long in both.";
    Ok(Results { runs, assumptions: vec![assumption.to_owned()] })
}

struct Period<'a> {
    series: SeriesSet,
    workload: &'a Workload,
    engine: &'static Engine,
    window: Millis,
    steps: Steps,
    count: usize,
    repeats: usize,
}

impl<'a> Period<'a> {
    fn of(all: &SeriesSet, workload: &'a Workload, engine: &'static Engine) -> Result<Option<Self>> {
        let is_own = |series: &Series| {
            let owner = Owner::of(series.labels());
            owner.workload() == workload.name.as_deref()
                && owner.namespace.map(|label| label.1) == workload.namespace.as_deref()
                && workload.only.iter().all(|(label, value)| series.labels().get(label) == Some(value))
        };
        let series = all.flat_map(|series| is_own(series).then(|| series.clone()));
        let window = workload.scrape_interval.map_or(MINUTE, |interval| (4 * interval).max(20 * SECOND));
        let Some((start, end)) = series.span().filter(|(start, end)| end - start > window) else { return Ok(None) };
        let window = window.max((end - start) / 10_000);
        let steps = Steps::through(start + window, end, window)?;
        let repeats = ((end - start) / SHORTEST_REPEAT).clamp(1, MOST_REPEATS) as usize;
        Ok(Some(Self { series, workload, engine, window, steps, count: ((end - start) / window) as usize, repeats }))
    }

    fn runs(&self) -> Result<Vec<Run>> {
        let mut active = self.mean_gauge("active-requests")?;
        if active.is_empty() {
            // Little's law, for engines without a gauge of what is running.
            let latencies = self.values("request-latency")?;
            let rates = self.values("request-rate")?.into_iter();
            active = rates.filter_map(|(at, rate)| latencies.get(&at).map(|latency| (at, rate * latency))).collect();
        }
        let mut runs: Vec<_> = (0..self.repeats).flat_map(|_| LOADS.map(|load| self.run(load))).collect();
        for (id, word, measure) in KPIS {
            let mut points = vec![Vec::new(); self.repeats];
            for (at, value) in self.values(id)? {
                if let Some(load) = active.get(&at).filter(|load| **load > 0.0 && value > 0.0) {
                    points[(at.1 * self.repeats / self.count).min(self.repeats - 1)].push((load.ln(), value.ln()));
                }
            }
            let (statistic, factor) = if measure.is_latency() { (Some(Statistic::Mean), 1000.0) } else { (None, 1.0) };
            for (index, run) in runs.iter_mut().enumerate() {
                let value = read_off(&points[index / LOADS.len()], LOADS[index % LOADS.len()].ln());
                run.note(word, measure.clone(), statistic, value.map(|value| value.exp() * factor));
            }
        }
        runs.retain(|run| !run.readings.is_empty());
        for run in &mut runs {
            run.traffic.requests_per_second = run.value(&Measure::RequestThroughput, None);
        }
        Ok(runs)
    }

    fn run(&self, load: f64) -> Run {
        let model = self.series.iter().find_map(|series| series.labels().get("model_name"));
        let model = model.or(self.workload.name.as_deref()).unwrap_or_default().to_owned();
        Run { model, runtime: self.engine.id.clone(), ..Run::new(Tool::Prometheus, Load::Concurrency(load)) }
    }

    /// The catalog's query for each pod, at the end of each window.
    fn values(&self, id: &str) -> Result<Values> {
        self.evaluate(id, self.steps)
    }

    /// A gauge's mean over each window.
    fn mean_gauge(&self, id: &str) -> Result<Values> {
        const LOOKS: usize = 4;
        let step = self.window / LOOKS as Millis;
        let mut means = Values::new();
        for look in 0..LOOKS as Millis {
            let (first, last) = (self.steps.at(0) - look * step, self.steps.at(self.count - 1) - look * step);
            for (at, value) in self.evaluate(id, Steps::through(first, last, self.window)?)? {
                *means.entry(at).or_default() += value / LOOKS as f64;
            }
        }
        Ok(means)
    }

    fn evaluate(&self, id: &str, steps: Steps) -> Result<Values> {
        let Ok(metric) = self.engine.metric(id, Hardware::Cpu) else { return Ok(Values::new()) };
        let spelled = |stem: &String| {
            let mut names = metric.naming.all_names(stem);
            names.find(|name| self.series.named(name).next().is_some())
        };
        let Some(names) = metric.series.iter().map(spelled).collect::<Option<Vec<_>>>() else {
            return Ok(Values::new());
        };
        let filter = metric.filter.as_deref().unwrap_or_default();
        let each: Vec<_> = names.iter().map(|name| format!("{name}{{{filter}}}")).collect();
        let all = format!("{{__name__=~\"{}\",{filter}}}", names.join("|"));
        let by = self.workload.labels.pod.as_deref().unwrap_or("instance");
        let window = format!("{}ms", self.window);
        let query =
            Query::parse(&metric.query.write(&QueryParts { by: Some(by), each: &each, all: &all, window: &window }))?;
        let factor = if names[0].ends_with("_us") { 1e-6 } else { 1.0 };
        let mut values = Values::new();
        for column in query.evaluate(&self.series, steps)?.columns {
            let pod = column.labels.get(by).unwrap_or_default();
            values.extend(
                column.iter().filter(|it| it.1.is_finite()).map(|(step, it)| ((pod.to_owned(), step), it * factor)),
            );
        }
        Ok(values)
    }
}

/// The value at `x` of a line through the points near it, if they lie on both sides or right at it.
fn read_off(points: &[(f64, f64)], x: f64) -> Option<f64> {
    const NEAR: f64 = 0.5;
    const AT: f64 = 0.03;
    let near: Vec<_> = points.iter().map(|point| (point.0 - x, point.1)).filter(|it| it.0.abs() <= NEAR).collect();
    if near.len() < FEWEST_WINDOWS || near.iter().all(|it| it.0 > AT) || near.iter().all(|it| it.0 < -AT) {
        return None;
    }
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| near.iter().map(of).sum::<f64>() / near.len() as f64;
    let (mean_x, mean_y) = (mean(&|it| it.0), mean(&|it| it.1));
    let spread = mean(&|it| (it.0 - mean_x).powi(2)).max(AT * AT);
    Some(mean_y - mean_x * mean(&|it| (it.0 - mean_x) * (it.1 - mean_y)) / spread)
}
