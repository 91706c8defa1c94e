//! Field by field, what the write does and why.

use fieldlens_protocol::{Changes, Delta, Query, Tag};
use yew::prelude::*;

use crate::query::{show, use_reply};
use crate::state::Props;
use crate::widgets::{button, nothing, prose, tag, tone_class};

const PAGE: usize = 100;

#[component]
pub fn ChangeList(Props { store }: &Props) -> Html {
    let limit = use_state(|| PAGE);
    let reply = use_reply::<Changes>("changes", store.answered(), Query::Changes(*limit));
    show(
        &reply,
        |Changes {
             total,
             is_refused,
             changes,
         }| {
            let more = total - changes.len();
            html! {
                <div class="scroll" role="group" aria-label="Changes" tabindex="0">
                    if *total == 0 {
                        { nothing("No field changes its value or its owners.") }
                    } else if *is_refused {
                        <p class="change muted">{ "Nothing is written. Had the write been accepted, it would have done this." }</p>
                    }
                    <ul>{ for changes.iter().map(change) }</ul>
                    if more > 0 {
                        <p class="nothing">{ button("", &format!("Show more ({more} left)"), Callback::from(move |_| limit.set(*limit * 2))) }</p>
                    }
                </div>
            }
        },
    )
}

fn owners(tags: &[Tag]) -> Html {
    if tags.is_empty() {
        html! { <span>{ "nobody" }</span> }
    } else {
        tags.iter().map(tag).collect()
    }
}

fn change(change: &Delta) -> Html {
    let value = |class: &'static str, sign: &str, text: &Option<String>| {
        html! { if let Some(text) = text { <pre {class}>{ text.lines().map(|line| format!("{sign} {line}\n")).collect::<String>() }</pre> } }
    };
    html! {
        <li class="change">
            <div class="bar">
                <span class={classes!("pill", tone_class(change.tone))}>{ &change.effect }</span>
                <code><b>{ &change.path }</b></code>
                <span class="bar push muted">
                    if change.owners_before != change.owners_after { { owners(&change.owners_before) }<span>{ "→" }</span> }
                    { owners(&change.owners_after) }
                </span>
            </div>
            <p>{ prose(&change.message) }</p>
            if change.before != change.after {
                { value("before", "−", &change.before) }
                { value("after", "+", &change.after) }
            }
        </li>
    }
}
