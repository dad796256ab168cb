//! Detection and generation: from series and choices to YAML, and back.

mod catalog;
mod detection;
mod formats;
mod manifests;
mod round_trip;
mod values;

use std::path::Path;

use replicast_core::{
    config::{Document, Setup},
    generate::{self, Choices, Cluster, Format, Output, Plan},
    ingest::{self, Data, Input},
    series::SeriesSet,
};

fn choices(json: serde_json::Value) -> Choices {
    serde_json::from_value(json).unwrap()
}

fn plan(choices: &Choices) -> Plan {
    Plan::resolve(choices, None, &Setup::default()).unwrap()
}

fn output(plans: &[Plan], format: Format) -> Output {
    generate::output(plans, format, &Cluster::default(), None).unwrap()
}

fn parse(yaml: &str) -> Setup {
    Setup::parse(&[Document { name: "generated".into(), text: yaml.into() }])
        .unwrap_or_else(|error| panic!("{error}\n{yaml}"))
}

fn read(bytes: &[u8]) -> SeriesSet {
    match ingest::read(bytes).unwrap() {
        Input::Data(Data::Timed { series, .. }) => series,
        Input::Data(Data::Scrapes(mut scrapes)) => scrapes.remove(0),
        Input::Config(text) => panic!("not data: {text}"),
    }
}

fn read_file(path: &Path) -> SeriesSet {
    read(&std::fs::read(path).unwrap())
}

fn recorded(name: &str) -> SeriesSet {
    read_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/recorded/vllm-cpu").join(name))
}
