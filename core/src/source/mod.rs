//! From an HPA's metric to the numbers that the metrics API answers with: through an adapter rule or a KEDA trigger.

mod convert;
mod discovery;
pub mod keda;
mod milli;
pub(crate) mod query_text;
pub(crate) mod request;
mod resource;
mod serve;
mod trigger_query;
mod unserved;

pub use convert::{Conversion, to_scaled_object};
pub use discovery::{Discovery, Listed, series_behind};
pub use milli::Api;
pub use serve::{Evaluate, Failure, Served, ServedColumn};
pub use unserved::{Link, Unserved};

use crate::{
    config::{Autoscaler, Keda, Place, Setup, Trigger},
    hpa::{Metric, MetricKind},
    promql::Query,
    series::SeriesSet,
    time::Millis,
};
use query_text::Scope;
use request::Request;

/// One metric of one autoscaler, with its query built and parsed.
#[derive(Clone, Debug)]
pub struct Source {
    query: Query,
    place: Place,
    series_name: Option<String>,
    shape: Shape,
}

/// How a query's result becomes an answer.
#[derive(Clone, Debug)]
enum Shape {
    /// The elements whose `label` holds one of `names`.
    Custom {
        label: String,
        names: Vec<String>,
        is_per_pod: bool,
    },
    External,
    Keda {
        ignore_null_values: bool,
    },
    Resource(Box<resource::Usage>),
}

impl Source {
    /// Follows the metric to its query. `pods` are the workload's; the adapter discovers every series in `data` at once.
    pub fn of(
        setup: &Setup,
        autoscaler: &Autoscaler,
        metric_index: usize,
        namespace: &str,
        pods: &[String],
        data: &SeriesSet,
    ) -> Result<Self, Unserved> {
        let pattern = crate::pods::pattern_if_many(&autoscaler.target_name, pods);
        Self::of_pods(setup, autoscaler, metric_index, namespace, (pods, pattern.as_deref()), data)
    }

    /// The same; but given a pattern, the query names the pods by that instead of one by one.
    pub fn of_pods(
        setup: &Setup,
        autoscaler: &Autoscaler,
        metric_index: usize,
        namespace: &str,
        (pods, pattern): (&[String], Option<&str>),
        data: &SeriesSet,
    ) -> Result<Self, Unserved> {
        let place = autoscaler.metric_places.get(metric_index).unwrap_or(&autoscaler.place);
        let Some(metric) = autoscaler.spec.metrics.get(metric_index) else {
            return Err(Unserved::new(
                Link::BadRequest { cause: "the autoscaler has no such metric".into() },
                "",
                place,
            ));
        };
        if let Some(keda) = &autoscaler.keda
            && let Some(source) = Self::of_trigger(keda, metric_index, metric, place)?
        {
            return Ok(source);
        }
        if matches!(metric.kind, MetricKind::Resource | MetricKind::ContainerResource { .. }) {
            return resource::source(setup, metric, namespace, (pods, pattern), place);
        }
        let unserved = |link| Unserved::new(link, &metric.name, place);
        let adapter = setup.adapter.as_ref().ok_or_else(|| unserved(Link::NoRules))?;
        let request = Request::new(metric, namespace, pods).map_err(unserved)?;
        let listed = discovery::find(adapter, &request, data, place)?;
        if metric.kind.is_per_pod() && pods.is_empty() {
            return Err(unserved(Link::NoPods));
        }
        let rule = listed.rule;
        let unbuilt = |cause| Unserved::new(Link::QueryNotBuilt { cause }, &metric.name, &rule.metrics_query_place);
        let asked = request.asked_by(pattern.filter(|_| metric.kind.is_per_pod()));
        let scope = Scope::of(&asked, &rule.resources).map_err(unbuilt)?;
        let query_text = scope.render(&rule.metrics_query, &listed.series_name).map_err(unbuilt)?;
        let shape = match scope.object_label {
            Some(label) => Shape::Custom { label, names: request.names, is_per_pod: metric.kind.is_per_pod() },
            None => Shape::External,
        };
        let source = Self::new(&query_text, shape, &metric.name, &rule.metrics_query_place)?;
        Ok(Self { series_name: Some(listed.series_name), ..source })
    }

    /// `None` for a `cpu` or `memory` trigger, which does not go through KEDA.
    fn of_trigger(keda: &Keda, index: usize, metric: &Metric, place: &Place) -> Result<Option<Self>, Unserved> {
        let not_modelled = |what, place| Err(Unserved::new(Link::NotModelled { what }, &metric.name, place));
        match (&keda.unmodelled, keda.triggers.get(index)) {
            (Some((setting, place)), _) => not_modelled(format!("KEDA's `{setting}`"), place),
            (None, Some(Trigger::Other { scaler })) => not_modelled(format!("KEDA's `{scaler}` scaler"), place),
            (None, Some(Trigger::Prometheus(trigger))) => {
                let shape = Shape::Keda { ignore_null_values: trigger.ignore_null_values };
                Self::new(&trigger.query, shape, &metric.name, &trigger.query_place).map(Some)
            }
            (None, Some(Trigger::Resource) | None) => Ok(None),
        }
    }

    fn new(query_text: &str, shape: Shape, metric: &str, place: &Place) -> Result<Self, Unserved> {
        let query = parse(query_text, metric, place)?;
        Ok(Self { query, place: place.clone(), series_name: None, shape })
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// All that the API runs for one answer.
    pub fn queries(&self) -> impl Iterator<Item = &Query> {
        let other = if let Shape::Resource(usage) = &self.shape { usage.other.as_ref() } else { None };
        std::iter::once(&self.query).chain(other.map(|(query, _)| query))
    }

    /// What is sent to Prometheus.
    pub fn query_text(&self) -> &str {
        self.query.text()
    }

    /// Where the query is written.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The series that the adapter discovered, which is the rule's `.Series`.
    pub fn series_name(&self) -> Option<&str> {
        self.series_name.as_deref()
    }

    pub fn api(&self) -> Api {
        match self.shape {
            Shape::Custom { .. } => Api::Custom,
            Shape::External => Api::External,
            Shape::Keda { .. } => Api::Keda,
            Shape::Resource(_) => Api::Resource,
        }
    }

    /// No `resourceRules` were given, so queries over cAdvisor's series stand in for metrics-server.
    pub fn stands_in_for_metrics_server(&self) -> bool {
        matches!(&self.shape, Shape::Resource(usage) if usage.is_stand_in)
    }

    /// How much time the resource API says that a sample covers; 0 for the other APIs.
    pub fn window(&self) -> Millis {
        if let Shape::Resource(usage) = &self.shape { usage.window } else { 0 }
    }
}

fn parse(query: &str, metric: &str, place: &Place) -> Result<Query, Unserved> {
    Query::parse(query).map_err(|error| {
        let is_unsupported = error.message.contains("Replicast");
        let (query, cause) = (query.to_owned(), error.message);
        Unserved::new(Link::InvalidQuery { query, cause, is_unsupported }, metric, place)
    })
}
