//! Small parts that several views use. Each takes the user's text as text: nothing here or
//! elsewhere sets HTML.

use std::rc::Rc;

use fieldlens_protocol::{InputName, Op, Pane, Spot, Tag, Tone};
use web_sys::{HtmlDialogElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::host;
use crate::query::{pause, spawn};
use crate::state::{Reveal, State, Store};

const COLOURS: usize = 8;

pub fn tone_class(tone: Tone) -> &'static str {
    ["error", "warning", "note", "good"][tone as usize]
}

pub fn colour_class(colour: usize) -> String {
    format!("manager-{}", colour % COLOURS)
}

pub fn tag(tag: &Tag) -> Html {
    html! { <span class={classes!("tag", colour_class(tag.colour))}>{ &tag.name }</span> }
}

pub fn code(text: &str) -> Html {
    html! { <code>{ text }</code> }
}

/// A message, with its `quoted` words as code.
pub fn prose(text: &str) -> Html {
    if text.matches('`').count() % 2 == 1 {
        return text.into();
    }
    text.split('`')
        .enumerate()
        .map(|(index, part)| {
            if index % 2 == 1 {
                code(part)
            } else {
                part.into()
            }
        })
        .collect()
}

pub fn nothing(message: &str) -> Html {
    html! { <p class="nothing">{ prose(message) }</p> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {class} {onclick}>{ label }</button> }
}

pub fn icon_button(
    icon: &str,
    label: &'static str,
    is_enabled: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! {
        <button type="button" class="quiet" aria-label={label} title={label} disabled={!is_enabled} {onclick}>{ icon }</button>
    }
}

pub fn checkbox(label: &str, checked: bool, disabled: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label><input type="checkbox" {checked} {disabled} {onchange} />{ label }</label> }
}

pub fn typed(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// What a box's text is called in a sentence.
pub fn pane_name(pane: Pane, op: Op) -> &'static str {
    match pane {
        Pane::Schema => "schema",
        Pane::Live => "live object",
        Pane::Previous => "last manifests",
        Pane::Body if op.is_deploy() => "manifests",
        Pane::Body => op.body_name().map_or("step", InputName::as_str),
    }
}

/// A button that puts the cursor on a place in an editor.
pub fn spot_button(store: &Store, spot: Spot) -> Html {
    let reveal = move |state: &mut State| {
        state.reveal = Rc::new(Reveal {
            spots: vec![spot],
            takes_focus: true.into(),
        })
    };
    let name = pane_name(spot.pane, store.write().op);
    button(
        "quiet place",
        &format!("{name}, line {}", spot.span.line),
        store.on(reveal),
    )
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub label: AttrValue,
    pub options: Vec<String>,
    pub chosen: usize,
    pub disabled: bool,
    pub on_choose: Callback<usize>,
}

#[component]
pub fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    let (element, chosen) = (node.clone(), props.chosen);
    // Once the user has chosen, a browser ignores the options' `selected` attributes.
    use_effect(move || {
        if let Some(select) = element.cast::<HtmlSelectElement>() {
            select.set_selected_index(chosen as i32);
        }
    });
    let onchange = props.on_choose.reform(|event: Event| {
        event
            .target_unchecked_into::<HtmlSelectElement>()
            .selected_index()
            .max(0) as usize
    });
    html! {
        <select ref={node} aria-label={&props.label} disabled={props.disabled} {onchange}>
            { for props.options.iter().map(|option| html! { <option>{ option }</option> }) }
        </select>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyProps {
    pub label: &'static str,
    pub text: AttrValue,
    #[prop_or_default]
    pub class: &'static str,
}

#[component]
pub fn CopyButton(props: &CopyProps) -> Html {
    let outcome = use_state(|| None);
    let (text, setter) = (props.text.clone(), outcome.setter());
    let onclick = move |_| {
        let (text, setter) = (text.clone(), setter.clone());
        spawn(async move {
            setter.set(Some(if host::copy(&text).await.is_ok() {
                "Copied ✓"
            } else {
                "The browser refused to copy"
            }));
            pause(2000).await;
            setter.set(None);
        });
    };
    html! {
        <button type="button" class={props.class} aria-live="polite" {onclick}>{ outcome.unwrap_or(props.label) }</button>
    }
}

#[derive(PartialEq, Properties)]
pub struct ModalProps {
    pub title: &'static str,
    pub on_close: Callback<Event>,
    pub children: Html,
}

#[component]
pub fn Modal(props: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let dialog = node
            .cast::<HtmlDialogElement>()
            .filter(|dialog| dialog.show_modal().is_ok());
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let close = {
        let node = node.clone();
        Callback::from(move |_| {
            node.cast::<HtmlDialogElement>()
                .iter()
                .for_each(HtmlDialogElement::close)
        })
    };
    // Only the backdrop is the dialog element itself: its content fills the rest.
    let onmousedown = close.filter_reform(|event: MouseEvent| {
        event.target_dyn_into::<HtmlDialogElement>().map(|_| event)
    });
    let onmousedown = Callback::from(move |event| _ = onmousedown.emit(event));
    html! {
        <dialog ref={node} aria-label={props.title} onclose={&props.on_close} {onmousedown}>
            <div class="sheet">
                <div class="bar"><h2>{ props.title }</h2><span class="push">{ icon_button("✕", "Close", true, close) }</span></div>
                { props.children.clone() }
            </div>
        </dialog>
    }
}
