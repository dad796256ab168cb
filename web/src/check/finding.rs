//! One finding: where, what will happen, the evidence, and the fix with its replays.

use replicast_core::check::{About, Course, Excerpt, Finding, Fix, Location};
use yew::prelude::*;

use super::sources;
use crate::ui::Prose;

/// `about` is given where the YAML is beside it, to be shown and fixed.
pub fn in_full(finding: &Finding, about: Option<&About>, on_fix: Option<Callback<MouseEvent>>) -> Html {
    let Finding { id, severity, message, location, excerpt, evidence, help, fix } = finding;
    let Excerpt { before, marked, after } = excerpt;
    let Location { file, line, .. } = location.clone();
    let place = format!("{file}, line {line}");
    html! {
        <li class={severity.word()}>
            <div class="finding-head">
                <span class="badge">{severity.word()}</span>
                <code>{id}</code>
                if about.is_some() {
                    <button type="button" class="link" onclick={move |_| sources::reveal(&file, line)}>{place}</button>
                } else {
                    <span class="muted">{place}</span>
                }
            </div>
            <p><b><Prose text={message.clone()} /></b></p>
            <pre class="code">{before.trim_start()}<mark>{marked}</mark>{after}</pre>
            for text in evidence.iter().chain(help) {
                <p><Prose text={text.clone()} /></p>
            }
            if let Some(fix) = fix {
                {offer(fix, about.is_some(), on_fix)}
            }
            if let Some(about) = about {
                <details>
                    <summary>{"Why this is checked"}</summary>
                    <div class="stack">
                        for paragraph in about.explanation.split("\n\n") {
                            <p><Prose text={paragraph.to_owned()} /></p>
                        }
                        <p>{"To silence it, put "}<code>{"# replicast: ignore "}{id}</code>{" above the line."}</p>
                    </div>
                </details>
            }
        </li>
    }
}

fn offer(fix: &Fix, can_apply: bool, onclick: Option<Callback<MouseEvent>>) -> Html {
    let line = |line: &String| {
        if line.starts_with('+') {
            html! { <ins>{line}</ins> }
        } else {
            html! { <del>{line}</del> }
        }
    };
    html! {
        <div class="fix">
            <div class="card-head">
                <h2>{"Fix: "}<Prose text={fix.title.clone()} /></h2>
                if can_apply {
                    <button type="button" aria-disabled={onclick.is_none().to_string()} {onclick}>{"Apply"}</button>
                }
            </div>
            <pre class="code diff">{for fix.diff.iter().map(line)}</pre>
            if let Some(replay) = &fix.replay {
                <div class="before-after">
                    {course("Before", &replay.before, &replay.after)}
                    {course("After", &replay.after, &replay.before)}
                </div>
            }
        </div>
    }
}

/// Drawn to the same scale as `other`. The headline is its text alternative.
fn course(label: &'static str, own: &Course, other: &Course) -> Html {
    let top = own.replicas.iter().chain(&other.replicas).max().map_or(1, |most| (*most).max(1));
    let steps: Vec<_> = own.replicas.iter().map(|count| format!("V{}h1", top - count)).collect();
    html! {
        <div>
            <svg viewBox={format!("0 0 {} {top}", steps.len())} preserveAspectRatio="none" aria-hidden="true">
                <path d={format!("M0 {top}{}V{top}", steps.concat())} />
            </svg>
            <p class="hint"><b>{label}{": "}</b><Prose text={own.headline.clone()} /></p>
        </div>
    }
}
