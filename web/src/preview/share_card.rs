//! The link to these settings, and the decisions as files.

use gloo::utils::window;
use replicast_core::api::{ExportFormat, Request, Response};
use yew::{platform::spawn_local, prelude::*};

use super::StoreProps;
use crate::{
    state::Action,
    ui::{CopyButton, transfer},
};

#[component]
pub fn ShareCard(StoreProps { store }: &StoreProps) -> Html {
    let address = window().location().href().unwrap_or_default();
    let link = format!("{}{}", address.split(['?', '#']).next().unwrap_or_default(), store.shared_link().fragment());
    let export = |format, file: &'static str| {
        let store = store.clone();
        move |_| {
            let store = store.clone();
            spawn_local(async move {
                match store.backend.ask(&Request::Export { settings: store.settings(), format }).await {
                    Ok(Response::Export(text)) => transfer::download(file, &text),
                    answer => store.dispatch(Action::SetMishap(answer.err())),
                }
            });
        }
    };
    let has_no_decisions = store.outcome().is_none();
    html! {
        <section class="card share-card" aria-label="Keep and share">
            <h2>{"Keep and share"}</h2>
            <p class="muted">
                {"This browser remembers your settings, and a link carries them with the workload's names. Neither holds samples, pasted YAML or tokens."}
            </p>
            <div class="buttons">
                <CopyButton text={link} label="Copy link" />
                <button type="button" disabled={has_no_decisions} onclick={export(ExportFormat::Csv, "decisions.csv")}>
                    {"Decisions as CSV"}
                </button>
                <button type="button" disabled={has_no_decisions} onclick={export(ExportFormat::Json, "decisions.json")}>
                    {"Decisions as JSON"}
                </button>
                <button type="button" onclick={store.callback(|_| Action::Restore(Box::default()))}>
                    {"Reset settings"}
                </button>
            </div>
        </section>
    }
}
