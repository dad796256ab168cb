//! Our reader against `serde_json`'s own.

use proptest::prelude::*;
use replicast_core::{
    api::{Request, Response, Session, Settings},
    json,
};
use serde_json::{Value, json};

#[test]
fn answers_are_read_as_serde_json_reads_them() {
    let mut session = Session::default();
    let experiment = json!({"model": {"name": "m", "text": "a=12, b=0.05, g=0.0005, B=48"}});
    for request in [
        json!({"loadExample": {"engine": "vllm", "hardware": "gaudi"}}),
        json!({"preview": {"settings": {"format": "keda", "replay": {"replicas": 2}}, "viewport": {"width": 90}}}),
        json!({"replay": {}}),
        json!({"capacity": {"experiment": experiment}}),
        json!({"check": {"subject": "preview"}}),
        json!({"guide": {}}),
        json!("checkGuide"),
    ] {
        let text = serde_json::to_string(&session.handle(json::read(&request.to_string()).unwrap()).unwrap()).unwrap();
        assert_eq!(json::read::<Response>(&text).unwrap(), serde_json::from_str(&text).unwrap());
    }
}

#[test]
fn a_misfit_names_its_field() {
    for (request, words) in [
        (json!({"replay": {"settings": {"services": [{"max": 2.5}]}}}), "`max` must be a whole number"),
        (json!({"replay": {"settings": {"services": [{"port": 70000}]}}}), "`port` must be within its range"),
        (json!({"replay": {"settings": {"services": {}}}}), "`services` must be a list"),
        (json!({"preview": {"viewport": {"zoom": [1, 2, 3]}}}), "`zoom` must be a list of 2"),
    ] {
        assert_eq!(json::read::<Request>(&request.to_string()).unwrap_err().to_string(), words);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(9), ..ProptestConfig::default() })]

    #[test]
    fn any_value_in_any_field_is_taken_or_refused_alike(
        field in prop::sample::select(vec!["name", "hardware", "target", "max", "port", "series", "nothing"]),
        value in prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            (-70_000..70_000).prop_map(Value::from),
            any::<u64>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            "cpu|.{0,3}".prop_map(Value::from),
            prop::collection::vec("a?", 0..3).prop_map(Value::from),
        ],
    ) {
        let text = json!({"services": [{field: value}]}).to_string();
        prop_assert_eq!(json::read::<Settings>(&text).ok(), serde_json::from_str(&text).ok());
    }
}
