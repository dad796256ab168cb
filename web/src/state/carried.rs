//! What becomes of the user's choices when new data takes the place of the old.

use replicast_core::{
    api::FoundWorkload,
    assumption::Setting,
    generate::{Choices, Form},
};

use super::{Source, State};

/// Choices that wait for the first preview of the new data, which shows which of them still hold.
#[derive(Clone, PartialEq)]
pub(super) struct Carried {
    /// With its engine, and only the names that the user typed.
    selected: Choices,
    services: Vec<Choices>,
}

impl State {
    /// Keeps the choices that say nothing about the data, and carries the others.
    pub(super) fn forget_workload(&mut self) {
        let mut selected = Choices { engine: self.form().map(|form| form.engine.value.clone()), ..self.choices() };
        let mut found = self.preview.iter().flat_map(|preview| &preview.data.workloads);
        match self.source {
            Source::Synthetic { .. } => (selected.hardware, selected.target) = (None, None),
            Source::Own(_) if found.any(|workload| is_for(&selected, workload)) => {
                (selected.name, selected.namespace, selected.service, selected.kind) = (None, None, None, None);
            }
            _ => {}
        }
        let services = std::mem::take(&mut self.settings.services);
        let Choices { hardware, preset, min, max, behavior, startup_seconds, .. } = selected.clone();
        self.start_over(Choices { hardware, preset, min, max, behavior, startup_seconds, ..Choices::default() });
        self.carried = Some(Carried { selected, services });
    }
}

impl Carried {
    pub(super) fn give_back(self, services: &mut Vec<Choices>, form: &Form, found: &[FoundWorkload]) {
        let Self { selected, services: mut earlier } = self;
        earlier.retain(|service| found.iter().any(|workload| is_for(service, workload)));
        if !earlier.is_empty() {
            // How the series are stored is for the new data to say.
            let reopened = |service| Choices { series: Vec::new(), labels: Vec::new(), only: Vec::new(), ..service };
            *services = earlier.into_iter().map(reopened).collect();
            return;
        }
        let Some(service) = services.first_mut() else { return };
        if selected.engine.as_ref() == Some(&form.engine.value) {
            (service.metric, service.target) = (selected.metric, selected.target);
        }
        if form.placeholders.contains(&Setting::Name) {
            (service.name, service.service, service.kind) = (selected.name, selected.service, selected.kind);
        }
        if form.placeholders.contains(&Setting::Namespace) {
            service.namespace = selected.namespace;
        }
    }
}

fn is_for(service: &Choices, FoundWorkload { choices: found, .. }: &FoundWorkload) -> bool {
    service.name.is_some()
        && (&service.name, &service.namespace) == (&found.name, &found.namespace)
        && (service.engine.is_none() || service.engine == found.engine)
}
