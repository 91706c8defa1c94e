//! The page's state, and the one way to change it.

use std::{cell::Cell, rc::Rc};

use fieldlens_protocol::{Answer, Document, PLACEHOLDER_MANAGER, Saved, Spot, View, Write};
use yew::{Callback, html::ImplicitClone};

use crate::host;

const MAX_UNDO: usize = 30;
/// Past this many bytes, copying the texts to the worker and to storage on every key would be felt.
const LARGE_DOCUMENT: usize = 100_000;

#[derive(Clone, Default)]
pub struct State {
    pub mode: Mode,
    /// `None` until the first document has been opened.
    pub origin: Option<Origin>,
    pub document: Rc<Document>,
    pub step: usize,
    pub tab: Tab,
    /// Counts the documents opened, so that nothing of one carries over to the next.
    pub opened: u32,
    /// Counts changes to the document or the step.
    pub revision: u32,
    pub is_unsaved: bool,
    /// Why the last save failed. The user is told once, and not on every key.
    pub save_failure: Option<String>,
    pub undo: Vec<(Rc<Document>, usize)>,
    pub redo: Vec<(Rc<Document>, usize)>,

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
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    Example(String),
    /// A link, a file or a blank page, none of which is saved until it is edited.
    Elsewhere,
    Draft,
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

    pub fn is_busy(&self) -> bool {
        self.viewed != self.revision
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
            document.steps.push(Write {
                manager: PLACEHOLDER_MANAGER.into(),
                ..Write::default()
            });
        }
        *self = State {
            mode: self.mode,
            origin: Some(origin),
            step: step.min(document.steps.len() - 1),
            document: document.into(),
            tab: Tab::named(&view),
            opened: self.opened + 1,
            revision: self.revision + 1,
            ..State::default()
        };
    }

    fn is_stored(&self) -> bool {
        self.origin == Some(Origin::Draft) && !self.mode.is_embedded
    }

    pub fn save(&mut self) {
        if self.is_unsaved {
            let Document { title, steps, .. } = &*self.document;
            let subject = [title, &self.view.picked]
                .into_iter()
                .find(|text| !text.is_empty());
            let plural = if steps.len() == 1 { "" } else { "s" };
            let label = format!(
                "{} · {} step{plural}",
                subject.map_or("Untitled", String::as_str),
                steps.len()
            );
            let failure =
                host::save_draft(&label, &self.saved(&self.document), self.document.version());
            if failure != self.save_failure
                && (failure.is_some() || self.notice == self.save_failure)
            {
                self.notice.clone_from(&failure);
            }
            (self.is_unsaved, self.save_failure) = (failure.is_some(), failure);
        }
    }

    /// The open document stays on screen if the draft was its own, and is not stored again until it
    /// is edited.
    pub fn delete_draft(&mut self, id: &str) {
        if host::delete_draft(id) && self.is_stored() {
            (self.origin, self.is_unsaved) = (Some(Origin::Elsewhere), false);
        }
        // There may be room now.
        self.save();
    }

    /// The document, to be changed by typing, which the editors undo themselves.
    pub fn edit(&mut self) -> &mut Document {
        if self.origin != Some(Origin::Draft) && !self.mode.is_embedded {
            host::leave_draft();
            host::set_address("", false);
        }
        (self.origin, self.is_unsaved, self.done) =
            (Some(Origin::Draft), !self.mode.is_embedded, None);
        self.revision += 1;
        Rc::make_mut(&mut self.document)
    }

    pub fn edit_write(&mut self) -> &mut Write {
        let step = self.step;
        &mut self.edit().steps[step]
    }

    /// The document, to be changed in a way that Undo takes back.
    pub fn change(&mut self) -> &mut Document {
        self.undo.push((self.document.clone(), self.step));
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
        self.redo.clear();
        self.edit()
    }

    /// Undoes or redoes. What was typed since goes onto the other stack, so that it is never lost.
    pub fn travel(&mut self, is_back: bool) {
        let (from, to) = if is_back {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        let Some(other) = from.pop() else { return };
        to.push((self.document.clone(), self.step));
        (self.document, self.step) = other;
        self.edit();
    }

    pub fn go_to(&mut self, step: usize) {
        self.step = step.min(self.document.steps.len() - 1);
        self.is_unsaved |= self.is_stored();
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
        // A draft is listed under its object's name.
        self.is_unsaved |=
            self.is_stored() && view.picked != self.view.picked && !self.view.steps.is_empty();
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
