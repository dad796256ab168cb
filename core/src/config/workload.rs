//! Deployments and StatefulSets. They only supply names and sizes, so whatever else is in them is not checked.

use std::{collections::BTreeMap, str::FromStr};

use super::{Place, field::Field};
use crate::{
    catalog::{Engine, Metric},
    quantity::Quantity,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
    pub replicas: Option<i32>,
    pub pod_labels: BTreeMap<String, String>,
    /// Those that run as long as the pod does: `containers`, then native sidecars.
    pub containers: Vec<Container>,
    /// The first Service given that selects its pods.
    pub service: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    pub name: String,
    pub image: String,
    /// `command`, then `args`.
    pub args: Vec<String>,
    /// The variables whose values are written out.
    pub env: BTreeMap<String, String>,
    pub ports: Vec<u16>,
    /// With the API server's default: a resource that has only a limit requests that much.
    pub requests: BTreeMap<String, Quantity>,
    pub limits: BTreeMap<String, Quantity>,
}

impl Workload {
    /// The flag in its arguments that limits what the metric counts, and its value.
    pub fn limit<'a>(&self, engine: &'a Engine, metric: &'a Metric) -> Option<(&'a str, f64)> {
        let is_of_batch = matches!(&*metric.id, "active-requests" | "batch-size");
        let flag = metric.cap.as_ref().map(|cap| &cap.flag).or(engine.batch_flag.as_ref().filter(|_| is_of_batch))?;
        let read = if metric.cap.is_some() { Container::cap } else { Container::batch };
        let limit = self.containers.iter().find_map(|container| read(container, flag))?;
        (limit > 0).then_some((flag, limit.into()))
    }
}

impl Container {
    /// The last value of a flag, with a variable from `env`. Python's parsers also take `--max_num_seqs`.
    pub fn flag<T: FromStr>(&self, name: &str) -> Option<T> {
        let lines = self.args.iter().flat_map(|arg| arg.lines());
        let code = lines.flat_map(|line| line.split_whitespace().take_while(|word| !word.starts_with('#')));
        let words: Vec<_> = code.flat_map(|word| word.split('=')).collect();
        let value = words.windows(2).rfind(|pair| pair[0].replace('_', "-") == name)?[1].trim_matches(['"', '\'']);
        match value.strip_prefix('$') {
            Some(variable) => self.env.get(variable.trim_matches(['(', ')', '{', '}']))?.parse().ok(),
            None => value.parse().ok(),
        }
    }

    /// Where TGI, TGIS and TEI stop taking requests. They read each flag from the variable of its name too.
    fn cap(&self, flag: &str) -> Option<u32> {
        let variable = flag.trim_start_matches('-').replace('-', "_").to_uppercase();
        self.flag(flag).or_else(|| self.env.get(&variable)?.parse().ok())
    }

    /// How many requests it runs at once; `None` where that is shared out among several engines.
    fn batch(&self, flag: &str) -> Option<u32> {
        let engines = ["--data-parallel-size", "-dp", "--dp-size", "--dp"].iter().find_map(|flag| self.flag(flag));
        self.flag(flag).filter(|_| engines.unwrap_or(1) == 1)
    }
}

pub(super) struct Service {
    name: String,
    namespace: Option<String>,
    selector: BTreeMap<String, String>,
}

pub(super) fn read(object: Field, kind: &str) -> Option<Workload> {
    let template = object.peek_path(&["spec", "template"]);
    let listed = |key| items(template.and_then(|template| template.peek_path(&["spec", key])));
    let sidecars = listed("initContainers").filter(|init| text(*init, &["restartPolicy"]).as_deref() == Some("Always"));
    Some(Workload {
        kind: kind.to_owned(),
        name: text(object, &["metadata", "name"])?,
        namespace: text(object, &["metadata", "namespace"]),
        replicas: object.peek_path(&["spec", "replicas"]).and_then(|field| field.at_least(0).ok()),
        pod_labels: template
            .and_then(|template| template.peek("metadata"))
            .map(|field| field.scalars("labels"))
            .unwrap_or_default(),
        containers: listed("containers").chain(sidecars).map(read_container).collect(),
        service: None,
        place: object.place(),
    })
}

fn read_container(container: Field) -> Container {
    let amounts = |key| -> BTreeMap<String, Quantity> {
        let given = container.peek("resources").map(|resources| resources.scalars(key)).unwrap_or_default();
        given.into_iter().filter_map(|(resource, amount)| Some((resource, amount.parse().ok()?))).collect()
    };
    let words = items(container.peek("command")).chain(items(container.peek("args")));
    Container {
        name: text(container, &["name"]).unwrap_or_default(),
        image: text(container, &["image"]).unwrap_or_default(),
        args: words.filter_map(Field::scalar).map(str::to_owned).collect(),
        env: items(container.peek("env")).filter_map(|it| text(it, &["name"]).zip(text(it, &["value"]))).collect(),
        ports: items(container.peek("ports")).filter_map(|port| text(port, &["containerPort"])?.parse().ok()).collect(),
        requests: amounts("limits").into_iter().chain(amounts("requests")).collect(),
        limits: amounts("limits"),
    }
}

pub(super) fn read_service(object: Field) -> Option<Service> {
    let selector = object.peek("spec")?.scalars("selector");
    let (name, namespace) = (text(object, &["metadata", "name"])?, text(object, &["metadata", "namespace"]));
    (!selector.is_empty()).then_some(Service { name, namespace, selector })
}

pub(super) fn with_services(mut workloads: Vec<Workload>, services: &[Service]) -> Vec<Workload> {
    for workload in &mut workloads {
        let selects = |service: &&Service| {
            service.namespace.as_ref().zip(workload.namespace.as_ref()).is_none_or(|(one, other)| one == other)
                && service.selector.iter().all(|(key, value)| workload.pod_labels.get(key) == Some(value))
        };
        workload.service = services.iter().find(selects).map(|service| service.name.clone());
    }
    workloads
}

fn items(list: Option<Field<'_>>) -> impl Iterator<Item = Field<'_>> {
    list.and_then(|list| list.items().ok()).into_iter().flatten()
}

fn text(field: Field, path: &[&str]) -> Option<String> {
    field.peek_path(path)?.scalar().filter(|text| !text.is_empty()).map(str::to_owned)
}
