//! Holds the loaded data between requests, and whatever was computed from it that the next request may need again.

use super::{
    Comparison, Contrast, Generated, LoadMode, Loaded, PreparedQuery, QueryRequest, Report, Request, Response,
    Settings, Viewport,
    conversation::Conversation,
    explanation::explain,
    generated, guide,
    loading::{Arrival, Loading},
    preview, report,
    results::{CompareRequest, Shelf},
    study::{Bench, Study},
    tuning::{Capacity, Experiment, Lab, Simulation, Tuned},
};
use crate::{Error, Result, compare::Judgement, config::Document, example, ingest::Data, promql, recording::Recording};

#[derive(Default)]
pub struct Session {
    bench: Bench,
    lab: Lab,
    loading: Option<Loading>,
    shelf: Shelf,
    last_preview: Option<Study>,
    gleaned: super::panel::Gleaned,
    pub(super) conversation: Conversation,
}

impl Session {
    /// Starts reading a file or a paste. The data already loaded stays until this one has been read in full.
    pub fn begin_load(&mut self, name: &str, mode: LoadMode) {
        self.loading = Some(Loading::new(name, mode));
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        let mut loading = self.loading.take().ok_or_else(not_loading)?;
        loading.push(chunk)?;
        self.loading = Some(loading);
        Ok(())
    }

    pub fn finish_load(&mut self) -> Result<Loaded> {
        let loading = self.loading.take().ok_or_else(not_loading)?;
        let (name, mode) = (loading.name.clone(), loading.mode);
        match loading.finish()? {
            Arrival::Data(data) => self.take_in(data, mode).map_err(|error| error.in_file(&name)),
            Arrival::Results(bytes) => self.shelf.add(name, &bytes),
            Arrival::Text(loaded) => Ok(loaded),
        }
    }

    pub fn load(&mut self, name: &str, bytes: &[u8], mode: LoadMode) -> Result<Loaded> {
        self.begin_load(name, mode);
        self.push(bytes)?;
        self.finish_load()
    }

    /// Replaces the data with a Grafana panel's. `heads` is JSON, `[{query, expr, labels, samples}]`, and `numbers`
    /// holds each series' times in Unix milliseconds and then its values.
    pub fn load_frames(&mut self, heads: &str, numbers: &[f64]) -> Result<Loaded> {
        let data;
        (data, self.gleaned) = super::panel::read_frames(heads, numbers)?;
        self.take_in(data, LoadMode::Replace)
    }

    pub(super) fn take_in(&mut self, data: Data, mode: LoadMode) -> Result<Loaded> {
        let earlier = self.bench.recording();
        let added = !self.bench.is_example()
            && match mode {
                LoadMode::Add => !earlier.is_empty(),
                LoadMode::Paste | LoadMode::Faulty => earlier.continues_with(&data),
                LoadMode::Replace | LoadMode::Example | LoadMode::Results | LoadMode::Experiment => false,
            };
        let mut recording = if added { earlier.clone() } else { Recording::default() };
        recording.add(data)?;
        self.replace_data(recording, mode == LoadMode::Example);
        Ok(Loaded::Data { added })
    }

    pub(super) fn replace_data(&mut self, recording: Recording, is_example: bool) {
        self.bench = Bench::new(recording, is_example);
        self.lab = Lab::default();
        self.last_preview = None;
        self.conversation = Conversation::default();
    }

    /// Generates or reads the autoscalers, and replays them.
    pub fn study(&mut self, settings: &Settings) -> Result<Study> {
        self.bench.study(settings)
    }

    /// `explain` is the time whose decision is explained, in Unix seconds.
    pub fn replay(&mut self, settings: &Settings, explain: Option<f64>) -> Result<Report> {
        report::report(&self.study(settings)?, settings, explain)
    }

    pub fn generate(&mut self, settings: &Settings) -> Result<Generated> {
        generated::generate(&mut self.bench, settings)
    }

    pub fn check(&mut self, request: &super::CheckRequest) -> Result<crate::check::Checked> {
        super::check::check(&mut self.bench, request)
    }

    /// `finding` is an index into a check of the same request; without one, every fix is applied.
    pub fn fix(&mut self, request: &super::CheckRequest, finding: Option<usize>) -> Result<crate::check::Fixed> {
        super::check::fix(&mut self.bench, request, finding)
    }

    pub fn compare_metrics(&mut self, settings: &Settings, viewport: &Viewport) -> Result<Comparison> {
        guide::compare(&mut self.bench, settings, viewport)
    }

    pub fn contrast_queries(&mut self, settings: &Settings, viewport: &Viewport) -> Result<Vec<Contrast>> {
        guide::contrasts(&mut self.bench, settings, viewport)
    }

    pub fn compare(&self, request: &CompareRequest) -> Result<Judgement> {
        self.shelf.compare(request)
    }

    pub fn capacity(&mut self, settings: &Settings, experiment: &Experiment) -> Result<Capacity> {
        self.lab.capacity(&mut self.bench, settings, experiment)
    }

    pub fn simulate(
        &mut self,
        settings: &Settings,
        experiment: &Experiment,
        versus: &[Document],
    ) -> Result<Simulation> {
        self.lab.simulate(&mut self.bench, settings, experiment, versus)
    }

    /// `report` hears how many simulations are done, and of how many.
    pub fn tune(
        &mut self,
        settings: &Settings,
        experiment: &Experiment,
        mut report: impl FnMut(usize, usize),
    ) -> Result<Tuned> {
        let mut progress = self.lab.begin_tuning(&mut self.bench, settings, experiment)?;
        loop {
            report(progress.done, progress.total);
            if let Some(tuned) = progress.result {
                return Ok(*tuned);
            }
            progress = self.lab.continue_tuning(&mut self.bench)?;
        }
    }

    pub fn prepare(&self, query: &QueryRequest) -> Result<PreparedQuery> {
        PreparedQuery::new(query, self.bench.recording())
    }

    pub fn handle(&mut self, request: Request) -> Result<Response> {
        match request {
            Request::LoadExample { engine, hardware } => {
                let data = Data::Timed { series: example::synthetic(&engine, hardware)?, resampled: false };
                self.take_in(data, LoadMode::Example).map(Response::Loaded)
            }
            Request::ListWorkloads { range } => self.list_workloads(range).map(Response::Live),
            Request::Fetch(request) => self.fetch(*request).map(Response::Live),
            Request::Answer { status, body } => self.answer(status, body).map(Response::Live),
            Request::Preview { settings, viewport } => {
                let study = self.study(&settings)?;
                let preview = preview::preview(&study, &viewport);
                self.last_preview = Some(study);
                Ok(Response::Preview(Box::new(preview)))
            }
            Request::Explain { autoscaler, sync } => {
                let subject = self.last_preview.as_ref().and_then(|study| study.subjects.get(autoscaler));
                let replayed = subject.and_then(|subject| subject.replayed.as_ref().ok());
                let replayed =
                    replayed.ok_or_else(|| Error::new("There is no replay to explain; ask for a preview first."))?;
                Ok(Response::Explanation(explain(replayed, sync)))
            }
            Request::Panel { options } => Ok(Response::Panel(Box::new(super::panel::set_up(&options, &self.gleaned)?))),
            Request::Replay { settings, explain } => self.replay(&settings, explain).map(Response::Replay),
            Request::Export { settings, format } => {
                Ok(Response::Export(report::of_study(&self.study(&settings)?, None)?.export(format)))
            }
            Request::Capacity { settings, experiment } => {
                Ok(Response::Capacity(Box::new(self.capacity(&settings, &experiment)?)))
            }
            Request::Simulate { settings, experiment, versus } => {
                Ok(Response::Simulate(Box::new(self.simulate(&settings, &experiment, &versus)?)))
            }
            Request::Tune { settings, experiment } => {
                Ok(Response::Tune(Box::new(self.tune(&settings, &experiment, |_, _| {})?)))
            }
            Request::BeginTuning { settings, experiment } => {
                self.lab.begin_tuning(&mut self.bench, &settings, &experiment).map(Response::BeginTuning)
            }
            Request::ContinueTuning => self.lab.continue_tuning(&mut self.bench).map(Response::ContinueTuning),
            Request::Query(query) => Ok(Response::Query(promql::api_response(&self.prepare(&query)?.answer()?, None))),
            Request::Compare(request) => Ok(Response::Compare(Box::new(self.compare(&request)?))),
            Request::Check(request) => Ok(Response::Check(Box::new(self.check(&request)?))),
            Request::Fix { check, finding } => Ok(Response::Fix(Box::new(self.fix(&check, finding)?))),
            Request::CheckGuide => Ok(Response::CheckGuide(super::check_guide())),
            Request::Guide { metric, engine } => {
                Ok(Response::Guide(Box::new(crate::guide::reference(metric.as_deref(), engine.as_deref())?)))
            }
            Request::GuideComparison { settings, viewport } => {
                Ok(Response::GuideComparison(Box::new(self.compare_metrics(&settings, &viewport)?)))
            }
            Request::GuideContrasts { settings, viewport } => {
                self.contrast_queries(&settings, &viewport).map(Response::GuideContrasts)
            }
            Request::Generate { settings } => {
                self.generate(&settings).map(|generated| Response::Generate(Box::new(generated)))
            }
        }
    }

    /// Answers a request in JSON with `{"ok": Response}` or `{"error": Error}`.
    pub fn handle_json(&mut self, request: &str) -> String {
        #[derive(serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        enum Reply {
            Ok(Response),
            Error(Error),
        }
        let request =
            crate::json::read(request).map_err(|cause| Error::new(format!("The request is invalid: {cause}.")));
        let reply = request.and_then(|request| self.handle(request)).map_or_else(Reply::Error, Reply::Ok);
        serde_json::to_string(&reply).unwrap_or_default()
    }
}

fn not_loading() -> Error {
    Error::new("No file is being loaded; begin one first.")
}
