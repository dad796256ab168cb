//! What a workload's manifest and the adapter's values change in the defaults.

use replicast_core::generate::{self, Cluster, Format, Plan};
use serde_json::json;

use super::{choices, parse, plan};

const ENV: &str = "[{name: N, value: '12'}, {name: MAX_CONCURRENT_REQUESTS, value: '16'}]";

#[test]
fn the_recommended_target_stays_below_what_a_pod_can_take() {
    for (image, args, preset, target) in [
        ("vllm", "--max-num-seqs, '32'", "recommended", 16.0),
        ("vllm", "--max_num_seqs=128", "recommended", 64.0),
        ("vllm", "--max-num-seqs=256", "recommended", 120.0),
        ("vllm", "--max-num-seqs=32", "opea", 120.0),
        ("vllm", "--max-num-seqs=256, --max-num-seqs=8", "recommended", 4.0),
        ("vllm", "--max-num-seqs, $(N)", "recommended", 6.0),
        ("vllm", r#""vllm serve --max-num-seqs 256 # --max-num-seqs 4""#, "recommended", 120.0),
        ("vllm", "--max-num-seqs=16, --data-parallel-size=8", "recommended", 120.0),
        ("vllm", "--max-num-seqs=1", "recommended", 1.0),
        ("huggingface/text-generation-inference", "", "recommended", 8.0),
        ("sglang", "--max-running-requests=48", "recommended", 24.0),
        ("huggingface/text-generation-inference", "--max-concurrent-requests=64", "recommended", 32.0),
    ] {
        let setup = parse(&format!(
            "kind: Deployment\nmetadata: {{name: chat}}\nspec: {{template: {{spec: {{containers: [{{image: {image}, args: [{args}], env: {ENV}}}]}}}}}}"
        ));
        let plan = Plan::resolve(&choices(json!({"hardware": "nvidia", "preset": preset})), None, &setup).unwrap();
        assert_eq!(plan.target, target, "{args}");
    }
}

#[test]
fn the_steps_ask_the_prometheus_that_the_values_name() {
    let base = parse("prometheus: {url: 'http://thanos.metrics.svc', port: 10902}\nrules: {default: false}").adapter;
    let plans = [plan(&choices(json!({})))];
    let output = generate::output(&plans, Format::AdapterValues, &Cluster::default(), base.as_ref()).unwrap();
    assert!(output.steps.iter().any(|step| step.command.contains("namespaces/metrics/services/http:thanos:10902")));
}
