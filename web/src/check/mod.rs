//! The Check page: the user's YAML on the left, its findings and each metric's chain on the right.

mod card;
mod finding;
mod sources;
mod trace;

use std::rc::Rc;

pub use card::{FindingsCard, FindingsView};
use replicast_core::{
    Result,
    api::{CheckGuide, CheckRequest, CheckSubject, Request, Response, Settings},
    check::{Checked, Severity},
    config::Document,
};
use sources::{Collect, Sources};
use web_sys::HtmlElement;
use yew::{platform::spawn_local, prelude::*};

use crate::{
    backend::use_answer,
    preview::{DataCard, StoreProps},
    state::{Action, Source, Store},
    ui::Prose,
};

/// A check, and the request that it answers.
type Answer = Rc<(CheckRequest, Result<Checked>)>;

#[component]
pub fn CheckPage(StoreProps { store }: &StoreProps) -> Html {
    let guide = use_guide(store);
    let fixed_example = use_state(|| None::<Vec<Document>>);
    let before_fix = use_state(|| None::<Vec<Document>>);
    let headline = use_node_ref();
    let is_example = store.configs.is_empty();
    let request = if is_example {
        let configs = Option::clone(&fixed_example).or(guide.as_ref().map(|guide| vec![guide.example.clone()]));
        let settings = |configs| Settings { configs, ..Settings::default() };
        configs.map(|configs| CheckRequest { settings: settings(configs), subject: CheckSubject::Example })
    } else {
        Some(CheckRequest { settings: store.settings(), subject: CheckSubject::Configs })
    };
    let answer = use_check(store, request.clone());
    use_effect_with(store.configs.len(), {
        let before_fix = before_fix.setter();
        move |_| before_fix.set(None)
    });
    let (Some(guide), Some(request)) = (guide, request) else { return html! { <main /> } };

    let rewrite = if is_example {
        let fixed_example = fixed_example.setter();
        Callback::from(move |documents| fixed_example.set(Some(documents)))
    } else {
        store.callback(Action::RewriteConfigs)
    };
    let on_edit = {
        let (before_fix, rewrite) = (before_fix.setter(), store.callback(Action::RewriteConfigs));
        Callback::from(move |documents| {
            before_fix.set(None);
            rewrite.emit(documents);
        })
    };
    // The button that was pressed goes away, and would take the keyboard's place with it.
    let rewrite = rewrite.reform({
        let headline = headline.clone();
        move |documents| {
            headline.cast::<HtmlElement>().map(|headline| headline.focus());
            documents
        }
    });
    let undo = Option::clone(&before_fix).map(|documents| {
        let before_fix = before_fix.setter();
        rewrite.reform(move |_| {
            before_fix.set(None);
            documents.clone()
        })
    });
    // A finding's index holds only for the text that it was found in.
    let is_current = answer.as_ref().is_some_and(|answer| answer.0 == request);
    let on_fix = is_current.then(|| fixer(store, &request, rewrite, before_fix.setter()));
    html! {
        <main class="check">
            <div class="column">
                <Sources {store} documents={request.settings.configs.clone()} {on_edit} />
                <DataCard {store} title="2 · Data" hides_example=true />
                <Collect commands={guide.collect.clone()} />
            </div>
            <div class="column" aria-busy={(!is_current).to_string()}>
                if is_example && matches!(store.source, Source::Own(_)) {
                    <ul class="notices">
                        <li class="question">{"Your data is loaded. Now paste your YAML: until then, the findings below are the example's."}</li>
                    </ul>
                }
                {match answer.as_ref().map(|answer| &answer.1) {
                    None => html! { <section class="card"><p class="muted">{"Checking…"}</p></section> },
                    Some(Err(error)) => html! {
                        <ul class="notices"><li class="error" role="alert"><Prose text={error.to_string()} /></li></ul>
                    },
                    Some(Ok(checked)) => html! {
                        <>
                            {findings(checked, &guide, is_example, on_fix.as_ref(), undo, &headline)}
                            {trace::card(checked)}
                        </>
                    },
                }}
            </div>
        </main>
    }
}

fn findings(
    checked: &Checked,
    guide: &CheckGuide,
    is_example: bool,
    on_fix: Option<&Callback<Option<usize>>>,
    undo: Option<Callback<MouseEvent>>,
    headline: &NodeRef,
) -> Html {
    /// More would only slow the page: the first are the most severe, and the rest follow as they are fixed.
    const MOST_SHOWN: usize = 100;
    let fixable = checked.findings.iter().filter(|finding| finding.fix.is_some()).count();
    let item = |(index, found): (usize, &replicast_core::check::Finding)| {
        let about = guide.checks.iter().find(|about| about.id == found.id);
        finding::in_full(found, about, on_fix.map(|fix| fix.reform(move |_| Some(index))))
    };
    let is_clean = checked.findings.iter().all(|finding| finding.severity == Severity::Info);
    html! {
        <section class="card result-card" aria-label="Findings">
            <div class="card-head">
                <h1 ref={headline} tabindex="-1" aria-live="polite">{&checked.summary}</h1>
                <div class="buttons">
                    if let Some(onclick) = undo {
                        <button type="button" {onclick}>{"Undo the fix"}</button>
                    }
                    if fixable > 1 {
                        <button type="button" class="primary" onclick={on_fix.map(|fix| fix.reform(|_| None))}>{"Fix all"}</button>
                    }
                </div>
            </div>
            if is_example {
                <p class="muted">
                    <span class="badge question">{"Synthetic example"}</span>
                    {" A Triton rule that under-reports its queue. Paste your own YAML anywhere on this page."}
                </p>
            } else if is_clean && !checked.skipped.is_empty() {
                <p class="muted">{"Some checks could not run; they are listed below, with what they need."}</p>
            }
            if checked.silenced > 0 {
                <p class="muted">{checked.silenced}{" silenced by a comment."}</p>
            }
            <ul class="findings">{for checked.findings.iter().enumerate().take(MOST_SHOWN).map(item)}</ul>
            if checked.findings.len() > MOST_SHOWN {
                <p class="muted">{"The first "}{MOST_SHOWN}{" are shown; the command line lists them all."}</p>
            }
        </section>
    }
}

fn fixer(
    store: &Store,
    request: &CheckRequest,
    rewrite: Callback<Vec<Document>>,
    before_fix: UseStateSetter<Option<Vec<Document>>>,
) -> Callback<Option<usize>> {
    let (store, check) = (store.clone(), request.clone());
    Callback::from(move |finding| {
        let (store, check, rewrite, before_fix) = (store.clone(), check.clone(), rewrite.clone(), before_fix.clone());
        spawn_local(async move {
            match store.backend.ask(&Request::Fix { check: check.clone(), finding }).await {
                Ok(Response::Fix(fixed)) => {
                    before_fix.set(Some(check.settings.configs));
                    rewrite.emit(fixed.documents);
                }
                other => store.dispatch(Action::SetMishap(other.err())),
            }
        });
    })
}

#[hook]
fn use_guide(store: &Store) -> Option<Rc<CheckGuide>> {
    let guide = use_state(|| None);
    let set_guide = guide.setter();
    let on_answer = Callback::from(move |(_, answer)| {
        if let Ok(Response::CheckGuide(answer)) = answer {
            set_guide.set(Some(Rc::new(answer)));
        }
    });
    use_answer(&store.backend, Some(Request::CheckGuide), 0, on_answer);
    Option::clone(&guide)
}

#[hook]
fn use_check(store: &Store, request: Option<CheckRequest>) -> Option<Answer> {
    let answer = use_state(|| None);
    let (set_answer, asked) = (answer.setter(), request.clone().unwrap_or_default());
    let on_answer = Callback::from(move |(_, answer)| match answer {
        Ok(Response::Check(checked)) => set_answer.set(Some(Rc::new((asked.clone(), Ok(*checked))))),
        Err(error) => set_answer.set(Some(Rc::new((asked.clone(), Err(error))))),
        Ok(_) => {}
    });
    use_answer(&store.backend, request.map(Request::Check), store.revision, on_answer);
    Option::clone(&answer)
}
