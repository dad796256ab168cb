use std::{ops::Deref, rc::Rc};

use replicast_core::{
    api::{Response, Settings, Viewport, tuning::Experiment},
    assumption::Setting,
    generate::Choices,
};
use yew::{html::ImplicitClone, prelude::*};

use super::{Action, State, loading::use_example};
use crate::backend::{Backend, use_answer};

/// The state as of one render, and the means to change it.
#[derive(Clone, PartialEq)]
pub struct Store {
    state: UseReducerHandle<State>,
    pub backend: Backend,
}

/// Owns the state and the worker, and keeps the preview in step with the settings. `base_url` is absolute.
#[hook]
pub fn use_store(base_url: &AttrValue) -> Store {
    use_store_from(base_url, State::default)
}

#[hook]
pub fn use_store_from(base_url: &AttrValue, initial: fn() -> State) -> Store {
    let state = use_reducer(initial);
    let dispatcher = state.dispatcher();
    let backend: Rc<Backend> = use_memo(base_url.clone(), |base_url| {
        let on_crash = Callback::from(move |cause| dispatcher.dispatch(Action::SetCrash(Some(cause))));
        Backend::new(resolve(base_url, "start-worker.js"), on_crash)
    });
    let store = Store { state, backend: Backend::clone(&backend) };
    use_example(&store, resolve(base_url, "examples/vllm-cpu.json"));

    let dispatcher = store.state.dispatcher();
    let on_answer = Callback::from(move |(revision, answer)| match answer {
        Ok(Response::Preview(preview)) => dispatcher.dispatch(Action::Previewed(revision, Ok(preview))),
        Err(error) => dispatcher.dispatch(Action::Previewed(revision, Err(error))),
        Ok(_) => {}
    });
    use_answer(&store.backend, store.preview_request(), store.revision, on_answer);
    store
}

fn resolve(base_url: &str, path: &str) -> String {
    web_sys::Url::new_with_base(path, base_url).map_or_else(|_| path.into(), |url| url.href())
}

impl Store {
    pub fn dispatch(&self, action: Action) {
        self.state.dispatch(action);
    }

    pub fn callback<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let dispatcher = self.state.dispatcher();
        Callback::from(move |value| dispatcher.dispatch(action(value)))
    }

    pub fn choose<T: 'static>(&self, set: fn(&mut Choices, T)) -> Callback<T> {
        self.callback(move |value| Action::Choose(Box::new(move |choices| set(choices, value))))
    }

    pub fn configure<T: 'static>(&self, set: fn(&mut Settings, T)) -> Callback<T> {
        self.callback(move |value| Action::Configure(Box::new(move |settings| set(settings, value))))
    }

    pub fn vary<T: 'static>(&self, set: fn(&mut Experiment, T)) -> Callback<T> {
        self.callback(move |value| Action::Vary(Box::new(move |experiment| set(experiment, value))))
    }

    /// Sets a setting that is a number, as a notice may suggest.
    pub fn number_setter(&self, setting: Setting) -> Option<Callback<f64>> {
        let has_form = self.form().is_some();
        Some(match setting {
            _ if self.is_hosted => return None,
            Setting::Target if has_form => self.choose(|choices, target| choices.target = Some(target)),
            Setting::Min if has_form => self.choose(|choices, min| choices.min = Some(min as i32)),
            Setting::Max if has_form => self.choose(|choices, max| choices.max = Some(max as i32)),
            Setting::WhatIf => self.configure(|settings, load| settings.replay.what_if = Some(load)),
            Setting::Request => self.configure(|settings, request| settings.replay.request = Some(request)),
            Setting::Devices => self.configure(|settings, count| settings.replay.devices = Some(count as i32)),
            _ => return None,
        })
    }

    pub fn select_autoscaler(&self) -> Callback<usize> {
        self.look(|viewport, index| *viewport = Viewport { autoscaler: index, sync: None, ..viewport.clone() })
    }

    pub fn look<T: 'static>(&self, set: fn(&mut Viewport, T)) -> Callback<T> {
        self.callback(move |value| Action::Look(Box::new(move |viewport| set(viewport, value))))
    }
}

impl Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl ImplicitClone for Store {}
