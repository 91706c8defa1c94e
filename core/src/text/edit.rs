//! Edits in the user's own text, which keep its comments and layout.

use super::outline::Outline;
use super::plan::{Plan, TextEdit};
use super::read::{Document, Reading, read};
use super::splice::Splicer;

/// The text with the edits made in one of its documents. `None` if there is no such document, if
/// the result would be past a limit, or in the rare case that no way of writing it reads back right
/// inside the same wrappers.
///
/// The result is read back and compared with [`super::apply_edits`]. That is what makes splicing
/// safe: YAML has too many ways for one place to affect another, such as an anchor that is used
/// elsewhere, to rule them out beforehand.
pub(crate) fn edit(text: &str, document: usize, edits: &[TextEdit]) -> Option<String> {
    let reading = Reading::of(text).ok()?;
    let old = reading.documents.get(document)?;
    let Some(plan) = Plan::new(&old.value, edits) else {
        return Some(text.to_owned());
    };
    let outline = Outline::new(&reading.segments);
    let root = outline.root(document)?;
    let is_right =
        |documents: Vec<Document>| {
            documents.len() == reading.documents.len()
                && documents.iter().zip(&reading.documents).enumerate().all(
                    |(index, (new, old))| {
                        new.value
                            == *(if index == document {
                                &plan.value
                            } else {
                                &old.value
                            })
                            && new.duplicates.len() <= old.duplicates.len()
                    },
                )
        };
    // A literal block can swallow a comment or a blank line after it, so each way is tried without
    // those too.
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
        let edited = Splicer::new(text, &outline, root, old.format, literals).apply(root, plan)?;
        read(&edited).is_ok_and(is_right).then_some(edited)
    })
}
