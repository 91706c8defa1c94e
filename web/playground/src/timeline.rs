//! The row of steps.

use fieldlens_protocol::{Fate, Write};
use yew::prelude::*;

use crate::host;
use crate::lesson::show_lesson;
use crate::state::{State, Store};
use crate::widgets::{button, colour_class, icon_button, tag};

pub fn timeline(store: &Store) -> Html {
    let (step, count) = (store.step, store.document.steps.len());
    // A button that has become disabled or gone would drop the keyboard's focus.
    let then_refocus = |action: fn(&mut State)| {
        store.on(move |state| {
            action(state);
            host::focus_soon(".step[aria-current]");
        })
    };
    html! {
        <nav class="timeline bar" aria-label="Steps">
            <ol>{ for store.document.steps.iter().enumerate().map(|(index, write)| chip(store, index, write)) }</ol>
            if !store.mode.is_read_only {
                { button("", "+ Step", store.on(State::add_step)) }
                // All are always there, so that a second click meets the button that the first did.
                <span class="bar push tools">
                    { icon_button("Move ←", "Move this step earlier", step > 0, then_refocus(|state| state.move_step(state.step.wrapping_sub(1)))) }
                    { icon_button("→", "Move this step later", step + 1 < count, then_refocus(|state| state.move_step(state.step + 1))) }
                    { icon_button("Delete", "Delete this step", count > 1, then_refocus(State::delete_step)) }
                    { icon_button("Undo", "Undo the last fix or change of steps", !store.undo.is_empty(), then_refocus(State::undo)) }
                    { icon_button("Redo", "Redo", !store.redo.is_empty(), then_refocus(State::redo)) }
                </span>
            }
            { show_lesson(store) }
        </nav>
    }
}

fn chip(store: &Store, index: usize, write: &Write) -> Html {
    let summary = store
        .view
        .steps
        .get(index)
        .filter(|_| store.view.steps.len() == store.document.steps.len());
    let fate = summary.map_or(Fate::NotRun, |summary| summary.fate);
    let (class, sign) = match fate {
        Fate::Accepted => ("sign good", "✓"),
        Fate::Refused => ("sign error", "✕"),
        Fate::Unreadable => ("sign warning", "!"),
        Fate::NotRun => ("sign", "…"),
    };
    let writer = summary.and_then(|summary| summary.writer.as_ref());
    html! {
        <li key={store.ids[index]}>
            <button
                type="button"
                class="step"
                title={writer.map(|writer| writer.name.clone())}
                aria-current={(index == store.step).then_some("step")}
                onclick={store.on(move |state| state.go_to(index))}
            >
                <span class="muted">{ format!("{} ", index + 1) }</span>
                if let Some(writer) = writer {
                    // A client's own names would only repeat the method.
                    if write.manager.is_empty() || write.op.is_deploy() {
                        <span class={classes!("tag", colour_class(writer.colour))} />
                    } else {
                        { tag(writer) }{ " · " }
                    }
                }
                { write.verb() }
                <span {class} role="img" aria-label={fate.label()} title={fate.label()}>{ sign }</span>
            </button>
        </li>
    }
}
