//! Reads the catalog's files, and fills in what they share from `scaling.yaml`.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Deserializer, de};

use super::{Cap, Exporter, Metric, Naming, Query, Target, guides};
use crate::hpa::Behavior;

/// A file of `core/catalog/`, as the build script converted it.
macro_rules! json {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/catalog/", $name, ".json"))
    };
}
pub(crate) use json;

const SCALING_FILE: &str = json!("scaling");

static SHARED: LazyLock<Shared> = LazyLock::new(|| parse(SCALING_FILE));
/// Read apart from the rest of its file, which reading an exporter depends on.
static KUBELET: LazyLock<Kubelet> = LazyLock::new(|| parse(SCALING_FILE));

/// The files are part of the program, and every test that generates anything reads them.
pub(crate) fn parse<T: de::DeserializeOwned>(file: &str) -> T {
    crate::json::read(file).unwrap_or_else(|error| panic!("a catalog file is invalid: {error}"))
}

pub(super) fn resources() -> &'static Exporter {
    &KUBELET.resources
}

pub(super) fn aliases(metric: &str) -> &'static [String] {
    SHARED.defaults.get(metric).map_or(&[], |defaults| &defaults.aliases)
}

pub(super) fn named_behavior<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Behavior>, D::Error> {
    let name = String::deserialize(deserializer)?;
    let behavior = SHARED.behaviors.get(&name).ok_or_else(|| de::Error::custom(format!("no behavior `{name}`")))?;
    Ok(Some(behavior.clone()))
}

#[derive(Deserialize)]
struct Shared {
    queries: BTreeMap<String, Query>,
    behaviors: BTreeMap<String, Behavior>,
    defaults: BTreeMap<String, MetricDefaults>,
}

#[derive(Deserialize)]
struct Kubelet {
    resources: Exporter,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MetricDefaults {
    unit: String,
    noun: String,
    #[serde(default)]
    aliases: Vec<String>,
    ceiling: Option<f64>,
    #[serde(default)]
    targets: Vec<Target>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExporterFile {
    prefixes: Vec<Vec<String>>,
    #[serde(default)]
    formerly: BTreeMap<String, String>,
    metrics: Vec<MetricFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MetricFile {
    id: String,
    title: Option<String>,
    unit: Option<String>,
    noun: Option<String>,
    query: String,
    series: Vec<String>,
    filter: Option<String>,
    cap: Option<Cap>,
    #[serde(default)]
    targets: Vec<Target>,
}

impl TryFrom<ExporterFile> for Exporter {
    type Error = String;

    fn try_from(file: ExporterFile) -> Result<Self, String> {
        let naming = Naming { prefixes: file.prefixes, formerly: file.formerly };
        let metrics = file.metrics.into_iter().map(|metric| metric.complete(&naming)).collect::<Result<_, _>>()?;
        Ok(Self { naming, metrics })
    }
}

impl MetricFile {
    fn complete(self, naming: &Naming) -> Result<Metric, String> {
        let id = self.id;
        let guide = guides().iter().find(|guide| guide.id == id).ok_or(format!("metrics.yaml lacks `{id}`"))?;
        let defaults = SHARED.defaults.get(&id).ok_or(format!("scaling.yaml lacks `{id}`"))?;
        let query = SHARED.queries.get(&self.query).ok_or(format!("scaling.yaml lacks `{}`", self.query))?;
        Ok(Metric {
            id,
            title: self.title.unwrap_or_else(|| guide.title.clone()),
            guide,
            unit: self.unit.unwrap_or_else(|| defaults.unit.clone()),
            noun: self.noun.unwrap_or_else(|| defaults.noun.clone()),
            query: query.clone(),
            naming: naming.clone(),
            series: self.series,
            filter: self.filter,
            ceiling: defaults.ceiling,
            cap: self.cap,
            targets: [self.targets, defaults.targets.clone()].concat(),
        })
    }
}
