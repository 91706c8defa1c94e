//! Positions in the user's text for places in its values.

use std::sync::Arc;

use super::ReadError;
use super::on_demand::OnDemand;
use super::outline::{Outline, Shape};
use super::position::{BREAKS, LineIndex, Position, Span, line_end, next_line};
use super::read::{Document, Reading};
use crate::value::Step;

/// Where everything in a text is. Building it parses the text again, so `read` pays nothing for
/// positions.
///
/// `document` is an index into what `read` returns. A path through an alias or a merge key leads
/// into the anchored value, which is where the user can change it.
pub(crate) struct Source<'a> {
    text: &'a str,
    outline: Arc<OnDemand>,
    index: LineIndex<'a>,
}

/// A text's documents, and where they and the items of their lists of objects are. That takes one
/// parse.
pub(crate) struct Contents {
    pub documents: Vec<Document>,
    outline: Arc<OnDemand>,
}

impl Contents {
    pub fn of(text: &str) -> Result<Contents, ReadError> {
        let reading = Reading::new(text, true)?;
        Ok(Contents {
            documents: reading.documents,
            outline: OnDemand::ready(reading.outline.unwrap_or_default()).into(),
        })
    }

    /// `text` is the one that was read. The result finds objects, and nothing inside one.
    pub fn source<'a>(&self, text: &'a str) -> Source<'a> {
        Source::outlined(text, self.outline.clone())
    }
}

impl<'a> Source<'a> {
    /// For a text that cannot be read, every lookup finds nothing.
    pub fn new(text: &'a str) -> Source<'a> {
        Source::outlined(text, Arc::default())
    }

    pub(super) fn outlined(text: &'a str, outline: Arc<OnDemand>) -> Source<'a> {
        Source {
            text,
            outline,
            index: LineIndex::new(text),
        }
    }

    /// What an editor should underline: from the key or the item to the end of a one-line scalar,
    /// or else the key, or the first line of the item.
    #[cfg(test)]
    pub fn span(&self, document: usize, steps: &[Step]) -> Option<Span> {
        let (outline, node) = self.find(document, steps)?;
        Some(self.underline(&outline, node))
    }

    /// The span of the place, or of its deepest ancestor that is written.
    pub fn nearest(&self, document: usize, steps: &[Step]) -> Option<Span> {
        let outline = self.outline.reaching(self.text, &[steps]);
        let root = outline.root(document)?;
        let (Ok(node) | Err(node)) = steps
            .iter()
            .try_fold(root, |node, step| outline.child(node, step).ok_or(node));
        Some(self.underline(&outline, node))
    }

    /// A value's own text, with any quotes and escapes.
    pub fn written(&self, document: usize, steps: &[Step]) -> Option<&'a str> {
        let (outline, node) = self.find(document, steps)?;
        let place = &outline.resolve(node).place;
        self.text.get(place.start..place.end)
    }

    /// The spelling of a scalar that has neither quotes nor a tag, such as `no`, `0644` or `1.10`.
    pub fn plain_scalar(&self, document: usize, steps: &[Step]) -> Option<&'a str> {
        let (outline, node) = self.find(document, steps)?;
        let node = outline.resolve(node);
        let spelling = self.text.get(node.place.start..node.place.end)?;
        (matches!(node.shape, Shape::Scalar { is_bare: true }) && !spelling.is_empty())
            .then_some(spelling)
    }

    /// The last line of the value.
    pub fn end_line(&self, document: usize, steps: &[Step]) -> Option<usize> {
        let (outline, node) = self.find(document, steps)?;
        Some(self.index.position(outline[node].place.end).line)
    }

    /// The text of a map or list alone, and where that text starts. A block keeps its indentation
    /// and its last line break.
    pub fn cut(&self, document: usize, steps: &[Step]) -> Option<(String, Position)> {
        let (outline, node) = self.find(document, steps)?;
        let node = &outline[node];
        let container = node.container()?;
        if container.flow {
            let text = self.text.get(node.place.start..node.place.end)?;
            return Some((text.into(), self.index.position(node.place.start)));
        }
        let start = outline[*container.children.first()?].head();
        let is_at_line_start = self.text.get(..node.place.end)?.ends_with(BREAKS);
        let end = if is_at_line_start {
            node.place.end
        } else {
            next_line(self.text, node.place.end)
        };
        let position = self.index.position(start);
        Some((
            " ".repeat(position.column - 1) + self.text.get(start..end)?,
            Position {
                column: 1,
                ..position
            },
        ))
    }

    fn find(&self, document: usize, steps: &[Step]) -> Option<(Arc<Outline>, usize)> {
        let outline = self.outline.reaching(self.text, &[steps]);
        let root = outline.root(document)?;
        let node = steps
            .iter()
            .try_fold(root, |node, step| outline.child(node, step))?;
        Some((outline, node))
    }

    fn between(&self, start: usize, end: usize) -> Span {
        Span {
            start: self.index.position(start),
            end: self.index.position(end),
        }
    }

    fn underline(&self, outline: &Outline, index: usize) -> Span {
        let node = &outline[index];
        let start = match &node.key {
            Some(key) => key.place.lead,
            None if node.place.lead == node.place.end => node.head(),
            None => node.place.lead,
        };
        let whole = self.between(start, node.place.end);
        let is_one_line = whole.start.line == whole.end.line;
        match (&node.key, node.container()) {
            (_, None) | (None, _) if is_one_line => whole,
            (Some(key), _) => self.between(start, key.place.end),
            (None, Some(block)) if !block.flow => block
                .children
                .first()
                .map_or(whole, |first| self.underline(outline, *first)),
            (None, Some(_)) => self.between(node.place.start, node.place.start + 1),
            (None, None) => self.between(start, line_end(self.text, start)),
        }
    }
}
