//! Cuts a text that cannot be trusted as a whole into pieces that can, so that one broken document
//! does not cost the others.

use super::place::Target;
use super::signs::{Keys, declares_secret, shows_secret};
use super::suspect::has_kind;
use crate::text::{Document, read};
use crate::value::Step;

pub(super) struct Piece<'a> {
    /// The `---` before it, if there is one, with the line break that follows.
    pub separator: &'a str,
    pub text: &'a str,
    /// `None` if the text is unreadable, is prose, or may have lost a Secret in being read.
    pub documents: Option<Vec<Document>>,
}

impl Piece<'_> {
    /// Whether it is unreadable and may hold a Secret. `patches` is what a patch would be for.
    pub fn is_suspect(&self, patches: Target) -> bool {
        if self.documents.is_some() {
            return false;
        }
        let is_patch = patches != Target::Other && Keys::of(self.text).is_patch_with_values();
        is_patch || shows_secret(self.text)
    }
}

/// The pieces, which with their separators add up to the text.
pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    pieces_of(text, read(text).ok())
}

/// The same for a text that has been read, if it can be.
pub(super) fn pieces_of(text: &str, documents: Option<Vec<Document>>) -> Vec<Piece<'_>> {
    if let Some(documents) = documents.filter(|documents| is_trusted(text, documents)) {
        return vec![Piece {
            separator: "",
            text,
            documents: Some(documents),
        }];
    }
    let pieces = stretches(text).flat_map(|stretch| {
        let separator = separator(stretch).unwrap_or_default();
        let text = &stretch[separator.len()..];
        let documents = trusted(text);
        let objects = documents
            .is_none()
            .then(|| run_together(separator, text))
            .flatten();
        objects.unwrap_or_else(|| {
            vec![Piece {
                separator,
                text,
                documents,
            }]
        })
    });
    pieces.collect()
}

/// The text, cut before each separator.
pub(super) fn stretches(text: &str) -> impl Iterator<Item = &str> {
    cut(
        text,
        line_starts(text).filter(|start| separator(&text[*start..]).is_some()),
    )
}

pub(super) fn has_repeated_keys(documents: &[Document]) -> bool {
    documents
        .iter()
        .any(|document| !document.duplicates.is_empty())
}

fn trusted(text: &str) -> Option<Vec<Document>> {
    read(text)
        .ok()
        .filter(|documents| is_trusted(text, documents))
}

/// With no `---` after it, a Secret runs into the next object, whose `kind` wins.
fn is_trusted(text: &str, documents: &[Document]) -> bool {
    let kind = Step::Key("kind".into());
    let mut repeated = documents.iter().flat_map(|document| &document.duplicates);
    let has_two_kinds = repeated.any(|duplicate| duplicate.location.last() == Some(&kind));
    let is_prose = documents.iter().any(|document| document.value.is_scalar());
    !(is_prose || has_two_kinds && declares_secret(text))
}

/// The objects of a document that lacks separators. Each starts with the first key to be repeated.
fn run_together<'a>(mut separator: &'a str, text: &'a str) -> Option<Vec<Piece<'a>>> {
    let [document] = <[Document; 1]>::try_from(read(text).ok()?).ok()?;
    let at_top = || {
        document
            .duplicates
            .iter()
            .filter(|duplicate| duplicate.location.len() == 1)
    };
    let first = at_top().min_by_key(|duplicate| duplicate.position)?;
    let repeats = at_top().filter(|duplicate| duplicate.location == first.location);
    let lines: Vec<usize> = line_starts(text).collect();
    let starts = repeats.map(|duplicate| lines.get(duplicate.position.line - 1).copied());
    let mut starts: Vec<usize> = starts.collect::<Option<_>>()?;
    starts.sort_unstable();
    let objects = cut(text, starts.into_iter()).map(|text| {
        let documents = trusted(text)?;
        let is_object = matches!(&documents[..], [only] if has_kind(&only.value));
        let separator = std::mem::take(&mut separator);
        is_object.then_some(Piece {
            separator,
            text,
            documents: Some(documents),
        })
    });
    objects.collect()
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
    let ends = breaks.filter(|at| !text[*at..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|at| at + 1))
}

fn cut(text: &str, starts: impl Iterator<Item = usize>) -> impl Iterator<Item = &str> {
    let mut from = 0;
    let ends = starts.chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut from, end)..end])
        .filter(|part| !part.is_empty())
}

/// The separator that a text starts with.
fn separator(text: &str) -> Option<&str> {
    ["---\r\n", "---\n", "---\r", "--- "]
        .into_iter()
        .find(|start| text.starts_with(start))
}
