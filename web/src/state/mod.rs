//! Everything that the user has set or pasted, and the one reducer that changes it.

mod carried;
mod configs;
mod experiment;
mod hosted;
mod keeping;
mod live;
mod loading;
mod services;
mod store;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use carried::Carried;
pub use configs::Config;
pub use keeping::use_kept_settings;
pub use live::{Connection, Live, LiveAction, Transfer};
pub use loading::Taken;
use replicast_core::{
    Error, Result,
    api::{Link, Outcome, Part, Preview, ReplaySettings, Request, Settings, Viewport, tuning::Experiment},
    config::Document,
    generate::{Choices, Form, Hardware, Output, PickOption},
};
pub use store::{Store, use_store, use_store_from};
use yew::Reducible;

use crate::{backend::protocol::Input, route::Route};

#[derive(Clone, Default, PartialEq)]
pub struct State {
    /// Its `configs` stay empty; `State::settings` fills them in.
    pub settings: Settings,
    pub configs: Vec<Config>,
    /// YAML that later pastes took the place of, until the user keeps or drops it.
    pub replaced: Vec<Config>,
    pub viewport: Viewport,
    pub source: Source,
    /// Counts the changes to the worker's data; 0 until it has any.
    pub revision: u32,
    /// The last preview that succeeded.
    pub preview: Option<Rc<Preview>>,
    /// Counts the previews.
    pub previews: u32,
    /// Why the present settings have no preview.
    pub problem: Option<Error>,
    /// The engines on offer, kept for when pasted YAML hides the form.
    pub engines: Vec<PickOption<String>>,
    carried: Option<Carried>,
    pub loading: Option<Loading>,
    pub rejected: Vec<Rejected>,
    pub crash: Option<String>,
    /// Why something that the user asked for did not happen.
    pub mishap: Option<Error>,
    /// A host gives the data and the settings, so there are no controls for them.
    pub is_hosted: bool,
    pub live: Live,
    pub experiment: Rc<Experiment>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    #[default]
    Recording,
    Synthetic {
        engine: String,
        hardware: Hardware,
    },
    /// Without inputs when the data is a server's.
    Own(Vec<Input>),
}

#[derive(Clone, PartialEq)]
pub struct Loading {
    pub name: String,
    pub share: f64,
}

#[derive(Clone, PartialEq)]
pub struct Rejected {
    pub input: Input,
    pub error: Error,
}

pub enum Action {
    /// Edits the choices of the selected service.
    Choose(Box<dyn FnOnce(&mut Choices)>),
    Configure(Box<dyn FnOnce(&mut Settings)>),
    Look(Box<dyn FnOnce(&mut Viewport)>),
    Vary(Box<dyn FnOnce(&mut Experiment)>),
    Supply(Part, Document),
    /// Takes a tuned config for the selected service.
    Adopt(Box<Choices>),
    AddServices(Vec<Choices>),
    /// Turns the selected service to another workload of the data.
    SwitchWorkload(Box<Choices>),
    RemoveService(usize),
    ShowExample(Source),
    ExampleLoaded(Result<()>),
    Progress(Option<Loading>),
    DataLoaded {
        input: Input,
        added: bool,
    },
    /// YAML that came together, so that one file does not supersede the next.
    ConfigsLoaded(Vec<Config>, Route),
    KeepReplaced,
    DropReplaced,
    ReplaceConfig(usize, Config),
    RemoveConfig(usize),
    /// New texts for the pasted YAML, in order. With none pasted, they become it.
    RewriteConfigs(Vec<Document>),
    SetRejected(Vec<Rejected>),
    Previewed(u32, Result<Box<Preview>>),
    SetCrash(Option<String>),
    SetMishap(Option<Error>),
    /// Takes the settings of a link. Data and pasted YAML stay.
    Restore(Box<Link>),
    /// A host's settings; `None` when it has nothing to replay.
    Dictated {
        settings: Option<Box<Settings>>,
        is_new_data: bool,
    },
    Live(Box<LiveAction>),
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut state = Rc::unwrap_or_clone(self);
        match action {
            Action::Choose(edit) => state.choose(edit),
            Action::Configure(edit) => edit(&mut state.settings),
            Action::Look(edit) => edit(&mut state.viewport),
            Action::Vary(edit) => edit(Rc::make_mut(&mut state.experiment)),
            Action::Supply(part, document) => state.supply(part, document),
            Action::Adopt(choices) => state.set_choices(*choices),
            Action::RewriteConfigs(documents) => state.rewrite_configs(documents),
            Action::AddServices(services) => state.add_services(services),
            Action::SwitchWorkload(found) => state.switch_workload(*found),
            Action::RemoveService(index) => state.remove_service(index),
            Action::ShowExample(source) => state.show_example(source),
            Action::ExampleLoaded(Ok(())) => state.data_changed(),
            Action::Progress(loading) => state.loading = loading,
            Action::DataLoaded { input, added } => state.accept_data(input, added),
            Action::ConfigsLoaded(new, page) => state.accept_configs(new, page),
            Action::KeepReplaced => state.keep_replaced(),
            Action::DropReplaced => state.replaced.clear(),
            Action::ReplaceConfig(index, config) => state.splice_config(index, Some(config)),
            Action::RemoveConfig(index) => state.splice_config(index, None),
            Action::SetRejected(rejected) => state.rejected = rejected,
            Action::Previewed(revision, _) if revision != state.revision => {}
            Action::Previewed(_, Ok(preview)) => state.accept_preview(*preview),
            Action::Previewed(_, Err(error)) | Action::ExampleLoaded(Err(error)) => state.problem = Some(error),
            Action::Dictated { settings, is_new_data } => state.obey(settings.map(|it| *it), is_new_data),
            Action::SetCrash(crash) => {
                // The new worker is given files again, but not a server's answers.
                if crash.is_some() && state.crash.is_none() {
                    state.reduce_live(LiveAction::Refresh);
                }
                state.crash = crash;
            }
            Action::Live(action) => state.reduce_live(*action),
            Action::SetMishap(mishap) => state.mishap = mishap,
            Action::Restore(link) => state.restore(*link),
        }
        Rc::new(state)
    }
}

impl State {
    pub fn settings(&self) -> Settings {
        Settings {
            configs: self.configs.iter().map(|config| config.document.clone()).collect(),
            ..self.settings.clone()
        }
    }

    pub fn preview_request(&self) -> Option<Request> {
        (self.revision > 0).then(|| Request::Preview { settings: self.settings(), viewport: self.viewport.clone() })
    }

    pub fn form(&self) -> Option<&Form> {
        self.preview.as_ref()?.form.as_ref()
    }

    pub fn output(&self) -> Option<&Output> {
        self.preview.as_ref()?.output.as_ref()
    }

    /// Whether the selected autoscaler is replayed on made-up data.
    pub fn is_synthetic(&self) -> bool {
        matches!(self.source, Source::Synthetic { .. }) || self.preview.iter().any(|preview| preview.data.is_stand_in)
    }

    pub fn badge(&self) -> Option<&'static str> {
        match self.source {
            Source::Own(_) => None,
            _ if self.is_synthetic() => Some("Synthetic example"),
            _ => Some("Example recording"),
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.preview.as_ref()?.outcome.as_ref()
    }

    fn show_example(&mut self, source: Source) {
        let choices = match &source {
            Source::Synthetic { engine, hardware } => {
                Choices { engine: Some(engine.clone()), hardware: Some(*hardware), ..Choices::default() }
            }
            _ => Choices::default(),
        };
        self.start_over(choices);
        self.live.connection = None;
        self.source = source;
    }

    fn accept_data(&mut self, input: Input, added: bool) {
        match &mut self.source {
            Source::Own(inputs) if added => inputs.push(input),
            _ => {
                self.forget_workload();
                self.live = Live::default();
                self.source = Source::Own(vec![input]);
            }
        }
        self.data_changed();
    }

    fn start_over(&mut self, choices: Choices) {
        let ReplaySettings { startup_seconds, devices, .. } = self.settings.replay;
        self.settings.replay = ReplaySettings { startup_seconds, devices, ..ReplaySettings::default() };
        self.settings.services = vec![choices];
        self.carried = None;
    }

    fn data_changed(&mut self) {
        self.revision += 1;
        self.viewport = Viewport { width: self.viewport.width, ..Viewport::default() };
    }

    fn accept_preview(&mut self, preview: Preview) {
        if let Some(form) = &preview.form {
            self.engines.clone_from(&form.engine.options);
            if let Some(carried) = self.carried.take() {
                carried.give_back(&mut self.settings.services, form, &preview.data.workloads);
            }
        }
        self.preview = Some(Rc::new(preview));
        self.previews += 1;
        self.problem = None;
    }
}
