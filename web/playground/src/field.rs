//! All about the selected field.

use std::rc::Rc;

use fieldlens_protocol::{Field, Query};
use yew::prelude::*;

use crate::host;
use crate::query::{show, use_reply};
use crate::state::{Props, Reveal, Store};
use crate::widgets::{icon_button, nothing, prose, spot_button, tag};

#[component]
pub fn FieldDetails(Props { store }: &Props) -> Html {
    let path = store.selected.clone().unwrap_or_default();
    let reply = use_reply::<Option<Field>>("field", store.answered(), Query::Field(path.clone()));
    let field = reply
        .as_deref()
        .and_then(|reply| reply.as_ref().ok()?.as_ref());
    let sender = store.clone();
    use_effect_with(
        field.map(|field| (field.path.clone(), field.spots.clone())),
        move |field| {
            let spots = field.clone().map(|field| field.1).unwrap_or_default();
            sender.update(|state| {
                state.reveal = Rc::new(Reveal {
                    spots,
                    ..Reveal::default()
                })
            });
        },
    );
    let close = store.on(|state| {
        state.deselect();
        host::focus_soon("[role=listbox]");
    });
    html! {
        <section class="field" aria-label="Selected field" tabindex="0">
            <header>
                <h3><code>{ field.map_or(&path, |field| &field.path) }</code></h3>
                <span class="push">{ icon_button("✕", "Close the field's details", true, close) }</span>
            </header>
            { show(&reply, |field| match field {
                Some(field) => facts(store, field),
                None => nothing("The object has no such field at this step."),
            }) }
        </section>
    }
}

fn facts(store: &Store, field: &Field) -> Html {
    let fact =
        |term: &str, definition: Html| html! { <><dt>{ term }</dt><dd>{ definition }</dd></> };
    let owners = field
        .owners
        .iter()
        .map(|(owner, how)| html! { <p>{ tag(owner) }<span class="muted">{ format!(" {how}") }</span></p> });
    let history = field.history.iter().map(|(steps, what)| {
        let when = if *steps == 0 {
            "At the start: ".to_owned()
        } else {
            format!("Step {steps}: ")
        };
        html! { <p><span class="muted">{ when }</span>{ prose(what) }</p> }
    });
    let paragraph = |text: &str| html! { <p>{ prose(text) }</p> };
    html! {
        <dl>
            { fact("Owned by", if field.owners.is_empty() { paragraph(&field.unowned) } else { owners.collect() }) }
            { fact("Merges", paragraph(&field.merging)) }
            if !field.history.is_empty() { { fact("History", history.collect()) } }
            if let Some((manager, effect)) = &field.dropping { { fact(&format!("If {manager} drops it"), paragraph(effect)) } }
            if !field.spots.is_empty() { { fact("Found in", field.spots.iter().map(|spot| spot_button(store, *spot)).collect()) } }
        </dl>
    }
}
