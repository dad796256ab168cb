//! The page's frame: navigation, pasting and dropping anywhere, and alerts.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::document,
};
use replicast_core::api::LoadMode;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
use yew::prelude::*;

use crate::{
    check::CheckPage,
    compare::{ComparePage, Desk, load_dropped},
    connect::Connect,
    guide::GuidePage,
    preview::{Alerts, PreviewPage},
    route::{Route, use_route},
    state::{Store, use_kept_settings, use_store},
    tune::TunePage,
    ui::transfer,
};

#[derive(PartialEq, Properties)]
pub struct AppProps {
    /// The absolute address that the worker and the examples are found beside.
    pub base_url: AttrValue,
}

#[component]
pub fn App(AppProps { base_url }: &AppProps) -> Html {
    let store = use_store(base_url);
    use_kept_settings(&store);
    let route = use_route();
    let desk = use_reducer(Desk::default);
    let is_dragging = use_paste_anywhere(&store, desk.dispatcher());
    let tab = |tab: Route| {
        html! { <a href={tab.href()} aria-current={(tab == route).then_some("page")}>{tab.title()}</a> }
    };
    html! {
        <div class={classes!("replicast", "app", is_dragging.then_some("dragging"))}>
            <header class="top-bar">
                <span class="brand">{"Replicast"}</span>
                <nav aria-label="Pages">{for Route::ALL.map(tab)}</nav>
                <span class="tagline">{"See what your autoscaler will do before it does it"}</span>
            </header>
            {match route {
                Route::Preview => html! { <PreviewPage store={store.clone()} /> },
                Route::Metrics => html! { <GuidePage store={store.clone()} /> },
                Route::Check => html! { <CheckPage store={store.clone()} /> },
                Route::Tune => html! { <TunePage store={store.clone()} /> },
                Route::Compare => html! { <ComparePage backend={store.backend.clone()} {desk} /> },
            }}
            <Connect store={store.clone()} />
            <Alerts {store} shows_problem={matches!(route, Route::Preview | Route::Metrics)} />
        </div>
    }
}

/// Returns whether files are being dragged over the page.
#[hook]
fn use_paste_anywhere(store: &Store, desk: UseReducerDispatcher<Desk>) -> bool {
    let drag_depth = use_mut_ref(|| 0);
    let is_dragging = use_state_eq(|| false);
    let (store, set_dragging) = (store.clone(), is_dragging.setter());
    use_memo(store.backend.clone(), |_| {
        ["paste", "drop", "dragover", "dragenter", "dragleave"].map(|name| {
            let (store, drag_depth, set_dragging) = (store.clone(), drag_depth.clone(), set_dragging.clone());
            let desk = desk.clone();
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&document(), name, options, move |event| {
                let data = match event.dyn_ref::<ClipboardEvent>() {
                    Some(paste) => paste.clipboard_data(),
                    None => event.dyn_ref().and_then(DragEvent::data_transfer),
                };
                let Some(data) = data else { return };
                let has_files = data.types().includes(&"Files".into(), 0);
                if !has_files && is_in_field(event) {
                    return;
                }
                event.prevent_default();
                let depth = match name {
                    "dragenter" => *drag_depth.borrow() + i32::from(has_files),
                    "dragleave" => *drag_depth.borrow() - i32::from(has_files),
                    "dragover" => return,
                    _ if Route::current() == Route::Compare => {
                        load_dropped(&store.backend, &desk, transfer::inputs(&data), event);
                        0
                    }
                    _ => {
                        leave_field();
                        store.load(transfer::inputs(&data), LoadMode::Paste);
                        0
                    }
                };
                *drag_depth.borrow_mut() = depth.max(0);
                set_dragging.set(depth > 0);
            })
        })
    });
    *is_dragging
}

/// While a field has the focus it shows what was typed, which the new data may outdate.
fn leave_field() {
    if let Some(field) = document().active_element().and_then(|it| it.dyn_into::<web_sys::HtmlInputElement>().ok()) {
        field.blur().ok();
    }
}

fn is_in_field(event: &Event) -> bool {
    let fields = "input[type=text], input[type=password], textarea:not(.paste-box)";
    event.target_dyn_into::<Element>().is_some_and(|target| target.matches(fields).unwrap_or(false))
}
