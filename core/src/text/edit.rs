//! Edits in the user's own text, which keep its comments and layout.

use std::fmt;
use std::sync::Arc;

use super::on_demand::OnDemand;
use super::plan::{Plan, TextEdit};
use super::read::{Document, Parse};
use super::read_back::Splice;
use super::source::Source;
use super::splice::Splicer;
use crate::value::{HAS_SHORTCUTS, Step};

/// The text with the edits made in one of its documents. `None` if there is no such document, if
/// the result would be past a limit, or in the rare case that no way of writing it reads back right
/// inside the same wrappers.
pub(crate) fn edit(text: &str, document: usize, edits: &[TextEdit]) -> Option<String> {
    let editor = Editor::new(Parse::of(text.into()).ok()?);
    Some(editor.edit(document, edits)?.text.to_string())
}

/// A text that is read and outlined once, for any number of look-ups and separate edits.
pub(crate) struct Editor {
    pub parse: Arc<Parse>,
    outline: Arc<OnDemand>,
}

impl Editor {
    pub fn new(parse: Arc<Parse>) -> Editor {
        Editor {
            outline: OnDemand::new(parse.syntax).into(),
            parse,
        }
    }

    /// `text` is the one that was read.
    pub fn source<'a>(&self, text: &'a str) -> Source<'a> {
        Source::outlined(text, self.outline.clone())
    }

    /// See [`edit`]. The new text comes with its documents.
    ///
    /// It is read back and compared with [`super::apply_edits`]. That is what makes splicing safe:
    /// YAML has too many ways for one place to affect another, such as an anchor that is used
    /// elsewhere, to rule them out beforehand.
    pub fn edit(&self, document: usize, edits: &[TextEdit]) -> Option<Arc<Parse>> {
        let (text, olds) = (&self.parse.text, &self.parse.documents);
        let old = olds.get(document)?;
        let Some(plan) = Plan::new(&old.value, edits) else {
            return Some(self.parse.clone());
        };
        let places: Vec<&[Step]> = edits.iter().map(|edit| &edit.location()[..]).collect();
        let outline = &*self.outline.reaching(text, &places);
        let root = outline.root(document)?;
        let is_right = |documents: &[Document]| {
            let mut pairs = documents.iter().zip(olds).enumerate();
            documents.len() == olds.len()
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
            let splicer = Splicer::new(text, outline, root, old.format, literals);
            let (edited, touched) = splicer.apply(root, plan)?;
            let splice = self.parse.syntax.map(|syntax| Splice {
                old: text,
                new: &edited,
                touched,
                outline,
                syntax,
            });
            if HAS_SHORTCUTS
                && olds.iter().all(|old| old.duplicates.is_empty())
                && splice.is_some_and(|splice| splice.is_right(root, plan))
            {
                let mut documents = olds.clone();
                documents[document].value = plan.value.clone();
                debug_assert_eq!(super::read(&edited).ok().as_ref(), Some(&documents));
                return Some(Arc::new(Parse {
                    text: edited.into(),
                    documents,
                    syntax: None,
                }));
            }
            let parse = Parse::of(edited.into()).ok()?;
            is_right(&parse.documents).then_some(parse)
        })
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").finish_non_exhaustive()
    }
}
