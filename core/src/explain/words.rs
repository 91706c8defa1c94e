//! Small pieces of sentences.

use crate::fieldset::{Element, Path};
use crate::kinds::FieldError;
use crate::ownership::{Operation, Owner};
use crate::release::Release;
use crate::value::{Quoted, Value};

/// How many characters of a value a sentence has room for.
pub(super) const MAX_SHOWN: usize = 60;

/// A value, cut short enough for a sentence. Strings are quoted, with anything unprintable escaped.
pub(super) fn brief(value: &Value) -> String {
    let count = |count: usize, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    match value {
        Value::String(text) => match text.char_indices().nth(MAX_SHOWN) {
            Some((end, _)) => format!("{}…", Quoted(&text[..end])),
            None => Quoted(text).to_string(),
        },
        Value::List(list) if value.weight() > MAX_SHOWN => {
            format!("a list of {}", count(list.len(), "item"))
        }
        Value::Map(map) if value.weight() > MAX_SHOWN => {
            format!("an object with {}", count(map.len(), "field"))
        }
        _ => value.to_string(),
    }
}

/// `a`, `a and b`, `a, b and c`, or the first few and how many more.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    list_of(&mut || items.next())
}

fn list_of(next: &mut dyn FnMut() -> Option<String>) -> String {
    const SHOWN: usize = 5;
    let mut items = std::iter::from_fn(next).fuse();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).collect();
    shown.extend(
        Some(items.count())
            .filter(|more| *more > 0)
            .map(|more| format!("{more} more")),
    );
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// Owners by name: `"helm" and "autoscaler"`.
pub(super) fn names<'a>(owners: impl IntoIterator<Item = &'a Owner>) -> String {
    let mut names: Vec<String> = owners
        .into_iter()
        .map(|owner| Quoted(&owner.manager).to_string())
        .collect();
    names.sort();
    names.dedup();
    listed(names)
}

/// ` through the scale subresource`, if all of the owners wrote so. Their names may well be the
/// writer's own.
pub(super) fn through_scale(owners: &[Owner]) -> String {
    let all_scale = owners.iter().all(|owner| owner.subresource == "scale");
    owners
        .first()
        .filter(|_| all_scale)
        .map(manner)
        .unwrap_or_default()
}

/// How an owner wrote, to follow a verb: ` with an update to the scale subresource`.
pub(super) fn manner(owner: &Owner) -> String {
    match (owner.operation, owner.subresource.as_str()) {
        (Operation::Apply, "") => String::new(),
        (Operation::Update, "") => " with an update or patch".into(),
        (_, subresource) => format!(" through the {subresource} subresource"),
    }
}

/// What sort of value something is, with its article.
pub(super) fn sort_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Int(_) | Value::Float(_) => "a number",
        Value::String(_) => "a string",
        Value::List(_) => "a list",
        Value::Map(_) => "an object",
    }
}

/// The end of a path, from its last field on: `ports[port=80]` or `image`.
pub(super) fn tail(path: &[Element]) -> String {
    let from = path
        .iter()
        .rposition(|element| element.as_field().is_some())
        .unwrap_or(0);
    path[from..]
        .iter()
        .map(Element::to_string)
        .collect::<String>()
        .trim_start_matches('.')
        .to_owned()
}

/// More of the end of a path, to tell apart fields of one name: `labels.tier`, or
/// `containers[name="web"].image`.
pub(super) fn place(path: &[Element]) -> String {
    let item = path.iter().rposition(|one| one.as_field().is_none());
    let (head, rest) = path.split_at(
        item.map_or(path.len().max(2) - 1, |at| at + 1)
            .min(path.len()),
    );
    rest.iter()
        .fold(tail(head), |name, one| format!("{name}{one}"))
}

/// As much of the end of a path as tells it from some others.
pub(super) fn among(path: &Path, others: &[Path]) -> String {
    let name = tail(path);
    match others
        .iter()
        .any(|other| other != path && tail(other) == name)
    {
        true => place(path),
        false => name,
    }
}

/// How many single-character edits lead from one word to the other, whatever their case.
pub(super) fn distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (i, x) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(!x.eq_ignore_ascii_case(&y)))
                .min(row[j] + 1)
                .min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[b.len()]
}

/// The server's words for an error, without the field's name. Under each fault in a CEL expression
/// it draws a caret, which has no place in a sentence.
pub(super) fn verdict(error: &FieldError, shown: Option<&Value>) -> String {
    let lines = error.detail.split('\n');
    let said: Vec<&str> = lines.filter(|line| !line.starts_with(" | ")).collect();
    let error = FieldError {
        value: shown.cloned(),
        detail: said.join("; "),
        ..error.clone()
    };
    error.body()
}

/// What comes of an update whose fields the server cannot work out.
pub(super) fn untracked(release: Release) -> &'static str {
    match release.since(37) {
        true => "is left out of managedFields",
        false => "erases all managedFields",
    }
}
