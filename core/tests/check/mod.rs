mod cases;
mod cluster;
mod held;
mod manual;
mod shapes;

use replicast_core::{
    api::{CheckRequest, LoadMode, Session, Settings},
    check::{Checked, Severity},
    config::Document,
};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases/check");

fn case_file(case: &str, name: &str) -> Option<String> {
    std::fs::read_to_string(format!("{CASES}/{case}/{name}")).ok()
}

fn case_names() -> Vec<String> {
    let folders = std::fs::read_dir(CASES).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn holding(data: Option<&str>) -> Session {
    let mut session = Session::default();
    if let Some(data) = data {
        session.load("data", data.as_bytes(), LoadMode::Replace).unwrap();
    }
    session
}

fn of(yaml: &str) -> CheckRequest {
    let configs = vec![Document { name: "config.yaml".into(), text: yaml.into() }];
    CheckRequest { settings: Settings { configs, ..Settings::default() }, ..CheckRequest::default() }
}

fn check(yaml: &str) -> Checked {
    Session::default().check(&of(yaml)).unwrap()
}

fn ids(checked: &Checked, up_to: Severity) -> Vec<&str> {
    checked.findings.iter().filter(|finding| finding.severity <= up_to).map(|finding| &*finding.id).collect()
}
