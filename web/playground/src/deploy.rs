//! What goes with a deploy tool: its release and flags, and the offer to use it.

use fieldlens_protocol::{FlagOffer, Op, Suggestion, Tool};
use yew::prelude::*;

use crate::options::{labelled, text_input};
use crate::state::{State, Store};
use crate::widgets::{Select, button, checkbox, typed};

/// What the tool calls the thing that it deploys. kubectl has no name for it.
fn release_word(tool: Tool) -> Option<&'static str> {
    match tool {
        Tool::Kubectl => None,
        Tool::ArgoCd => Some("application"),
        Tool::Flux => Some("Kustomization"),
        _ => Some("release"),
    }
}

pub fn release(store: &Store, tool: Tool) -> Html {
    let Some(word) = release_word(tool) else {
        return Html::default();
    };
    let oninput = store
        .on_text(|state, name| state.edit_write().release = name)
        .reform(typed);
    html! {
        <label class="manager">
            <span class="muted">{ word }</span>
            { text_input(store, "Release name", "automatic", &store.write().release, oninput) }
        </label>
    }
}

pub fn flags(store: &Store) -> Html {
    store
        .view
        .flags
        .iter()
        .map(|offer| flag(store, offer))
        .collect()
}

fn flag(store: &Store, offer: &FlagOffer) -> Html {
    const VALUES: [Option<bool>; 3] = [None, Some(true), Some(false)];
    let (sender, flag) = (store.clone(), offer.flag);
    let set = Callback::from(move |value: Option<bool>| {
        sender.update(move |state| state.edit_write().set_flag(flag, value));
    });
    let (value, disabled) = (store.write().flag(flag), store.mode.is_read_only);
    if !offer.has_default {
        let on_change = set.reform(|is_on: bool| is_on.then_some(true));
        return checkbox(&offer.label, value == Some(true), disabled, on_change);
    }
    let options = ["auto", "true", "false"].map(String::from).to_vec();
    let chosen = VALUES.iter().position(|one| *one == value).unwrap_or(0);
    let on_choose = set.reform(|index: usize| VALUES.get(index).copied().flatten());
    let label = offer.label.clone();
    labelled(
        &offer.label,
        html! { <Select {label} {options} {chosen} {disabled} {on_choose} /> },
    )
}

/// A write by a made-up manager says little about objects that a tool deploys.
pub fn suggestion(store: &Store) -> Html {
    let offered = store
        .view
        .suggestion
        .clone()
        .filter(|_| !store.mode.is_read_only);
    let Some(Suggestion { tool, release }) = offered else {
        return Html::default();
    };
    let (name, word) = (
        Op::Deploy(tool).label(),
        release_word(tool).unwrap_or_default(),
    );
    let chosen = release.clone();
    let accept = store.on(move |state: &mut State| {
        state.change(&mut |state| {
            state.edit().pick.clear();
            let write = state.edit_write();
            (write.op, write.release) = (Op::Deploy(tool), chosen.clone());
        });
        state.announce(format!("Now rehearsed as {name}."));
    });
    html! {
        <section class="card suggestion" aria-label="Suggested tool">
            <div class="bar">
                <p>
                    { format!("{name} deploys this, as the {word} ") }<code>{ release }</code>
                    { ". It writes otherwise than the manager " }<code>{ &store.write().manager }</code>
                    { " does." }
                </p>
                { button("primary", &format!("Rehearse as {name}"), accept) }
            </div>
        </section>
    }
}
