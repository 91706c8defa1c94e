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

/// In an overview, the first tab lists the objects.
const OF_OVERVIEW: [Tab; 2] = [Tab::Ownership, Tab::Releases];
/// In an audit, the other two have the managers and the repairs.
const OF_AUDIT: [Tab; 3] = [Tab::Ownership, Tab::Compare, Tab::Raw];

pub fn views(store: &Store) -> Html {
    let is_overview = store.overview().is_some();
    let shown = store.answer.as_ref();
    let Some((answer, _)) = shown.filter(|(answer, _)| answer.has_views || is_overview) else {
        return Html::default();
    };
    let mut labels = [
        "Ownership",
        "Changes",
        "Compare methods",
        "Compare releases",
        "Raw",
    ];
    let mut tabs: &[Tab] = &Tab::ALL;
    if is_overview {
        (tabs, labels[Tab::Ownership as usize]) = (&OF_OVERVIEW, "Objects");
    }
    if store.is_audit() {
        tabs = &OF_AUDIT;
        labels[Tab::Compare as usize] = "Managers";
        labels[Tab::Raw as usize] = "Repair script";
    }
    let at = tabs.iter().position(|tab| *tab == store.tab).unwrap_or(0);
    let tab = |tab: Tab| {
        let is_current = tab == tabs[at];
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
                { labels[tab as usize] }
                if tab == Tab::Changes && answer.changes > 0 { <span class="muted">{ format!(" {}", answer.changes) }</span> }
            </button>
        }
    };
    let sender = store.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let count = tabs.len();
        let next = match event.key().as_str() {
            "ArrowRight" => tabs[(at + 1) % count],
            "ArrowLeft" => tabs[(at + count - 1) % count],
            "Home" => tabs[0],
            "End" => tabs[count - 1],
            _ => return,
        };
        event.prevent_default();
        sender.update(move |state| state.tab = next);
        host::focus_soon(&format!("#tab-{}", next.name()));
    };
    let panel = match tabs[at] {
        Tab::Ownership if is_overview => {
            html! { <ObjectList answer={answer.clone()} send={store.send.clone()} /> }
        }
        Tab::Ownership => {
            html! { <><Ownership {store} /> if store.selected.is_some() { <FieldDetails {store} /> }</> }
        }
        Tab::Changes => html! { <ChangeList {store} /> },
        Tab::Compare => html! { <Compare key="methods" {store} /> },
        Tab::Releases => html! { <Compare key="releases" {store} /> },
        Tab::Raw => html! { <Raw {store} /> },
    };
    let class = classes!(
        "card",
        "views",
        store.view.problem.is_some().then_some("stale")
    );
    html! {
        <section {class} aria-label={if is_overview { "Objects" } else { "The object" }}>
            <div class="bar tabs" role="tablist" aria-label="Views" {onkeydown}>{ for tabs.iter().copied().map(tab) }</div>
            <div class="panel" id="panel" role="tabpanel" aria-labelledby={format!("tab-{}", tabs[at].name())}>{ panel }</div>
        </section>
    }
}
