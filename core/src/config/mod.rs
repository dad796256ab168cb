//! Reads the YAML that people have (autoscalers, adapter rules, workloads) and writes rules back into it.

mod adapter;
mod autoscaler;
mod behavior;
pub(crate) mod chart;
mod field;
mod json;
mod keda;
mod merge;
mod metric;
pub mod names;
pub(crate) mod naming;
pub(crate) mod paste;
pub(crate) mod resources;
mod rule;
pub(crate) mod survey;
pub(crate) mod template;
pub(crate) mod tree;
mod workload;
pub mod yaml;

use serde::{Deserialize, Serialize};

pub use adapter::{Adapter, Form, Origin, ResourceRule, ResourceRules};
pub use autoscaler::Autoscaler;
pub(crate) use autoscaler::SPEC_IN_ANNOTATION;
pub(crate) use json::to_json;
pub use keda::{Fallback, FallbackBehavior, Keda, PrometheusTrigger, Trigger};
pub use merge::{Layout, merge_rules};
pub use resources::GroupResource;
pub use rule::{Resources, Rule, SeriesFilter};
pub use workload::{Container, Workload};

use crate::{Error, Result};
use field::Field;

/// One file or paste, which may hold several YAML documents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Document {
    pub name: String,
    pub text: String,
}

/// Two setups are equal when they mean the same, wherever and however they were written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub autoscalers: Vec<Autoscaler>,
    pub adapter: Option<Adapter>,
    pub workloads: Vec<Workload>,
}

impl Setup {
    /// Fails on whatever the API server would refuse or would stop the adapter at start-up.
    pub fn parse(documents: &[Document]) -> Result<Self> {
        let mut found = Found::default();
        for document in documents {
            found.read_file(document).map_err(|error| error.in_file(&document.name))?;
        }
        if found.adapter_parts.is_empty() && found.autoscalers.is_empty() && found.workloads.is_empty() {
            return documents.first().map_or_else(|| Ok(Self::default()), |first| Err(found.nothing_useful(first)));
        }
        Ok(Self {
            autoscalers: autoscaler::in_effect(found.autoscalers),
            adapter: adapter::combine(found.adapter_parts),
            workloads: workload::with_services(found.workloads, &found.services),
        })
    }
}

/// An HPA's `behavior` on its own, with or without that key.
pub fn parse_behavior(name: &str, text: &str) -> Result<crate::hpa::Behavior> {
    let text = paste::clean(text)?;
    let documents = tree::load(&text, tree::Lines::From(1))?;
    let [document] = &documents[..] else {
        return Err(Error::new("Give one `behavior`, with `scaleUp` or `scaleDown`."));
    };
    let root = Field::root(&document.root, name).called("behavior");
    behavior::read(root.peek("behavior").unwrap_or(root))
}

/// The lines that something was read from, counted from 1. Places never make two values unequal.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub file: String,
    /// 0 for what no file spells out, such as the chart's default rules.
    pub line: u64,
    pub last_line: u64,
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Place {
    pub fn error(&self, message: impl Into<String>) -> Error {
        let error = Error::new(message);
        if self.line == 0 { error } else { error.in_file(&self.file).at_line(self.line) }
    }
}

#[derive(Default)]
struct Found {
    autoscalers: Vec<Autoscaler>,
    adapter_parts: Vec<adapter::Part>,
    workloads: Vec<Workload>,
    services: Vec<workload::Service>,
    first_ignored_kind: Option<String>,
}

impl Found {
    fn read_file(&mut self, document: &Document) -> Result<()> {
        let text = paste::clean(&document.text)?;
        for parsed in tree::load(&text, tree::Lines::From(1))? {
            self.read(Field::root(&parsed.root, &document.name), Some(parsed.text))?;
        }
        Ok(())
    }

    /// `text` is the object's own text, where it is a whole YAML document.
    fn read(&mut self, object: Field, text: Option<&str>) -> Result<()> {
        let Some(kind) = object.peek("kind").and_then(Field::scalar) else {
            if let Some(part) = adapter::read_bare(object, text)? {
                self.adapter_parts.push(part);
            } else if object.is_list() {
                self.read_each(object)?;
            } else if object.peek("spec").and_then(|spec| spec.peek("scaleTargetRef")).is_some() {
                return Err(
                    object.error("This autoscaler has no `kind`; paste the whole object, from `apiVersion` on.")
                );
            }
            return Ok(());
        };
        let object = object.called(kind);
        match kind {
            "HorizontalPodAutoscaler" => self.autoscalers.push(autoscaler::read(object)?),
            "ScaledObject" => self.autoscalers.push(keda::read(object)?),
            "ConfigMap" => self.adapter_parts.extend(adapter::read_config_map(object)?),
            "Deployment" | "StatefulSet" => self.workloads.extend(workload::read(object, kind)),
            "Service" => self.services.extend(workload::read_service(object)),
            _ if kind.ends_with("List") => object.peek("items").map_or(Ok(()), |items| self.read_each(items))?,
            _ => {}
        }
        self.first_ignored_kind.get_or_insert_with(|| field::excerpt(kind));
        Ok(())
    }

    fn read_each(&mut self, list: Field) -> Result<()> {
        list.items()?.try_for_each(|item| self.read(item, None))
    }

    fn nothing_useful(&self, first: &Document) -> Error {
        let what = match &self.first_ignored_kind {
            Some(kind) => format!("This holds a {kind}, but no autoscaler, adapter rule or workload"),
            None if first.text.trim().is_empty() => "This is empty".to_owned(),
            None => "This holds no autoscaler, adapter rule or workload".to_owned(),
        };
        Error::new(format!(
            "{what}; give a HorizontalPodAutoscaler, a ScaledObject, a Deployment, or the adapter's ConfigMap or Helm values."
        ))
        .in_file(&first.name)
    }
}
