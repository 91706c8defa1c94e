//! Where two values differ, down to the leaf, also inside what the server takes as one value.

use std::collections::{HashMap, HashSet};

use super::words::{MAX_SHOWN, brief};
use crate::fieldset::{Element, Path};
use crate::kinds::{Quantity, parse_duration};
use crate::value::{Quoted, Value, zip_entries};

/// One place at which two values differ.
pub(super) struct Leaf<'a> {
    /// From the two values down. An item is named by a key if the list has one.
    pub path: Path,
    pub old: Option<&'a Value>,
    pub new: Option<&'a Value>,
}

impl Leaf<'_> {
    /// Whether the two read as the same quantity or duration.
    pub fn is_respelled(&self) -> bool {
        let (Some(old), Some(new)) = (self.old, self.new) else {
            return false;
        };
        match (Quantity::of(old), Quantity::of(new)) {
            _ if !old.is_scalar() || !new.is_scalar() => false,
            (Ok(old), Ok(new)) => old.compare(&new).is_eq(),
            _ => parse_duration(old.text())
                .is_some_and(|old| Some(old) == parse_duration(new.text())),
        }
    }

    /// Whether a field is empty on one side and missing on the other.
    pub fn is_blank(&self) -> bool {
        let is_field = self.path.last().is_some_and(|one| one.as_field().is_some());
        match (self.old, self.new) {
            (Some(only), None) | (None, Some(only)) => is_field && is_empty(only),
            _ => false,
        }
    }
}

fn is_empty(value: &Value) -> bool {
    !value.is_scalar() && value.entries().is_empty() && value.items().is_empty()
}

/// A part that only one of the values has is one leaf.
pub(super) fn leaves<'a>(old: &'a Value, new: &'a Value) -> Vec<Leaf<'a>> {
    let mut found = Vec::new();
    walk(Path::default(), Some(old), Some(new), &mut found);
    found
}

fn walk<'a>(path: Path, old: Option<&'a Value>, new: Option<&'a Value>, found: &mut Vec<Leaf<'a>>) {
    if old == new {
        return;
    }
    let before = found.len();
    match (old, new) {
        (Some(Value::Map(old)), Some(Value::Map(new))) => {
            for (key, old, new) in zip_entries(old.entries(), new.entries()) {
                walk(path.then(Element::Field(key.clone())), old, new, found);
            }
        }
        (Some(old @ Value::List(_)), Some(new @ Value::List(_))) => {
            let (old, new) = (old.items(), new.items());
            for (element, old, new) in by_key(old, new).unwrap_or_else(|| by_position(old, new)) {
                walk(path.then(element), old, new, found);
            }
        }
        _ => {}
    }
    // Lists with the same items in another order end up here too.
    if found.len() == before {
        found.push(Leaf { path, old, new });
    }
}

/// An item of the old list, and what it is in the new one.
type Pair<'a> = (Element, Option<&'a Value>, Option<&'a Value>);

/// Pairs items by the first of the usual keys that tells them apart in both lists.
fn by_key<'a>(old: &'a [Value], new: &'a [Value]) -> Option<Vec<Pair<'a>>> {
    ["name", "uid", "id", "type", "key"].iter().find_map(|key| {
        let index = |items: &'a [Value]| {
            let mut index = HashMap::new();
            let is_new = |item: &'a Value| {
                item[*key].is_scalar() && index.insert(&item[*key], item).is_none()
            };
            items.iter().all(is_new).then_some(index)
        };
        let (olds, news) = (index(old)?, index(new)?);
        let added = new.iter().filter(|item| !olds.contains_key(&item[*key]));
        let pairs = old.iter().chain(added).filter_map(|item| {
            let name = &item[*key];
            let element = Element::Key(Value::map([(*key, name.clone())]).as_map()?.clone());
            Some((element, olds.get(name).copied(), news.get(name).copied()))
        });
        Some(pairs.collect())
    })
}

/// Sets aside the items that both lists have, and pairs the rest in order where they look alike.
fn by_position<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<Pair<'a>> {
    let only_in = |items: &'a [Value], others: &'a [Value]| {
        let is_moved = |(at, item): &(i64, &Value)| others.get(*at as usize) != Some(item);
        let mut moved = Vec::from_iter((0..).zip(items).filter(is_moved));
        // Mostly there are few, so it is they that are indexed.
        let mut missing: HashSet<&Value> = moved.iter().map(|(_, item)| *item).collect();
        for other in others {
            missing.remove(other);
        }
        moved.retain(|(_, item)| missing.contains(item));
        moved
    };
    let (gone, come) = (only_in(old, new), only_in(new, old));
    let is_one_for_one = gone.len() == come.len();
    let mut come = come.into_iter().peekable();
    let mut pairs = Vec::new();
    for (at, item) in gone {
        let is_alike = |(_, other): &(i64, &Value)| {
            let mut members = item.entries().iter();
            is_one_for_one || members.any(|(key, member)| other.get(key) == Some(member))
        };
        let twin = come.next_if(is_alike).map(|(_, twin)| twin);
        pairs.push((Element::Index(at), Some(item), twin));
    }
    pairs.extend(come.map(|(at, item)| (Element::Index(at), None, Some(item))));
    pairs
}

/// Whether a sentence has room for only a part of the text.
pub(crate) fn is_long(text: &str) -> bool {
    text.chars().nth(MAX_SHOWN).is_some()
}

/// A value for a sentence that also has `other`. A long text is cut around its first difference
/// from that.
pub(super) fn brief_beside(value: &Value, other: &Value) -> String {
    let (Some(text), Some(other)) = (value.as_str(), other.as_str()) else {
        return brief(value);
    };
    if !is_long(text) && !is_long(other) || text == other {
        return brief(value);
    }
    let same = text.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    let at: usize = same.map(|(one, _)| one.len_utf8()).sum();
    if ![text, other].iter().any(|one| one.contains('\n')) {
        return around(text, at, false);
    }
    let (before, after) = text.split_at(at);
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let number = before.matches('\n').count() + 1;
    let end = |rest: &str| rest.find('\n').unwrap_or(rest.len());
    // Where only the line break differs, it has to show.
    let is_same_line = end(after) == 0 && end(&other[at..]) == 0;
    let end = if is_same_line {
        after.len().min(1)
    } else {
        end(after)
    };
    match &text[start..at + end] {
        "" if after.is_empty() => format!("a text with no line {number}"),
        line => format!("{} (line {number})", around(line, at - start, true)),
    }
}

/// The stretch of a line around a position. An ellipsis marks it as a part.
fn around(line: &str, at: usize, is_part: bool) -> String {
    let lead = line[..at].char_indices().rev().nth(MAX_SHOWN / 2);
    let start = lead.filter(|_| is_long(line)).map_or(0, |(at, _)| at);
    let length = line[start..].char_indices().nth(MAX_SHOWN);
    let end = length.map_or(line.len(), |(length, _)| start + length);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    let (left, right) = (mark(is_part || start > 0), mark(end < line.len()));
    format!("{left}{}{right}", Quoted(&line[start..end]))
}

/// What a long value has at its first difference from another, and where that is inside it.
#[doc(hidden)]
pub fn first_difference(value: &Value, other: &Value) -> Option<String> {
    let all = leaves(value, other);
    let leaf = all.first()?;
    let shown = match (leaf.old, leaf.new) {
        (Some(own), Some(other)) => brief_beside(own, other),
        (own, _) => own.map_or("nothing".into(), brief),
    };
    let more = if all.len() > 1 { ", …" } else { "" };
    Some(match leaf.path.to_string().trim_start_matches('.') {
        "" => shown,
        place => format!("{shown} at {place}{more}"),
    })
}
