//! Undo and Redo, which take back one change and leave what has been typed since.

use std::rc::Rc;

use fieldlens_protocol::Document;

use crate::host;
use crate::state::State;
use crate::steps::StepId;

const MAX_UNDO: usize = 30;

#[derive(Clone)]
struct Snapshot {
    document: Rc<Document>,
    ids: Vec<StepId>,
    step: usize,
}

/// A change that has been made. Only changes add, move or delete steps, so while this is the last
/// one, the document has the steps of `after`.
pub struct Change {
    before: Snapshot,
    after: Rc<Document>,
}

impl State {
    fn snapshot(&self) -> Snapshot {
        Snapshot {
            document: self.document.clone(),
            ids: self.ids.clone(),
            step: self.step,
        }
    }

    fn change_since(&self, before: Snapshot) -> Rc<Change> {
        let after = self.document.clone();
        Rc::new(Change { before, after })
    }

    /// Makes edits that Undo takes back.
    pub fn change(&mut self, make: &mut dyn FnMut(&mut State)) {
        let before = self.snapshot();
        make(self);
        self.undo.push(self.change_since(before));
        self.undo.drain(..self.undo.len().saturating_sub(MAX_UNDO));
        self.redo.clear();
    }

    pub fn undo(&mut self) {
        let reverted = self.undo.pop().and_then(|last| self.revert(&last));
        self.redo.extend(reverted);
    }

    pub fn redo(&mut self) {
        let reverted = self.redo.pop().and_then(|last| self.revert(&last));
        self.undo.extend(reverted);
    }

    /// Gives the change that reverts this one in turn.
    fn revert(&mut self, Change { before, after }: &Change) -> Option<Rc<Change>> {
        let now = self.snapshot();
        let source = |id: &StepId| self.position(*id).map_or(-1, |at| at as i32);
        let merged = host::rebase(
            &host::json(&**after),
            &host::json(&*now.document),
            &host::json(&*before.document),
            &Vec::from_iter(before.ids.iter().map(source)),
        );
        let (document, overlaps): (Document, usize) = host::from_json(&merged).ok()?;
        *self.edit() = document;
        (self.ids, self.step) = (before.ids.clone(), before.step);
        if overlaps > 0 {
            self.notice =
                Some("You have typed over that change since, and what you typed stays.".into());
        }
        Some(self.change_since(now))
    }

    /// Says what the last change did, beside a button that undoes it.
    pub fn announce(&mut self, done: String) {
        self.done = Some(done);
        host::show_soon(".toast");
    }
}
