//! Reads every object that can be read, and notes why the others cannot.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Skipped,
    yaml::{File, Span, Spot},
};
use crate::{
    Error, Result,
    config::{
        Autoscaler, Document, SPEC_IN_ANNOTATION, Setup, Workload,
        survey::Survey,
        tree::{self, Entry, HELM_TEMPLATE, Lines, Node, Value},
    },
    time::Millis,
    units,
};

const TELLTALES: [&str; 4] = ["HorizontalPodAutoscaler", "ScaledObject", "seriesQuery", "containerQuery"];
/// What `envsubst`, a template or a person is meant to fill in.
static PLACEHOLDER: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$[{(]?[A-Z]|\{\{|\{[a-z-]+\}|(?:^|[^<])<[A-Za-z][A-Za-z_ -]*>").ok());

#[derive(Default)]
pub struct Inputs<'a> {
    pub files: Vec<File<'a>>,
    /// With the items of each List in its place.
    pub objects: Vec<Spot>,
    pub autoscalers: Vec<(Autoscaler, Spot)>,
    pub setup: Setup,
    pub faults: Vec<Fault>,
    pub has_broken_rules: bool,
    pub unread: Vec<Skipped>,
    /// The scrape interval, if the ServiceMonitors and PodMonitors given all have the same.
    pub scrape_interval: Option<Millis>,
    workloads_by_name: FxHashMap<String, Vec<usize>>,
    manifests_by_name: FxHashMap<String, Vec<usize>>,
}

pub struct Fault {
    pub span: Span,
    pub message: String,
    pub object: Option<Spot>,
}

impl<'a> Inputs<'a> {
    pub fn read(documents: &'a [Document]) -> Result<Self> {
        let file = |document: &'a Document| File::new(document, documents.len() == 1 || has_telltale(&document.text));
        let mut inputs = Self { files: documents.iter().map(file).collect::<Result<_>>()?, ..Self::default() };
        let (mut survey, mut unparsed) = (Survey::default(), Vec::new());
        for (index, document) in documents.iter().enumerate() {
            let text = inputs.files[index].clean.clone();
            match tree::load(&text, Lines::From(1)) {
                Ok(parsed) => {
                    let roots = Spot::roots(index, &text, parsed.iter().map(|parsed| parsed.root.clone()));
                    for (root, parsed) in roots.into_iter().zip(&parsed) {
                        inputs.take(root, Some(parsed.text), &mut survey);
                    }
                }
                Err(error) => unparsed.push((index, error.in_file(&document.name))),
            }
        }
        inputs.setup = survey.finish();
        if let Some((_, error)) = unparsed.first().filter(|_| inputs.is_empty()) {
            return Err(error.clone());
        }
        for (index, error) in unparsed {
            if has_telltale(&documents[index].text) {
                inputs.note(index, error, None);
            }
        }
        inputs.settle();
        if let ([_], [], None) = (documents, &inputs.autoscalers[..], &inputs.setup.adapter)
            && inputs.faults.is_empty()
            && let Some(unread) = inputs.unread.first().filter(|it| it.reason.contains(HELM_TEMPLATE))
        {
            return Err(Error::new(unread.reason.clone()));
        }
        Ok(inputs)
    }

    /// Whether there is nothing to check.
    pub fn is_empty(&self) -> bool {
        let is_of_cluster =
            |object: &Spot| matches!(object.text(&["kind"]), "APIService" | "APIResourceList" | "InferenceService");
        self.autoscalers.is_empty()
            && self.setup.adapter.is_none()
            && self.faults.is_empty()
            && self.unread.is_empty()
            && self.files.iter().all(|file| file.output.is_empty())
            && !self.objects.iter().any(is_of_cluster)
    }

    pub fn of_kind<'s>(&'s self, kind: &'s str) -> impl Iterator<Item = &'s Spot> {
        self.objects.iter().filter(move |object| object.text(&["kind"]) == kind)
    }

    pub fn workload(&self, autoscaler: &Autoscaler) -> Option<&Workload> {
        self.namesakes(autoscaler).find(|workload| workload.kind == autoscaler.target_kind)
    }

    /// The workloads of any kind that have the name and the namespace of the autoscaler's target.
    pub fn namesakes<'s>(&'s self, autoscaler: &Autoscaler) -> impl Iterator<Item = &'s Workload> {
        let named = self.workloads_by_name.get(&autoscaler.target_name).into_iter().flatten();
        named.map(|index| &self.setup.workloads[*index]).filter(|workload| {
            workload.namespace.as_ref().zip(autoscaler.namespace.as_ref()).is_none_or(|(one, other)| one == other)
        })
    }

    pub fn manifest(&self, workload: &Workload) -> Option<&Spot> {
        let named = self.manifests_by_name.get(&workload.name)?.iter().map(|index| &self.objects[*index]);
        named.into_iter().find(|it| {
            it.text(&["kind"]) == workload.kind
                && it.text(&["metadata", "namespace"]) == workload.namespace.as_deref().unwrap_or_default()
        })
    }

    fn take(&mut self, object: Spot, text: Option<&str>, survey: &mut Survey) {
        let kind = object.text(&["kind"]);
        let is_list_of_objects = object.items().any(|item| item.get("kind").is_some());
        if is_list_of_objects || (kind.ends_with("List") && object.get("items").is_some()) {
            for item in object.toward(&["items"]).items() {
                self.take(item, None, survey);
            }
            return;
        }
        if kind.is_empty() && !could_be_ours(&object, text.unwrap_or_default()) {
            return;
        }
        let name = &self.files[object.file()].document.name;
        match survey.read(&with_scale_to_zero(&object), text, name) {
            Ok(autoscaler) => self.autoscalers.extend(autoscaler.map(|autoscaler| (autoscaler, object.clone()))),
            Err(error) => self.note(object.file(), error, Some(object.clone())),
        }
        self.objects.push(object);
    }

    fn note(&mut self, file: usize, error: Error, object: Option<Spot>) {
        let is_adapters = match &object {
            Some(object) => matches!(object.text(&["kind"]), "" | "ConfigMap") && object.get("spec").is_none(),
            None => self.files[file].clean.contains("seriesQuery"),
        };
        self.has_broken_rules |= is_adapters;
        let bytes = self.files[file].line(error.line.unwrap_or(1).saturating_sub(1) as usize);
        let is_unreadable = [HELM_TEMPLATE, SPEC_IN_ANNOTATION].contains(&&*error.message);
        if is_unreadable || has_placeholder(&self.files[file].clean[bytes.clone()]) {
            let cause =
                if is_unreadable { error.message.clone() } else { "This has a placeholder; fill it in first.".into() };
            let error = Error { message: cause, ..error.in_file(&self.files[file].document.name) };
            self.unread.push(Skipped { id: "config-invalid".to_owned(), reason: error.to_string() });
        } else {
            self.faults.push(Fault { span: Span { file, bytes }, message: error.message, object });
        }
    }

    fn settle(&mut self) {
        // KEDA's own HPAs stand for their ScaledObjects, and a part of an object that is whole elsewhere is a patch.
        let is_kedas = |(autoscaler, _): &(Autoscaler, Spot)| {
            autoscaler
                .spec
                .metrics
                .iter()
                .flat_map(|metric| &metric.selector)
                .any(|it| it.key == "scaledobject.keda.sh/name")
        };
        let of_keda: FxHashSet<_> = self
            .autoscalers
            .iter()
            .filter_map(|(it, _)| Some((it.namespace.clone(), it.keda.as_ref()?.hpa_name.clone())))
            .collect();
        self.autoscalers.retain(|it| {
            it.0.keda.is_some() || !(is_kedas(it) || of_keda.contains(&(it.0.namespace.clone(), it.0.name.clone())))
        });
        let whole: FxHashSet<_> = self.autoscalers.iter().map(|(autoscaler, _)| &*autoscaler.name).collect();
        self.faults.retain(|Fault { message, object, .. }| {
            !(message.contains("` has no `")
                && object.as_ref().is_some_and(|it| whole.contains(it.text(&["metadata", "name"]))))
        });
        for (index, workload) in self.setup.workloads.iter().enumerate() {
            self.workloads_by_name.entry(workload.name.clone()).or_default().push(index);
        }
        for (index, object) in self.objects.iter().enumerate() {
            self.manifests_by_name.entry(object.text(&["metadata", "name"]).to_owned()).or_default().push(index);
        }
        let endpoints = self.of_kind("ServiceMonitor").flat_map(|it| it.each(&["spec", "endpoints"]));
        let endpoints =
            endpoints.chain(self.of_kind("PodMonitor").flat_map(|it| it.each(&["spec", "podMetricsEndpoints"])));
        let intervals: Vec<_> = endpoints.map(|it| units::parse_duration(it.text(&["interval"])).ok()).collect();
        self.scrape_interval =
            intervals.first().copied().flatten().filter(|first| intervals.iter().all(|it| *it == Some(*first)));
    }
}

/// Whether a text may hold an autoscaler or a rule.
pub fn has_telltale(text: &str) -> bool {
    TELLTALES.iter().any(|word| text.contains(word))
}

pub fn has_placeholder(text: &str) -> bool {
    PLACEHOLDER.as_ref().is_some_and(|placeholder| placeholder.is_match(text))
}

/// Many programs' files have a key `rules`, and a folder may hold any of them.
fn could_be_ours(object: &Spot, text: &str) -> bool {
    let paths: [&[&str]; 7] = [
        &["spec", "scaleTargetRef"],
        &["prometheus-adapter"],
        &["rules", "default"],
        &["rules", "existing"],
        &["rules", "custom"],
        &["externalRules"],
        &["metricsRelistInterval"],
    ];
    ["seriesQuery", "metricsQuery", "containerQuery"].iter().any(|word| text.contains(word))
        || paths.iter().any(|path| object.at(path).is_some())
}

/// `minReplicas: 0` needs a feature gate, which a cluster may have. The rest of such an HPA is read as with 1.
fn with_scale_to_zero(object: &Spot) -> Node {
    fn replaced(node: &Node, path: &[&str]) -> Node {
        let Some((key, rest)) = path.split_first() else {
            return Node { value: Value::Scalar("1".into()), ..node.clone() };
        };
        let change = |entry: &Entry| Entry {
            value: if &*entry.key == *key { replaced(&entry.value, rest) } else { entry.value.clone() },
            ..entry.clone()
        };
        Node { value: Value::Map(node.entries().iter().map(change).collect()), ..node.clone() }
    }
    let path = ["spec", "minReplicas"];
    if object.text(&path) == "0" { replaced(&object.node, &path) } else { object.node.clone() }
}
