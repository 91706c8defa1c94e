//! Puts redacted values into the user's text, which keeps its layout.
//!
//! A value can also stand where no edit reaches it: in a comment, a command, a repeated key or an anchor. So comments
//! and the lines between documents lose their words, and a document that still holds more than its value is written afresh.

use super::super::convert;
use super::objects;
use crate::manifests::{InputName, Manifest};
use crate::text::{Format, TextEdit, apply_edits, read, to_yaml};
use crate::value::Value;

pub(super) const LEFT_OUT: &str = "# left out";
/// Each object that is edited in place has its whole document read again, so a long `List` is written afresh.
const MAX_BYTES_REREAD: usize = 16 << 20;

/// What hides one object's values. `None` for an object that has nothing to hide.
pub(super) type Edits = Option<Vec<TextEdit>>;

/// `edits` has an entry for each of `old`, the text's objects. `may_quote` tells if a text may hold a Secret value.
pub(super) fn rewrite(text: &str, old: &[Manifest], edits: &[Edits], may_quote: &dyn Fn(&str) -> bool) -> String {
    let new = edited(old, edits);
    let is_right = |text: &String| objects(text).is_some_and(|read| read.iter().map(|object| &object.value).eq(&new));
    by_document(text, edits, may_quote).filter(is_right).unwrap_or_else(|| afresh(text, new))
}

fn edited(objects: &[Manifest], edits: &[Edits]) -> Vec<Value> {
    let pairs = objects.iter().zip(edits);
    pairs.map(|(object, edits)| apply_edits(&object.value, edits.as_deref().unwrap_or_default())).collect()
}

/// A JSON patch stays one list.
fn afresh(text: &str, values: Vec<Value>) -> String {
    match read(text).as_deref() {
        Ok([]) => format!("{LEFT_OUT}\n"),
        Ok([only]) if only.value.as_list().is_some() => to_yaml(&Value::list(values)),
        _ => values.iter().map(to_yaml).collect::<Vec<_>>().join("---\n"),
    }
}

/// `None` unless each document has its lines to itself.
fn by_document(text: &str, mut edits: &[Edits], may_quote: &dyn Fn(&str) -> bool) -> Option<String> {
    let has_plain_breaks = text.matches('\r').count() == text.matches("\r\n").count();
    let documents = Manifest::documents(&text.into(), InputName::Input).ok().filter(|_| has_plain_breaks)?;
    let (locator, lines) = (documents.first()?.locator(), text.split_inclusive('\n').collect::<Vec<_>>());
    let (mut out, mut done) = (String::new(), 0);
    for document in &documents {
        let (own, start) = locator.cut(document)?;
        let (first, end) = (start.line - 1, start.line - 1 + own.lines().count());
        out.extend(lines.get(done..first)?.iter().map(|line| between_documents(line)));
        let piece = lines.get(first..end)?.concat();
        let old = objects(&piece)?;
        let (own_edits, later) = edits.split_at_checked(old.len())?;
        // The reader passes over words after a JSON value.
        let has_tail = document.format == Format::Json && !piece.trim_end().ends_with(&own);
        out += &if own_edits.iter().any(Option::is_some) {
            let kept = in_place(&piece, own_edits).filter(|_| !has_tail);
            kept.unwrap_or_else(|| afresh(&piece, edited(&old, own_edits)))
        } else if piece.contains('#') && may_quote(&piece) {
            without_comments(&piece)?
        } else {
            piece
        };
        (edits, done) = (later, end);
    }
    out.extend(lines[done..].iter().map(|line| between_documents(line)));
    Some(out)
}

fn in_place(document: &str, edits: &[Edits]) -> Option<String> {
    if edits.iter().flatten().count().saturating_mul(document.len()) > MAX_BYTES_REREAD {
        return None;
    }
    let mut text = without_comments(document)?;
    for (index, edits) in edits.iter().enumerate() {
        if let Some(edits) = edits {
            text = convert::text(&objects(&text)?.get(index)?.edited(edits)?);
        }
    }
    // Such a sign outside any value is an anchor, a tag or a merge key. An unquoted password can pass for the first two.
    let signs = |text: &str| text.matches(['&', '!', '<']).count();
    let only = read(&text).ok()?.pop()?;
    (only.duplicates.is_empty() && signs(&text) <= signs(&to_yaml(&only.value))).then_some(text)
}

/// Keeps what separates documents, and Helm's name for the next one.
fn between_documents(line: &str) -> String {
    let words = line.trim();
    let is_source = words.strip_prefix("# Source: ").is_some_and(|path| path.ends_with(".yaml") && !path.contains(' '));
    if is_source || ["", "---", "...", "```", "```yaml", "```json"].contains(&words) {
        return line.into();
    }
    let start = if line.starts_with("--- ") { 4 } else { line.len() - line.trim_start().len() };
    left_out_from(line, start)
}

fn left_out_from(line: &str, start: usize) -> String {
    [&line[..start], LEFT_OUT, &line[line.trim_end_matches(['\r', '\n']).len()..]].concat()
}

/// Only the parser knows whether a `#` starts a comment. So each gets a number, and those that turn up in no value do.
fn without_comments(document: &str) -> Option<String> {
    const MARK: &str = "#fieldlens-mark-";
    if !document.contains('#') {
        return Some(document.into());
    }
    let mut parts = document.split('#');
    let mut marked = parts.next()?.to_owned();
    marked.extend(parts.enumerate().map(|(number, part)| format!("{MARK}{number}-{part}")));
    let mut is_in_value = vec![false; document.matches('#').count()];
    for rest in read(&marked).ok()?.pop()?.value.to_string().split(MARK).skip(1) {
        *is_in_value.get_mut(rest.split('-').next()?.parse::<usize>().ok()?)? = true;
    }
    let mut is_in_value = is_in_value.into_iter();
    let lines = document.split_inclusive('\n').map(|line| {
        let outside = line.match_indices('#').filter(|_| is_in_value.next() == Some(false));
        outside.map(|(at, _)| at).min().map_or_else(|| line.into(), |at| left_out_from(line, at))
    });
    Some(lines.collect())
}
