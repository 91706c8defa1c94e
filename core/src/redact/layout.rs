//! Puts redacted values into the user's text, which keeps its layout.
//!
//! A value can also stand where no edit reaches it: in a comment, a command, a repeated key or an
//! anchor. So comments and the lines between documents lose their words, and a document that still
//! holds more than its value is written afresh.

use super::signs::declares_secret;
use crate::manifests::{InputName, Manifest};
use crate::text::{self, Document, Format, TextEdit, read, to_yaml};
use crate::value::{Trail, Value};

pub(super) const LEFT_OUT: &str = "# left out";

/// `new` has an entry for each of `old`, the text's documents: `None` for one that has nothing to
/// do with Secrets. `may_quote` tells if a text may hold a Secret value.
pub(super) fn rewrite(
    text: &str,
    old: &[Document],
    new: &[Option<Value>],
    may_quote: &dyn Fn(&str) -> bool,
) -> String {
    let values = || {
        old.iter()
            .zip(new)
            .map(|(old, new)| new.as_ref().unwrap_or(&old.value))
    };
    let is_right = |text: &String| {
        read(text).is_ok_and(|read| read.iter().map(|document| &document.value).eq(values()))
    };
    if old.is_empty() {
        return format!("{LEFT_OUT}\n");
    }
    let afresh = || values().map(to_yaml).collect::<Vec<_>>().join("---\n");
    by_document(text, new, may_quote)
        .filter(is_right)
        .unwrap_or_else(afresh)
}

/// `None` unless each document has its lines to itself.
fn by_document(
    text: &str,
    new: &[Option<Value>],
    may_quote: &dyn Fn(&str) -> bool,
) -> Option<String> {
    if text.matches('\r').count() != text.matches("\r\n").count() {
        return None;
    }
    let documents = Manifest::documents(&text.into(), InputName::Input).ok()?;
    let locator = documents.first()?.locator();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (mut out, mut done) = (String::new(), 0);
    for (document, new) in documents.iter().zip(new) {
        let (own, start) = locator.cut(document)?;
        let first = start.line - 1;
        let end = first + own.lines().count();
        out.extend(
            lines
                .get(done..first)?
                .iter()
                .map(|line| between_documents(line)),
        );
        let piece = lines.get(first..end)?.concat();
        // The reader passes over words after a JSON value.
        let has_tail = document.format == Format::Json && !piece.trim_end().ends_with(&own);
        let is_shadowed = !document.duplicates.is_empty() && declares_secret(&piece);
        out += &match new {
            Some(new) if has_tail => to_yaml(new),
            Some(new) => in_place(&piece, &document.value, new).unwrap_or_else(|| to_yaml(new)),
            None if is_shadowed => to_yaml(&document.value),
            None if piece.contains('#') && may_quote(&piece) => without_comments(&piece)?,
            None => piece,
        };
        done = end;
    }
    out.extend(
        lines
            .get(done..)?
            .iter()
            .map(|line| between_documents(line)),
    );
    Some(out)
}

fn in_place(document: &str, old: &Value, new: &Value) -> Option<String> {
    let mut edits = Vec::new();
    collect_edits(old, new, &Trail::Root, &mut edits);
    let text = text::edit(&without_comments(document)?, 0, &edits)?;
    // Such a sign outside any value is an anchor, a tag or a merge key. An unquoted password can
    // pass for the first two.
    let signs = |text: &str| text.matches(['&', '!', '<']).count();
    let only = read(&text).ok()?.pop()?;
    (only.duplicates.is_empty() && signs(&text) <= signs(&to_yaml(&only.value))).then_some(text)
}

/// A map in which a key has been hidden is replaced as a whole.
fn collect_edits(old: &Value, new: &Value, at: &Trail, edits: &mut Vec<TextEdit>) {
    match (old, new) {
        _ if old.is_same(new) => {}
        (Value::Map(a), Value::Map(b)) if a.iter().map(|m| m.0).eq(b.iter().map(|m| m.0)) => {
            for ((key, old), (_, new)) in a.iter().zip(b.iter()) {
                collect_edits(old, new, &at.key(key), edits);
            }
        }
        (Value::List(a), Value::List(b)) => {
            for (index, (old, new)) in a.iter().zip(b.iter()).enumerate() {
                collect_edits(old, new, &at.index(index), edits);
            }
        }
        _ => edits.push(TextEdit::Set(at.location(), new.clone())),
    }
}

/// Keeps what separates documents, and Helm's name for the next one.
fn between_documents(line: &str) -> String {
    let words = line.trim();
    let is_source = words
        .strip_prefix("# Source: ")
        .is_some_and(|path| path.ends_with(".yaml") && !path.contains(' '));
    if is_source || ["", "---", "...", "```", "```yaml", "```json"].contains(&words) {
        return line.into();
    }
    let start = if line.starts_with("--- ") {
        4
    } else {
        line.len() - line.trim_start().len()
    };
    left_out_from(line, start)
}

fn left_out_from(line: &str, start: usize) -> String {
    [
        &line[..start],
        LEFT_OUT,
        &line[line.trim_end_matches(['\r', '\n']).len()..],
    ]
    .concat()
}

/// Only the parser knows whether a `#` starts a comment. So each gets a number, and those that turn
/// up in no value do.
fn without_comments(document: &str) -> Option<String> {
    const MARK: &str = "#fieldlens-mark-";
    if !document.contains('#') {
        return Some(document.into());
    }
    let mut parts = document.split('#');
    let mut marked = parts.next()?.to_owned();
    marked.extend(
        parts
            .enumerate()
            .map(|(number, part)| format!("{MARK}{number}-{part}")),
    );
    let mut is_in_value = vec![false; document.matches('#').count()];
    for rest in read(&marked)
        .ok()?
        .pop()?
        .value
        .to_string()
        .split(MARK)
        .skip(1)
    {
        *is_in_value.get_mut(rest.split('-').next()?.parse::<usize>().ok()?)? = true;
    }
    let mut is_in_value = is_in_value.into_iter();
    let lines = document.split_inclusive('\n').map(|line| {
        let outside = line
            .match_indices('#')
            .filter(|_| is_in_value.next() == Some(false));
        outside
            .map(|(at, _)| at)
            .min()
            .map_or_else(|| line.into(), |at| left_out_from(line, at))
    });
    Some(lines.collect())
}
