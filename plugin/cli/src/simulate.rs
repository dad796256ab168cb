//! `replicast simulate`, and what it shares with `replicast tune`.

use std::{mem::ManuallyDrop, path::PathBuf};

use anstream::eprint;
use clap::Args;
use replicast_core::{
    Result,
    api::{
        Level, ReplaySettings, Session, Settings,
        tuning::{Conditions, Experiment, SimulatedRun},
    },
    generate::Format,
    loadtest,
    simulate::{Routing, Shape, ShapeKind},
};

use crate::{
    args::ChoiceArgs,
    input,
    text::{self, BOLD, DIM, paint, paragraph},
    values::{self, named},
};

#[derive(Debug, Args)]
pub struct Simulate {
    #[command(flatten)]
    trial: Trial,
    /// YAML with another autoscaler, to run on the same requests. Repeatable
    #[arg(long, value_name = "FILE", help_heading = None)]
    versus: Vec<PathBuf>,
}

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("capacity").args(["data", "model", "sweep"]).required(true).multiple(true))]
pub struct Trial {
    /// Prometheus data to fit the model to, and to take the demand from. Repeatable; - is standard input
    #[arg(long, value_name = "FILE")]
    data: Vec<PathBuf>,
    /// YAML with your autoscaler and its adapter rules, in place of the choices. Repeatable; - is standard input
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The goal for the 95th percentile of first-token time in each 15 s [default: 2s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    slo_ttft: Option<f64>,
    /// A goal for the time between tokens too, such as 50ms
    #[arg(long, visible_alias = "slo-tpot", value_name = "DURATION", value_parser = values::duration)]
    slo_itl: Option<f64>,
    /// What a replica-hour costs
    #[arg(long)]
    price: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// The form of the generated autoscaler
    #[arg(long, value_parser = named::<Format>(values::formats()), default_value = "adapter", hide_short_help = true)]
    format: Format,
    #[command(flatten, next_help_heading = "Model of one replica")]
    model: ModelArgs,
    #[command(flatten, next_help_heading = "Demand")]
    demand: DemandArgs,
    #[command(flatten, next_help_heading = "Choices (each is detected from the data or has a default)")]
    choices: ChoiceArgs,
}

#[derive(Debug, Args)]
struct ModelArgs {
    /// A saved model, or a file such as: a=12, b=0.05, g=0.0005, B=48, Q=128
    #[arg(long, value_name = "FILE", conflicts_with = "sweep")]
    model: Option<PathBuf>,
    /// Load-test results of one replica at several loads, to fit the model to
    #[arg(long, value_name = "FILE", num_args = 1..)]
    sweep: Vec<PathBuf>,
    /// The most requests that a replica runs at once [default: the most seen]
    #[arg(long, value_name = "N")]
    batch_limit: Option<u32>,
    /// Write the model to this file, to edit it or to give it as --model
    #[arg(long, value_name = "FILE")]
    save_model: Option<PathBuf>,
}

#[derive(Debug, Args)]
struct DemandArgs {
    /// A request trace: CSV or JSON lines, with a time and token counts for each request
    #[arg(long, value_name = "FILE", conflicts_with = "shape")]
    arrivals: Option<PathBuf>,
    /// A synthetic demand
    #[arg(long, value_parser = named::<ShapeKind>(["steady", "step", "ramp", "spike", "daily"]))]
    shape: Option<ShapeKind>,
    /// The shape's requests per second [default: half of one replica's capacity]
    #[arg(long, requires = "shape")]
    rate: Option<f64>,
    /// Its requests per second at the peak [default: five times the rate]
    #[arg(long, value_name = "RATE", requires = "shape")]
    peak_rate: Option<f64>,
    /// How long it lasts [default: 1h; a day for `daily`]
    #[arg(long, value_parser = values::duration, requires = "shape")]
    duration: Option<f64>,
    /// Multiplies the demand [default: 1]
    #[arg(long)]
    factor: Option<f64>,
    /// Which ready pod gets a request: any, as from a Service, or the least loaded
    #[arg(long, value_parser = named::<Routing>(["service", "least-loaded"]), default_value = "service")]
    routing: Routing,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Use the data from this time on, in Unix seconds or RFC 3339
    #[arg(long, value_name = "TIME", value_parser = values::time, requires = "data")]
    start: Option<f64>,
    /// Use the data up to this time
    #[arg(long, value_name = "TIME", value_parser = values::time, requires = "data")]
    end: Option<f64>,
    /// How often Prometheus scrapes the pods [default: as in the data, or 15s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    scrape_interval: Option<f64>,
}

impl Trial {
    pub fn load(&self, versus: &[PathBuf]) -> Result<(ManuallyDrop<Session>, Settings, Experiment)> {
        let Self { model, demand, .. } = self;
        let files =
            [&self.data[..], &self.config, &model.sweep, model.model.as_slice(), demand.arrivals.as_slice(), versus];
        input::check_stdin(files.into_iter().flatten())?;
        let is_result = |path: &PathBuf| {
            let size = std::fs::metadata(path).map(|file| file.len());
            size.is_ok_and(|size| loadtest::check_size(size).is_ok())
                && input::text(path).is_ok_and(|file| matches!(loadtest::recognize(file.text.as_bytes()), Ok(Some(_))))
        };
        let ((session, configs), sweep) = match input::load(&self.data, &self.config) {
            Err(_) if model.sweep.is_empty() && self.data.iter().all(is_result) && !self.data.is_empty() => {
                (input::load(&[], &self.config)?, &self.data)
            }
            loaded => (loaded?, &model.sweep),
        };
        let DemandArgs { start, end, rate, peak_rate, duration, .. } = *demand;
        let replay =
            ReplaySettings { start, end, scrape_interval_seconds: demand.scrape_interval, ..ReplaySettings::default() };
        let services = vec![self.choices.choices()];
        let experiment = Experiment {
            model: model.model.as_deref().map(input::text).transpose()?,
            sweep: sweep.iter().map(|path| input::text(path)).collect::<Result<_>>()?,
            batch_limit: model.batch_limit,
            arrivals: demand.arrivals.as_deref().map(input::text).transpose()?,
            shape: demand.shape.map(|kind| Shape { kind, rate, peak_rate, seconds: duration }),
            factor: demand.factor,
            routing: demand.routing,
            seed: demand.seed,
            slo_ttft_seconds: self.slo_ttft,
            slo_next_token_seconds: self.slo_itl,
            price: self.price,
            ..Experiment::default()
        };
        Ok((session, Settings { services, configs, format: self.format, replay, ..Settings::default() }, experiment))
    }

    /// Saves the model if asked, and gives the output: the JSON, or else `body` between what was simulated and assumed.
    pub fn finish(&self, conditions: &Conditions, json: &impl serde::Serialize, body: Vec<String>) -> Result<String> {
        let Conditions { capacity, demand, notices, assumptions, .. } = conditions;
        self.model.save_model.iter().try_for_each(|path| input::write(path, &capacity.text))?;
        if self.json {
            let problems: Vec<_> = notices.iter().filter(|notice| notice.level <= Level::Warning).cloned().collect();
            eprint!("{}", text::notices(&problems));
            return Ok(text::json(json));
        }
        let about = [
            format!("{}. {}", capacity.headline, capacity.formula),
            capacity.caption.clone(),
            format!("Simulated: {demand}."),
        ];
        let mut sections = vec![paint(DIM, about.map(|line| paragraph("", &line)).concat().trim_end()) + "\n"];
        sections.extend(body);
        sections.extend([text::notices(notices), text::assumptions(assumptions)]);
        sections.retain(|section| !section.is_empty());
        Ok(sections.join("\n"))
    }
}

pub fn run(args: &Simulate) -> Result<String> {
    let (mut session, settings, experiment) = args.trial.load(&args.versus)?;
    let simulation = session.simulate(&settings, &experiment, &input::load(&[], &args.versus)?.1)?;
    let runs: Vec<&SimulatedRun> = std::iter::once(&simulation.run).chain(&simulation.versus).collect();
    let heading = |run: &&SimulatedRun| paragraph("", &run.setup) + &paint(BOLD, &format!("{}.", run.headline)) + "\n";
    let row = |index: usize| {
        let values = runs.iter().map(|run| run.stats[index].value.clone());
        std::iter::once(runs[0].stats[index].label.clone()).chain(values).collect()
    };
    let rows: Vec<_> = (0..runs[0].stats.len()).map(row).collect();
    let table = text::table(&rows, |column| column > 0).join("\n") + "\n";
    args.trial.finish(&simulation.conditions, &simulation, runs.iter().map(heading).chain([table]).collect())
}
