//! Opening a document: from the address, an example, a file or a draft.

use fieldlens_protocol::{Query, Saved};

use crate::host;
use crate::query::{ask, spawn};
use crate::state::{Origin, State, Store};

const FIRST_EXAMPLE: &str = "autoscaler-owns-replicas";

pub async fn import(text: String) -> Result<Saved, String> {
    ask("", &Query::Import(text))
        .await
        .unwrap_or_else(|| Err(String::new()))
}

async fn example(id: &str) -> Result<Saved, String> {
    let missing = |why: &str| format!("The example “{id}” could not be opened: {why}.");
    if id.is_empty()
        || !id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        return Err(missing("no example has such a name"));
    }
    let text = host::text(host::fetch_text(&format!("examples/{id}.yaml")).await)
        .map_err(|error| missing(&error))?;
    import(text.unwrap_or_default()).await
}

async fn link(fragment: &str) -> Result<Saved, String> {
    let json = host::text(host::unpack_link(fragment).await)?.unwrap_or_default();
    host::from_json(&json).map_err(|_| {
        "This link is damaged, or was made by a newer fieldlens: its content cannot be read.".into()
    })
}

/// Opens a document at the step and the view that the address chooses, and on its server.
fn open_as_addressed(state: &mut State, mut saved: Saved, mut origin: Origin) {
    let step = host::parameter("step").and_then(|step| step.parse::<usize>().ok());
    saved.step = step.map_or(saved.step, |step| step.saturating_sub(1));
    saved.view = host::parameter("view").unwrap_or(saved.view);
    let server = [
        ("kubernetes", &mut saved.document.kubernetes),
        ("feature-gates", &mut saved.document.feature_gates),
        ("runtime-config", &mut saved.document.runtime_config),
    ];
    for (name, text) in server {
        if let Some(other) = host::parameter(name).filter(|other| other != text) {
            // An example's name alone would no longer lead to this answer.
            (*text, origin) = (other, Origin::Elsewhere);
        }
    }
    replace(state, saved, origin);
}

/// Saves the draft that was open first.
fn replace(state: &mut State, saved: Saved, origin: Origin) {
    state.save();
    state.open(saved, origin);
}

/// Whether there was such a draft, and it could be read.
pub fn open_draft(state: &mut State, id: &str) -> bool {
    state.save();
    let Some(saved) = host::read_draft(id).and_then(|json| host::from_json(&json).ok()) else {
        return false;
    };
    host::resume_draft(id);
    state.open(saved, Origin::Draft);
    true
}

/// An embed follows its address once, and its parent may send a scenario before that has been
/// fetched.
fn has_parents_scenario(state: &State) -> bool {
    state.mode.is_embedded && state.opened > 0
}

/// Opens what the address names. Failing that, the page shows what it would have shown without it,
/// and says why.
pub fn follow_address(store: &Store) {
    let store = store.clone();
    spawn(async move {
        let named = match (host::fragment(), host::parameter("example")) {
            (fragment, _) if !fragment.is_empty() => Some(
                link(&fragment)
                    .await
                    .map(|saved| (saved, Origin::Elsewhere)),
            ),
            (_, Some(id)) => Some(example(&id).await.map(|saved| (saved, Origin::Example(id)))),
            _ => None,
        };
        match named.transpose() {
            Ok(Some((saved, origin))) => store.update(|state| {
                if !has_parents_scenario(state) {
                    open_as_addressed(state, saved, origin);
                }
            }),
            other => fall_back(store, other.err()),
        }
    });
}

fn fall_back(store: Store, notice: Option<String>) {
    store.clone().update(move |state| {
        state.save();
        if !state.mode.is_embedded && host::last_draft().is_some_and(|id| open_draft(state, &id)) {
            state.notice = notice;
            return;
        }
        let opened = state.opened;
        spawn(async move {
            let (saved, origin, error) = match example(FIRST_EXAMPLE).await {
                Ok(saved) => (saved, Origin::Example(FIRST_EXAMPLE.into()), None),
                Err(error) => (Saved::blank(), Origin::Elsewhere, Some(error)),
            };
            store.update(move |state| {
                if state.opened == opened && !has_parents_scenario(state) {
                    open_as_addressed(state, saved, origin);
                    state.notice = notice.or(error);
                }
            });
        });
    });
}

pub fn open_example(store: &Store, id: &str) {
    host::set_address(&format!("?example={id}"), true);
    follow_address(store);
}

pub fn open_blank(state: &mut State) {
    host::set_address("", true);
    replace(state, Saved::blank(), Origin::Elsewhere);
}

/// Opens a scenario file's text, from the user's disk or an embed's parent.
pub async fn open_scenario(store: Store, text: String) {
    let saved = import(text).await;
    store.update(|state| match saved {
        Ok(saved) if state.mode.is_embedded => open_as_addressed(state, saved, Origin::Elsewhere),
        Ok(saved) => {
            host::set_address("", true);
            replace(state, saved, Origin::Elsewhere);
            // It has no address to come back to, so it is a draft from the start.
            state.edit();
        }
        Err(error) => {
            if state.mode.is_embedded {
                state.open(Saved::blank(), Origin::Elsewhere);
            }
            (state.notice, state.dialog) = (
                Some(format!("This scenario could not be opened. {error}")),
                None,
            );
        }
    });
}
