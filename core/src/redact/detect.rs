//! Whether an object, a field or a text may give a Secret away. This needs no known values.

use super::base64;
use super::pieces::has_repeated_keys;
use super::place::{Place, Role, Target};
use super::signs::{Keys, declares_secret, secret_beside_objects, shows_secret};
use super::walk::{Hider, MAX_NESTING, walk};
use crate::fieldset::Element;
use crate::text::read;
use crate::value::Value;

/// Whether the object itself may be a Secret, or has been run together with one.
pub(crate) fn may_be_secret(object: &Value) -> bool {
    let place = Place::Document(Target::Unknown).holding(object);
    let has_string_data = object.get("stringData").is_some();
    has_string_data || matches!(place, Place::Secret | Place::Patch | Place::Stray)
}

/// Whether `value`, at that path of `object`, may be or hold a Secret's value. An empty path means
/// that the place is unknown. The object need not have anything at the path.
pub(crate) fn is_hidden(object: &Value, path: &[Element], value: &Value) -> bool {
    let top = Place::Document(Target::Unknown);
    if path.is_empty() {
        return finds_secret(object, top, 0) || finds_secret(value, Place::Open, 0);
    }
    let (mut place, mut parent) = (top, object);
    for (index, element) in path.iter().enumerate() {
        place = place.holding(parent);
        let child = child(parent, element);
        if let Element::Field(key) = element {
            let is_last = index + 1 == path.len();
            place = place.member(parent, key, if is_last { value } else { child });
        }
        parent = child;
    }
    finds_secret(value, place, 0)
}

fn child<'a>(parent: &'a Value, element: &Element) -> &'a Value {
    let items = parent.items();
    let found = match element {
        Element::Field(key) => parent.get(key),
        Element::Index(index) => usize::try_from(*index)
            .ok()
            .and_then(|index| items.get(index)),
        Element::Value(value) => items.iter().find(|item| *item == value),
        Element::Key(keys) => items
            .iter()
            .find(|item| keys.iter().all(|(key, value)| item[key] == *value)),
    };
    found.unwrap_or(&Value::Null)
}

/// Whether a text, readable or not, may hold a Secret, so that none of it may be quoted.
pub(crate) fn may_hold_secret(text: &str) -> bool {
    readable_holds_secret(text, 0).unwrap_or_else(|| {
        let has_word = text
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word == "Secret");
        has_word || shows_secret(text) || Keys::of(text).is_patch_with_values()
    })
}

/// `None` if the text does not read as objects.
fn readable_holds_secret(text: &str, nesting: usize) -> Option<bool> {
    let documents = read(text).ok()?;
    if documents.iter().any(|document| document.value.is_scalar()) {
        return None;
    }
    let top = Place::Document(Target::Unknown);
    let is_parsed = documents
        .iter()
        .any(|document| finds_secret(&document.value, top, nesting));
    let is_shadowed = || has_repeated_keys(&documents) && declares_secret(text);
    Some(is_parsed || is_shadowed() || secret_beside_objects(text).is_some())
}

/// Whether a string of an object holds a Secret: as text, in base64, or gzipped.
pub(super) fn string_holds_secret(text: &str, nesting: usize) -> bool {
    const SHORTEST: usize = "stringData: a".len();
    if text.len() < SHORTEST {
        return false;
    }
    let holds = |text: &str| {
        let is_declared = (text.contains(':') || text.contains("--from")) && shows_secret(text);
        let is_read = || readable_holds_secret(text, nesting + 1).unwrap_or(true);
        is_declared && (nesting >= MAX_NESTING || is_read())
    };
    match base64::unpack(text) {
        Ok(Some(unpacked)) => holds(&unpacked),
        Ok(None) => holds(text),
        Err(_) => true,
    }
}

/// Whether a walk from this place comes to a Secret or to anything that is hidden.
pub(super) fn finds_secret(value: &Value, place: Place, nesting: usize) -> bool {
    let mut finder = Finder {
        is_found: false,
        nesting,
    };
    walk(&mut finder, value, place, None);
    finder.is_found
}

struct Finder {
    is_found: bool,
    nesting: usize,
}

impl Hider for Finder {
    fn value(&mut self, _: &Value, _: Role, _: bool) -> Option<Value> {
        self.is_found = true;
        None
    }

    fn reads_words(&self) -> bool {
        false
    }

    fn secret(&mut self) {
        self.is_found = true;
    }

    fn nesting(&self) -> usize {
        self.nesting
    }
}
