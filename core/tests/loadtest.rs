//! The readers of load-test results.

use std::{env, fs, path::Path};

use proptest::prelude::*;
use replicast_core::loadtest::{self, Load, Measure, Run, Statistic, Tool};

pub fn recorded(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/recorded/vllm-cpu").join(name)).unwrap()
}

/// Other people's results by name, if their folder is given.
pub fn real() -> Vec<(String, Vec<u8>)> {
    let Some(folder) = env::var_os("REPLICAST_REAL_DIR") else {
        eprintln!("skipped: REPLICAST_REAL_DIR is not set");
        return Vec::new();
    };
    let paths = fs::read_dir(Path::new(&folder).join("bench")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

fn runs(bytes: impl AsRef<[u8]>) -> Vec<Run> {
    loadtest::read("file", bytes.as_ref()).unwrap().runs
}

fn fault(bytes: impl AsRef<[u8]>) -> String {
    loadtest::read("file", bytes.as_ref()).unwrap_err().to_string()
}

const MEAN: Option<Statistic> = Some(Statistic::Mean);
const P99: Option<Statistic> = Some(Statistic::Percentile(990));

pub const LLM_LOAD_TEST: &str = r#"{
  "results": [{"input_text": "a private prompt, NaN", "ttft": NaN}, {"output_text": "a private answer"}],
  "config": {"load_options": {"type": "constant", "concurrency": 4, "duration": 20},
             "plugin_options": {"model_name": "flan", "authorization": "private-token"}},
  "summary": {"tpot": {"mean": 25.0, "percentile_99": 31.0}, "itl": {"mean": 20.0, "min": NaN, "max": null},
              "ttft": {"mean": 120.0}, "output_tokens": {"mean": 20}, "throughput": 160.0,
              "total_requests": 162, "total_failures": 2, "full_duration": 20.0}
}"#;

const TABLE: &str =
    "release,model,runtime,load,KPI,value\n2.9,flan,tgis,4,ttft_p99_s,0.25\n2.9,flan,tgis,4,throughput,1200.5\n";

#[test]
fn reads_a_recorded_vllm_benchmark() {
    let [run] = &runs(recorded("bench/baseline-1.json.gz"))[..] else { panic!("one run") };
    assert_eq!((run.tool, &run.load), (Tool::VllmBench, &Load::Concurrency(12.0)));
    assert_eq!(run.value(&Measure::Throughput, None), Some(271.812_084_534_423_04));
    assert_eq!(run.value(&Measure::Itl, P99), Some(118.652_674_439_799_77));
    assert_eq!(run.traffic.output_tokens, Some(4853.0 / 120.0));
}

#[test]
fn llm_load_test_keeps_its_meanings_and_none_of_its_text() {
    let [run] = &runs(LLM_LOAD_TEST)[..] else { panic!("one run") };
    assert_eq!(run.value(&Measure::Tpot, MEAN), Some(20.0));
    assert_eq!(run.value(&Measure::TpotWithFirstToken, P99), Some(31.0));
    assert_eq!((run.value(&Measure::Failures, None), run.traffic.requests_per_second), (Some(2.0), Some(8.0)));
    assert!(!format!("{run:?}").contains("private"));
}

#[test]
fn appended_vllm_results_are_several_runs() {
    let line = |rate: &str| {
        format!(r#"{{"request_rate": {rate}, "request_throughput": 2, "num_prompts": 9, "completed": 7}}"#)
    };
    let all = runs([line("2.0"), line("\"inf\""), line("Infinity")].join("\n"));
    assert_eq!(all.iter().map(|run| run.load.label()).collect::<Vec<_>>(), ["2 req/s", "unbounded", "unbounded"]);
    assert_eq!(all[0].value(&Measure::Failures, None), Some(2.0));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = runs(TABLE);
    assert_eq!(clean[0].value(&Measure::Ttft, P99), Some(250.0));
    let european = TABLE.replace(',', ";").replace("0.25", "0,25").replace("1200.5", "1200,5");
    let utf16: Vec<u8> = format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let titled = format!("KPIs of the release\r\n\r\n{}", TABLE.replace('\n', "\r\n"));
    let fenced = format!("```csv\n{TABLE}\n```");
    for saved in [
        european.into_bytes(),
        utf16,
        titled.into_bytes(),
        fenced.into_bytes(),
        TABLE.replace("1200.5", "\"1,200.5\"").into(),
    ] {
        assert_eq!(runs(saved), clean);
    }
}

#[test]
fn a_kpi_that_comes_again_is_a_repeat() {
    let all = runs(format!("{TABLE}2.9,flan,tgis,4,throughput,1100\n"));
    assert_eq!(all.iter().map(|run| run.readings.len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn a_period_of_prometheus_data_obeys_littles_law() {
    let all = runs(fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../public/examples/vllm-cpu.json")).unwrap());
    let busy: Vec<_> = all.iter().filter(|run| run.concurrency() >= Some(4.0)).collect();
    assert!(!busy.is_empty());
    for run in busy {
        let in_flight = run.traffic.requests_per_second.unwrap() * run.typical_seconds(&Measure::Latency).unwrap();
        assert!((in_flight / run.concurrency().unwrap() - 1.0).abs() < 0.25, "{in_flight} at {:?}", run.load);
    }
}

#[test]
fn other_files_and_cut_off_ones_are_named() {
    assert!(fault(&LLM_LOAD_TEST[..300]).contains("file, line 5: The JSON is cut off"));
    assert!(fault(&TABLE[..TABLE.len() - 12]).contains("file, line 3: The text is cut off"));
    assert!(fault(TABLE.replace("0.25", "fast")).contains("line 2: `fast` is not a number"));
    for other in ["{\"name\": \"package\"}", "Dear reader,\nhello", "TIMESTAMP,ContextTokens\n1,2\n", "\0\u{1}"] {
        assert!(fault(other).starts_with("file: This is not a load test's result"), "{other}");
    }
    assert!(fault("vllm:num_requests_running 3\n").contains("one /metrics scrape"));
}

#[test]
fn every_real_file_loads() {
    for (name, bytes) in real() {
        let all = runs(bytes);
        assert!(all.iter().all(|run| run.value(&Measure::Throughput, None) > Some(0.0)), "{name}");
        let first_token = all[0].typical_seconds(&Measure::Ttft).unwrap();
        assert!((0.01..0.5).contains(&first_token), "{name}: {first_token}");
        assert!(all.iter().all(|run| run.concurrency() > Some(0.9)), "{name}");
        assert_eq!(all[0].model.is_empty(), name.contains("t4-rate-sweep"), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(8), ..Default::default() })]

    #[test]
    fn damage_never_panics(is_json: bool, at in 0..600usize, length in 0..40usize, patch: Vec<u8>) {
        let mut bytes = if is_json { LLM_LOAD_TEST } else { TABLE }.as_bytes().to_vec();
        let at = at % bytes.len();
        bytes.splice(at..(at + length).min(bytes.len()), patch.into_iter().take(4));
        if let Err(error) = loadtest::read("file", &bytes) {
            prop_assert_eq!(error.file.as_deref(), Some("file"));
        }
    }
}
