//! What an example has to teach.

use yew::prelude::*;

use crate::state::{Lesson, Store};
use crate::widgets::{button, icon_button, prose};

/// The lesson's first paragraph and the step's note, or on request the whole lesson.
pub fn lesson(store: &Store) -> Html {
    let (document, note) = (&store.document, &store.write().note);
    if store.lesson == Lesson::Hidden || document.lesson.is_empty() && note.is_empty() {
        return Html::default();
    }
    let mut paragraphs = document.lesson.trim().split("\n\n");
    let first = paragraphs.next().unwrap_or_default();
    let (label, other) = if store.lesson == Lesson::Whole {
        ("Less", Lesson::Short)
    } else {
        ("Read more", Lesson::Whole)
    };
    html! {
        <section class="lesson" aria-label="Lesson">
            <div>
                if !document.title.is_empty() { <h2>{ prose(&document.title) }</h2> }
                <p>
                    { prose(first) }
                    if document.lesson.trim() != first { { button("textual", label, store.on(move |state| state.lesson = other)) } }
                </p>
                if store.lesson == Lesson::Whole { { for paragraphs.map(|text| html! { <p>{ prose(text) }</p> }) } }
                if !note.is_empty() { <p><b>{ format!("Step {}: ", store.step + 1) }</b>{ prose(note) }</p> }
            </div>
            { icon_button("✕", "Hide the lesson", true, store.on(|state| state.lesson = Lesson::Hidden)) }
        </section>
    }
}
