//! A panel's options. All are text, because any may come from a dashboard variable.

use serde::{
    Deserialize, Serialize,
    de::{
        DeserializeOwned,
        value::{self, StrDeserializer},
    },
};

use crate::{
    Error, Result,
    api::Settings,
    catalog,
    config::{self, Document},
    generate::Choices,
    quantity::Quantity,
    time, units,
};

/// An empty option is left to detection or to its default, as is `auto` in one that is picked from a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct PanelOptions {
    pub engine: String,
    pub hardware: String,
    pub namespace: String,
    pub workload: String,
    pub preset: String,
    pub metric: String,
    pub target: String,
    pub min: String,
    pub max: String,
    pub startup: String,
    /// An HPA's `behavior`, as YAML.
    pub behavior: String,
    /// The user's own autoscaler, adapter rules or Deployment.
    pub yaml: String,
    pub format: String,
    /// The first-token goal of the recommendation.
    pub goal: String,
}

impl PanelOptions {
    pub(super) fn goal_seconds(&self) -> Result<Option<f64>> {
        Ok(typed("First-token goal", &self.goal, units::parse_duration)?.map(time::to_seconds))
    }

    /// `gleaned` fills in what the options leave open.
    pub(super) fn settings(&self, gleaned: &Choices) -> Result<Settings> {
        let engine = listed("Engine", &self.engine, |id| Ok(catalog::engine(id)?.id.clone()))?;
        let fits_engine = engine.is_none() || engine == gleaned.engine;
        let choices = Choices {
            metric: listed("Metric", &self.metric, text)?.or(gleaned.metric.clone().filter(|_| fits_engine)),
            engine: engine.or(gleaned.engine.clone()),
            hardware: listed("Hardware", &self.hardware, variant)?,
            preset: listed("Preset", &self.preset, variant)?,
            namespace: typed("Namespace", &self.namespace, text)?.or(gleaned.namespace.clone()),
            name: typed("Workload", &self.workload, text)?.or(gleaned.name.clone()),
            target: typed("Target", &self.target, |text| text.parse().map(Quantity::approximate))?,
            min: typed("Minimum replicas", &self.min, count)?,
            max: typed("Maximum replicas", &self.max, count)?,
            startup_seconds: typed("Start-up time", &self.startup, units::parse_duration)?.map(time::to_seconds),
            behavior: typed("Behavior", &self.behavior, |_| {
                config::parse_behavior("The option Behavior", &self.behavior)
            })?,
            ..Choices::default()
        };
        let yaml = Document { name: "Your own YAML".into(), text: self.yaml.clone() };
        Ok(Settings {
            services: vec![choices],
            configs: Some(yaml).filter(|yaml| !yaml.text.trim().is_empty()).into_iter().collect(),
            format: listed("Format", &self.format, variant)?.unwrap_or_default(),
            ..Settings::default()
        })
    }
}

fn typed<T>(label: &str, option: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    let given = Some(option.trim()).filter(|text| !text.is_empty());
    given.map(read).transpose().map_err(|error| error.in_file(format!("The option {label}")))
}

fn listed<T>(label: &str, option: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    if option.trim().eq_ignore_ascii_case("auto") { Ok(None) } else { typed(label, option, read) }
}

/// Grafana leaves the name of a variable that does not exist, and writes several values as `{a,b}`.
fn text(text: &str) -> Result<String> {
    if text.starts_with(['$', '{']) {
        return Err(Error::new(format!("`{text}` is not one value; use a variable that exists, and pick one value.")));
    }
    Ok(text.to_owned())
}

fn count(text: &str) -> Result<i32> {
    text.parse().map_err(|_| Error::new(format!("`{text}` is not a count; write one such as 4.")))
}

fn variant<T: DeserializeOwned>(id: &str) -> Result<T> {
    T::deserialize(StrDeserializer::<value::Error>::new(&id.to_ascii_lowercase()))
        .map_err(|cause| Error::new(format!("This is an {cause}.")))
}
