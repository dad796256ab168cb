//! Settings that outlive the page: in the browser's storage, and in links.

use gloo::{events::EventListener, utils::window};
use replicast_core::api::{Holding, Link, SyntheticExample, Viewport, tuning::Experiment};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{Action, Source, State, Store};
use crate::{route::Route, ui::storage};

const KEY: &str = "replicast.settings";

impl State {
    pub fn link(&self) -> Link {
        let example = match self.source.clone() {
            Source::Synthetic { engine, hardware } => Some(SyntheticExample { engine, hardware }),
            _ => None,
        };
        Link { example, ..Link::to(self.settings.clone()) }.with_experiment(&self.experiment)
    }

    /// The recipient lacks the data and the manifest, so what they revealed is spelled out.
    pub fn shared_link(&self) -> Link {
        let mut link = self.link();
        let autoscalers = self.preview.iter().flat_map(|preview| &preview.autoscalers);
        let services: Vec<_> = autoscalers.filter_map(|autoscaler| autoscaler.choices.clone()).collect();
        let has_own = matches!(self.source, Source::Own(_)) || self.holds(Holding::Workload);
        if has_own && !services.is_empty() && self.problem.is_none() {
            link.settings.services = services;
        }
        link
    }

    pub(super) fn restore(&mut self, Link { settings, example, experiment }: Link) {
        if !matches!(self.source, Source::Own(_)) {
            self.source = example.map_or(Source::Recording, |SyntheticExample { engine, hardware }| {
                Source::Synthetic { engine, hardware }
            });
        }
        self.settings = settings;
        let Experiment { model, sweep, arrivals, .. } = Experiment::clone(&self.experiment);
        let linked = experiment.unwrap_or_default();
        let arrivals = arrivals.filter(|_| linked.shape.is_none());
        self.experiment = Experiment { model, sweep, arrivals, ..linked }.into();
        self.carried = None;
        self.viewport = Viewport { width: self.viewport.width, ..Viewport::default() };
        self.configs_changed();
    }
}

/// Starts from the address's settings or else the stored ones, follows links, and stores each change.
#[hook]
pub fn use_kept_settings(store: &Store) {
    let has_started = use_mut_ref(|| false);
    let owned = store.clone();
    use_effect_with((), move |()| {
        if let Some(Ok(Some(stored))) = storage::get(KEY).as_deref().map(Link::parse) {
            owned.dispatch(Action::Restore(Box::new(stored)));
        }
        follow_link(&owned);
        let listener = EventListener::new(&window(), "hashchange", move |_| follow_link(&owned));
        || drop(listener)
    });
    use_effect_with(store.link(), move |link| {
        if has_started.replace(true) {
            storage::set(KEY, &link.fragment());
        }
    });
}

fn follow_link(store: &Store) {
    match Link::parse(&window().location().hash().unwrap_or_default()) {
        Ok(Some(link)) => store.dispatch(Action::Restore(Box::new(link))),
        Ok(None) => return,
        Err(error) => store.dispatch(Action::SetMishap(Some(error))),
    }
    // Left in the address, the link would undo later changes at the next reload.
    let plain = Some(Route::Preview.href());
    window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", plain)).ok();
}
