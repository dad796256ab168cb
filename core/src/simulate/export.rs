//! The series that simulated pods export: those that the autoscaler's queries read, under the names and labels that
//! the queries ask for. Whether real pods have them is for `check` to say.

use promql_parser::{
    label::{MatchOp, Matcher},
    parser::{Expr, VectorSelector},
    util::{ExprVisitor, walk_expr},
};

use super::Home;
use crate::{
    Error, Result,
    capacity::{Column, Model, Profile, Tally},
    catalog::{self, Engine},
    config::Setup,
    promql::Query,
    series::{Labels, NAME, SeriesSet},
};

/// Stands for the pod's own name in a label's value.
const OWN_NAME: &str = "\0pod";

#[derive(Clone, Debug)]
pub(super) struct Exported {
    pub column: &'static Column,
    labels: Labels,
}

impl Exported {
    pub fn labels_on(&self, pod: &str) -> Labels {
        on_pod(&self.labels, pod)
    }
}

fn on_pod(labels: &Labels, pod: &str) -> Labels {
    labels.iter().map(|(label, value)| (label, if value == OWN_NAME { pod } else { value })).collect()
}

pub(super) struct Exporter<'a> {
    home: &'a Home,
    /// What every series of a pod carries.
    labels: Labels,
    pub series: Vec<Exported>,
}

impl<'a> Exporter<'a> {
    pub fn new(home: &'a Home, setup: &Setup) -> Self {
        let target = &home.target;
        let usual = [("namespace", &*target.namespace), ("service", &target.service), ("job", &target.service)];
        let mut labels: Labels = usual.into_iter().chain([("pod", OWN_NAME)]).collect();
        for rule in setup.adapter.iter().flat_map(|adapter| adapter.rules.iter().chain(&adapter.external_rules)) {
            for (label, mapped) in &rule.resources.overrides {
                let value = match mapped.resource.to_lowercase().trim_end_matches('s') {
                    "namespace" => &target.namespace,
                    "service" => &target.service,
                    "pod" => OWN_NAME,
                    _ => &target.name,
                };
                labels = labels.with(label, value);
            }
        }
        Self { home, labels, series: Vec::new() }
    }

    /// One pod with every series that any engine has, in every spelling, for the adapter to discover.
    pub fn everything(&self, setup: &Setup) -> SeriesSet {
        let rules = setup.adapter.iter().flat_map(|adapter| adapter.rules.iter().chain(&adapter.external_rules));
        let queries = rules.filter_map(|rule| Query::parse(&rule.series_query).ok());
        let mut all = SeriesSet::default();
        for selector in queries.flat_map(|query| selectors(query.expr())) {
            for (name, _) in self.engines().flat_map(|engine| selected(engine, &selector)) {
                all.append(
                    &on_pod(&self.fitting(&self.labels, &selector), &self.home.pod(0)).with(NAME, &name),
                    0,
                    0.0,
                );
            }
        }
        all
    }

    /// Adds what a query reads.
    pub fn supply(&mut self, query: &Query, model: &Model) -> Result<()> {
        for selector in selectors(query.expr()) {
            let found = self.engines().map(|engine| selected(engine, &selector)).find(|found| !found.is_empty());
            for (name, column) in found.ok_or_else(|| not_exported(&selector.to_string()))? {
                if column.tally == Tally::CacheUse && model.single_pass {
                    return Err(Error::new("KV-cache use cannot be simulated for a model that answers in one pass."));
                }
                if column.tally == Tally::CacheUse && model.cache_tokens.is_none() {
                    return Err(Error::new(
                        "KV-cache use cannot be simulated without the cache's size; set `cacheTokens` in the model.",
                    ));
                }
                let is_same = |known: &Exported| known.labels.name() == name && known.column.tally == column.tally;
                let earlier = self.series.iter().position(is_same).map(|index| self.series.remove(index).labels);
                let labels = self.fitting(&earlier.unwrap_or_else(|| self.labels.with(NAME, &name)), &selector);
                self.series.push(Exported { column, labels });
            }
        }
        Ok(())
    }

    fn engines(&self) -> impl Iterator<Item = &'static Engine> + use<> {
        std::iter::once(self.home.engine).chain(catalog::engines())
    }

    /// The labels, changed where the selector would not match them.
    fn fitting(&self, labels: &Labels, selector: &VectorSelector) -> Labels {
        let pod = self.home.pod(0);
        let matchers = selector.matchers.matchers.iter().filter(|matcher| matcher.name != NAME);
        matchers.fold(labels.clone(), |labels, matcher| {
            let fits = |value: &&str| matcher.is_match(if *value == OWN_NAME { &pod } else { value });
            let spelled = matcher.value.split('|').next().unwrap_or_default().replace(".*", "").replace(".+", "-");
            let own = labels.get(&matcher.name).unwrap_or_default();
            let options = [own, OWN_NAME, &matcher.value, &spelled];
            // Every pod keeps a name of its own, so that their series stay apart.
            let value = options.into_iter().find(fits).filter(|_| own != OWN_NAME);
            value.map_or_else(|| labels.clone(), |value| labels.with(&matcher.name, value))
        })
    }
}

pub(super) fn not_exported(what: &str) -> Error {
    Error::new(format!(
        "Simulated pods do not report {what}. They have the engine's gauges, its counters of requests and tokens, and \
         the sums and counts of its latencies; scale on one of those."
    ))
}

/// The engine's series that a selector names, each under the first of its spellings that does.
fn selected(engine: &'static Engine, selector: &VectorSelector) -> Vec<(String, &'static Column)> {
    let matchers = || selector.matchers.matchers.iter();
    let passes = |label: &str, value: &str| {
        matchers().filter(|matcher| matcher.name == label).all(|matcher: &Matcher| matcher.is_match(value))
    };
    let is_named = selector.name.is_some() || matchers().any(|it| it.name == NAME && it.op != MatchOp::NotEqual);
    let naming = &engine.exporter.naming;
    let mut found: Vec<(String, &Column)> = Vec::new();
    for column in &Profile::of(engine).series {
        let mut names = naming.all_names(&column.stem);
        let name = names.find(|name| selector.name.as_ref().is_none_or(|own| own == name) && passes(NAME, name));
        let is_wanted = is_named && column.filter().is_none_or(|(label, value)| passes(label, value));
        found.extend(name.filter(|name| is_wanted && found.iter().all(|(known, _)| known != name)).zip(Some(column)));
    }
    found
}

fn selectors(expr: &Expr) -> Vec<VectorSelector> {
    struct Found(Vec<VectorSelector>);
    impl ExprVisitor for Found {
        type Error = ();
        fn pre_visit(&mut self, expr: &Expr) -> Result<bool, ()> {
            match expr {
                Expr::VectorSelector(selector) => self.0.push(selector.clone()),
                Expr::MatrixSelector(range) => self.0.push(range.vs.clone()),
                _ => {}
            }
            Ok(true)
        }
    }
    let mut found = Found(Vec::new());
    _ = walk_expr(&mut found, expr);
    found.0
}
