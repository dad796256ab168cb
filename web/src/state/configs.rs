//! The YAML that the user has pasted.

use replicast_core::{api::Holding, config::Document};

use super::State;

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub document: Document,
    pub holds: Vec<Holding>,
}

impl State {
    pub fn holds(&self, holding: Holding) -> bool {
        self.configs.iter().any(|config| config.holds.contains(&holding))
    }

    /// A paste is usually a new version of the last one of its kind. If not, the user brings that one back.
    pub(super) fn accept_configs(&mut self, new: Vec<Config>) {
        let is_held_anew = |holding: &Holding| new.iter().any(|config| config.holds.contains(holding));
        self.configs.retain(|old| new.iter().all(|config| config.document.text != old.document.text));
        let replaced = self.configs.extract_if(.., |old| !old.holds.is_empty() && old.holds.iter().all(is_held_anew));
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
        let unknown = std::iter::repeat(vec![Holding::Autoscaler, Holding::AdapterRules]);
        let holdings = self.configs.drain(..).map(|config| config.holds).chain(unknown);
        self.configs =
            documents.into_iter().zip(holdings).map(|(document, holds)| Config { document, holds }).collect();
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
