//! Adding, moving and deleting steps, and changing what one does.

use fieldlens_protocol::{Document, Flags, Op, Write};

use crate::state::State;

/// Tells a step from the others wherever it moves, for as long as its document is open.
pub type StepId = u32;

/// What steps have had to give up, and get back when they are as they were.
#[derive(Clone, Default)]
pub struct Shelf {
    last_id: StepId,
    /// A step, and the one that it read after until it was moved ahead of that.
    reads: Vec<(StepId, StepId)>,
    /// One tool's flags may be an error to another.
    flags: Vec<(StepId, Op, Flags)>,
}

impl State {
    pub fn new_id(&mut self) -> StepId {
        self.shelf.last_id += 1;
        self.shelf.last_id
    }

    pub fn position(&self, id: StepId) -> Option<usize> {
        self.ids.iter().position(|other| *other == id)
    }

    /// Adds a copy of the nearest write after the current step, since a step is most often a
    /// variation.
    pub fn add_step(&mut self) {
        let at = self.step + 1;
        // What follows a scaling is seldom another, and a `Scale` can be sent nowhere else.
        let is_model = |(index, write): &(usize, &Write)| {
            let is_movable = *index == self.step && !self.view.is_scale;
            write.op != Op::Schema && (write.subresource != "scale" || is_movable)
        };
        let mut earlier = self.document.steps[..at].iter().enumerate();
        let model = earlier.rfind(is_model).map(|(_, write)| write);
        let mut copy = Write {
            // These are about that step alone, or hold from it on in any case.
            note: String::new(),
            now: String::new(),
            previous: String::new(),
            schema: None,
            cache: None,
            ..model.cloned().unwrap_or_else(Write::blank)
        };
        if copy.subresource == "scale" {
            copy.subresource.clear();
        }
        self.change(&mut |state| {
            let (mut order, id) = (state.ids.clone(), state.new_id());
            order.insert(at, id);
            state.rearrange(order, at);
            state.edit_write().clone_from(&copy);
        });
    }

    pub fn move_step(&mut self, to: usize) {
        if to < self.ids.len() {
            self.change(&mut |state| {
                let mut order = state.ids.clone();
                order.swap(state.step, to);
                state.rearrange(order, to);
            });
        }
    }

    pub fn delete_step(&mut self) {
        let step = self.step;
        if self.ids.len() > 1 {
            self.change(&mut |state| {
                let mut order = state.ids.clone();
                order.remove(step);
                state.rearrange(order, step.saturating_sub(1));
            });
            self.announce(format!("Deleted step {}.", step + 1));
        }
    }

    /// A read follows the step that it came after, or the one before that if it is gone.
    fn rearrange(&mut self, order: Vec<StepId>, current: usize) {
        let mut steps = Vec::new();
        for (index, id) in order.iter().enumerate() {
            let Some(old) = self.position(*id) else {
                steps.push(Write::default());
                continue;
            };
            let mut write = self.document.steps[old].clone();
            if let Some(count) = write.read_at {
                let count = self.shelved_read(old).unwrap_or(count);
                let mut earlier = self.ids.iter().take(count).rev();
                let after = earlier.find_map(|id| order.iter().position(|other| other == id));
                if let Some(after) = after.filter(|after| *after >= index) {
                    self.shelf.reads.push((*id, order[after]));
                }
                write.read_at = Some(after.map_or(0, |after| index.min(after + 1)));
            }
            steps.push(write);
        }
        self.edit().steps = steps;
        (self.ids, self.step) = (order, current);
    }

    /// After how many steps a step would read, if it did not come too early for that.
    fn shelved_read(&self, step: usize) -> Option<usize> {
        let mut reads = self.shelf.reads.iter();
        let (_, after) = reads.rfind(|(id, _)| *id == self.ids[step])?;
        let after = self.position(*after).filter(|after| *after >= step)?;
        (self.document.steps[step].read_at == Some(step)).then_some(after + 1)
    }

    pub fn set_read(&mut self, read_at: Option<usize>) {
        let id = self.ids[self.step];
        self.shelf.reads.retain(|(other, _)| *other != id);
        self.edit_write().read_at = read_at;
    }

    pub fn set_op(&mut self, op: Op) {
        let (step, id, mut write) = (self.step, self.ids[self.step], self.write().clone());
        let flags = &mut self.shelf.flags;
        flags.push((id, write.op, write.flags));
        let own = flags.iter().rfind(|one| (one.0, one.1) == (id, op));
        write.flags = own.map(|one| one.2).unwrap_or_default();
        if write.target.is_empty() && write.op.is_deploy() {
            write.target.clone_from(&self.document.pick);
        }
        let earlier = match step.checked_sub(1) {
            Some(before) => self.document.schema_at(before),
            None => &self.document.schema,
        };
        // A schema that has been edited stays with its step, and holds from that write on.
        if op == Op::Schema {
            write.schema.get_or_insert_with(|| earlier.into());
        } else if write.op == Op::Schema {
            write.schema.take_if(|schema| schema == earlier);
        }
        write.op = op;
        self.change(&mut |state| state.edit_write().clone_from(&write));
    }

    /// Takes the document of a fix, which may have put steps ahead of the one that it fixes.
    pub fn take_fix(&mut self, document: &Document, step: usize) {
        self.change(&mut |state| {
            for at in state.step..step {
                let id = state.new_id();
                state.ids.insert(at, id);
            }
            state.edit().clone_from(document);
            state.step = step;
        });
    }
}
