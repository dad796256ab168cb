//! A plan as the page's controls.

use super::{
    Form, MetricCard, Origin, Pick, PickOption, Plan, Preset, Scope, TargetControl, Verdict,
    plan::{Lack, lack},
};
use crate::{
    assumption::Setting,
    catalog::{self, Metric},
    time,
};

impl Plan {
    pub fn form(&self) -> Form {
        let guide = self.metric.guide;
        let engines = catalog::engines().iter().map(|engine| option(engine.id.clone(), &engine.title));
        let devices = catalog::devices().iter().map(|device| option(device.id, &device.title));
        let presets = [option(Preset::Recommended, "Recommended"), option(Preset::Opea, "OPEA's charts")];
        let metrics = self.engine.metrics(self.hardware).map(|metric| self.metric_option(metric));
        let chosen_if = |is_chosen| if is_chosen { Origin::Chosen } else { Origin::Default };
        Form {
            engine: Pick { value: self.engine.id.clone(), origin: self.origins.engine, options: engines.collect() },
            hardware: Pick { value: self.hardware, origin: self.origins.hardware, options: devices.collect() },
            preset: Pick {
                value: self.preset,
                origin: chosen_if(self.choices.preset.is_some()),
                options: presets.into(),
            },
            metric: Pick {
                value: self.metric.id.clone(),
                origin: chosen_if(self.choices.metric.is_some()),
                options: metrics.collect(),
            },
            target: self.target_control(),
            min: self.min,
            max: self.max,
            startup_seconds: time::to_seconds(self.startup),
            behavior: self.behavior.clone(),
            kind: self.kind.clone(),
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            service: (self.scope() == Some(Scope::Service)).then(|| self.service.clone()),
            placeholders: self.placeholders(),
            card: MetricCard {
                id: guide.id.clone(),
                title: self.metric.title.clone(),
                verdict: guide.verdict,
                measures: guide.measures.clone(),
                pros: guide.pros.clone(),
                cons: guide.cons.clone(),
            },
        }
    }

    /// The names that nobody gave and nothing revealed.
    pub(super) fn placeholders(&self) -> Vec<Setting> {
        let [name, namespace, service] =
            [self.origins.name, self.origins.namespace, self.origins.service].map(|origin| origin == Origin::Default);
        let service = service && name && self.scope() == Some(Scope::Service);
        let flags = [(name, Setting::Name), (namespace, Setting::Namespace), (service, Setting::Service)];
        flags.into_iter().filter_map(|(is_stand_in, setting)| is_stand_in.then_some(setting)).collect()
    }

    /// Why the data cannot show a metric, in a few words.
    pub fn lack_note(&self, metric: &Metric) -> Option<&'static str> {
        Some(match lack(metric, self.workload.as_ref())? {
            Lack::Series(_) => "not in the data",
            Lack::SecondMoment => "needs a second scrape",
        })
    }

    fn metric_option(&self, metric: &Metric) -> PickOption<String> {
        let note = match self.lack_note(metric) {
            Some(lack) => Some(lack),
            None if self.engine.preset(Preset::Recommended).metrics.first() == Some(&metric.id) => Some("recommended"),
            None => (metric.guide.verdict == Verdict::Unsuitable).then_some("unsuitable"),
        };
        PickOption { note: note.map(str::to_owned), ..option(metric.id.clone(), &metric.title) }
    }

    fn target_control(&self) -> TargetControl {
        let default = &self.default_target;
        let counts_things = self.metric.query.total && !self.metric.query.needs_two_moments();
        let finest = if counts_things || self.metric.is_resource() { 1.0 } else { 0.001 };
        let step = 10_f64.powf((default.value / 20.0).log10().floor()).max(finest);
        let step = (step * 1000.0).round() / 1000.0;
        TargetControl {
            value: self.target,
            default: default.value,
            unit: self.metric.unit.clone(),
            low: step,
            high: self.metric.ceiling.unwrap_or(4.0 * default.value),
            step,
            provenance: default.provenance(self.hardware),
        }
    }
}

pub(super) fn option<Id>(id: Id, label: &str) -> PickOption<Id> {
    PickOption { id, label: label.to_owned(), note: None }
}
