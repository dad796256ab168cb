//! The YAML that the user has pasted.

use replicast_core::{api::Holding, config::Document};

use super::State;
use crate::route::Route;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Config {
    pub document: Document,
    pub holds: Vec<Holding>,
    pub names: Vec<String>,
}

impl Config {
    /// "Autoscaler + Adapter rules".
    pub fn kinds(&self) -> String {
        let word = |holding: &Holding| match holding {
            Holding::Autoscaler => "Autoscaler",
            Holding::AdapterRules => "Adapter rules",
            Holding::Workload => "Workload",
        };
        if self.holds.is_empty() {
            "Other objects".to_owned()
        } else {
            self.holds.iter().map(word).collect::<Vec<_>>().join(" + ")
        }
    }

    /// "Autoscaler (llm/chat)".
    pub fn title(&self) -> String {
        match &self.names[..] {
            [] => self.kinds(),
            [name] => format!("{} ({name})", self.kinds()),
            [name, more @ ..] => format!("{} ({name} and {} more)", self.kinds(), more.len()),
        }
    }
}

impl State {
    pub fn holds(&self, holding: Holding) -> bool {
        self.configs.iter().any(|config| config.holds.contains(&holding))
    }

    /// Preview shows the latest of each kind. Check is of a whole cluster, so there only the same objects give way.
    pub(super) fn accept_configs(&mut self, new: Vec<Config>, page: Route) {
        let is_named_anew =
            |name: &String| page != Route::Check || new.iter().any(|config| config.names.contains(name));
        let is_held_anew = |holding: &Holding| new.iter().any(|config| config.holds.contains(holding));
        self.configs.retain(|old| new.iter().all(|config| config.document.text != old.document.text));
        let replaced = self.configs.extract_if(.., |old| {
            !old.holds.is_empty() && old.holds.iter().all(is_held_anew) && old.names.iter().all(is_named_anew)
        });
        self.replaced.extend(replaced);
        self.add_configs(new);
    }

    /// They come first, as they did, so that later values still override them.
    pub(super) fn keep_replaced(&mut self) {
        let (earlier, later) = (std::mem::take(&mut self.replaced), std::mem::take(&mut self.configs));
        self.add_configs([earlier, later].concat());
    }

    /// Findings and fixes tell documents apart by name.
    fn add_configs(&mut self, new: Vec<Config>) {
        for mut config in new {
            let name = config.document.name.clone();
            let mut numbers = 2..;
            while self.configs.iter().any(|other| other.document.name == config.document.name) {
                config.document.name = format!("{name} ({})", numbers.next().unwrap_or_default());
            }
            self.configs.push(config);
        }
        self.configs_changed();
    }

    pub(super) fn rewrite_configs(&mut self, documents: Vec<Document>) {
        let unknown = Config { holds: vec![Holding::Autoscaler, Holding::AdapterRules], ..Config::default() };
        let earlier = self.configs.drain(..).chain(std::iter::repeat(unknown));
        self.configs = documents.into_iter().zip(earlier).map(|(document, old)| Config { document, ..old }).collect();
    }

    pub(super) fn splice_config(&mut self, index: usize, config: Option<Config>) {
        if index < self.configs.len() {
            self.configs.splice(index..=index, config);
            self.configs_changed();
        }
    }

    pub(super) fn configs_changed(&mut self) {
        self.viewport.autoscaler = 0;
        // Only a pasted autoscaler has a control for this; it would override the form's unseen.
        if !self.holds(Holding::Autoscaler) {
            self.settings.replay.startup_seconds = None;
        }
    }
}
