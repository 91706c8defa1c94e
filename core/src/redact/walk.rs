//! The one walk over an object, which takes a [`Hider`] to each part that may give a value away.

use super::detect::{SHORTEST_SECRET, string_holds_secret};
use super::forms::MIN_LENGTH;
use super::place::{Place, Role};
use super::suspect::is_string_data;
use crate::value::{FIELDS_KEY, Map, Str, Value};

/// How many strings, one inside another, are opened. A Secret deeper down is hidden unread.
pub(super) const MAX_NESTING: usize = 3;

/// What is done with the parts of an object. `None` leaves a part as it is.
///
/// `differs` says that the object which it is compared with has something else in that place.
pub(super) trait Hider {
    /// A scalar that may be, or hold, a Secret's value.
    fn value(&mut self, value: &Value, role: Role, differs: bool) -> Option<Value>;

    /// Any other text, which may hold a copy of one.
    fn text(&mut self, _text: &str, _differs: bool) -> Option<String> {
        None
    }

    /// Whether `text` or `word` has anything to do.
    fn reads_words(&self) -> bool {
        true
    }

    /// A key, a name or a label, which is never rewritten.
    fn word(&mut self, _word: &str) {}

    /// The walk has come to a Secret, or to the place of a value.
    fn secret(&mut self) {}

    /// How many strings the walk is inside.
    fn nesting(&self) -> usize {
        0
    }
}

/// The value with its parts hidden, or `None` if none is.
pub(super) fn walk(
    hider: &mut dyn Hider,
    value: &Value,
    place: Place,
    other: Option<&Value>,
) -> Option<Value> {
    let place = place.holding(value);
    if matches!(place, Place::Secret | Place::Hidden(_)) {
        hider.secret();
    }
    match value {
        Value::Null => None,
        Value::Map(map) => members(hider, value, map, place, other),
        Value::List(list) => {
            let theirs = |index: usize| other?.items().get(index);
            list.rewrite(|index, item| walk(hider, item, place, theirs(index)))
                .map(Value::List)
        }
        _ => scalar(
            hider,
            value,
            place,
            other.is_some_and(|other| other != value),
        ),
    }
}

fn members(
    hider: &mut dyn Hider,
    parent: &Value,
    map: &Map,
    place: Place,
    other: Option<&Value>,
) -> Option<Value> {
    let mut changed: Option<Vec<(Str, Value)>> = None;
    let ignores_words = matches!(place, Place::Open | Place::Identity) && !hider.reads_words();
    for (index, (key, value)) in map.entries().iter().enumerate() {
        let theirs = other.and_then(|other| other.get(key));
        // Half of a live object is its field sets.
        let is_inert = ignores_words && place == Place::Open && key == FIELDS_KEY;
        // And most of the rest is names and numbers.
        let is_plain_key = ignores_words && !is_string_data(key);
        let is_trivial = || {
            is_plain_key
                && value.is_scalar()
                && key != "items"
                && value.text().len() < SHORTEST_SECRET
        };
        let new_value = match is_inert && is_field_set(value) || is_trivial() {
            true => None,
            false => walk(hider, value, place.member(parent, key, value), theirs),
        };
        let new_key = match is_plain_key {
            true => None,
            false => member_key(hider, key, place),
        };
        if changed.is_some() || new_key.is_some() || new_value.is_some() {
            let entries = changed.get_or_insert_with(|| map.entries()[..index].to_vec());
            let key = new_key.map_or_else(|| key.clone(), Str::from);
            entries.push((key, new_value.unwrap_or_else(|| value.clone())));
        }
    }
    changed.map(|entries| Value::Map(entries.into_iter().collect()))
}

/// Whether a value is only maps under the keys of FieldsV1, none of which can lead to a Secret.
fn is_field_set(value: &Value) -> bool {
    let is_step = |key: &str| matches!(key.as_bytes(), [b'.'] | [_, b':', ..]);
    let mut members = value.entries().iter();
    value.as_map().is_some() && members.all(|(key, member)| is_step(key) && is_field_set(member))
}

pub(super) fn member_key(hider: &mut dyn Hider, key: &str, place: Place) -> Option<String> {
    // A field set spells a key as `f:key`, and a list item as `k:{…}` or `v:…`.
    let name = match key.as_bytes() {
        [b'f', b':', ..] => &key[2..],
        _ => key,
    };
    if name.bytes().all(is_in_names) {
        hider.word(name);
        return None;
    }
    let is_item = place == Place::Record && (key.starts_with("k:") || key.starts_with("v:"));
    let is_garbled = || name.contains(|c: char| c.is_whitespace() || matches!(c, ':' | '='));
    let is_secret = place.is_in_secret()
        || place
            == Place::Operation {
                is_for_secret: true,
            };
    if (is_secret || is_string_data(key)) && !is_item && is_garbled() {
        let hidden = hider.value(&name.into(), Role::Garbled, false)?;
        return Some([&key[..key.len() - name.len()], hidden.text()].concat());
    }
    hider.text(key, false)
}

/// Whether a text is spelt as names, labels and keys are. A URL or a sentence is not.
fn is_word(text: &str) -> bool {
    let bytes = text.as_bytes();
    (0..bytes.len()).all(|at| match bytes[at..] {
        [b':', b'/', b'/', ..] => false,
        _ => bytes[at] == b':' || is_in_names(bytes[at]),
    })
}

#[inline(always)]
fn is_in_names(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/' | b'~')
}

fn scalar(hider: &mut dyn Hider, value: &Value, place: Place, differs: bool) -> Option<Value> {
    let is_public = matches!(
        place,
        Place::Identity | Place::Schema | Place::Name | Place::Record
    );
    match (place, value) {
        (Place::Hidden(role), _) => hider.value(value, role, differs),
        (_, Value::String(text)) if is_public && is_word(text) => {
            hider.word(text);
            None
        }
        (_, Value::String(text)) if string_holds_secret(text, hider.nesting()) => {
            hider.value(value, Role::Manifest, differs)
        }
        (_, Value::String(text)) => hider.text(text, differs).map(Value::from),
        (_, Value::Int(number)) if number.unsigned_abs() >= 10u64.pow(MIN_LENGTH as u32 - 1) => {
            let text = hider.text(&number.to_string(), differs)?;
            Some(text.parse().map_or_else(|_| text.into(), Value::Int))
        }
        _ => None,
    }
}
