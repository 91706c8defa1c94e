//! The examples, and the user's own drafts.

use serde::Deserialize;
use yew::prelude::*;

use crate::host;
use crate::navigation;
use crate::query::spawn;
use crate::state::{Props, Store};
use crate::widgets::{button, nothing, prose};

/// An entry of examples/index.json.
#[derive(Deserialize)]
struct Example {
    id: String,
    title: String,
    group: String,
}

#[derive(Deserialize)]
struct Draft {
    id: String,
    label: String,
    saved: String,
}

#[component]
pub fn Gallery(Props { store }: &Props) -> Html {
    let examples = use_state(|| None);
    let setter = examples.setter();
    use_effect_with((), |()| {
        spawn(async move {
            let json = host::text(host::fetch_text("examples/index.json").await)
                .map(Option::unwrap_or_default);
            let list = json.and_then(|json| host::from_json::<Vec<Example>>(&json));
            setter.set(Some(list));
        });
    });
    let drafts: Vec<Draft> = host::from_json(&host::list_drafts()).unwrap_or_default();
    let sender = store.clone();
    let import = move |_| {
        let store = sender.clone();
        spawn(async move {
            match host::text(host::choose_file().await) {
                Ok(Some(text)) => navigation::open_scenario(store, text).await,
                Ok(None) => {}
                Err(message) => store.complain(message),
            }
        });
    };
    html! {
        <>
            <div class="bar">
                { button("primary", "Start with empty boxes", store.on(navigation::open_blank)) }
                { button("", "Open a scenario file", import.into()) }
            </div>
            if !drafts.is_empty() {
                <h3>{ "Your drafts " }<span class="muted">{ "are kept in this browser only" }</span></h3>
                <ul class="drafts">{ for drafts.into_iter().map(|one| draft(store, one)) }</ul>
            }
            { for examples.iter().flatten().flat_map(|all| all.chunk_by(|a, b| a.group == b.group)).map(|group| html! {
                <>
                    <h3>{ &group[0].group }</h3>
                    <ul class="gallery">{ for group.iter().map(|one| example(store, one)) }</ul>
                </>
            }) }
            if let Some(Err(error)) = &*examples { { nothing(&format!("The examples could not be loaded: {error}.")) } }
        </>
    }
}

fn example(store: &Store, example: &Example) -> Html {
    let (store, id) = (store.clone(), example.id.clone());
    let onclick = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            navigation::open_example(&store, &id);
        }
    };
    html! {
        <li><a href={format!("?example={}", example.id)} {onclick}>{ prose(&example.title) }</a></li>
    }
}

fn draft(store: &Store, Draft { id, label, saved }: Draft) -> Html {
    let doomed = id.clone();
    let open = store.on(move |state| {
        if navigation::open_draft(state, &id) {
            host::set_address("", true);
        } else {
            (state.notice, state.dialog) = (
                Some("This draft is damaged, or from a newer fieldlens.".into()),
                None,
            );
        }
    });
    let delete = store.on(move |state| {
        state.delete_draft(&doomed);
        host::focus_soon("dialog .primary");
    });
    html! {
        <li class="bar">
            { button("", &label, open) }
            <span class="muted">{ saved }</span>
            <button type="button" class="quiet push" aria-label={format!("Delete the draft {label}")} onclick={delete}>{ "Delete" }</button>
        </li>
    }
}
