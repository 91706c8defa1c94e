//! Edits in the user's own text, which keep its comments and layout.

use std::fmt;
use std::sync::Arc;

use super::outline::Outline;
use super::plan::{Plan, TextEdit};
use super::read::{Document, Reading, read};
use super::source::Source;
use super::splice::Splicer;

/// The text with the edits made in one of its documents. `None` if there is no such document, if
/// the result would be past a limit, or in the rare case that no way of writing it reads back right
/// inside the same wrappers.
pub(crate) fn edit(text: &str, document: usize, edits: &[TextEdit]) -> Option<String> {
    let (edited, _) = Editor::new(text.into())?.edit(document, edits)?;
    Some(edited)
}

/// A text that is read and outlined once, for any number of separate edits.
pub(crate) struct Editor {
    text: Arc<str>,
    pub documents: Vec<Document>,
    outline: Arc<Outline>,
}

impl Editor {
    pub fn new(text: Arc<str>) -> Option<Editor> {
        let reading = Reading::of(&text).ok()?;
        Some(Editor {
            outline: Outline::new(&reading.segments).into(),
            documents: reading.documents,
            text,
        })
    }

    pub fn source(&self) -> Source<'_> {
        Source::outlined(&self.text, self.outline.clone())
    }

    /// See [`edit`]. The new text comes with its documents.
    ///
    /// It is read back and compared with [`super::apply_edits`]. That is what makes splicing safe:
    /// YAML has too many ways for one place to affect another, such as an anchor that is used
    /// elsewhere, to rule them out beforehand.
    pub fn edit(&self, document: usize, edits: &[TextEdit]) -> Option<(String, Vec<Document>)> {
        let old = self.documents.get(document)?;
        let Some(plan) = Plan::new(&old.value, edits) else {
            return Some((self.text.to_string(), self.documents.clone()));
        };
        let root = self.outline.root(document)?;
        let is_right = |documents: &Vec<Document>| {
            let mut pairs = documents.iter().zip(&self.documents).enumerate();
            documents.len() == self.documents.len()
                && pairs.all(|(index, (new, old))| {
                    let wanted = if index == document {
                        &plan.value
                    } else {
                        &old.value
                    };
                    new.value == *wanted && new.duplicates.len() <= old.duplicates.len()
                })
        };
        // A literal block can swallow a comment or a blank line after it, so each way is tried
        // without those too.
        let whole = Plan {
            value: plan.value.clone(),
            inside: None,
        };
        [
            (&plan, true),
            (&plan, false),
            (&whole, true),
            (&whole, false),
        ]
        .into_iter()
        .find_map(|(plan, literals)| {
            let splicer = Splicer::new(&self.text, &self.outline, root, old.format, literals);
            let edited = splicer.apply(root, plan)?;
            let documents = read(&edited).ok().filter(is_right)?;
            Some((edited, documents))
        })
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}
