//! What the adapter's Helm chart adds to the user's values.

use super::{Adapter, Form, Resources, Rule, SeriesFilter, field::Field, tree};

pub const SUBCHART: &str = "prometheus-adapter";

/// The values from which the chart's `deployment.yaml` makes `--prometheus-url`.
pub struct PrometheusAddress {
    pub url: String,
    port: String,
    path: String,
}

impl PrometheusAddress {
    /// Later values win, as for Helm. `None` unless one of them gives the URL.
    pub fn of(adapter: &Adapter) -> Option<Self> {
        let mut address = Self { url: String::new(), port: "9090".to_owned(), path: String::new() };
        let all = adapter.origins.iter().filter(|origin| matches!(origin.form, Form::Values { .. }));
        for node in all.filter_map(|origin| tree::root_of(&origin.text)) {
            let root = Field::root(&node, "");
            let Some(given) = root.peek(SUBCHART).unwrap_or(root).peek("prometheus") else { continue };
            let parts = [("url", &mut address.url), ("port", &mut address.port), ("path", &mut address.path)];
            for (key, part) in parts.into_iter().filter(|(key, _)| given.node.entry(key).is_some()) {
                given.peek(key).and_then(Field::scalar).unwrap_or_default().clone_into(part);
            }
        }
        (!address.url.is_empty()).then_some(address)
    }

    pub fn joined(&self) -> String {
        let Self { url, port, path } = self;
        if self.has_port() { format!("{url}:{port}{path}") } else { format!("{url}{path}") }
    }

    /// The URL has no scheme, or the port lands after a port or a path of its own.
    pub fn is_broken(&self) -> bool {
        let after_host = self.url.split_once("://").map(|(_, rest)| rest.rsplit([']', '@']).next().unwrap_or(rest));
        !self.url.contains("{{") && after_host.is_none_or(|rest| self.has_port() && rest.contains([':', '/']))
    }

    fn has_port(&self) -> bool {
        !matches!(&*self.port, "" | "0" | "false")
    }
}

/// The rules that `rules.default` puts first: for cAdvisor's series and for all others, each for counters and gauges.
pub fn default_rules() -> Vec<Rule> {
    let container = r#"{__name__=~"^container_.*",container!="POD",namespace!="",pod!=""}"#;
    let other = r#"{namespace!="",__name__!~"^container_.*"}"#;
    let rules = [
        (container, None, "^container_(.*)_seconds_total$"),
        (container, Some("^container_.*_seconds_total$"), "^container_(.*)_total$"),
        (container, Some("^container_.*_total$"), "^container_(.*)$"),
        (other, Some(".*_total$"), ""),
        (other, Some(".*_seconds_total"), "^(.*)_total$"),
        (other, None, "^(.*)_seconds_total$"),
    ];
    let rule = |(series_query, excluded, matches): (&str, Option<&str>, &str)| {
        let (resources, series) = if series_query == container {
            (Resources::from_labels(["namespace", "pod"]), r#"<<.Series>>{<<.LabelMatchers>>,container!="POD"}"#)
        } else {
            (
                Resources { template: "<<.Resource>>".to_owned(), ..Resources::default() },
                "<<.Series>>{<<.LabelMatchers>>}",
            )
        };
        let summed = if matches.ends_with("_total$") { format!("rate({series}[5m])") } else { series.to_owned() };
        Rule {
            series_query: series_query.to_owned(),
            series_filters: excluded.map(|pattern| SeriesFilter::IsNot(pattern.to_owned())).into_iter().collect(),
            resources,
            name_matches: matches.to_owned(),
            metrics_query: format!("sum({summed}) by (<<.GroupBy>>)"),
            ..Rule::default()
        }
    };
    rules.into_iter().map(rule).collect()
}
