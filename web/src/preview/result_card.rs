//! The outcome, with the notices that bear on it and a row for each autoscaler.

use replicast_core::api::{AutoscalerSummary, Level};
use yew::prelude::*;

use super::{OutcomeView, StoreProps, remarks::Notices};
use crate::state::Store;

#[component]
pub fn ResultCard(StoreProps { store }: &StoreProps) -> Html {
    let Some(preview) = &store.preview else {
        return html! {
            <section class="card result-card waiting">
                if store.problem.is_some() {
                    <p class="muted">{"Nothing to show yet."}</p>
                } else {
                    <p class="muted">{"Loading the example…"}<br /><progress aria-label="Loading" /></p>
                }
            </section>
        };
    };
    let badge = store.badge();
    html! {
        <>
            if preview.autoscalers.len() > 1 {
                {autoscalers(store, &preview.autoscalers)}
            }
            <section class="card result-card" aria-label="Result">
                <OutcomeView {store} {badge}><Notices {store} levels={[Level::Error, Level::Question]} /></OutcomeView>
                // These come and go as a slider moves, and above the chart they would push it about.
                <Notices {store} levels={[Level::Warning, Level::Info]} />
            </section>
        </>
    }
}

fn autoscalers(store: &Store, all: &[AutoscalerSummary]) -> Html {
    let select = store.select_autoscaler();
    let row = |(index, autoscaler): (usize, &AutoscalerSummary)| {
        let is_selected = index == store.viewport.autoscaler;
        html! {
            <tr class={classes!(is_selected.then_some("selected"))} onclick={select.reform(move |_| index)}>
                <th scope="row">
                    <button type="button" class="link" aria-pressed={is_selected.to_string()}>{&autoscaler.label}</button>
                </th>
                <td class="muted">{&autoscaler.setup}</td>
                <td>{&autoscaler.headline}</td>
            </tr>
        }
    };
    html! {
        <section class="card autoscalers" aria-label="All autoscalers">
            <table>
                <thead><tr><th>{"Autoscaler"}</th><th>{"Setup"}</th><th>{"Outcome"}</th></tr></thead>
                <tbody>{for all.iter().enumerate().map(row)}</tbody>
            </table>
        </section>
    }
}
