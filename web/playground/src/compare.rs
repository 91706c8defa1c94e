//! One manifest, sent in five ways or to each release. The managers of a dump have the same table.

use fieldlens_protocol::{Cell, Comparison, Query};
use yew::prelude::*;

use crate::query::{show, use_reply};
use crate::state::{Props, Tab};
use crate::widgets::{code, prose, tone_class};

#[component]
pub fn Compare(Props { store }: &Props) -> Html {
    let (query, label) = match store.tab {
        Tab::Releases => (Query::Releases, "Comparison of releases"),
        _ if store.is_audit() => (Query::Managers, "Managers"),
        _ => (Query::Compare, "Comparison of methods"),
    };
    let reply = use_reply::<Comparison>("compare", store.answered(), query);
    show(
        &reply,
        |Comparison {
             columns,
             rows,
             summary,
         }| {
            let group = |(heading, cells): &(String, Vec<Cell>)| {
                html! {
                    <tbody>
                        <tr><th scope="rowgroup" colspan={columns.len().to_string()}>{ code(heading) }</th></tr>
                        <tr>{ for cells.iter().map(cell) }</tr>
                    </tbody>
                }
            };
            html! {
                <div class="scroll" role="group" aria-label={label} tabindex="0">
                    <table class={store.tab.name()}>
                        <caption><p>{ prose(summary) }</p></caption>
                        <thead><tr>{ for columns.iter().map(|column| html! { <th scope="col">{ column }</th> }) }</tr></thead>
                        { for rows.iter().map(group) }
                    </table>
                </div>
            }
        },
    )
}

fn cell(cell: &Cell) -> Html {
    html! {
        <td class={cell.tone.map(tone_class)}>
            if !cell.remark.is_empty() { <p>{ prose(&cell.remark) }</p> }
            if !cell.value.is_empty() { <pre>{ &cell.value }</pre> }
        </td>
    }
}
