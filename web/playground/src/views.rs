//! The tabs under the verdict.

use yew::prelude::*;

use crate::changes::ChangeList;
use crate::compare::Compare;
use crate::field::FieldDetails;
use crate::host;
use crate::overview::ObjectList;
use crate::ownership::Ownership;
use crate::raw::Raw;
use crate::state::{Store, Tab};

pub fn views(store: &Store) -> Html {
    if let Some(answer) = store.overview() {
        let (is_stale, send) = (store.view.problem.is_some(), store.send.clone());
        return html! { <ObjectList answer={answer.clone()} {is_stale} {send} /> };
    }
    let Some((answer, _)) = store.answer.as_ref().filter(|(answer, _)| answer.has_views) else {
        return Html::default();
    };
    let tab = |tab: Tab| {
        let is_current = tab == store.tab;
        html! {
            <button
                type="button"
                role="tab"
                id={format!("tab-{}", tab.name())}
                aria-selected={is_current.to_string()}
                aria-controls="panel"
                tabindex={if is_current { "0" } else { "-1" }}
                onclick={store.on(move |state| state.tab = tab)}
            >
                { ["Ownership", "Changes", "Compare methods", "Compare releases", "Raw"][tab as usize] }
                if tab == Tab::Changes && answer.changes > 0 { <span class="muted">{ format!(" {}", answer.changes) }</span> }
            </button>
        }
    };
    let sender = store.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let (count, current) = (Tab::ALL.len(), sender.tab as usize);
        let next = match event.key().as_str() {
            "ArrowRight" => Tab::ALL[(current + 1) % count],
            "ArrowLeft" => Tab::ALL[(current + count - 1) % count],
            "Home" => Tab::ALL[0],
            "End" => Tab::ALL[count - 1],
            _ => return,
        };
        event.prevent_default();
        sender.update(move |state| state.tab = next);
        host::focus_soon(&format!("#tab-{}", next.name()));
    };
    let panel = match store.tab {
        Tab::Ownership => {
            html! { <><Ownership {store} /> if store.selected.is_some() { <FieldDetails {store} /> }</> }
        }
        Tab::Changes => html! { <ChangeList {store} /> },
        Tab::Compare => html! { <Compare key="methods" {store} /> },
        Tab::Releases => html! { <Compare key="releases" {store} /> },
        Tab::Raw => html! { <Raw {store} /> },
    };
    html! {
        <section class={classes!("card", "views", store.view.problem.is_some().then_some("stale"))} aria-label="The object">
            <div class="bar tabs" role="tablist" aria-label="Views" {onkeydown}>{ for Tab::ALL.map(tab) }</div>
            <div class="panel" id="panel" role="tabpanel" aria-labelledby={format!("tab-{}", store.tab.name())}>{ panel }</div>
        </section>
    }
}
