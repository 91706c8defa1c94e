//! A step's note is true of the inputs that it was written for, and is kept only with those.

use std::rc::Rc;

use fieldlens_protocol::{Document, Write};

use crate::state::State;
use crate::steps::StepId;

#[derive(Clone)]
pub struct Note {
    id: StepId,
    text: String,
    /// The index that its step had.
    step: usize,
    inputs: Rc<Inputs>,
}

/// A document without its prose, apart from its steps.
struct Inputs {
    start: Document,
    steps: Vec<Write>,
}

impl Inputs {
    fn of(document: &Document) -> Inputs {
        let mut start = document.clone();
        let mut steps = std::mem::take(&mut start.steps);
        start.pick.clear();
        steps.iter_mut().for_each(|write| write.note.clear());
        Inputs { start, steps }
    }

    fn agree_up_to(&self, other: &Inputs, step: usize) -> bool {
        self.start == other.start && self.steps.get(..=step) == other.steps.get(..=step)
    }
}

impl State {
    /// Takes out each note whose step, or anything before it, has been edited, and puts back those
    /// whose edits have been undone.
    pub fn settle_notes(&mut self) {
        let mut steps = self.document.steps.iter();
        if self.notes.is_empty() && steps.all(|write| write.note.is_empty()) {
            return;
        }
        let inputs = Rc::new(Inputs::of(&self.document));
        for (step, id) in self.ids.iter().enumerate() {
            let shown = &self.document.steps[step].note;
            match self.notes.iter().find(|note| note.id == *id) {
                Some(note) => {
                    let holds = note.step == step && note.inputs.agree_up_to(&inputs, step);
                    let text = if holds { note.text.as_str() } else { "" };
                    if shown != text {
                        Rc::make_mut(&mut self.document).steps[step].note = text.into();
                    }
                }
                None if shown.is_empty() => {}
                None => self.notes.push(Note {
                    id: *id,
                    text: shown.clone(),
                    step,
                    inputs: inputs.clone(),
                }),
            }
        }
    }

    /// Whether the current step had a note, and has lost it to an edit.
    pub fn has_lost_note(&self) -> bool {
        self.write().note.is_empty() && self.notes.iter().any(|note| note.id == self.ids[self.step])
    }

    /// Declares the notes true of the inputs as they are now.
    pub fn keep_notes(&mut self) {
        for note in std::mem::take(&mut self.notes) {
            if let Some(step) = self.position(note.id) {
                self.edit().steps[step].note = note.text;
            }
        }
    }
}
