//! The object with an owner beside each line. Only a window of rows around the visible ones is
//! fetched and drawn.

use fieldlens_protocol::{Filter, Holder, Query, Row, Rows, Sign, WINDOW};
use web_sys::Element;
use yew::prelude::*;

use crate::query::{show, use_reply};
use crate::state::{Props, State, Store};
use crate::widgets::{colour_class, nothing, tag, typed};

/// As `.row` in answer.css.
const ROW_HEIGHT: usize = 20;
/// The window moves by this many rows at a time, and starts at least as far above the view.
const STRIDE: usize = WINDOW / 5;

/// Scrolls only the list, and only if the row, with a margin of rows below it, is out of view.
fn bring_into_view(list: &NodeRef, row: usize, margin: usize) {
    let Some(list) = list.cast::<Element>() else {
        return;
    };
    let (top, height, margin) = (
        (row * ROW_HEIGHT) as i32,
        ROW_HEIGHT as i32,
        (margin * ROW_HEIGHT) as i32,
    );
    let margin = margin.min(list.client_height() / 3);
    if top < list.scroll_top() {
        list.set_scroll_top(top - margin);
    } else if top + height + margin > list.scroll_top() + list.client_height() {
        list.set_scroll_top(if margin > 0 {
            top - margin
        } else {
            top + height - list.client_height()
        });
    }
}

#[component]
pub fn Ownership(Props { store }: &Props) -> Html {
    let filter = &store.filter;
    let (first, cursor) = (use_state_eq(|| 0), use_state_eq(|| None::<usize>));
    let list = use_node_ref();
    let reply = use_reply::<Rows>(
        "rows",
        store.answered(),
        Query::Rows(filter.clone(), *first),
    );
    let rows = reply.as_deref().and_then(|reply| reply.as_ref().ok());

    let (node, setter) = (list.clone(), first.setter());
    use_effect_with(filter.clone(), move |_| {
        setter.set(0);
        bring_into_view(&node, 0, 0);
    });
    use_effect_with(
        (list.clone(), rows.map(|rows| rows.focus)),
        |(list, focus)| {
            focus
                .iter()
                .for_each(|focus| bring_into_view(list, *focus, 4));
        },
    );
    // The row under the cursor may only arrive after the key that moved it there.
    let under_cursor = rows
        .zip(*cursor)
        .and_then(|(rows, at)| rows.rows.get(at.checked_sub(rows.first)?));
    let sender = store.clone();
    use_effect_with(under_cursor.map(|row| row.path.clone()), move |path| {
        if let Some(path) = path.clone() {
            sender.update(|state| state.selected = Some(path));
        }
    });
    // A new answer or filter renumbers the rows, while the selection is a path, and stays.
    let setter = cursor.setter();
    use_effect_with((store.answered(), filter.clone()), move |_| {
        setter.set(None)
    });
    let setter = cursor.setter();
    use_effect_with(store.selected.is_none(), move |is_none| {
        is_none.then(|| setter.set(None)).unwrap_or(())
    });
    // A field's details arrive with its places in the editors, and take room from the list.
    let (node, at) = (list.clone(), *cursor);
    use_effect_with(std::rc::Rc::as_ptr(&store.reveal), move |_| {
        at.iter().for_each(|at| bring_into_view(&node, *at, 0))
    });

    show(&reply, |rows| {
        let is_selected = |row: &Row| store.selected.as_ref() == Some(&row.path);
        let current = cursor.or_else(|| Some(rows.first + rows.rows.iter().position(is_selected)?));
        let onscroll = first.setter().to_callback().reform(|event: Event| {
            let row =
                event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT;
            (row / STRIDE).saturating_sub(1) * STRIDE
        });
        let (total, focus, node, setter, sender) = (
            rows.total,
            rows.focus,
            list.clone(),
            cursor.setter(),
            store.clone(),
        );
        let onkeydown = move |event: KeyboardEvent| {
            let next = match (event.key().as_str(), current) {
                ("Escape", _) => return sender.update(State::deselect),
                ("ArrowDown" | "ArrowUp" | "Enter" | " ", None) => focus,
                ("ArrowDown", Some(at)) => at + 1,
                ("ArrowUp", Some(at)) => at.saturating_sub(1),
                ("PageDown", _) => current.unwrap_or(0) + 10,
                ("PageUp", _) => current.unwrap_or(0).saturating_sub(10),
                ("Home", _) => 0,
                ("End", _) => total,
                _ => return,
            };
            event.prevent_default();
            let next = next.min(total.saturating_sub(1));
            setter.set(Some(next));
            bring_into_view(&node, next, 0);
        };
        let drawn = rows.rows.iter().enumerate().map(|(offset, one)| {
            let (index, setter) = (rows.first + offset, cursor.setter());
            let repeats = offset > 0 && rows.rows[offset - 1].owners == one.owners;
            row(
                one,
                (index, total),
                repeats,
                current == Some(index),
                Callback::from(move |_| setter.set(Some(index))),
            )
        });
        let below = total.saturating_sub(rows.first + rows.rows.len());
        let style = format!(
            "padding-block: {}px {}px",
            rows.first * ROW_HEIGHT + 4,
            below * ROW_HEIGHT + 4
        );
        let active = current.filter(|at| (rows.first..rows.first + rows.rows.len()).contains(at));
        html! {
            <>
                { legend(rows, store) }
                if total == 0 { { nothing(if *filter == Filter::default() { "There is no object: nothing has created it." } else { "No field matches." }) } }
                <div
                    ref={&list}
                    class="scroll"
                    role="listbox"
                    tabindex="0"
                    aria-label="Fields and their owners"
                    aria-activedescendant={active.map(|at| format!("row-{at}"))}
                    hidden={total == 0}
                    {onscroll}
                    {onkeydown}
                >
                    <div class="rows" {style}>{ for drawn }</div>
                </div>
            </>
        }
    })
}

fn legend(rows: &Rows, store: &Store) -> Html {
    let filter = &store.filter;
    let choice = |holder: Holder, label: Html, count: usize| {
        let is_pressed = filter.holder.as_ref() == Some(&holder);
        let onclick =
            store.on(move |state| state.filter.holder = (!is_pressed).then(|| holder.clone()));
        html! {
            if count > 0 || is_pressed {
                <button type="button" aria-pressed={is_pressed.to_string()} title="Show only these lines" {onclick}>
                    { label }<span class="muted">{ format!(" {count}") }</span>
                </button>
            }
        }
    };
    // A filter must stay in reach after its manager has lost its last field.
    let absent = match &filter.holder {
        Some(Holder::Manager(name)) if rows.legend.iter().all(|(tag, _)| tag.name != *name) => {
            Some(name)
        }
        _ => None,
    };
    let oninput = store
        .on_text(|state, text| state.filter.search = text)
        .reform(typed);
    html! {
        <div class="bar legend" role="group" aria-label="Filter">
            <div class="bar">
                { for rows.legend.iter().map(|(manager, count)| choice(Holder::Manager(manager.name.clone()), tag(manager), *count)) }
                { for absent.map(|name| choice(Holder::Manager(name.clone()), name.into(), 0)) }
                { choice(Holder::Shared, "shared".into(), rows.shared) }
                { choice(Holder::Nobody, "nobody".into(), rows.unowned) }
            </div>
            <input class="push" type="search" placeholder="Search by path" aria-label="Search by path" value={filter.search.clone()} {oninput} />
        </div>
    }
}

fn row(
    row: &Row,
    (index, total): (usize, usize),
    repeats: bool,
    is_selected: bool,
    onclick: Callback<MouseEvent>,
) -> Html {
    let (class, sign) = match row.sign {
        Some(Sign::Added) => ("good", "+"),
        Some(Sign::Changed) => ("good", "~"),
        Some(Sign::Removed) => ("warning gone", "−"),
        Some(Sign::Noted) => ("note", "="),
        Some(Sign::Fault) => ("error", "!"),
        None => ("", ""),
    };
    let indent = row.text.len() - row.text.trim_start_matches(' ').len();
    // Any line of a run may be the first in view, so each names its owners, if more faintly.
    let is_faint = row.colours.is_empty() || repeats && row.remark.is_empty();
    html! {
        <div
            class={classes!("row", class, row.is_context.then_some("context"))}
            id={format!("row-{index}")}
            role="option"
            aria-selected={is_selected.to_string()}
            aria-posinset={(index + 1).to_string()}
            aria-setsize={total.to_string()}
            data-path={row.path.clone()}
            {onclick}
        >
            <span class="stripes">{ for row.colours.iter().map(|colour| html! { <i class={colour_class(*colour)} /> }) }</span>
            <span class={classes!("owners", is_faint.then_some("muted"))} title={row.owners.clone()}>{ &row.owners }</span>
            <span class="sign" aria-hidden="true">{ sign }</span>
            <code>{ &row.text[..indent] }<span>{ &row.text[indent..] }</span></code>
            if !row.remark.is_empty() { <span class="badge remark">{ &row.remark }</span> }
            if !row.badge.is_empty() { <span class="badge">{ &row.badge }</span> }
        </div>
    }
}
