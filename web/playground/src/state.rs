//! The page's state, and the one way to change it.

use std::{cell::Cell, rc::Rc};

use fieldlens_protocol::{Answer, Document, Filter, Saved, Spot, View, Write};
use yew::{Callback, html::ImplicitClone};

use crate::host;
use crate::notes::Note;
use crate::saving::Unsaved;
use crate::steps::{Shelf, StepId};
use crate::undo::Change;

/// Past this many bytes, copying the texts to the worker and to storage on every key would be felt.
const LARGE_DOCUMENT: usize = 100_000;

#[derive(Clone, Default)]
pub struct State {
    pub mode: Mode,
    /// `None` until the first document has been opened.
    pub origin: Option<Origin>,
    pub document: Rc<Document>,
    /// One for each of its steps.
    pub ids: Vec<StepId>,
    pub shelf: Shelf,
    pub notes: Vec<Note>,
    pub step: usize,
    pub tab: Tab,
    /// Which lines the ownership view shows.
    pub filter: Filter,
    /// Counts the documents opened, so that nothing of one carries over to the next.
    pub opened: u32,
    /// Counts changes to the document or the step.
    pub revision: u32,
    /// Counts edits and requests for a document. One that is slow to come is dropped at the next.
    pub choices: u32,
    /// The choice whose document is on its way.
    pub awaited: Option<u32>,
    /// Whether the worker is making a fix.
    pub is_fixing: bool,
    /// Whether the current entry of the browser's history is of a document that is not the open one.
    pub is_adrift: bool,
    pub unsaved: Unsaved,
    /// Why the last save failed. The user is told once, and not on every key.
    pub save_failure: Option<String>,
    pub undo: Vec<Rc<Change>>,
    pub redo: Vec<Rc<Change>>,

    pub view: Rc<View>,
    /// The revision that `view` is of.
    pub viewed: u32,
    /// The last answer, which outlives text that cannot be read, and its revision.
    pub answer: Option<(Rc<Answer>, u32)>,
    /// The path of the selected field.
    pub selected: Option<String>,
    pub reveal: Rc<Reveal>,
    /// Whether the editors are to scroll to the object of the next answer.
    pub is_picking: bool,

    pub dialog: Option<Dialog>,
    /// Something that went wrong outside the inputs.
    pub notice: Option<String>,
    /// What was just done, and can be undone.
    pub done: Option<String>,
    pub lesson: Lesson,
}

#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub is_embedded: bool,
    pub is_read_only: bool,
    /// Whether the page is one column.
    pub is_narrow: bool,
}

/// Only a draft is saved, and the others become one when they are edited.
#[derive(Clone, PartialEq)]
pub enum Origin {
    Example(String),
    Link,
    Blank,
    Draft(String),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Ownership,
    Changes,
    Compare,
    Releases,
    Raw,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Examples,
    Share,
    Embed,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lesson {
    Hidden,
    #[default]
    Short,
    Whole,
}

/// Places to show in the editors.
#[derive(Default)]
pub struct Reveal {
    pub spots: Vec<Spot>,
    pub takes_focus: Cell<bool>,
}

impl Tab {
    pub const ALL: [Tab; 5] = [
        Tab::Ownership,
        Tab::Changes,
        Tab::Compare,
        Tab::Releases,
        Tab::Raw,
    ];

    pub fn name(self) -> &'static str {
        ["ownership", "changes", "compare", "releases", "raw"][self as usize]
    }

    pub fn named(name: &str) -> Tab {
        Tab::ALL
            .into_iter()
            .find(|tab| tab.name() == name)
            .unwrap_or_default()
    }
}

impl State {
    pub fn write(&self) -> &Write {
        &self.document.steps[self.step]
    }

    pub fn is_large(&self) -> bool {
        let Document {
            schema,
            live,
            steps,
            ..
        } = &*self.document;
        let steps = steps.iter().map(|step| {
            step.body.len() + step.previous.len() + step.schema.as_ref().map_or(0, String::len)
        });
        schema.len() + live.len() + steps.sum::<usize>() > LARGE_DOCUMENT
    }

    /// Whether the view is of an earlier revision.
    pub fn is_behind(&self) -> bool {
        self.viewed != self.revision
    }

    /// Whether an answer, a fix or another document is on its way.
    pub fn is_busy(&self) -> bool {
        self.is_behind() || self.is_fixing || self.awaited == Some(self.choices)
    }

    /// The revision of the answer, on which the views depend.
    pub fn answered(&self) -> u32 {
        self.answer.as_ref().map_or(0, |answer| answer.1)
    }

    /// The answer, if it is about a whole step and lists its objects.
    pub fn overview(&self) -> Option<&Rc<Answer>> {
        let (answer, _) = self.answer.as_ref()?;
        answer
            .overview
            .as_ref()
            .filter(|whole| !whole.rows.is_empty())
            .map(|_| answer)
    }

    /// Whether that is the audit of a dump.
    pub fn is_audit(&self) -> bool {
        let whole = self.overview().and_then(|answer| answer.overview.as_ref());
        whole.is_some_and(|whole| whole.is_audit)
    }

    pub fn saved(&self, document: &Document) -> String {
        host::json(&Saved {
            document: document.clone(),
            step: self.step,
            view: self.tab.name().into(),
        })
    }

    pub fn open(
        &mut self,
        Saved {
            mut document,
            step,
            view,
        }: Saved,
        origin: Origin,
    ) {
        if document.steps.is_empty() {
            document.steps.push(Write::blank());
        }
        self.save();
        *self = State {
            mode: self.mode,
            origin: Some(origin),
            step: step.min(document.steps.len() - 1),
            document: document.into(),
            tab: Tab::named(&view),
            opened: self.opened + 1,
            revision: self.revision + 1,
            choices: self.choices + 1,
            ..State::default()
        };
        self.ids = (0..self.document.steps.len())
            .map(|_| self.new_id())
            .collect();
        self.settle_notes();
    }

    /// The document, to be changed. Outside [`State::change`], that counts as typing, which the
    /// editors undo themselves.
    pub fn edit(&mut self) -> &mut Document {
        if !matches!(self.origin, Some(Origin::Draft(_))) {
            self.origin = Some(Origin::Draft(host::new_draft()));
        }
        (self.unsaved, self.is_adrift, self.done) = (Unsaved::Edits, false, None);
        self.revision += 1;
        // An embed's host decides what it shows.
        self.choices += u32::from(!self.mode.is_embedded);
        Rc::make_mut(&mut self.document)
    }

    pub fn edit_write(&mut self) -> &mut Write {
        let step = self.step;
        &mut self.edit().steps[step]
    }

    pub fn go_to(&mut self, step: usize) {
        self.step = step.min(self.document.steps.len() - 1);
        self.revision += 1;
    }

    /// Opens one object, or with no title the overview. Like going to a step, this is no edit.
    pub fn pick(&mut self, title: String) {
        Rc::make_mut(&mut self.document).pick = title;
        self.is_picking = true;
        self.deselect();
        self.go_to(self.step);
    }

    pub fn deselect(&mut self) {
        (self.selected, self.reveal) = Default::default();
    }

    pub fn receive(&mut self, mut view: View, revision: u32) {
        if view.problem.is_none() {
            self.answer = view.answer.take().map(|answer| (answer.into(), revision));
        }
        if view.picked != self.view.picked && std::mem::take(&mut self.is_picking) {
            self.reveal = Rc::new(Reveal {
                spots: view.starts.clone(),
                ..Reveal::default()
            });
        }
        (self.view, self.viewed) = (view.into(), revision);
    }
}

pub type Update = Box<dyn FnOnce(&mut State)>;

/// The state as it was drawn, and a way to change the current one.
#[derive(Clone)]
pub struct Store {
    pub state: Rc<State>,
    pub send: Callback<Update>,
}

impl Store {
    pub fn update(&self, update: impl FnOnce(&mut State) + 'static) {
        self.send.emit(Box::new(update));
    }

    /// A handler that ignores its event.
    pub fn on<E>(&self, update: impl Fn(&mut State) + Clone + 'static) -> Callback<E> {
        let send = self.send.clone();
        Callback::from(move |_| send.emit(Box::new(update.clone())))
    }

    /// A handler for a text.
    pub fn on_text(&self, update: fn(&mut State, String)) -> Callback<String> {
        let send = self.send.clone();
        Callback::from(move |text| send.emit(Box::new(move |state| update(state, text))))
    }

    pub fn complain(&self, message: String) {
        self.update(|state| (state.notice, state.dialog) = (Some(message), None));
    }
}

impl std::ops::Deref for Store {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl PartialEq for Store {
    fn eq(&self, other: &Store) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

impl ImplicitClone for Store {}

/// The properties of a component that needs nothing else.
#[derive(PartialEq, yew::Properties)]
pub struct Props {
    pub store: Store,
}
