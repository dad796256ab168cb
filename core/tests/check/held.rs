//! Autoscalers whose queries are sound, and which still do not scale. The inputs are synthetic.

use std::fmt::Write;

use replicast_core::check::{Severity, Stage, State};

use super::{check, holding, ids, of, shapes::scaled_object};

const ACTIVE: &str = "sum(vllm:num_requests_running{}) + sum(vllm:num_requests_waiting{})";
const VALUES: &str = "rules:
  default: false
  custom:
    - seriesQuery: vllm:num_requests_running
      resources: {overrides: {namespace: {resource: namespace}, pod: {resource: pod}}}
      name: {as: running}
      metricsQuery: sum by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})
";
const HPA: &str = "apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: chat, namespace: llm}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: chat}
  maxReplicas: 3
  metrics: [{type: Pods, pods: {metric: {name: running}, target: {type: AverageValue, averageValue: 20}}}]
";
const SERVICE: &str = "kind: Service
metadata: {name: chat, namespace: llm, labels: {app: chat}}
spec: {ports: [{name: http, port: 8000}]}
";

fn with_condition(kind: &str, status: &str, reason: &str, message: &str) -> String {
    format!(
        "{HPA}status:\n  conditions: [{{type: {kind}, status: '{status}', reason: {reason}, message: '{message}'}}]\n"
    )
}

fn monitor(app: &str, port: &str) -> String {
    format!(
        "{HPA}---\n{SERVICE}---\nkind: ServiceMonitor\nmetadata: {{name: chat, namespace: llm}}\n\
         spec: {{selector: {{matchLabels: {{app: {app}}}}}, endpoints: [{{port: {port}}}]}}\n"
    )
}

#[test]
fn each_cause_is_found_and_its_harmless_neighbour_is_not() {
    let keda = scaled_object(ACTIVE, "AverageValue", 20.0);
    let annotated =
        |text| keda.replace("llm}\nspec", &format!("llm, annotations: {{autoscaling.keda.sh/{text}}}}}\nspec"));
    let workload = |kind| format!("{HPA}---\nkind: {kind}\nmetadata: {{name: chat, namespace: llm}}\n");
    let behavior = |direction| format!("{HPA}  behavior: {{{direction}: {{selectPolicy: Disabled}}}}\n");
    let pairs = [
        ("scale-target-not-found", workload("StatefulSet"), workload("Deployment")),
        (
            "scale-target-not-found",
            with_condition("AbleToScale", "False", "FailedGetScale", "not found"),
            with_condition("AbleToScale", "True", "ReadyForNewScale", ""),
        ),
        ("scaling-held", annotated("paused-replicas: '0'"), annotated("paused-scale-in: 'true'")),
        ("scaling-held", annotated("paused: 'yes'"), annotated("paused: 'false'")),
        ("scaling-held", behavior("scaleUp"), behavior("scaleDown")),
        ("scaling-held", format!("{HPA}  minReplicas: 3\n"), format!("{HPA}  minReplicas: 2\n")),
        (
            "held-at-maximum",
            with_condition("ScalingLimited", "True", "TooManyReplicas", ""),
            with_condition("ScalingLimited", "True", "TooFewReplicas", ""),
        ),
        ("address-invalid", keda.replace("http://", ""), keda.replace("http://prometheus:9090", "${PROMETHEUS}")),
        ("monitor-port-missing", monitor("chat", "metrics"), monitor("chat", "http}, {port: sidecar")),
        ("monitor-port-missing", monitor("chat", "'8000'"), monitor("other", "metrics")),
        ("target-out-of-range", HPA.replace("Value: 20", "Value: 20m"), HPA.replace("Value: 20", "Value: 1500m")),
    ];
    for (id, faulty, sound) in pairs {
        let [faulty, sound] = [faulty, sound].map(|yaml| check(&format!("{VALUES}---\n{yaml}")));
        assert_eq!([ids(&faulty, Severity::Warning), ids(&sound, Severity::Warning)], [vec![id], vec![]]);
    }
}

#[test]
fn a_batch_limit_in_the_manifest_bounds_running_requests_but_not_the_queue() {
    let workload = "kind: Deployment\nmetadata: {name: chat, namespace: llm}\n\
        spec: {template: {spec: {containers: [{image: vllm, args: [--max-num-seqs=16]}]}}}\n";
    for (query, findings) in [("sum(vllm:num_requests_running{})", 1), (ACTIVE, 0)] {
        let checked = check(&format!("{}---\n{workload}", scaled_object(query, "AverageValue", 20.0)));
        assert_eq!(ids(&checked, Severity::Warning), vec!["target-out-of-range"; findings], "{query}");
    }
}

#[test]
fn the_chart_adds_a_port_unless_it_is_cleared() {
    for (address, findings) in [
        ("url: 'http://p:9090'", 1),
        ("url: 'http://p/prometheus', port: 80", 1),
        ("url: p", 1),
        ("url: 'http://p:9090/prometheus', port: 0", 0),
        ("url: 'http://p', path: /prometheus", 0),
    ] {
        let checked = check(&format!("{VALUES}prometheus: {{{address}}}\n---\n{HPA}"));
        assert_eq!(ids(&checked, Severity::Warning), vec!["address-invalid"; findings], "{address}");
    }
}

#[test]
fn a_scheme_is_added_only_where_the_port_tells_which() {
    for (address, fixed) in
        [("p:9090", Some("http://p:9090")), ("p:443/x", Some("https://p:443/x")), ("p", None), ("//p:9090", None)]
    {
        let yaml = scaled_object(ACTIVE, "AverageValue", 20.0).replace("http://prometheus:9090", address);
        let fix = check(&yaml).findings.remove(0).fix;
        assert_eq!(fix.as_ref().and_then(|fix| fix.diff[1].rsplit(' ').next()), fixed);
    }
}

#[test]
fn the_conditions_words_tell_which_link_is_broken() {
    for (message, stage) in [
        ("no custom metrics API (custom.metrics.k8s.io) registered", Stage::Adapter),
        ("the server is currently unable to handle the request (get services.custom.metrics.k8s.io)", Stage::Adapter),
        ("the server could not find the metric running for services", Stage::Name),
        ("the server could not find the metric running for services chat", Stage::Quantity),
    ] {
        let checked = check(&with_condition("ScalingActive", "False", "FailedGetObjectMetric", message));
        let broken = checked.traces[0].links.iter().find(|link| link.state == State::Broken);
        assert_eq!(broken.unwrap().stage, stage);
    }
}

/// Two pods that run 32 requests each for ten minutes, and have 13 waiting for the first `queued` scrapes.
fn full_pods(queued: usize) -> String {
    let mut text = String::new();
    for pod in ["chat-7d9c5b6f4-x2k8p", "chat-7d9c5b6f4-m4n5q"] {
        for scrape in 0..40 {
            let time = 1_790_000_000_000 + scrape * 15_000;
            for (name, value) in [("running", 32), ("waiting", if scrape < queued { 13 } else { 0 })] {
                writeln!(text, r#"vllm:num_requests_{name}{{namespace="llm",pod="{pod}"}} {value} {time}"#).unwrap();
            }
        }
    }
    text
}

#[test]
fn a_lasting_queue_is_a_finding_only_below_the_target() {
    for (queued, target, findings) in [(20, 120.0, 1), (20, 46.0, 1), (20, 44.0, 0), (6, 120.0, 0)] {
        let checked =
            holding(Some(&full_pods(queued))).check(&of(&scaled_object(ACTIVE, "AverageValue", target))).unwrap();
        assert_eq!(ids(&checked, Severity::Warning), vec!["queue-below-target"; findings], "{queued} {target}");
    }
}

#[test]
fn a_queue_has_no_ceiling_but_a_target_can_still_be_out_of_reach() {
    let queue = format!("{}---\n{HPA}", VALUES.replace("requests_running", "requests_waiting"));
    for (target, data, is_found) in
        [("5M", false, true), ("1Gi", false, true), ("14000", true, true), ("12000", true, false)]
    {
        let mut session = holding(data.then(|| full_pods(20)).as_deref());
        let checked = session.check(&of(&queue.replace("Value: 20", &format!("Value: {target}")))).unwrap();
        assert_eq!(ids(&checked, Severity::Warning).contains(&"target-out-of-range"), is_found, "{target}");
    }
}

#[test]
fn a_workload_that_the_data_has_under_a_similar_name_is_blamed_on_the_reference() {
    for (name, is_blamed) in [("caht", true), ("embeddings", false)] {
        let yaml =
            format!("{VALUES}---\n{}", HPA.replace("Deployment, name: chat", &format!("Deployment, name: {name}")));
        let checked = holding(Some(&full_pods(0))).check(&of(&yaml)).unwrap();
        let finding = checked.findings.iter().find(|finding| finding.id == "series-not-found").unwrap();
        let line = yaml.lines().nth(finding.location.line as usize - 1).unwrap();
        assert_eq!(line.contains("scaleTargetRef"), is_blamed, "{name}");
        assert_eq!(finding.fix, None);
    }
}

#[test]
fn a_fix_that_changes_no_decision_names_the_fault_behind_it() {
    let values = VALUES.replace("sum by (<<.GroupBy>>)", "sum");
    let yaml = format!("{values}---\n{}", HPA.replace("{name: running}", "{name: runing}"));
    let checked = holding(Some(&full_pods(0))).check(&of(&yaml)).unwrap();
    let replay = checked.findings[0].fix.clone().unwrap().replay.unwrap();
    let next = holding(Some(&full_pods(0))).check(&of(&yaml.replace("runing", "running"))).unwrap();
    assert!(replay.after.headline.ends_with(&next.findings[0].message), "{}", replay.after.headline);
}

#[test]
fn a_description_of_an_hpa_is_answered_with_the_command_that_gives_its_spec() {
    for text in [
        "Name:        chat\nReference:   Deployment/chat\n",
        "NAME REFERENCE TARGETS MINPODS\nchat Deployment/chat <unknown>/20 1\n",
    ] {
        let error = replicast_core::api::document("paste", text.as_bytes()).unwrap_err();
        assert!(error.message.contains("kubectl get hpa -o yaml"), "{error}");
    }
}
