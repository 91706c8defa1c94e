//! The page as a whole, and what follows from a change of state: a new answer, and a saved draft.

use std::rc::Rc;

use fieldlens_protocol::{Pane, Problem, Query, View};
use yew::prelude::*;

use crate::deploy::suggestion;
use crate::gallery::Gallery;
use crate::host::{self, Listener};
use crate::inputs::inputs;
use crate::lesson::lesson;
use crate::masthead::masthead;
use crate::navigation;
use crate::query::{ask, pause, spawn};
use crate::share::Share;
use crate::state::{Dialog, Mode, State, Store, Update};
use crate::timeline::timeline;
use crate::verdict::verdict;
use crate::views::views;
use crate::widgets::{Modal, button, icon_button, prose};

const SAVE_DELAY_MS: u64 = 500;

pub struct App {
    store: Store,
    _listeners: Vec<Listener>,
}

impl Component for App {
    type Message = Update;
    type Properties = ();

    fn create(context: &Context<App>) -> App {
        let is_set = |name| host::parameter(name).is_some_and(|value| value == "1");
        let mode = Mode {
            is_embedded: is_set("embed"),
            is_read_only: is_set("embed") && is_set("readonly"),
            is_narrow: false,
        };
        let state = Rc::new(State {
            mode,
            ..State::default()
        });
        let store = Store {
            state,
            send: context.link().callback(|update| update),
        };
        let listen = |register: fn(&Listener), react: fn(&Store, String)| {
            let store = store.clone();
            let listener = Listener::new(move |text| react(&store, text));
            register(&listener);
            listener
        };
        navigation::follow_address(&store);
        let mut listeners = vec![listen(host::watch_width, |store, width| {
            store.update(move |state| state.mode.is_narrow = width == "narrow")
        })];
        if mode.is_embedded {
            listeners.push(listen(host::connect_parent, navigation::open_scenario));
        } else {
            listeners.extend([
                listen(host::on_navigate, |store, _| {
                    navigation::follow_address(store)
                }),
                listen(host::on_leave, |store, _| store.update(State::save)),
            ]);
        }
        App {
            store,
            _listeners: listeners,
        }
    }

    fn update(&mut self, _: &Context<App>, update: Update) -> bool {
        let earlier = self.store.state.clone();
        let mut state = State::clone(&earlier);
        update(&mut state);
        if !Rc::ptr_eq(&state.document, &earlier.document) {
            state.settle_notes();
        }
        state.note_place(&earlier);
        if !state.is_large() {
            state.save();
        }
        state.mark_history();
        self.store.state = state.into();
        if self.store.revision != earlier.revision {
            self.schedule(self.store.opened != earlier.opened);
        }
        if self.store.viewed != earlier.viewed {
            host::upgrade_editors();
            // A step's chip grows when its answer comes.
            host::show_step();
        }
        true
    }

    fn view(&self, _: &Context<App>) -> Html {
        let store = &self.store;
        let is_open = store.origin.is_some();
        // An embed that cannot open its document shows only why.
        let is_loading = !is_open && store.notice.is_none();
        let is_busy = is_loading || is_open && store.is_busy();
        html! {
            <div class="app">
                { masthead(store) }
                if is_open { { timeline(store) } }
                <main aria-busy={is_busy.to_string()}>
                    { notice(store) }
                    if is_open {
                        { lesson(store) }
                        <div class="columns">{ columns(store) }</div>
                    } else if is_loading {
                        <p class="nothing" role="status">{ "Loading the engine…" }</p>
                    }
                </main>
                { dialog(store) }
            </div>
        }
    }
}

impl App {
    /// Plays the document, and saves a large one, each once typing pauses.
    fn schedule(&self, is_new: bool) {
        let (store, revision) = (self.store.clone(), self.store.revision);
        spawn(async move {
            if !is_new {
                pause(if store.is_large() { 250 } else { 20 }).await;
            }
            let later = store.clone();
            store.update(move |state| {
                if state.revision == revision {
                    spawn(play(
                        later,
                        Query::Play((*state.document).clone(), state.step),
                        revision,
                    ));
                }
            });
            pause(SAVE_DELAY_MS).await;
            store.update(move |state| {
                if state.revision == revision {
                    state.save();
                }
            });
        });
    }
}

async fn play(store: Store, query: Query, revision: u32) {
    let Some(reply) = ask::<View>("play", &query).await else {
        return;
    };
    let (opened, step) = (store.opened, store.step);
    let view = reply.unwrap_or_else(|message| View {
        problem: Some(Problem {
            message,
            step,
            pane: Pane::Body,
            is_in_options: false,
            span: None,
        }),
        ..View::default()
    });
    store.update(move |state| {
        if state.opened == opened {
            state.receive(view, revision);
        }
    });
}

fn columns(store: &Store) -> Html {
    // Keyed in a list of their own, so that a new document gets new editors, with no undo history
    // of the last one's.
    let mut columns = [
        html! { <div class="column" key={format!("inputs{}", store.opened)}>{ inputs(store) }</div> },
        html! {
            <div class="column answer" id="answer" tabindex="-1" key={format!("answer{}", store.opened)}>
                if store.is_busy() { <div class="progress" role="progressbar" aria-label="Working out the answer" /> }
                <div class="toast" role="status">{ toast(store) }</div>
                { suggestion(store) }
                { verdict(store) }
                { views(store) }
            </div>
        },
    ];
    // Someone who follows a link on a phone came for the answer. CSS could put it first, but not
    // for the Tab key.
    if store.mode.is_narrow {
        columns.reverse();
    }
    columns.into_iter().collect()
}

fn notice(store: &Store) -> Html {
    let Some(message) = &store.notice else {
        return Html::default();
    };
    html! {
        <div class="notice error" role="alert">
            <p>{ prose(message) }</p>
            if store.origin.is_some() {
                { icon_button("✕", "Dismiss this message", true, store.on(|state| state.notice = None)) }
            }
        </div>
    }
}

fn toast(store: &Store) -> Html {
    let Some(done) = &store.done else {
        return Html::default();
    };
    let undo = store.on(|state| {
        state.undo();
        host::focus_soon("#answer");
    });
    html! {
        <div class="notice">
            <p>{ prose(done) }</p>
            { button("", "Undo", undo) }
            { icon_button("✕", "Dismiss", true, store.on(|state| state.done = None)) }
        </div>
    }
}

fn dialog(store: &Store) -> Html {
    let (title, content) = match store.dialog {
        None => return Html::default(),
        Some(Dialog::Examples) => ("Examples and drafts", html! { <Gallery {store} /> }),
        Some(Dialog::Share) => ("Share", html! { <Share {store} /> }),
        Some(Dialog::Embed) => ("Embed in a page", html! { <Share {store} /> }),
    };
    html! { <Modal {title} on_close={store.on(|state| state.dialog = None)}>{ content }</Modal> }
}
