//! The same faults in other shapes, and sound queries that look like them.

use replicast_core::check::{Severity, State};

use super::{case_file, check, ids};

const OWN: &str = r#"{namespace="llm",pod=~"chat-.*"}"#;

pub fn scaled_object(query: &str, kind: &str, threshold: f64) -> String {
    format!(
        "apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{name: chat, namespace: llm}}
spec:
  scaleTargetRef: {{name: chat}}
  minReplicaCount: 1
  triggers:
    - type: prometheus
      metricType: {kind}
      metadata:
        serverAddress: http://prometheus:9090
        ignoreNullValues: 'false'
        threshold: '{threshold}'
        query: >-
          {}
",
        query.replace("{}", OWN)
    )
}

#[test]
fn a_fault_is_told_from_the_parsed_query() {
    let (total, each) = ("AverageValue", "Value");
    let ratio = |divisor: &str| format!("sum(rate(te_request_queue_duration_sum{{}}[2m])) / {divisor}");
    let count = "sum(rate(te_request_queue_duration_count{}[2m]))";
    let quantile =
        |grouping| format!("histogram_quantile(0.9, sum {grouping} (rate(tgi_request_duration_bucket{{}}[2m]))) > 0");
    let cases = [
        ("", "sum(vllm:num_requests_running{}) + sum(vllm:num_requests_waiting{})".into(), total, 20.0),
        ("", "sum(rate(tgi_request_count{}[1m]))".into(), total, 2.0),
        ("", "sum(tgi_request_count{}) - sum(tgi_request_success{})".into(), total, 8.0),
        ("", ratio(&format!("clamp_min({count}, 1e-9)")), each, 0.1),
        ("", quantile("by (le)"), each, 5.0),
        ("", "100 * avg(vllm:kv_cache_usage_perc{})".into(), each, 70.0),
        ("raw-counter", "SUM(tgi_request_count{})".into(), total, 2.0),
        ("wrong-function-for-type", "sum(irate(vllm:num_requests_running{}[1m]))".into(), total, 2.0),
        ("wrong-function-for-type", "sum(deriv(vllm:generation_tokens_total{}[1m]))".into(), total, 200.0),
        ("biased-denominator", ratio(&format!("({count} + 0.5)")), each, 0.1),
        ("biased-denominator", ratio(&format!("clamp_min({count}, 1)")), each, 0.1),
        ("nan-when-idle", ratio(count), each, 0.1),
        ("histogram-missing-le", quantile("by (namespace)"), each, 5.0),
        ("double-division", "max(vllm:kv_cache_usage_perc{})".into(), total, 0.7),
        ("total-with-value-target", "sum(rate(tgi_request_count{}[1m]))".into(), each, 2.0),
        ("target-out-of-range", "avg(sglang:token_usage{})".into(), each, 70.0),
        ("target-near-cap", "avg(vllm:kv_cache_usage_perc{})".into(), each, 0.95),
        ("multiple-series", "sum by (pod) (rate(tgi_request_count{}[1m]))".into(), total, 2.0),
        ("queue-only-signal", "sum(sglang:num_queue_reqs{})".into(), total, 5.0),
        ("query-not-scoped", "sum(rate(tgi_request_count[1m]))".into(), total, 2.0),
        ("namespace-mismatch", r#"sum(rate(tgi_request_count{namespace="prod"}[1m]))"#.into(), total, 2.0),
        ("missing-data-reads-zero", "sum(rate(tgi_request_count{}[1m])) or on() vector(0)".into(), total, 2.0),
        ("pinned-to-one-pod", r#"sum(rate(tgi_request_count{pod="chat-7d9c5b6f4-x2k8p"}[1m]))"#.into(), total, 2.0),
        ("", "rate(sum(tgi_request_count{})[2m:1m])".into(), total, 2.0),
        ("rate-window-too-short", "rate(sum(tgi_request_count{})[1m:1m])".into(), total, 2.0),
        ("config-invalid", "sum(rate(tgi_request_count{}[1m])".into(), total, 2.0),
    ];
    let found = cases.map(|(id, query, kind, threshold): (_, String, _, _)| {
        (id, ids(&check(&scaled_object(&query, kind, threshold)), Severity::Warning).join(" "), query)
    });
    let wrong: Vec<_> = found.iter().filter(|(id, found, _)| id != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_finding_marks_its_text_and_a_comment_silences_it() {
    let yaml = scaled_object("sum(delta(tgi_request_count{}[1m]))", "AverageValue", 2.0);
    let finding = &check(&yaml).findings[0];
    assert_eq!((finding.location.line, finding.location.column, &*finding.excerpt.marked), (15, 15, "delta"));
    for (comment, silenced) in [("wrong-function-for-type -- known", 1), ("raw-counter", 0)] {
        let checked =
            check(&yaml.replace("        query:", &format!("        # replicast: ignore {comment}\n        query:")));
        assert_eq!((checked.silenced, checked.findings.len()), (silenced, 1 - silenced));
    }
}

#[test]
fn an_hpa_alone_has_no_healthy_link_and_asks_for_the_rules() {
    let yaml = case_file("sum-without-group-by", "config.yaml").unwrap();
    let checked = check(yaml.split("---").find(|part| part.contains("HorizontalPodAutoscaler")).unwrap());
    assert!(checked.findings.is_empty() && checked.skipped.iter().any(|it| it.reason.contains("adapter's rules")));
    assert!(checked.summary.contains("add the adapter's rules"));
    assert!(checked.traces[0].links.iter().all(|link| link.state == State::Unseen));
}

#[test]
fn objects_that_work_against_each_other_are_found() {
    let ours = scaled_object("sum(rate(tgi_request_count{}[1m]))", "AverageValue", 2.0);
    let hpa = |version, target| {
        format!(
            "apiVersion: autoscaling/{version}\nkind: HorizontalPodAutoscaler\nmetadata: {{name: other, namespace: llm}}\nspec:\n  \
             scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: {target}}}\n  maxReplicas: 3\n"
        )
    };
    let deployment = |name, replicas| {
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}, namespace: llm}}\nspec:\n  {replicas}\n  \
             template: {{spec: {{containers: [{{name: a, image: b}}]}}}}\n"
        )
    };
    let kserve = "apiVersion: serving.kserve.io/v1beta1\nkind: InferenceService\nmetadata:\n  name: llama\n---\n";
    for (id, more) in [
        ("several-autoscalers", hpa("v2", "chat")),
        ("api-version-removed", hpa("v2beta2", "web")),
        ("replicas-committed", deployment("chat", "replicas: 2")),
        ("resource-request-missing", hpa("v2", "web") + "---\n" + &deployment("web", "")),
        ("kserve-clash", kserve.to_owned() + &hpa("v2", "llama-predictor")),
    ] {
        assert_eq!(ids(&check(&format!("{ours}---\n{more}")), Severity::Warning), [id]);
    }
}

#[test]
fn what_a_cluster_accepts_is_no_fault() {
    let annotated = "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata:\n  name: chat\n  annotations:\n    \
        autoscaling.alpha.kubernetes.io/metrics: '[]'\nspec: {scaleTargetRef: {kind: Deployment, name: chat}, maxReplicas: 3}\n";
    let checked = check(annotated);
    assert!(checked.findings.is_empty() && checked.skipped[0].reason.contains("annotation"));

    let of_nodes = "rules:\n- seriesQuery: node_load1\n  resources: {overrides: {instance: {resource: node}}}\n  \
        metricsQuery: avg by (<<.GroupBy>>) (<<.Series>>{<<.LabelMatchers>>})\n";
    assert_eq!(ids(&check(of_nodes), Severity::Info), [""; 0]);
}

#[test]
fn text_that_an_alias_repeats_gets_no_fix() {
    let plain = scaled_object("avg(vllm:kv_cache_usage_perc{})", "Value", 80.0);
    let shared = plain.replace("threshold: '80'", "threshold: &t '80'")
        + "    - {type: cpu, metricType: Utilization, metadata: {value: *t}}\n";
    assert_eq!([plain, shared].map(|yaml| check(&yaml).findings[0].fix.is_some()), [true, false]);
}

#[test]
fn a_group_that_runs_into_letters_gets_its_braces() {
    let yaml = "rules:
- seriesQuery: jobs_total
  resources: {overrides: {namespace: {resource: namespace}, pod: {resource: pod}}}
  name: {matches: '(.*)_total', as: '$1_per_second'}
  metricsQuery: sum by (<<.GroupBy>>) (rate(<<.Series>>{<<.LabelMatchers>>}[2m]))
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: w}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w}
  maxReplicas: 3
  metrics: [{type: Pods, pods: {metric: {name: jobs_per_second}, target: {type: AverageValue, averageValue: 2}}}]
";
    let finding = &check(yaml).findings[0];
    assert_eq!((&*finding.id, finding.location.line), ("metric-not-served", 4));
    assert!(finding.fix.as_ref().unwrap().diff[1].contains("${1}_per_second"));
}

#[test]
fn a_pattern_that_takes_a_neighbours_pods_is_found() {
    let ours = scaled_object("sum(rate(tgi_request_count{}[1m]))", "AverageValue", 2.0);
    let beside = |name| format!("{ours}---\n{}", ours.replace("chat", name));
    assert_eq!(ids(&check(&beside("chat-rerank")), Severity::Warning), ["query-not-scoped"]);
    assert_eq!(ids(&check(&beside("chatter")), Severity::Warning), [""; 0]);
}
