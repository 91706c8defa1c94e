//! Which API server the whole document is answered as.

use fieldlens_protocol::releases;
use yew::prelude::*;

use crate::state::Store;
use crate::widgets::Select;

pub fn release(store: &Store) -> Html {
    let (all, answering) = (releases(), &store.view.release);
    let label = |release: &String| format!("Kubernetes {release}");
    // A document may spell its version in another way, or name none.
    let position = |version: &String| all.iter().position(|release| release == version);
    let Some(chosen) = position(&store.document.kubernetes).or(position(answering)) else {
        return Html::default();
    };
    if store.mode.is_read_only {
        return html! { <span class="muted">{ label(&all[chosen]) }</span> };
    }
    let (sender, options) = (store.clone(), Vec::from_iter(all.iter().map(label)));
    let on_choose = move |index: usize| {
        sender.update(move |state| {
            state.change(&mut |state| state.edit().kubernetes = releases().swap_remove(index))
        });
    };
    html! { <Select label="Kubernetes release" {options} {chosen} disabled=false {on_choose} /> }
}
