//! How a step is sent: its method, manager, endpoint, namespace and time, and how old its writer's
//! copy is. The flags of the server, which hold for every step, are among them.

use fieldlens_protocol::{Cache, Method, Op, Tool};
use yew::prelude::*;

use crate::deploy;
use crate::state::{Props, State, Store};
use crate::widgets::{Select, button, checkbox, typed};

const OPS: [Op; 15] = [
    Op::Send(Method::Apply),
    Op::Send(Method::Update),
    Op::Send(Method::Create),
    Op::Send(Method::MergePatch),
    Op::Send(Method::StrategicPatch),
    Op::Send(Method::JsonPatch),
    Op::Send(Method::KubectlApply),
    Op::Send(Method::KubectlServerSideApply),
    Op::Send(Method::KubectlReplace),
    Op::Deploy(Tool::Helm3),
    Op::Deploy(Tool::Helm4),
    Op::Deploy(Tool::ArgoCd),
    Op::Deploy(Tool::Flux),
    Op::Deploy(Tool::Kubectl),
    Op::Schema,
];
const SUBRESOURCES: [&str; 3] = ["", "status", "scale"];
const VALIDATIONS: [&str; 4] = ["", "Strict", "Warn", "Ignore"];

fn select(
    store: &Store,
    label: &'static str,
    options: Vec<String>,
    chosen: usize,
    set: fn(&mut State, usize),
) -> Html {
    let sender = store.clone();
    let on_choose = move |index| sender.update(move |state| set(state, index));
    html! { <Select {label} {options} {chosen} disabled={store.mode.is_read_only} {on_choose} /> }
}

pub fn text_input(
    store: &Store,
    label: &'static str,
    placeholder: &'static str,
    text: &str,
    oninput: Callback<InputEvent>,
) -> Html {
    let (value, disabled) = (text.to_owned(), store.mode.is_read_only);
    html! { <input aria-label={label} spellcheck="false" autocapitalize="off" {value} {placeholder} {disabled} {oninput} /> }
}

fn name(op: Op) -> String {
    if op.is_deploy() {
        format!("{} deploy", op.label())
    } else {
        op.label().into()
    }
}

pub fn method(store: &Store) -> Html {
    let (write, disabled) = (store.write(), store.mode.is_read_only);
    let chosen = OPS.iter().position(|op| *op == write.op).unwrap_or(0);
    let placeholder = match write.op {
        Op::Send(
            Method::KubectlApply | Method::KubectlServerSideApply | Method::KubectlReplace,
        ) => "kubectl's own",
        _ => "field manager",
    };
    let sender = store.clone();
    let on_manager = store
        .on_text(|state, name| state.edit_write().manager = name)
        .reform(typed);
    let on_force =
        Callback::from(move |force| sender.update(move |state| state.edit_write().force = force));
    html! {
        <>
            <span class="method">{ select(store, "Method", OPS.map(name).into(), chosen, |state, index| state.set_op(OPS[index])) }</span>
            if let Op::Deploy(tool) = write.op {
                { deploy::release(store, tool) }
            } else if write.op != Op::Schema {
                <label class="manager">
                    <span class="muted">{ "as" }</span>
                    { text_input(store, "Field manager", placeholder, &write.manager, on_manager) }
                </label>
            }
            if write.op.can_force() { { checkbox("force", write.force, disabled, on_force) } }
        </>
    }
}

fn endpoint(store: &Store) -> Html {
    let options = ["object", "status", "scale"].map(String::from).into();
    let chosen = SUBRESOURCES
        .iter()
        .position(|name| *name == store.write().subresource)
        .unwrap_or(0);
    let set = |state: &mut State, index: usize| {
        state.edit_write().subresource = SUBRESOURCES[index].into()
    };
    labelled("Sent to", select(store, "Sent to", options, chosen, set))
}

/// The object that a patch is for, where the cluster has several.
fn target(store: &Store) -> Html {
    let (titles, typed) = (&store.view.targets, &store.write().target);
    if titles.len() < 2 && typed.is_empty() || titles.is_empty() {
        return Html::default();
    }
    // A file may name the object without its namespace.
    let resolved = store.view.problem.is_none().then_some(&store.view.picked);
    let chosen = titles
        .iter()
        .position(|title| title == typed || Some(title) == resolved);
    let first = if typed.is_empty() || chosen.is_some() {
        "choose one"
    } else {
        typed
    };
    let options = [first.to_owned()]
        .into_iter()
        .chain(titles.iter().cloned())
        .collect();
    let set = |state: &mut State, index: usize| {
        let title = index
            .checked_sub(1)
            .and_then(|index| state.view.targets.get(index).cloned());
        state.edit_write().target = title.unwrap_or_default();
    };
    labelled(
        "Target",
        select(
            store,
            "Target",
            options,
            chosen.map_or(0, |index| index + 1),
            set,
        ),
    )
}

fn validation(store: &Store) -> Html {
    let options = ["default", "Strict", "Warn", "Ignore"]
        .map(String::from)
        .into();
    let chosen = VALIDATIONS
        .iter()
        .position(|name| *name == store.write().field_validation)
        .unwrap_or(0);
    let set = |state: &mut State, index: usize| {
        state.edit_write().field_validation = VALIDATIONS[index].into()
    };
    labelled(
        "Validation",
        select(store, "Validation", options, chosen, set),
    )
}

/// When the writer read the object. The write carries the resourceVersion of that moment.
fn reading(store: &Store) -> Html {
    let write = store.write();
    let moments = (0..=store
        .step
        .max(write.read_at.unwrap_or(0))
        .min(store.document.steps.len()))
        .map(|steps| {
            if steps == 0 {
                "at the start".to_owned()
            } else {
                format!("after step {steps}")
            }
        });
    let options = [if write.has_edits() {
        "just now"
    } else {
        "never"
    }
    .to_owned()]
    .into_iter()
    .chain(moments)
    .collect();
    let set = |state: &mut State, index: usize| state.set_read(index.checked_sub(1));
    labelled(
        "Read",
        select(
            store,
            "Read",
            options,
            write.read_at.map_or(0, |steps| steps.saturating_add(1)),
            set,
        ),
    )
}

/// The cache in force, and the choices: a fresh one, and a lagging one with and without the retry.
fn caches(state: &State) -> (Cache, [Cache; 3]) {
    const FRESH: Cache = Cache {
        lag: 0,
        retry: true,
    };
    let changed = state.document.steps[..=state.step]
        .iter()
        .rev()
        .find_map(|write| write.cache);
    let current = changed.or(state.document.cache).unwrap_or(FRESH);
    let lag = current.lag.max(1);
    (
        current,
        [
            FRESH,
            Cache { lag, retry: true },
            Cache { lag, retry: false },
        ],
    )
}

fn cache(store: &Store) -> Html {
    let (current, choices) = caches(store);
    let options = choices.map(|Cache { lag, retry }| match lag {
        0 => "fresh".to_owned(),
        _ => format!(
            "{lag} behind, {}",
            if retry { "retries" } else { "no retry" }
        ),
    });
    let chosen = choices
        .iter()
        .position(|choice| *choice == current)
        .unwrap_or(0);
    let set =
        |state: &mut State, index: usize| state.edit_write().cache = Some(caches(state).1[index]);
    labelled(
        "Server cache",
        select(store, "Server cache", options.into(), chosen, set),
    )
}

pub fn labelled(label: &str, control: Html) -> Html {
    html! { <label>{ label }{ control }</label> }
}

#[component]
pub fn Circumstances(Props { store }: &Props) -> Html {
    let (write, shows_all) = (store.write(), use_state(|| false));
    let sender = store.clone();
    let on_edits =
        Callback::from(move |edits| sender.update(move |state| state.edit_write().edits = edits));
    let more = shows_all.setter().to_callback().reform({
        let shows_all = *shows_all;
        move |_| !shows_all
    });
    let text_option = |label: &'static str,
                       placeholder: &'static str,
                       text: &str,
                       set: fn(&mut State, String)| {
        let (on_text, setter) = (store.on_text(set), shows_all.setter());
        let oninput = move |event| {
            let text = typed(event);
            // An option that is shown only because it is set must not vanish under the cursor.
            if text.is_empty() {
                setter.set(true);
            }
            on_text.emit(text);
        };
        html! {
            if *shows_all || !text.is_empty() {
                { labelled(label, text_input(store, label, placeholder, text, oninput.into())) }
            }
        }
    };
    let is_lagging = write.cache.is_some() || caches(store).0.lag > 0;
    let has_cache = !write.op.is_deploy() && (*shows_all || is_lagging);
    html! {
        <div class="bar options">
            if write.op == Op::Schema {
                <span>{ "Edit the schema above: it holds from this step on." }</span>
            } else if write.op.is_deploy() {
                { deploy::flags(store) }
            } else {
                { target(store) }
                { endpoint(store) }
                if write.op.takes_edits() && (*shows_all || write.edits) {
                    { checkbox("edits to what was read", write.edits, store.mode.is_read_only, on_edits) }
                }
                if *shows_all || write.read_at.is_some() { { reading(store) } }
                if *shows_all || !write.field_validation.is_empty() { { validation(store) } }
            }
            if write.op != Op::Schema {
                { text_option("Namespace", "default", &write.namespace, |state, text| state.edit_write().namespace = text) }
                { text_option("Time", "automatic, or RFC 3339", &write.now, |state, text| state.edit_write().now = text) }
            }
            if has_cache { { cache(store) } }
            { text_option("Feature gates", "Name=true,…", &store.document.feature_gates, |state, text| state.edit().feature_gates = text) }
            { text_option("Runtime config", "group/version=true,…", &store.document.runtime_config, |state, text| state.edit().runtime_config = text) }
            if !store.mode.is_read_only {
                { button("quiet push place", if *shows_all { "Fewer options" } else { "More options" }, more) }
            }
        </div>
    }
}
