use replicast_core::api::Holding;

use super::*;

fn after(actions: impl IntoIterator<Item = Action>) -> Rc<State> {
    actions.into_iter().fold(Rc::default(), State::reduce)
}

fn choose(edit: fn(&mut Choices)) -> Action {
    Action::Choose(Box::new(edit))
}

fn config(name: &str, holds: &[Holding]) -> Config {
    Config { document: Document { name: name.into(), text: name.into() }, holds: holds.into(), names: Vec::new() }
}

#[test]
fn a_new_engine_drops_the_metric_and_the_target_but_not_the_limits() {
    let state = after([
        choose(|choices| choices.metric = Some("kv-cache".into())),
        choose(|choices| (choices.target, choices.max) = (Some(0.5), Some(9))),
        choose(|choices| choices.engine = Some("tgi".into())),
    ]);
    assert_eq!(state.choices(), Choices { engine: Some("tgi".into()), max: Some(9), ..Choices::default() });
}

#[test]
fn yaml_supersedes_only_earlier_yaml_that_holds_nothing_more() {
    let state = after([
        Action::ConfigsLoaded(
            vec![config("old", &[Holding::Autoscaler]), config("both", &[Holding::Autoscaler, Holding::AdapterRules])],
            Route::Preview,
        ),
        Action::ConfigsLoaded(
            vec![config("a", &[Holding::Autoscaler]), config("b", &[Holding::Autoscaler])],
            Route::Preview,
        ),
    ]);
    let names: Vec<_> = state.settings().configs.into_iter().map(|document| document.name).collect();
    assert_eq!(names, ["both", "a", "b"]);
    let kept = state.reduce(Action::KeepReplaced);
    assert_eq!(kept.configs.iter().map(|it| &it.document.name).collect::<Vec<_>>(), ["old", "both", "a", "b"]);
}

#[test]
fn an_answer_about_earlier_data_is_ignored() {
    let refusal = |revision| Action::Previewed(revision, Err(Error::new("No.")));
    let loaded = || Action::ExampleLoaded(Ok(()));
    assert!(after([loaded(), loaded(), refusal(1)]).problem.is_none());
    assert!(after([loaded(), loaded(), refusal(2)]).problem.is_some());
}

#[test]
fn removing_a_service_keeps_the_selected_one_selected() {
    let named = |name: &str| Choices { name: Some(name.into()), ..Choices::default() };
    let state = after([
        choose(|choices| choices.hardware = Some(Hardware::Gaudi)),
        Action::AddServices(vec![named("embedder"), named("reranker")]),
        Action::RemoveService(0),
    ]);
    assert_eq!(state.settings.services.len(), 2);
    assert_eq!(state.choices(), Choices { hardware: Some(Hardware::Gaudi), ..named("embedder") });
}
