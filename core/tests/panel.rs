//! A Grafana panel's frames and options, through the facade.

use proptest::prelude::*;
use replicast_core::{
    Result,
    api::{Level, Notice, PanelOptions, PanelSetup, Preview, Request, Response, Session, Viewport},
};
use serde_json::{Value, json};

const SAMPLES: usize = 61;
const SUM: &str = "sum(vllm:num_requests_running) + sum(vllm:num_requests_waiting)";

/// A query's name and text, a series' labels, and its constant value.
type Frame = (&'static str, &'static str, Value, f64);

fn load(frames: &[Frame], step_seconds: f64) -> Result<Session> {
    let head =
        |(query, expr, labels, _): &Frame| json!({"query": query, "expr": expr, "labels": labels, "samples": SAMPLES});
    let times = (0..SAMPLES).map(|index| 1.8e12 + 1000.0 * step_seconds * index as f64);
    let numbers: Vec<_> = frames.iter().flat_map(|frame| times.clone().chain([frame.3; SAMPLES])).collect();
    let mut session = Session::default();
    session.load_frames(&frames.iter().map(head).collect::<Value>().to_string(), &numbers).map(|_| session)
}

fn set_up(session: &mut Session, options: Value) -> Result<PanelSetup> {
    match session.handle(Request::Panel { options: serde_json::from_value(options).unwrap() })? {
        Response::Panel(setup) => Ok(*setup),
        other => panic!("{other:?}"),
    }
}

/// With the notices about the frames among its own.
fn preview(frames: &[Frame], options: Value) -> Preview {
    let mut session = load(frames, 15.0).unwrap();
    let PanelSetup { settings, warnings, .. } = set_up(&mut session, options).unwrap();
    let notices =
        warnings.into_iter().map(|text| Notice { level: Level::Warning, text, setting: None, suggestion: None });
    match session.handle(Request::Preview { settings, viewport: Viewport::default() }).unwrap() {
        Response::Preview(preview) => Preview { notices: notices.chain(preview.notices).collect(), ..*preview },
        other => panic!("{other:?}"),
    }
}

/// The replicas at the start and at the end, and the cluster's.
fn course(preview: &Preview) -> (i32, i32, Option<i32>) {
    let outcome = preview.outcome.as_ref().unwrap_or_else(|| panic!("{:?}", preview.notices));
    (outcome.initial_replicas, *outcome.chart.desired.last().unwrap(), outcome.chart.actual.last().copied().flatten())
}

fn says(preview: &Preview, text: &str) -> bool {
    preview.notices.iter().any(|notice| notice.text.contains(text))
}

fn pod(labels: &Value, running: f64) -> Vec<Frame> {
    let named = |name: &str| {
        let mut labels = labels.clone();
        labels["__name__"] = name.into();
        labels
    };
    vec![("A", "", named("vllm:num_requests_running"), running), ("A", "", named("vllm:num_requests_waiting"), 0.0)]
}

fn workload(name: &str, running: f64) -> Vec<Frame> {
    pod(&json!({"namespace": "llm", "service": name, "pod": format!("{name}-0")}), running)
}

fn count(name: &str, deployment: &str, replicas: f64) -> Frame {
    let labels = json!({"__name__": name, "namespace": "llm", "deployment": deployment, "pod": "kube-state-metrics-0"});
    ("B", "", labels, replicas)
}

#[test]
fn any_query_for_the_actual_replicas_is_started_from_and_drawn() {
    let signals = [
        workload("chat", 30.0),
        vec![("A", SUM, json!({}), 30.0)],
        pod(&json!({"job": "vllm", "instance": "a:1"}), 30.0),
    ];
    let counts = [
        count("kube_deployment_spec_replicas", "chat", 7.0),
        count("kube_deployment_status_replicas_available", "chat", 7.0),
        ("B", "max(kube_deployment_status_replicas{deployment=\"chat\"})", json!({}), 7.0),
        ("B", "count(vllm:num_requests_running)", json!({}), 7.0),
        ("replicas", "sum(up{job=\"chat\"})", json!({}), 7.0),
    ];
    for (signal, count) in signals.iter().flat_map(|signal| counts.iter().map(move |count| (signal, count))) {
        let preview = preview(&[signal.clone(), vec![count.clone()]].concat(), json!({"target": "10"}));
        assert_eq!(course(&preview), (7, 3, Some(7)), "{signal:?} {count:?}");
        assert_eq!(preview.form.unwrap().max, 14, "{signal:?} {count:?}");
    }
}

#[test]
fn two_workloads_keep_their_own_load_and_replicas() {
    let counts = ["chat", "chat-small"].into_iter().zip([2.0, 4.0]);
    let counts = counts.map(|(name, replicas)| count("kube_deployment_spec_replicas", name, replicas)).collect();
    let frames = [workload("chat", 30.0), workload("chat-small", 10.0), counts].concat();
    assert_eq!(course(&preview(&frames, json!({"target": "10"}))), (2, 3, Some(2)));
    assert_eq!(course(&preview(&frames, json!({"target": "10", "workload": "chat-small"}))), (4, 1, Some(4)));
    assert!(says(&preview(&frames, json!({"workload": "chta"})), "no series of llm/chta"));

    let total =
        [workload("chat", 30.0), workload("chat-small", 10.0), vec![("B", "count(up)", json!({}), 6.0)]].concat();
    let preview = preview(&total, json!({"target": "10"}));
    assert_eq!(course(&preview), (1, 3, None));
    assert!(says(&preview, "actual replicas are left out"));
}

#[test]
fn the_options_say_which_of_several_counts_is_an_aggregated_signals() {
    let counts = [("chat", 2.0), ("code", 4.0)].map(|(name, it)| count("kube_deployment_spec_replicas", name, it));
    let frames = [&[("A", SUM, json!({}), 30.0)], &counts[..]].concat();
    assert!(says(&preview(&frames, json!({})), "actual replicas are left out"));
    let named = preview(&frames, json!({"target": "10", "namespace": "llm", "workload": "code"}));
    assert_eq!((course(&named), says(&named, "left out")), ((4, 3, Some(4)), false));
}

#[test]
fn series_that_may_be_of_two_workloads_are_refused_by_their_label() {
    let served = |model, instance| pod(&json!({"job": "vllm", "model_name": model, "instance": instance}), 1.0);
    let clustered = |cluster| pod(&json!({"namespace": "llm", "pod": "chat-0", "cluster": cluster}), 1.0);
    let summed = |team| vec![("A", SUM, json!({"team": team}), 1.0)];
    for (frames, label) in [
        ([served("small", "a:1"), served("large", "b:1")], "`model_name`"),
        ([clustered("east"), clustered("west")], "`cluster`"),
        ([summed("search"), summed("support")], "`team`"),
    ] {
        assert!(load(&frames.concat(), 15.0).err().unwrap().message.contains(label));
    }
    assert!(load(&[served("small", "a:1"), served("small", "b:1")].concat(), 15.0).is_ok());
}

#[test]
fn the_first_aggregated_query_is_the_signal_and_its_text_names_the_metric() {
    let frames = [("A", "Expr: sum(tgi_queue_size)\nStep: 15s", json!({}), 20.0), ("C", SUM, json!({}), 90.0)];
    let preview = preview(&frames, json!({"target": "10", "max": "20"}));
    assert_eq!(course(&preview).1, 2);
    assert!(says(&preview, "Query C is left out"));
    let form = preview.form.unwrap();
    assert_eq!((&*form.engine.value, &*form.card.id), ("tgi", "queue-size"));
}

#[test]
fn the_warm_up_is_the_longest_window() {
    let warm_up = |behavior| {
        let preview = preview(&workload("chat", 5.0), json!({"behavior": behavior}));
        preview.outcome.unwrap().chart.warm_up_syncs * 15
    };
    assert_eq!(warm_up("scaleUp: {stabilizationWindowSeconds: 60}"), 300);
    assert_eq!(warm_up("  behavior:\n    scaleDown: {stabilizationWindowSeconds: 60}"), 60);
    assert_eq!(warm_up("scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 600}]}"), 600);
}

#[test]
fn a_coarse_step_is_pointed_out() {
    let notices = |step| set_up(&mut load(&workload("chat", 5.0), step).unwrap(), json!({})).unwrap().warnings;
    assert!(notices(15.0).is_empty());
    assert!(notices(120.0)[0].contains("step is 2 min"));
}

#[test]
fn a_bad_option_is_named() {
    for (options, start) in [
        (json!({"target": "$target"}), "The option Target: "),
        (json!({"max": "4.5"}), "The option Maximum replicas: `4.5`"),
        (json!({"hardware": "tpu"}), "The option Hardware: "),
        (json!({"workload": "{a,b}"}), "The option Workload: `{a,b}` is not one value"),
        (json!({"behavior": "scaleUp:\n  window: 3"}), "The option Behavior, line 2: "),
    ] {
        let error = set_up(&mut Session::default(), options).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn the_suggested_query_selects_what_each_metric_of_each_engine_needs() {
    for engine in replicast_core::catalog::engines() {
        let mut session = Session::default();
        let hardware = replicast_core::generate::Hardware::Cpu;
        session.handle(Request::LoadExample { engine: engine.id.clone(), hardware }).unwrap();
        for metric in &engine.exporter.metrics {
            let expr =
                set_up(&mut session, json!({"engine": engine.id, "metric": metric.id})).unwrap().queries.remove(0).expr;
            let answer = session.handle_json(&json!({"query": {"expr": expr}}).to_string());
            assert!(metric.series.iter().all(|stem| answer.contains(stem)), "{expr}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn no_frames_or_options_cause_a_panic(
        numbers in prop::collection::vec(prop_oneof![any::<f64>(), 0.0..1e6, Just(f64::NAN)], 0..13),
        samples in prop_oneof![0..4_usize, Just(usize::MAX)],
        text in "[ $0-9a-z:{}\\n.-]{0,8}",
    ) {
        let head = |query| json!({"query": query, "expr": text, "labels": {}, "samples": samples});
        let mut session = Session::default();
        _ = session.load_frames(&json!([head("A"), head("replicas")]).to_string(), &numbers);
        for options in [PanelOptions::default(), PanelOptions { behavior: text.clone(), ..PanelOptions::default() }] {
            if let Ok(PanelSetup { settings, .. }) = set_up(&mut session, json!(options)) {
                _ = session.replay(&settings, None);
            }
        }
    }
}
