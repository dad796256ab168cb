//! One inference server: how to recognize it, its metrics and its presets.

use serde::Deserialize;

use super::{Exporter, Metric, devices, guide, load, one_of, resources};
use crate::{
    Error, Result,
    generate::{Hardware, Preset},
    hpa::Behavior,
};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Engine {
    pub id: String,
    pub title: String,
    /// Parts of its container images' names.
    pub images: Vec<String>,
    /// What sets it apart from the engine whose metric names it shares.
    pub telltales: Option<Telltales>,
    #[serde(default)]
    pub hardware_hints: Vec<HardwareHint>,
    /// Its series appear only once it has served a request.
    #[serde(default)]
    pub silent_until_used: bool,
    /// An HTTP request that any of its models answers.
    pub first_request: Option<HttpRequest>,
    /// The flag without which it serves no metrics.
    pub metrics_flag: Option<String>,
    /// The flag that sets how many requests a pod runs at once.
    pub batch_flag: Option<String>,
    pub server: Server,
    pub warmup: Option<Warmup>,
    pub opea_chart: Option<OpeaChart>,
    pub startup_seconds: ByHardware<f64>,
    presets: Presets,
    pub exporter: Exporter,
}

impl Engine {
    pub fn preset(&self, preset: Preset) -> &PresetSettings {
        match preset {
            Preset::Recommended => &self.presets.recommended,
            Preset::Opea => &self.presets.opea,
        }
    }

    /// All that it can be scaled on: its own metrics, then the kubelet's, then the device's.
    pub fn metrics(&'static self, hardware: Hardware) -> impl Iterator<Item = &'static Metric> + Clone {
        [&self.exporter, resources(), &hardware.device().exporter].into_iter().flat_map(|exporter| &exporter.metrics)
    }

    /// Finds a metric by its id or an alias.
    pub fn metric(&'static self, id: &str, hardware: Hardware) -> Result<&'static Metric> {
        let found = guide(id).ok().and_then(|guide| self.metrics(hardware).find(|metric| metric.id == guide.id));
        found.ok_or_else(|| {
            let mut of_devices = devices().iter().flat_map(|device| &device.exporter.metrics);
            if let Some(metric) = of_devices.find(|metric| guide(id).is_ok_and(|guide| guide.id == metric.id)) {
                return Error::new(format!(
                    "`{}` needs an accelerator, and the hardware is CPU; choose yours.",
                    metric.id
                ));
            }
            Error::new(format!(
                "{} on {} has no metric `{}`; choose {}.",
                self.title,
                hardware.device().title,
                id.escape_debug(),
                one_of(self.metrics(hardware).map(|metric| metric.id.as_str()))
            ))
        })
    }

    /// Whether the two name their series alike, so that data of one may well be of the other.
    pub fn resembles(&self, other: &Self) -> bool {
        self.exporter.naming.prefixes == other.exporter.naming.prefixes
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Telltales {
    pub series: Vec<String>,
    /// Parts of a workload's name.
    pub name_parts: Vec<String>,
}

/// How its usual image listens.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Server {
    pub port: u16,
    /// Where `/metrics` stays, whichever port serves requests.
    pub metrics_port: Option<u16>,
    /// The path that answers once the model is loaded.
    pub health: String,
    /// Enough for its longest answers.
    pub drain_seconds: i64,
}

/// Work before the first request that makes a new pod too late to help.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Warmup {
    pub hardware: Hardware,
    /// An environment variable, and the value of OPEA's chart that sets it.
    pub skipped_by: String,
}

/// OPEA's Helm chart for the engine. Its HPA has the metric and behavior of the `opea` preset.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct OpeaChart {
    /// Also its container's name, and its key in an application's values.
    pub name: String,
    pub port: u16,
    pub target_key: String,
    /// What follows the workload's name in the metric that its HPA asks for.
    pub metric_suffix: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HttpRequest {
    pub path: String,
    /// JSON.
    pub body: String,
}

/// A series that the engine has only on some hardware, or whose `label` is set only there.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HardwareHint {
    pub hardware: Hardware,
    pub series: String,
    pub label: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByHardware<T> {
    cpu: T,
    accelerator: T,
}

impl<T: Copy> ByHardware<T> {
    pub fn on(&self, hardware: Hardware) -> T {
        if hardware == Hardware::Cpu { self.cpu } else { self.accelerator }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Presets {
    recommended: PresetSettings,
    opea: PresetSettings,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PresetSettings {
    /// Metric ids, best first. The first that the data allows is the default.
    pub metrics: Vec<String>,
    pub max: i32,
    #[serde(default, deserialize_with = "load::named_behavior")]
    pub behavior: Option<Behavior>,
}
