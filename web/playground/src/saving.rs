//! What outlasts the page: the draft, and what the browser's history knows of the open document.

use crate::host;
use crate::state::{Origin, State};

/// What the stored draft lacks.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Unsaved {
    #[default]
    Nothing,
    /// Where its reader is, which is never worth a copy of the draft.
    Place,
    Edits,
}

impl State {
    /// Notes a move to another step, view or object since an earlier state.
    pub fn note_place(&mut self, earlier: &State) {
        // A draft is listed under its object's name, which comes with the answer.
        let has_moved = (self.step, self.tab) != (earlier.step, earlier.tab)
            || self.view.picked != earlier.view.picked;
        if has_moved && self.opened == earlier.opened && self.unsaved == Unsaved::Nothing {
            self.unsaved = Unsaved::Place;
        }
    }

    pub fn save(&mut self) {
        let is_due = self.unsaved > Unsaved::Nothing && !self.mode.is_embedded;
        let Some(Origin::Draft(id)) = self.origin.as_ref().filter(|_| is_due) else {
            return;
        };
        let (document, is_edited) = (&self.document, self.unsaved == Unsaved::Edits);
        let mut subjects = [&document.title, &self.view.picked].into_iter();
        let subject = subjects.find(|text| !text.is_empty());
        let steps = document.steps.len();
        let label = format!(
            "{} · {steps} step{}",
            subject.map_or("Untitled", String::as_str),
            if steps == 1 { "" } else { "s" }
        );
        let json = self.saved(document);
        let saved = host::save_draft(id, &label, &json, document.version(), is_edited);
        let failure = match host::text(saved) {
            Ok(id) => {
                (self.origin, self.unsaved) = (id.map(Origin::Draft), Unsaved::Nothing);
                None
            }
            Err(message) => Some(message),
        };
        if failure != self.save_failure && (failure.is_some() || self.notice == self.save_failure) {
            self.notice.clone_from(&failure);
        }
        self.save_failure = failure;
    }

    /// The open document stays on screen if the draft was its own, and is not stored again until it
    /// is edited.
    pub fn delete_draft(&mut self, id: &str) {
        host::delete_draft(id);
        if matches!(&self.origin, Some(Origin::Draft(own)) if own == id) {
            self.unsaved = Unsaved::Nothing;
        }
        // There may be room now.
        self.save();
    }

    /// Makes Back, Forward and a reload return to this document, step, view and object.
    pub fn mark_history(&self) {
        let is_own = !self.is_adrift && !self.mode.is_embedded;
        let (source, id) = match self.origin.as_ref().filter(|_| is_own) {
            None => return,
            Some(Origin::Example(id)) => ("example", id.as_str()),
            Some(Origin::Link) => ("link", ""),
            Some(Origin::Blank) => ("blank", ""),
            Some(Origin::Draft(id)) => ("draft", id.as_str()),
        };
        host::mark_entry(
            source,
            id,
            self.step + 1,
            self.tab.name(),
            &self.document.pick,
        );
    }
}
