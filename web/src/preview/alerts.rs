//! What went wrong, and a load under way. They float, so that they are seen wherever the user pasted.

use wasm_bindgen_futures::JsFuture;
use yew::{platform::spawn_local, prelude::*};

use super::editor::{Editor, Text};
use crate::{
    connect::TransferProgress,
    route::Route,
    state::{Action, Rejected, Store},
    ui::Prose,
};

/// A text area grows unusably slow beyond this.
const MOST_EDITABLE_BYTES: f64 = 4e6;

#[derive(PartialEq, Properties)]
pub struct AlertsProps {
    pub store: Store,
    /// Why there is no preview. Other pages give their own account.
    pub shows_problem: bool,
}

#[component]
pub fn Alerts(AlertsProps { store, shows_problem }: &AlertsProps) -> Html {
    let editing = use_state(|| None::<(usize, Text)>);
    let discard = |index: usize| {
        let mut rest = store.rejected.clone();
        if index < rest.len() {
            rest.remove(index);
        }
        store.callback(move |()| Action::SetRejected(rest.clone()))
    };
    let rejection = |(index, Rejected { input, error }): (usize, &Rejected)| {
        let size = input.blob.size();
        let (input, shown_error, editing) = (input.clone(), error.clone(), editing.setter());
        let edit = move |_| {
            let (input, error, editing) = (input.clone(), Some(shown_error.clone()), editing.clone());
            spawn_local(async move {
                let body = JsFuture::from(input.blob.text()).await.ok().and_then(|text| text.as_string());
                editing.set(Some((index, Text { name: input.name, body: body.unwrap_or_default(), error })));
            });
        };
        html! {
            <div class="alert error" role="alert">
                <p><Prose text={error.to_string()} /></p>
                if size > 0.0 && size <= MOST_EDITABLE_BYTES {
                    <button type="button" onclick={edit}>{"Edit the text"}</button>
                }
                <button type="button" onclick={discard(index).reform(drop)}>{"Discard"}</button>
            </div>
        }
    };
    let backend = store.backend.clone();
    html! {
        <div class="alerts">
            if let Some(loading) = store.loading.as_ref().filter(|loading| loading.share > 0.0) {
                <div class="alert" role="status">
                    <p>{"Reading "}{&loading.name}</p>
                    <progress value={loading.share.to_string()} aria-label="Share read" />
                    <button type="button" onclick={move |_| backend.cancel_load()}>{"Cancel"}</button>
                </div>
            }
            <TransferProgress transfer={store.live.transfer.clone().filter(|_| !store.live.shows_dialog)} />
            if let Some(cause) = &store.crash {
                <div class="alert warning" role="alert">
                    <p>
                        {"The worker that does the calculations failed. A new one takes over, with your data and settings."}
                        <small>{cause}</small>
                    </p>
                    <button type="button" onclick={store.callback(|_| Action::SetCrash(None))}>{"Dismiss"}</button>
                </div>
            }
            if let Some(mishap) = &store.mishap {
                <div class="alert error" role="alert">
                    <p><Prose text={mishap.to_string()} /></p>
                    <button type="button" onclick={store.callback(|_| Action::SetMishap(None))}>{"Dismiss"}</button>
                </div>
            }
            if let [earlier @ .., last] = &store.replaced[..] {
                <div class="alert" role="status">
                    <p>{"The new YAML took the place of "}{last.title()}{and_more(earlier.len())}{"."}</p>
                    <button type="button" onclick={store.callback(|_| Action::KeepReplaced)}>{"Keep all"}</button>
                    <button type="button" onclick={store.callback(|_| Action::DropReplaced)}>{"Dismiss"}</button>
                </div>
            }
            {for store.rejected.iter().enumerate().map(rejection)}
            if let Some(problem) = store.problem.as_ref().filter(|_| *shows_problem) {
                <div class="alert error" role="alert"><p><Prose text={problem.to_string()} /></p></div>
            }
            if let Some((index, text)) = Option::clone(&editing) {
                <Editor
                    {store} {text} on_close={let editing = editing.setter(); move |()| editing.set(None)}
                    on_accept={
                        let (store, discard) = (store.clone(), discard(index));
                        move |config: Option<_>| {
                            discard.emit(());
                            if let Some(config) = config {
                                store.dispatch(Action::ConfigsLoaded(vec![config], Route::current()));
                            }
                        }
                    }
                />
            }
        </div>
    }
}

fn and_more(others: usize) -> String {
    if others == 0 { String::new() } else { format!(" and {others} more") }
}
