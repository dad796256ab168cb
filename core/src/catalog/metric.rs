//! A metric as one program reports it: its series, its query and its targets.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{Guide, Query, load::ExporterFile, resources};
use crate::generate::{Hardware, Preset};

/// A program's metrics: an engine's, a device exporter's or the kubelet's.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "ExporterFile")]
pub struct Exporter {
    pub naming: Naming,
    pub metrics: Vec<Metric>,
}

impl Exporter {
    /// Whether `name` is a series that one of its metrics reads.
    pub fn knows(&self, name: &str) -> bool {
        self.stems().any(|stem| self.naming.spellings(stem).any(|spelled| spelled == name))
    }

    /// The series that its metrics read, without prefix, under present and former names.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        self.metrics.iter().flat_map(|metric| &metric.series).flat_map(|stem| self.naming.history(stem))
    }
}

/// A series' name is a prefix and a stem: `vllm:` and `num_requests_running`.
#[derive(Clone, Debug, Default)]
pub struct Naming {
    /// The usual group first. Within a group, a scrape does not tell which one Prometheus stores.
    pub prefixes: Vec<Vec<String>>,
    /// What a stem was called in older versions.
    pub formerly: BTreeMap<String, String>,
}

impl Naming {
    pub fn all_prefixes(&self) -> impl Iterator<Item = &str> + Clone {
        self.prefixes.iter().flatten().map(String::as_str)
    }

    /// The stem, then its former name.
    pub fn history<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        std::iter::once(stem).chain(self.formerly.get(stem).map(String::as_str))
    }

    /// Every name that a stem can have today.
    pub fn spellings<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = String> {
        self.all_prefixes().map(move |prefix| format!("{prefix}{stem}"))
    }

    /// Every name that a stem has or has had.
    pub fn all_names<'a>(&'a self, stem: &'a str) -> impl Iterator<Item = String> {
        self.history(stem).flat_map(|stem| self.spellings(stem))
    }
}

#[derive(Debug)]
pub struct Metric {
    pub id: String,
    pub title: String,
    pub guide: &'static Guide,
    /// Follows a number: "120 requests", "0.8 of the cache".
    pub unit: String,
    /// For sentences: "active requests".
    pub noun: String,
    pub query: Query,
    pub naming: Naming,
    /// The stems of the series that the query reads. The adapter discovers the first.
    pub series: Vec<String>,
    /// Label matchers that each of them needs.
    pub filter: Option<String>,
    /// What the value can never exceed.
    pub ceiling: Option<f64>,
    pub cap: Option<Cap>,
    pub(super) targets: Vec<Target>,
}

impl Metric {
    pub fn target(&self, preset: Preset, hardware: Hardware) -> &Target {
        let fits = |target: &&Target| {
            target.preset.is_none_or(|only| only == preset)
                && (target.hardware.is_empty() || target.hardware.contains(&hardware))
        };
        self.targets.iter().find(fits).expect("the catalog gives every metric a target for any hardware")
    }

    /// The usual names of those of its series that are not among `names` in any spelling.
    pub fn missing_from(&self, names: &BTreeSet<String>) -> Vec<String> {
        let missing = self.series.iter().filter(|stem| !self.naming.all_names(stem).any(|name| names.contains(&name)));
        missing.filter_map(|stem| self.naming.spellings(stem).next()).collect()
    }

    /// How many of a latency's units make a second; 1 for any other metric.
    pub fn per_second(&self) -> f64 {
        match self.unit.as_str() {
            "µs" => 1e6,
            "ms" => 1e3,
            _ => 1.0,
        }
    }

    /// Whether the HPA reads it from the resource metrics API, with no rule.
    pub fn is_resource(&self) -> bool {
        self.is_from(resources())
    }

    pub fn is_from(&self, exporter: &Exporter) -> bool {
        exporter.metrics.iter().any(|metric| std::ptr::eq(metric, self))
    }
}

/// Where one pod's value stops under the engine's default settings.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cap {
    pub value: f64,
    /// The engine's flag that moves it.
    pub flag: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub value: f64,
    preset: Option<Preset>,
    #[serde(default, rename = "for")]
    hardware: Vec<Hardware>,
    pub source: String,
    /// Its source reports having tried it on this engine and hardware.
    #[serde(default)]
    pub tested: bool,
}

impl Target {
    pub fn untested(value: f64, source: String) -> Self {
        Self { value, source, tested: false, preset: None, hardware: Vec::new() }
    }

    /// Where the number comes from, and whether anyone has tested it.
    pub fn provenance(&self, hardware: Hardware) -> String {
        let trial = if self.tested { "Its authors tried it by hand" } else { "Untested with this engine" };
        format!("{}. {trial} on {}.", self.source, hardware.device().title)
    }
}
