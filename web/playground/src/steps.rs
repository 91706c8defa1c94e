//! Adding, moving and deleting steps.

use fieldlens_protocol::{Op, Write};

use crate::state::State;

impl State {
    /// Adds a copy of the nearest write after the current step, since a step is most often a
    /// variation.
    pub fn add_step(&mut self) {
        let at = self.step + 1;
        let model = self.document.steps[..at]
            .iter()
            .rfind(|write| write.op != Op::Schema)
            .cloned()
            .unwrap_or_default();
        let order = (0..at)
            .map(Some)
            .chain([None])
            .chain((at..self.document.steps.len()).map(Some))
            .collect();
        self.rearrange(order, at);
        let Write {
            op,
            body,
            edits,
            manager,
            subresource,
            namespace,
            target,
            release,
            flags,
            ..
        } = model;
        *self.edit_write() = Write {
            op,
            body,
            edits,
            manager,
            subresource,
            namespace,
            target,
            release,
            flags,
            ..Write::default()
        };
    }

    pub fn move_step(&mut self, to: usize) {
        let mut order: Vec<_> = (0..self.document.steps.len()).map(Some).collect();
        if to < order.len() {
            order.swap(self.step, to);
            self.rearrange(order, to);
        }
    }

    pub fn delete_step(&mut self) {
        let step = self.step;
        let order: Vec<_> = (0..self.document.steps.len())
            .filter(|other| *other != step)
            .map(Some)
            .collect();
        if !order.is_empty() {
            self.rearrange(order, step.saturating_sub(1));
            self.done = Some(format!("Deleted step {}.", step + 1));
        }
    }

    /// `order` has each new step's old index. A stale read follows the step that it came after, or
    /// else the one before.
    fn rearrange(&mut self, order: Vec<Option<usize>>, current: usize) {
        let moved = |count: usize| {
            (0..count)
                .rev()
                .find_map(|old| order.iter().position(|at| *at == Some(old)))
        };
        let document = self.change();
        let steps = order.iter().enumerate().map(|(index, old)| {
            let mut write = old
                .map(|old| document.steps[old].clone())
                .unwrap_or_default();
            write.read_at = write
                .read_at
                .map(|count| moved(count).map_or(0, |at| at + 1).min(index));
            write
        });
        document.steps = steps.collect();
        self.step = current;
    }
}
