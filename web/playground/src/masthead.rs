//! The bar at the top.

use yew::prelude::*;

use crate::host;
use crate::navigation;
use crate::server;
use crate::share::FullPageLink;
use crate::state::{Dialog, Store};
use crate::widgets::{button, icon_button};

pub fn masthead(store: &Store) -> Html {
    let open = |dialog| {
        store.on(move |state| {
            state.save();
            state.dialog = Some(dialog).filter(|_| state.origin.is_some());
        })
    };
    html! {
        <header class="masthead bar">
            <h1>{ "fieldlens" }</h1>
            if store.mode.is_embedded {
                { server::release(store) }
                <FullPageLink {store} />
            } else {
                { button("skip", "Skip to the answer", Callback::from(|_| host::focus_soon("#answer"))) }
                <span class="muted wide">{ "Server-side apply, explained. Nothing leaves this page." }</span>
                <span class="push">{ server::release(store) }</span>
                { icon_button("◐", "Switch between light and dark", true, Callback::from(|_| host::toggle_theme())) }
                <div class="bar actions">
                    { button("", "Paste your own", store.on(navigation::open_blank)) }
                    { button("", "Examples", open(Dialog::Examples)) }
                    { button("", "Embed", open(Dialog::Embed)) }
                    { button("primary", "Share", open(Dialog::Share)) }
                </div>
            }
        </header>
    }
}
