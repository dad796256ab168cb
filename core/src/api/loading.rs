//! A file or a paste on its way into a session.

use std::collections::BTreeSet;

use super::{Holding, LoadMode, Loaded, Part};
use crate::{
    Error, Result,
    capacity::Model,
    check,
    config::{Document, Setup},
    ingest::{self, Data, Input, Reader},
    loadtest,
    simulate::read_trace,
};

pub(super) struct Loading {
    pub name: String,
    pub mode: LoadMode,
    sink: Sink,
}

enum Sink {
    Streamed(Box<Reader>),
    Whole(Vec<u8>),
}

pub(super) enum Arrival {
    Data(Data),
    Results(Vec<u8>),
    /// The session keeps nothing of it.
    Text(Loaded),
}

impl Loading {
    pub fn new(name: &str, mode: LoadMode) -> Self {
        let sink = match mode {
            LoadMode::Results | LoadMode::Experiment => Sink::Whole(Vec::new()),
            _ => Sink::Streamed(Box::new(Reader::new())),
        };
        Self { name: name.to_owned(), mode, sink }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        let pushed = match &mut self.sink {
            Sink::Streamed(reader) => reader.push(chunk),
            Sink::Whole(bytes) => {
                loadtest::check_size((bytes.len() + chunk.len()) as u64).map(|()| bytes.extend(chunk))
            }
        };
        pushed.map_err(|error| error.in_file(&self.name))
    }

    pub fn finish(self) -> Result<Arrival> {
        let Self { name, mode, sink } = self;
        let in_file = |error: Error| error.in_file(&name);
        match sink {
            Sink::Whole(bytes) if mode == LoadMode::Results => Ok(Arrival::Results(bytes)),
            Sink::Whole(bytes) => {
                let text = loadtest::text(&bytes).map_err(in_file)?;
                let part = part_of(&text).map_err(in_file)?;
                Ok(Arrival::Text(Loaded::Experiment { document: Document { name, text }, part }))
            }
            Sink::Streamed(reader) => match reader.finish().map_err(in_file)? {
                Input::Data(data) => Ok(Arrival::Data(data)),
                Input::Config(text) => {
                    let document = Document { name, text };
                    let (holds, setup) =
                        if mode == LoadMode::Faulty { check::holdings(&document) } else { holdings(&document) }?;
                    Ok(Arrival::Text(Loaded::Config { document, holds, names: names(&setup) }))
                }
            },
        }
    }
}

fn holdings(document: &Document) -> Result<(Vec<Holding>, Setup)> {
    let setup = Setup::parse(std::slice::from_ref(document))?;
    Ok((Holding::those(!setup.autoscalers.is_empty(), setup.adapter.is_some(), !setup.workloads.is_empty()), setup))
}

fn names(setup: &Setup) -> Vec<String> {
    let autoscalers = setup.autoscalers.iter().map(|it| (&it.namespace, &it.name));
    let all = autoscalers.chain(setup.workloads.iter().map(|it| (&it.namespace, &it.name)));
    let path = |(namespace, name): (&Option<String>, &String)| {
        namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}/{name}"))
    };
    all.map(path).collect::<BTreeSet<_>>().into_iter().collect()
}

fn part_of(text: &str) -> Result<Part> {
    /// A model is a few lines, and a trace of any use is longer.
    const MOST_MODEL_LINES: usize = 40;
    match (read_trace(text), Model::parse(text)) {
        (Ok(_), _) => Ok(Part::Arrivals),
        (_, Ok(_)) => Ok(Part::Model),
        _ if matches!(loadtest::recognize(text.as_bytes()), Ok(Some(_))) => Ok(Part::Sweep),
        (Err(as_trace), Err(as_model)) => {
            Err(if text.lines().nth(MOST_MODEL_LINES).is_some() { as_trace } else { as_model })
        }
    }
}

/// A file that must be configuration, as text.
pub fn document(name: &str, bytes: &[u8]) -> Result<Document> {
    match ingest::read(bytes).map_err(|error| error.in_file(name))? {
        Input::Config(text) => Ok(Document { name: name.to_owned(), text }),
        Input::Data(_) => Err(Error::new("This is Prometheus data, not configuration; give it as data.").in_file(name)),
    }
}
