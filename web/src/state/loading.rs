//! Getting pastes, files and examples into the worker.

use std::{cell::Cell, rc::Rc, time::Duration};

use replicast_core::{
    Error, Result,
    api::{LoadMode, Loaded, Request, Response},
};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;
use yew::{
    platform::{spawn_local, time::sleep},
    prelude::*,
};

use super::{Action, Config, Loading, Rejected, Source, Store};
use crate::{
    backend::protocol::{Input, Load},
    route::Route,
};

/// A larger file can only be data.
const MOST_READ_TWICE: f64 = 64e6;

pub enum Taken {
    Data,
    /// For the caller to place.
    Config(Config),
    /// Of the experiment.
    Part,
}

impl Store {
    /// Loads what was pasted or dropped together. `mode` applies to the first data; the rest is added to it.
    pub fn load(&self, inputs: Vec<Input>, mut mode: LoadMode) {
        let store = self.clone();
        spawn_local(async move {
            let (mut configs, mut rejected) = (Vec::new(), Vec::new());
            for input in inputs {
                match store.load_one(input.clone(), mode).await {
                    Ok(Taken::Config(config)) => configs.push(config),
                    Ok(Taken::Data) => mode = LoadMode::Add,
                    Ok(Taken::Part) => {}
                    Err(error) => rejected.push(Rejected { input, error }),
                }
            }
            if !configs.is_empty() {
                store.dispatch(Action::ConfigsLoaded(configs, Route::current()));
            }
            store.dispatch(Action::SetRejected(rejected));
        });
    }

    /// The page that is open decides what else a file may be.
    pub async fn load_one(&self, input: Input, mode: LoadMode) -> Result<Taken> {
        let page = matches!(mode, LoadMode::Paste | LoadMode::Add).then(Route::current);
        // A request trace would pass for a table of data.
        if page == Some(Route::Tune)
            && input.blob.size() < MOST_READ_TWICE
            && self.load_as(input.clone(), LoadMode::Experiment).await.is_ok()
        {
            return Ok(Taken::Part);
        }
        match self.load_as(input.clone(), mode).await {
            Err(_) if page == Some(Route::Check) && input.blob.size() < MOST_READ_TWICE => {
                self.load_as(input, LoadMode::Faulty).await
            }
            taken => taken,
        }
    }

    async fn load_as(&self, input: Input, mode: LoadMode) -> Result<Taken> {
        let name = input.name.clone();
        let on_progress = self.callback(move |share| Action::Progress(Some(Loading { name: name.clone(), share })));
        let answer = self.backend.load(Load { input: input.clone(), mode }, on_progress).await;
        self.dispatch(Action::Progress(None));
        Ok(match answer? {
            Response::Loaded(Loaded::Config { document, holds, names }) => {
                Taken::Config(Config { document, holds, names })
            }
            Response::Loaded(Loaded::Data { added }) => {
                self.dispatch(Action::DataLoaded { input, added });
                Taken::Data
            }
            Response::Loaded(Loaded::Experiment { document, part }) => {
                self.dispatch(Action::Supply(part, document));
                Taken::Part
            }
            _ => Taken::Part,
        })
    }
}

/// Loads the example that the state names.
#[hook]
pub fn use_example(store: &Store, recording_url: String) {
    let store = store.clone();
    use_effect_with(store.source.clone(), move |source| {
        let is_wanted = Rc::new(Cell::new(true));
        let (source, still_wanted) = (source.clone(), is_wanted.clone());
        store.backend.warm_up();
        spawn_local(async move {
            let answer = match source {
                Source::Own(_) => return,
                Source::Synthetic { engine, hardware } => {
                    store.backend.ask(&Request::LoadExample { engine, hardware }).await
                }
                Source::Recording => {
                    let download = fetch(&recording_url).await;
                    // The user may have pasted during the download, and their data must not be replaced.
                    while store.backend.is_loading() {
                        sleep(Duration::from_millis(50)).await;
                    }
                    match download {
                        _ if !still_wanted.get() => return,
                        Some(blob) => {
                            let input = Input { name: "The example".into(), blob };
                            store.backend.load(Load { input, mode: LoadMode::Example }, Callback::noop()).await
                        }
                        None => Err(Error::new("The example did not download; paste your own data, or reload.")),
                    }
                }
            };
            store.dispatch(Action::ExampleLoaded(answer.map(drop)));
        });
        move || is_wanted.set(false)
    });
}

async fn fetch(url: &str) -> Option<Blob> {
    let response: web_sys::Response = JsFuture::from(gloo::utils::window().fetch_with_str(url)).await.ok()?.into();
    let body = response.ok().then(|| response.blob().ok())??;
    JsFuture::from(body).await.ok()?.dyn_into().ok()
}
