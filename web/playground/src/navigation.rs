//! Opening a document: from the address, the browser's history, an example, a file or a draft.

use std::pin::Pin;

use fieldlens_protocol::{Query, Saved};

use crate::host;
use crate::query::{ask, spawn};
use crate::state::{Origin, State, Store};

const FIRST_EXAMPLE: &str = "autoscaler-owns-replicas";

/// A document that is on its way, or a message that says why there is none.
type Loading = Pin<Box<dyn Future<Output = Result<(Saved, Origin), String>>>>;

async fn import(text: String) -> Result<Saved, String> {
    ask("", &Query::Import(text))
        .await
        .unwrap_or_else(|| Err(String::new()))
}

fn example(id: String) -> Loading {
    Box::pin(async move {
        let missing = |why: &str| format!("The example “{id}” could not be opened: {why}.");
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        if id.is_empty() || !id.bytes().all(is_plain) {
            return Err(missing("no example has such a name"));
        }
        let text = host::text(host::fetch_text(&format!("examples/{id}.yaml")).await)
            .map_err(|error| missing(&error))?;
        // Some hosts answer any path with a page of their own.
        let saved = import(text.unwrap_or_default()).await;
        let saved = saved.map_err(|error| missing(error.trim_end_matches('.')))?;
        Ok((saved, Origin::Example(id)))
    })
}

fn link(fragment: String) -> Loading {
    Box::pin(async move {
        let json = host::text(host::unpack_link(&fragment).await)?.unwrap_or_default();
        let saved = host::from_json(&json).map_err(|_| {
            "This link is damaged, or was made by a newer fieldlens: its content cannot be read."
        })?;
        Ok((saved, Origin::Link))
    })
}

fn draft(id: String) -> Result<(Saved, Origin), String> {
    let json = host::read_draft(&id).ok_or("That draft has been deleted.")?;
    let saved = host::from_json(&json)
        .map_err(|_| "This draft is damaged, or from a newer fieldlens.".to_owned())?;
    Ok((saved, Origin::Draft(id)))
}

/// What to do with a document once it is there.
type Arrival = Box<dyn FnOnce(&mut State, Result<(Saved, Origin), String>)>;

/// Waits for a document, unless the user chooses another or edits the open one meanwhile.
fn wait_for(store: &Store, state: &mut State, loading: Loading, arrival: Arrival) {
    state.choices += 1;
    state.awaited = Some(state.choices);
    let (store, choice) = (store.clone(), state.choices);
    spawn(async move {
        let loaded = loading.await;
        store.update(move |state| {
            if state.choices == choice {
                state.awaited = None;
                arrival(state, loaded);
            }
        });
    });
}

/// Opens a document where its reader left it, or else as the address says.
fn open_as_addressed(state: &mut State, (mut saved, mut origin): (Saved, Origin)) {
    let is_draft = matches!(origin, Origin::Draft(_));
    let parameter = |name| host::parameter(name).filter(|_| !is_draft);
    let place = |name| host::recall(name).or_else(|| parameter(name));
    let step = place("step").and_then(|step| step.parse::<usize>().ok());
    saved.step = step.map_or(saved.step, |step| step.saturating_sub(1));
    saved.view = place("view").unwrap_or(saved.view);
    saved.document.pick = host::recall("pick").unwrap_or(saved.document.pick);
    let mut document = saved.document.clone();
    let server = [
        ("kubernetes", &mut document.kubernetes),
        ("feature-gates", &mut document.feature_gates),
        ("runtime-config", &mut document.runtime_config),
    ];
    let is_example = matches!(origin, Origin::Example(_));
    for (name, text) in server {
        if let Some(other) = parameter(name).filter(|other| other != text) {
            // An example's name alone would no longer lead to this answer.
            (*text, origin) = (other, Origin::Link);
        }
    }
    if is_example {
        // Its notes are true of its own server, so another counts as an edit.
        state.open(saved, origin);
        state.document = document.into();
        state.settle_notes();
    } else {
        state.open(Saved { document, ..saved }, origin);
    }
}

/// Opens what the user has chosen, as a new entry of the browser's history.
fn open_chosen(state: &mut State, loaded: Result<(Saved, Origin), String>) {
    let (saved, origin) = match loaded {
        Ok(loaded) => loaded,
        Err(message) => return (state.notice, state.dialog) = (Some(message), None),
    };
    state.save();
    state.mark_history();
    let named = match &origin {
        Origin::Example(id) => Some(id.clone()),
        _ => None,
    };
    let is_there = state.origin.as_ref() == Some(&origin) && host::parameter("example") == named;
    if state.is_adrift || !is_there {
        host::push_entry(&named.map(|id| format!("?example={id}")).unwrap_or_default());
    }
    state.open(saved, origin);
}

/// What the current entry of the history held, or else what the address names.
fn addressed() -> Option<Loading> {
    let ready = |loaded| -> Loading { Box::pin(std::future::ready(loaded)) };
    let fragment = host::fragment();
    Some(if let Some(id) = host::recall("draft") {
        ready(draft(id))
    } else if host::recall("blank").is_some() {
        ready(Ok((Saved::blank(), Origin::Blank)))
    } else if !fragment.is_empty() {
        link(fragment)
    } else {
        example(host::parameter("example").or_else(|| host::recall("example"))?)
    })
}

/// The last draft, or else the first example.
fn usual(state: &State) -> Loading {
    let last = host::last_draft().filter(|_| !state.mode.is_embedded);
    match last.map(draft) {
        Some(Ok(loaded)) => Box::pin(std::future::ready(Ok(loaded))),
        _ => example(FIRST_EXAMPLE.into()),
    }
}

/// Opens what the address names. Failing that, the page says why, and shows what it would have
/// shown without it. An embed shows nothing in its place.
pub fn follow_address(store: &Store) {
    let later = store.clone();
    store.update(move |state| {
        state.is_adrift = true;
        host::accept_entry();
        state.save();
        let loading = addressed().unwrap_or_else(|| usual(state));
        let store = later.clone();
        let arrival: Arrival = Box::new(move |state, loaded| match loaded {
            Ok(loaded) => open_as_addressed(state, loaded),
            Err(message) if state.origin.is_some() || state.mode.is_embedded => {
                state.notice = Some(message);
            }
            Err(message) => fall_back(&store, state, message),
        });
        wait_for(&later, state, loading, arrival);
    });
}

/// The address stays as it is, so that a reload tries it again.
fn fall_back(store: &Store, state: &mut State, message: String) {
    let arrival: Arrival = Box::new(|state, loaded| {
        let (saved, origin) = loaded.unwrap_or_else(|_| (Saved::blank(), Origin::Blank));
        state.open(saved, origin);
        (state.notice, state.is_adrift) = (Some(message), true);
    });
    wait_for(store, state, usual(state), arrival);
}

pub fn open_example(store: &Store, id: String) {
    let later = store.clone();
    store.update(move |state| wait_for(&later, state, example(id), Box::new(open_chosen)));
}

pub fn open_blank(state: &mut State) {
    open_chosen(state, Ok((Saved::blank(), Origin::Blank)));
}

pub fn open_draft(state: &mut State, id: String) {
    state.save();
    open_chosen(state, draft(id));
}

/// Opens a scenario file's text, from the user's disk or an embed's parent.
pub fn open_scenario(store: &Store, text: String) {
    let loading = Box::pin(async {
        let saved = import(text).await;
        let saved = saved.map_err(|error| format!("This scenario could not be opened. {error}"))?;
        Ok((saved, Origin::Draft(host::new_draft())))
    });
    let arrival: Arrival = Box::new(|state, loaded| match loaded {
        Ok((saved, _)) if state.mode.is_embedded => open_as_addressed(state, (saved, Origin::Link)),
        Ok(loaded) => {
            open_chosen(state, Ok(loaded));
            // It has no address to come back to, so it is saved from the start.
            state.edit();
        }
        failed => {
            // What an embed showed before is not what its host now describes.
            state.origin.take_if(|_| state.mode.is_embedded);
            open_chosen(state, failed);
        }
    });
    let later = store.clone();
    store.update(move |state| wait_for(&later, state, loading, arrival));
}
