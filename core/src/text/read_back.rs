//! Reads back only as much of an edited text as the edit can have affected.

use std::ops::Range;

use super::MAX_BYTES;
use super::outline::Outline;
use super::plan::{Change, Plan};
use super::read::{Format, Reading, Syntax};
use super::splice::margin_before;
use crate::value::{FIELDS_DEPTH, MAX_DEPTH, Step, Value};

/// A text before and after a plan was carried out on it.
pub(super) struct Splice<'a> {
    pub old: &'a str,
    pub new: &'a str,
    /// In `old`.
    pub touched: Range<usize>,
    pub outline: &'a Outline,
    pub syntax: Syntax,
}

impl Splice<'_> {
    /// Whether the innermost member that holds all changes reads as the plan has it. If not, the
    /// whole text may still do.
    pub fn is_right(&self, root: usize, plan: &Plan) -> bool {
        let (mut node, mut plan, mut depth, mut innermost) = (root, plan, FIELDS_DEPTH, None);
        while let Some((step, inner)) = only_change(plan)
            && let Some(child) = self.outline.child(node, step)
        {
            depth += 1;
            if let Some(range) = self.stretch(node, child)
                && range.start <= self.touched.start
                && self.touched.end <= range.end
            {
                innermost = Some((range, step, &inner.value, depth));
            }
            (node, plan) = (child, inner);
        }
        innermost.is_some_and(|(range, step, value, depth)| {
            let end = (range.end + self.new.len()).saturating_sub(self.old.len());
            let written = self.new.get(range.start..end);
            self.new.len() <= MAX_BYTES
                && !value.is_deeper_than(MAX_DEPTH.saturating_sub(depth))
                && written.is_some_and(|written| self.reads_as(written, step, value))
        })
    }

    /// Where a child is, if that stretch reads the same by itself, whatever is written in it.
    fn stretch(&self, parent: usize, child: usize) -> Option<Range<usize>> {
        let node = &self.outline[child];
        match self.syntax {
            Syntax::Json => Some(node.place.start..node.place.end),
            // There are no anchors, and the next key ends whatever is open, as the end of a text does.
            Syntax::SimpleYaml => {
                let block = self.outline[parent].container().filter(|map| !map.flow)?;
                let position = block.children.binary_search(&child).ok()?;
                let line_of = |member: usize| {
                    let head = self.outline[member].head();
                    Some(head - margin_before(self.old, head)?.len())
                };
                node.key.as_ref()?;
                Some(line_of(child)?..line_of(*block.children.get(position + 1)?)?)
            }
            Syntax::Yaml => None,
        }
    }

    fn reads_as(&self, written: &str, step: &Step, value: &Value) -> bool {
        // In JSON no value has a bearing on how another is read, and each has one way to be written.
        if self.syntax == Syntax::Json {
            return true;
        }
        let (Step::Key(key), Ok(reading)) = (step, Reading::of(written)) else {
            return false;
        };
        let ([segment], [document]) = (&reading.segments[..], &reading.documents[..]) else {
            return false;
        };
        segment.range() == (0..written.len())
            && document.format == Format::Yaml
            && document.duplicates.is_empty()
            && document.value == Value::map([(key.as_str(), value.clone())])
    }
}

/// The child, if a plan changes only one, and leaves it its name.
fn only_change(plan: &Plan) -> Option<(&Step, &Plan)> {
    let inside = plan.inside.as_ref()?;
    match (&inside.changes[..], &inside.added[..]) {
        ([(step, Change::Keep { name: None, plan })], []) => Some((step, plan.as_ref()?)),
        _ => None,
    }
}
