//! The choices, or the pasted YAML that stands in for them.

use replicast_core::{
    assumption::Setting,
    generate::{Form, Preset},
};
use yew::prelude::*;

use super::{
    StoreProps,
    behavior::BehaviorEditor,
    controls::{control, controls},
    editor::{Editor, Text},
    services::{AddService, ServiceChips},
};
use crate::{
    state::{Action, Config, Store},
    ui::Segments,
};

#[component]
pub fn AutoscalerCard(StoreProps { store }: &StoreProps) -> Html {
    let Some(preview) = &store.preview else { return Html::default() };
    html! {
        <section class="card autoscaler-card" aria-label="Autoscaler">
            <div class="card-head">
                <h2>{"2 · Autoscaler"}</h2>
                <AddService {store} />
            </div>
            <ServiceChips {store} />
            <PastedYaml {store} />
            if let Some(form) = &preview.form {
                {choices(store, form)}
            } else {
                if let Some(selected) = preview.autoscalers.get(store.viewport.autoscaler) {
                    <p><b>{&selected.label}</b><br />{&selected.setup}</p>
                }
                <p class="hint">{"Your YAML replaces the choices. Edit it to try a change, or remove it to get them back."}</p>
                {control(store, Setting::Startup)}
            }
            <details>
                <summary>{"Starting replicas and devices"}</summary>
                <div class="fields two">
                    if preview.data.scrapes == 0 {
                        {control(store, Setting::Replicas)}
                    }
                    {control(store, Setting::Devices)}
                    if store.settings.replay.request.is_some() {
                        {control(store, Setting::Request)}
                    }
                </div>
            </details>
        </section>
    }
}

fn choices(store: &Store, form: &Form) -> Html {
    let chosen = store.choices();
    html! {
        <>
            {controls(store, &[Setting::Engine, Setting::Hardware])}
            <Segments<Preset>
                label="Preset" options={form.preset.options.clone()} value={chosen.preset.unwrap_or(form.preset.value)}
                on_change={store.choose(|choices, preset| choices.preset = Some(preset))}
            />
            {controls(store, &[Setting::Metric, Setting::Target])}
            <div class="fields three">{controls(store, &[Setting::Min, Setting::Max, Setting::Startup])}</div>
            <BehaviorEditor
                is_edited={chosen.behavior.is_some()} behavior={chosen.behavior.or_else(|| form.behavior.clone())}
                on_change={store.choose(|choices, behavior| choices.behavior = behavior)}
            />
        </>
    }
}

#[component]
fn PastedYaml(StoreProps { store }: &StoreProps) -> Html {
    let editing = use_state(|| None::<usize>);
    let edit = {
        let editing = editing.setter();
        Callback::from(move |index| editing.set(index))
    };
    let chip = |(index, config): (usize, &Config)| {
        let is_alike = |other: &&Config| other.holds == config.holds;
        let label = if store.configs.iter().filter(is_alike).count() > 1 { config.title() } else { config.kinds() };
        html! {
            <li>
                <button
                    type="button" title={format!("View or edit: {}", config.document.name)}
                    onclick={edit.reform(move |_| Some(index))}
                >
                    {&label}
                </button>
                <button
                    type="button" aria-label={format!("Remove {label}")}
                    onclick={store.callback(move |_| Action::RemoveConfig(index))}
                >
                    {"×"}
                </button>
            </li>
        }
    };
    let editor = |(index, Config { document, .. }): (usize, &Config)| {
        let text = Text { name: document.name.clone(), body: document.text.clone(), error: None };
        let on_accept = store.callback(move |config: Option<_>| match config {
            Some(config) => Action::ReplaceConfig(index, config),
            None => Action::RemoveConfig(index),
        });
        html! { <Editor {store} {text} {on_accept} on_close={edit.reform(|()| None)} /> }
    };
    html! {
        if !store.configs.is_empty() {
            <div class="field">
                <span class="label">{"Your YAML"}</span>
                <ul class="chips" aria-label="Your YAML">{for store.configs.iter().enumerate().map(chip)}</ul>
                {editing.and_then(|index| Some((index, store.configs.get(index)?))).map(editor)}
            </div>
        }
    }
}
