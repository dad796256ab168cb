//! The state of a panel, whose host gives the data and the settings.

use replicast_core::api::Settings;

use super::{Config, Source, State};

impl State {
    pub fn hosted() -> Self {
        Self { source: Source::Own(Vec::new()), is_hosted: true, ..Self::default() }
    }

    pub(super) fn obey(&mut self, settings: Option<Settings>, is_new_data: bool) {
        self.revision += u32::from(is_new_data || self.preview.is_none());
        (self.viewport.zoom, self.viewport.sync) = (None, None);
        let Some(mut settings) = settings else {
            (self.preview, self.problem) = (None, None);
            return;
        };
        self.configs = settings.configs.drain(..).map(|document| Config { document, ..Config::default() }).collect();
        self.settings = settings;
    }
}
