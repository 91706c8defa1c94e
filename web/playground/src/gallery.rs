//! The examples, and the user's own drafts.

use serde::Deserialize;
use yew::prelude::*;

use crate::host;
use crate::navigation;
use crate::query::spawn;
use crate::state::{Props, State, Store};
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
    /// When it was last edited, or nothing if it has just been deleted.
    saved: Option<String>,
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
        host::forget_deleted
    });
    let drafts: Vec<Draft> = host::from_json(&host::list_drafts()).unwrap_or_default();
    let sender = store.clone();
    let import = move |_| {
        let store = sender.clone();
        spawn(async move {
            match host::text(host::read_file(host::choose_file().await).await) {
                Ok(Some(text)) => navigation::open_scenario(&store, text),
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
            { examples.iter().flatten().flat_map(|all| all.chunk_by(|a, b| a.group == b.group)).map(|group| html! {
                <>
                    <h3>{ &group[0].group }</h3>
                    <ul class="gallery">{ for group.iter().map(|one| example(store, one)) }</ul>
                </>
            }).collect::<Html>() }
            if let Some(Err(error)) = &*examples { { nothing(&format!("The examples could not be loaded: {error}.")) } }
        </>
    }
}

fn example(store: &Store, example: &Example) -> Html {
    let (store, id) = (store.clone(), example.id.clone());
    let onclick = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            navigation::open_example(&store, id.clone());
        }
    };
    html! {
        <li><a href={format!("?example={}", example.id)} {onclick}>{ prose(&example.title) }</a></li>
    }
}

/// A deleted draft keeps its row, with Undo away from where Delete was, so that a double click
/// meets neither that nor the next draft's Delete.
fn draft(store: &Store, Draft { id, label, saved }: Draft) -> Html {
    let on = |action: fn(&mut State, String)| {
        let id = id.clone();
        store.on(move |state| action(state, id.clone()))
    };
    let delete = on(|state, id| {
        state.delete_draft(&id);
        host::focus_soon(&format!("[data-draft={id:?}] button"));
    });
    let restore = on(|state, id| {
        if let Some(message) = host::restore_draft(&id) {
            state.notice = Some(message);
        }
        host::focus_soon(&format!("[data-draft={id:?}] button"));
    });
    html! {
        <li key={id.clone()} data-draft={id.clone()}>
            if let Some(saved) = saved {
                { button("", &label, on(navigation::open_draft)) }
                <span class="muted">{ saved }</span>
                <button type="button" class="quiet push" aria-label={format!("Delete the draft {label}")} onclick={delete}>{ "Delete" }</button>
            } else {
                { button("", "Undo", restore) }
                <span class="muted" role="status">{ format!("Deleted {label}") }</span>
            }
        </li>
    }
}
