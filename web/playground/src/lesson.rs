//! What an example has to teach.

use yew::prelude::*;

use crate::host;
use crate::state::{Lesson, Store};
use crate::widgets::{button, icon_button, prose};

fn has_lesson(store: &Store) -> bool {
    !store.document.lesson.is_empty() || !store.write().note.is_empty() || store.has_lost_note()
}

/// The button that brings a hidden lesson back.
pub fn show_lesson(store: &Store) -> Html {
    let show = store.on(|state| {
        state.lesson = Lesson::Short;
        host::focus_soon(".lesson > button");
    });
    html! {
        if store.lesson == Lesson::Hidden && has_lesson(store) { { button("quiet unhide", "Show the lesson", show) } }
    }
}

/// The lesson's first paragraph and the step's note, or on request the whole lesson.
pub fn lesson(store: &Store) -> Html {
    let (document, note) = (&store.document, &store.write().note);
    if store.lesson == Lesson::Hidden || !has_lesson(store) {
        return Html::default();
    }
    let mut paragraphs = document.lesson.trim().split("\n\n");
    let first = paragraphs.next().unwrap_or_default();
    let (label, other) = if store.lesson == Lesson::Whole {
        ("Less", Lesson::Short)
    } else {
        ("Read more", Lesson::Whole)
    };
    let hide = store.on(|state| {
        state.lesson = Lesson::Hidden;
        host::focus_soon(".unhide");
    });
    let keep = store.on(|state| {
        state.keep_notes();
        host::focus_soon(".lesson > button");
    });
    html! {
        <section class="lesson" aria-label="Lesson">
            <div>
                if !document.title.is_empty() { <h2>{ prose(&document.title) }</h2> }
                <p>
                    { prose(first) }{ " " }
                    if document.lesson.trim() != first { { button("textual", label, store.on(move |state| state.lesson = other)) } }
                </p>
                if store.lesson == Lesson::Whole { { for paragraphs.map(|text| html! { <p>{ prose(text) }</p> }) } }
                if !note.is_empty() { <p><b>{ format!("Step {}: ", store.step + 1) }</b>{ prose(note) }</p> }
                if store.has_lost_note() {
                    <p class="muted">
                        { "The inputs have changed since this was written, so the step's note is left out. " }
                        { button("textual", "Keep the notes", keep) }
                    </p>
                }
            </div>
            { icon_button("✕", "Hide the lesson", true, hide) }
        </section>
    }
}
