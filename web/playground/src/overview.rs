//! A step that concerns several objects: a row for each, and the way back from one of them.

use std::rc::Rc;

use fieldlens_protocol::{Answer, ObjectRow, Overview};
use yew::prelude::*;

use crate::host;
use crate::state::{Store, Update};
use crate::widgets::{button, nothing, prose, tone_class, typed};

/// How many rows are drawn at first, and how many more at a click.
const PAGE: usize = 100;
/// A list that is longer gets a search box.
const SHORT: usize = 15;

fn pick(send: &Callback<Update>, title: &str) -> Callback<MouseEvent> {
    let (send, title) = (send.clone(), title.to_owned());
    Callback::from(move |_| {
        let title = title.clone();
        send.emit(Box::new(move |state| state.pick(title)));
        host::focus_soon("#answer");
    })
}

/// Stands over one object's answer, so that this is never taken for the whole step's.
pub fn run_strip(store: &Store, overview: &Overview) -> Html {
    html! {
        <section class={classes!("card", "run", tone_class(overview.tone))} aria-label="The whole step">
            <div class="bar">
                { button("", "← All objects", pick(&store.send, "")) }
                <b>{ &overview.title }</b>
            </div>
            <p><span class="muted">{ "Below: " }</span><code>{ &store.view.picked }</code></p>
        </section>
    }
}

/// These leave out the store, so that typing does not draw the rows again.
#[derive(Properties)]
pub struct ListProps {
    pub answer: Rc<Answer>,
    pub send: Callback<Update>,
}

impl PartialEq for ListProps {
    fn eq(&self, other: &ListProps) -> bool {
        Rc::ptr_eq(&self.answer, &other.answer)
    }
}

#[component]
pub fn ObjectList(ListProps { answer, send }: &ListProps) -> Html {
    let (limit, search) = (use_state(|| PAGE), use_state(String::new));
    let rows = answer
        .overview
        .as_ref()
        .map_or(&[][..], |overview| &overview.rows);
    let sought = search.trim().to_ascii_lowercase();
    let fits = |row: &&ObjectRow| {
        format!("{} {}", row.effect, row.title)
            .to_ascii_lowercase()
            .contains(&sought)
    };
    let found: Vec<&ObjectRow> = rows.iter().filter(fits).collect();
    let hidden = found.len().saturating_sub(*limit);
    let next = *limit + PAGE;
    let more = limit.setter().to_callback().reform(move |_| next);
    let oninput = search.setter().to_callback().reform(typed);
    let label = "Search objects";
    html! {
        <>
            <div class="bar">
                <span class="muted">{ "Gravest first. Select one for its fields and fixes." }</span>
                if rows.len() > SHORT || !sought.is_empty() {
                    <input
                        class="push"
                        type="search"
                        placeholder={label}
                        aria-label={label}
                        value={(*search).clone()}
                        {oninput}
                    />
                }
            </div>
            <div class="scroll">
                <ul>{ for found.iter().take(*limit).map(|one| row(one, send)) }</ul>
                if found.is_empty() { { nothing("No object matches.") } }
                if hidden > 0 {
                    <p class="nothing">
                        { button("", &format!("Show {} more of {hidden}", hidden.min(PAGE)), more) }
                    </p>
                }
            </div>
        </>
    }
}

fn row(row: &ObjectRow, send: &Callback<Update>) -> Html {
    html! {
        <li>
            <button type="button" class="object" onclick={pick(send, &row.title)}>
                <span class={classes!("pill", tone_class(row.tone))}>{ &row.effect }</span>
                <span>
                    <code>{ &row.title }</code>
                    { " " }
                    <span class="muted">{ &row.remark }</span>
                </span>
                if !row.message.is_empty() { <span class="why">{ prose(&row.message) }</span> }
            </button>
        </li>
    }
}
