//! Where the adapter and Prometheus are, with nothing left open.

use super::{
    Cluster,
    choices::flag_words,
    given,
    names::{NameRule, shown},
};
use crate::{
    Error, Result,
    config::{Adapter, Form, chart::PrometheusAddress, names::is_label_value},
};

const ADAPTER_NAMESPACE: &str = "monitoring";
const ADAPTER_NAME: &str = "prometheus-adapter";
/// The Prometheus Operator makes this Service for any Prometheus that it runs.
const PROMETHEUS_URL: &str = "http://prometheus-operated.monitoring.svc:9090";
const PROMETHEUS_RELEASE: &str = "prometheus-stack";
/// Where it is in a checkout of OPEA's charts.
const OPEA_CHART: &str = "./chatqna";
const CONFIG_KEY: &str = "config.yaml";
const OUR_CONFIG_MAP: &str = "replicast-rules";

pub(super) struct Site {
    pub adapter_namespace: String,
    /// The adapter's Deployment and Helm release.
    pub adapter_name: String,
    pub adapter_config_map: String,
    pub config_key: String,
    pub our_config_map: String,
    /// The adapter's namespace, where that is known rather than assumed.
    pub our_namespace: Option<String>,
    pub prometheus_url: String,
    pub prometheus_release: String,
    pub opea_chart: String,
}

impl Cluster {
    /// Where Prometheus answers inside the cluster.
    pub fn prometheus(&self) -> Result<String> {
        Site::resolve(self, None).map(|site| site.prometheus_url)
    }
}

impl Site {
    /// The user's word comes first, then what the adapter's fetched ConfigMap or values say.
    pub fn resolve(cluster: &Cluster, base: Option<&Adapter>) -> Result<Self> {
        let fetched = base.iter().flat_map(|base| &base.origins).find_map(|origin| match &origin.form {
            Form::ConfigMap { name, namespace, key } => Some((name.as_str(), namespace.as_deref(), key.as_str())),
            _ => None,
        });
        let adapters_own = fetched.filter(|(name, ..)| *name != OUR_CONFIG_MAP && NameRule::Subdomain.allows(name));
        let check = |rule: NameRule, what, name: Option<&str>| name.map(|name| rule.check(what, name)).transpose();
        let chosen_namespace = given(cluster.adapter_namespace.as_ref());
        let namespace_of = |config_map: Option<(_, Option<_>, _)>| {
            check(NameRule::Label, "adapter's namespace", chosen_namespace.or(config_map.and_then(|it| it.1)))
        };
        // The Helm chart gives its Deployment and ConfigMap one name; plain manifests call the latter `adapter-config`.
        let helm_name = adapters_own.map(|(name, ..)| name).filter(|name| name.ends_with("adapter"));
        let adapter_name = given(cluster.adapter_name.as_ref()).or(helm_name).unwrap_or(ADAPTER_NAME);
        let adapter_config_map = adapters_own.map_or(adapter_name, |(name, ..)| name);
        let suffix = if adapter_config_map == OUR_CONFIG_MAP { "-new" } else { "" };
        let of_values = base.and_then(PrometheusAddress::of).filter(|address| !address.is_broken());
        let of_values = of_values.map(|address| address.joined()).filter(|it| url(it).is_ok() && !it.contains("{{"));
        let prometheus_url = given(cluster.prometheus_url.as_ref()).or(of_values.as_deref());
        Ok(Self {
            adapter_namespace: namespace_of(adapters_own)?.unwrap_or(ADAPTER_NAMESPACE.to_owned()),
            adapter_name: NameRule::Subdomain.check("adapter's name", adapter_name)?,
            adapter_config_map: adapter_config_map.to_owned(),
            config_key: fetched.map_or(CONFIG_KEY, |(.., key)| key).to_owned(),
            our_config_map: format!("{OUR_CONFIG_MAP}{suffix}"),
            our_namespace: namespace_of(fetched)?,
            prometheus_url: url(prometheus_url.unwrap_or(PROMETHEUS_URL))?,
            prometheus_release: release(given(cluster.prometheus_release.as_ref()).unwrap_or(PROMETHEUS_RELEASE))?,
            opea_chart: chart(given(cluster.opea_chart.as_ref()).unwrap_or(OPEA_CHART))?,
        })
    }

    /// The flags of `replicast generate` that lead here.
    pub fn flags(&self) -> Vec<String> {
        let unless = |value: &String, usual: &str| Some(value.clone()).filter(|value| value != usual);
        flag_words([
            ("adapter-namespace", unless(&self.adapter_namespace, ADAPTER_NAMESPACE)),
            ("adapter-name", unless(&self.adapter_name, ADAPTER_NAME)),
            ("prometheus-url", unless(&self.prometheus_url, PROMETHEUS_URL)),
            ("prometheus-release", unless(&self.prometheus_release, PROMETHEUS_RELEASE)),
            ("opea-chart", unless(&self.opea_chart, OPEA_CHART)),
        ])
    }

    pub fn is_prometheus_assumed(&self) -> bool {
        self.prometheus_url == PROMETHEUS_URL
    }

    /// The API server's path to Prometheus, when its URL is that of a Service and so unreachable from a workstation.
    pub fn prometheus_proxy(&self) -> Option<String> {
        let (scheme, rest) = self.prometheus_url.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (host, port) =
            authority.split_once(':').unwrap_or((authority, if scheme == "https" { "443" } else { "80" }));
        let [service, namespace, "svc", ..] = host.split('.').collect::<Vec<_>>()[..] else { return None };
        Some(format!("/api/v1/namespaces/{namespace}/services/{scheme}:{service}:{port}/proxy{path}"))
    }
}

fn url(text: &str) -> Result<String> {
    let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://")).unwrap_or_default();
    if rest.split('/').next().is_some_and(|authority| authority.contains('@')) {
        return Err(Error::new(
            "Prometheus's URL holds a user or password, which would be written into the YAML; leave that out.",
        ));
    }
    if rest.is_empty() || rest.starts_with('/') || rest.contains(|c: char| !c.is_ascii_graphic() || "?#".contains(c)) {
        return Err(Error::new(format!(
            "`{}` is not Prometheus's base URL; write one such as {PROMETHEUS_URL}.",
            shown(text)
        )));
    }
    Ok(text.trim_end_matches('/').to_owned())
}

fn release(text: &str) -> Result<String> {
    if is_label_value(text) {
        return Ok(text.to_owned());
    }
    Err(Error::new(format!(
        "`{}` cannot be Prometheus's release label: use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end.",
        shown(text)
    )))
}

fn chart(text: &str) -> Result<String> {
    if text.starts_with('-') || text.contains(char::is_control) {
        return Err(Error::new(format!(
            "`{}` is not a chart; give its folder or reference, such as {OPEA_CHART}.",
            shown(text)
        )));
    }
    Ok(text.to_owned())
}
