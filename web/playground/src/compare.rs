//! One manifest, sent in five ways.

use fieldlens_protocol::{Cell, Comparison, Query};
use yew::prelude::*;

use crate::query::{show, use_reply};
use crate::state::Props;
use crate::widgets::{code, prose, tone_class};

#[component]
pub fn Compare(Props { store }: &Props) -> Html {
    let reply = use_reply::<Comparison>("compare", store.answered(), Query::Compare);
    show(
        &reply,
        |Comparison {
             methods,
             rows,
             summary,
         }| {
            let group = |(heading, cells): &(String, Vec<Cell>)| {
                html! {
                    <tbody>
                        <tr><th scope="rowgroup" colspan={methods.len().to_string()}>{ code(heading) }</th></tr>
                        <tr>{ for cells.iter().map(cell) }</tr>
                    </tbody>
                }
            };
            html! {
                <div class="scroll" role="group" aria-label="Comparison of methods" tabindex="0">
                    <table>
                        <caption>{ prose(summary) }</caption>
                        <thead><tr>{ for methods.iter().map(|method| html! { <th scope="col">{ method }</th> }) }</tr></thead>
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
            <p>{ prose(&cell.remark) }</p>
            if !cell.value.is_empty() { <pre>{ &cell.value }</pre> }
        </td>
    }
}
