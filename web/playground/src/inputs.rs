//! The boxes that hold the inputs.

use std::rc::Rc;

use fieldlens_protocol::{InputName, Method, Op, Pane};
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::editor::{Editor, Revealed};
use crate::host;
use crate::options::{Circumstances, method};
use crate::query::spawn;
use crate::state::{State, Store};
use crate::steps::StepId;
use crate::widgets::{Select, button};

const SCHEMA_HINT: &str = "Built-in kinds need none. Otherwise paste or drop the output \
                           of\n\nkubectl get crd PLURAL.GROUP -o yaml";
const LIVE_HINT: &str = "If the object exists, paste or drop the output of\n\nkubectl get KIND \
                         NAME -o yaml --show-managed-fields";

const DUMP_HINT: &str = "Paste or drop the release's objects, with Helm's release Secrets, the \
                         Application or the Kustomization:\n\nkubectl get KINDS -n NAMESPACE -o \
                         yaml --show-managed-fields";
const PREVIOUS_HINT: &str = "What was deployed last, if neither the live objects nor an earlier \
                             step say it:\n\nhelm get manifest RELEASE";

const EDITS: (&str, &str) = (
    "Edits",
    "What the writer changes in the object that it read, such as\n\nspec:\n  replicas: 3",
);

/// The box's title, and what it shows while it is empty.
fn body_words(op: Op) -> (&'static str, &'static str) {
    match op.body_name() {
        Some(InputName::Config) => (
            "Applied config",
            "Paste or drop the manifest that you apply, or the output of\n\nkubectl kustomize \
             DIR\nhelm template RELEASE CHART",
        ),
        Some(InputName::Object) => (
            "Sent object",
            "Paste or drop the whole object, such as the edited output of\n\nkubectl get KIND \
             NAME -o yaml",
        ),
        Some(_) if op == Op::Send(Method::JsonPatch) => (
            "Patch",
            "What you pass to kubectl patch --type json -p, such as\n\n- {op: replace, path: \
             /spec/replicas, value: 3}",
        ),
        Some(_) => (
            "Patch",
            "What you pass to kubectl patch -p, such as\n\nspec:\n  replicas: 3",
        ),
        None if op.is_deploy() => (
            "Manifests",
            "Paste or drop all that you deploy, such as the output of\n\nhelm template RELEASE \
             CHART\nkubectl kustomize DIR",
        ),
        None => ("No write", ""),
    }
}

pub fn inputs(store: &Store) -> Html {
    html! {
        <>
            { picker(store) }
            <InputBox {store} pane={Pane::Schema} />
            <InputBox {store} pane={Pane::Live} />
            if store.write().op.is_deploy() && (!store.mode.is_read_only || !store.write().previous.is_empty()) {
                <InputBox {store} pane={Pane::Previous} />
            }
            <InputBox {store} pane={Pane::Body} />
        </>
    }
}

fn picker(store: &Store) -> Html {
    let objects = &store.view.objects;
    // The overview is a picker itself.
    if objects.len() < 2 || store.overview().is_some() && store.view.problem.is_none() {
        return Html::default();
    }
    let has_overview = store
        .answer
        .as_ref()
        .is_some_and(|(answer, _)| answer.overview.is_some());
    let titles: Rc<[String]> = has_overview
        .then(String::new)
        .into_iter()
        .chain(objects.iter().cloned())
        .collect();
    let chosen = titles
        .iter()
        .position(|title| *title == store.view.picked)
        .unwrap_or(0);
    let name = |title: &String| {
        if title.is_empty() {
            "all of them".into()
        } else {
            title.clone()
        }
    };
    let options: Vec<String> = titles.iter().map(name).collect();
    let sender = store.clone();
    let on_choose = move |index: usize| {
        let title = titles.get(index).cloned().unwrap_or_default();
        sender.update(|state| state.pick(title));
    };
    html! {
        <div class="card box">
            <div class="bar">
                <span>{ format!("There are {} objects here. Work on", objects.len()) }</span>
                <Select label="Object to work on" {options} {chosen} disabled=false {on_choose} />
            </div>
        </div>
    }
}

struct Content<'a> {
    title: &'static str,
    hint: &'static str,
    about: String,
    text: &'a str,
    /// `None` where the text is worked out, not typed.
    set: Option<fn(&mut State, String)>,
    /// Which text this is, since each has its own editor and undo history.
    key: StepId,
}

fn content(state: &State, pane: Pane) -> Content<'_> {
    let (document, step) = (&state.document, state.step);
    let live_title = if document.is_on_cluster() {
        "Live objects"
    } else {
        "Live object"
    };
    match pane {
        Pane::Schema => {
            let change = document.schema_change(step);
            let since = change
                .map(|change| format!("From step {}. ", change + 1))
                .unwrap_or_default();
            Content {
                title: "Schema",
                hint: SCHEMA_HINT,
                about: since + &state.view.schema_note,
                text: document.schema_at(step),
                set: Some(|state, text| {
                    let step = state.step;
                    *state.edit().schema_at_mut(step) = text;
                }),
                key: change.map_or(0, |change| state.ids[change]),
            }
        }
        Pane::Live if document.meets_given_live(step) => Content {
            title: live_title,
            hint: if document.is_on_cluster() {
                DUMP_HINT
            } else {
                LIVE_HINT
            },
            about: match (document.live.is_empty(), document.is_on_cluster()) {
                (true, true) => "none yet",
                (true, false) => "does not exist yet",
                (false, true) => "as the cluster has them",
                (false, false) => "as the cluster has it",
            }
            .into(),
            text: &document.live,
            set: Some(|state, text| state.edit().live = text),
            key: 0,
        },
        Pane::Live => Content {
            title: live_title,
            hint: "No earlier step has created the object.",
            about: format!(
                "as step {step} left {} · read-only",
                if document.is_on_cluster() {
                    "them"
                } else {
                    "it"
                }
            ),
            text: &state.view.live,
            set: None,
            key: 1,
        },
        Pane::Previous => Content {
            title: "Last manifests",
            hint: PREVIOUS_HINT,
            about: "optional".into(),
            text: &state.write().previous,
            set: Some(|state, text| state.edit_write().previous = text),
            key: state.ids[step],
        },
        Pane::Body => {
            let (title, hint) = body_words(state.write().op);
            let (title, hint) = if state.write().has_edits() {
                EDITS
            } else {
                (title, hint)
            };
            let set: fn(&mut State, String) = |state, text| state.edit_write().body = text;
            Content {
                title,
                hint,
                about: String::new(),
                text: &state.write().body,
                set: Some(set),
                key: state.ids[step],
            }
        }
    }
}

fn choose_file(on_file: Callback<JsValue>) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        let on_file = on_file.clone();
        spawn(async move { on_file.emit(host::choose_file().await) });
    })
}

/// Puts the text of a file, if there is one, in a box, and opens the box.
async fn take_file(
    store: Store,
    file: JsValue,
    set: fn(&mut State, String),
    choice: UseStateSetter<Option<bool>>,
) {
    match host::text(host::read_file(file).await) {
        Ok(Some(text)) => {
            choice.set(Some(true));
            store.update(move |state| state.change(&mut |state| set(state, text.clone())));
        }
        Ok(None) => {}
        Err(message) => store.complain(message),
    }
}

#[derive(PartialEq, Properties)]
struct BoxProps {
    store: Store,
    pane: Pane,
}

#[component]
fn InputBox(BoxProps { store, pane }: &BoxProps) -> Html {
    let Content {
        title,
        hint,
        about,
        text,
        set,
        key,
    } = content(store, *pane);
    let set = set.filter(|_| !store.mode.is_read_only);
    let span = store
        .reveal
        .spots
        .iter()
        .find(|spot| spot.pane == *pane)
        .map(|spot| spot.span);

    // Until the user says otherwise, a box is open if it has text or they are likely to paste some.
    let choice = use_state(|| None);
    let was_built_in = use_mut_ref(|| false);
    *was_built_in.borrow_mut() |= store.view.is_built_in || store.overview().is_some();
    let may_need_schema =
        store.document.title.is_empty() && !store.mode.is_embedded && !*was_built_in.borrow();
    let is_expected = match pane {
        Pane::Schema => may_need_schema || store.write().schema.is_some(),
        Pane::Live => !store.mode.is_embedded,
        Pane::Body => true,
        Pane::Previous => false,
    };
    let is_sought = span.is_some() && store.reveal.takes_focus.get();
    // An example's schema is long, and an embed has little room, so these wait until something
    // points into them.
    let is_aside = match pane {
        Pane::Schema => !store.document.title.is_empty(),
        Pane::Live => store.mode.is_embedded && !store.document.meets_given_live(store.step),
        Pane::Body | Pane::Previous => false,
    };
    let was_filled = use_mut_ref(|| false);
    *was_filled.borrow_mut() |= if is_aside {
        !store.view.marks[*pane as usize].squiggles.is_empty()
    } else {
        !text.is_empty()
    };
    let is_open = is_sought || choice.unwrap_or(is_expected || *was_filled.borrow());
    if is_sought && *choice != Some(true) {
        choice.set(Some(true));
    }
    let is_body = *pane == Pane::Body;
    let has_text = !(is_body && store.write().op == Op::Schema);
    let has_editor = is_open && has_text;
    let on_file = set.filter(|_| has_text).map(|set| {
        let (store, choice) = (store.clone(), choice.setter());
        Callback::from(move |file| spawn(take_file(store.clone(), file, set, choice.clone())))
    });
    let ondrop = on_file
        .as_ref()
        .map(|on_file| on_file.reform(|event: DragEvent| host::dropped_file(&event)));
    let toggle = move |_| choice.set(Some(!is_open));
    let editor = has_editor.then(|| {
        html! {
            <Editor
                {key}
                label={title}
                text={text.to_owned()}
                {hint}
                on_change={set.map(|set| store.on_text(set))}
                marks={(!store.is_behind()).then(|| AttrValue::from(host::json(&store.view.marks[*pane as usize])))}
                reveal={Revealed { request: Some(store.reveal.clone()), span }}
            />
        }
    });
    let class = classes!(
        "card",
        "box",
        has_editor.then_some("open"),
        is_body.then_some("body"),
        text.is_empty().then_some("empty")
    );
    html! {
        <section {class} aria-label={format!("{title} box")} {ondrop}>
            <div class="bar">
                <h2><button type="button" class="toggle" aria-expanded={is_open.to_string()} onclick={toggle}>{ title }</button></h2>
                if is_body { { method(store) } } else { <span class="muted about">{ about }</span> }
                if let Some(on_file) = on_file { { button("push", "Open file", choose_file(on_file)) } }
            </div>
            if is_body && is_open { <Circumstances {store} /> }
            // Always one child: with one fewer, Yew would make the bar anew, and that drops the focus.
            { editor.unwrap_or_default() }
        </section>
    }
}
