//! Whether an object, a field or a text may give a Secret away. This needs no known values.

use super::base64;
use super::pieces::has_repeated_keys;
use super::place::{Place, Role, Target};
use super::signs::{Keys, declares_secret, secret_beside_objects, shows_secret};
use super::walk::{Hider, MAX_NESTING, member_key, walk};
use crate::fieldset::Element;
use crate::text::read;
use crate::value::{HAS_SHORTCUTS, Value, zip_entries};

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

/// Those of the objects that may be or hold a Secret. They are mostly stages of one write, so each
/// is searched only where it differs from one that has been found harmless.
pub(crate) fn holding_secrets(objects: &mut dyn Iterator<Item = &Value>) -> Vec<Value> {
    const TOP: Place = Place::Document(Target::Unknown);
    let (mut holders, mut harmless) = (Vec::new(), &Value::Null);
    for object in objects {
        let mut finder = Finder::default();
        finder.walk_beside((object, TOP), (harmless, TOP));
        if !finder.is_found {
            finder.walk_beside((object, Place::Open), (object, TOP));
        }
        debug_assert_eq!(finder.is_found, is_hidden(object, &[], object));
        match finder.is_found {
            true => holders.push(object.clone()),
            false => harmless = object,
        }
    }
    holders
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

pub(super) const SHORTEST_SECRET: usize = "stringData: a".len();

/// Whether a string of an object holds a Secret: as text, in base64, or gzipped.
pub(super) fn string_holds_secret(text: &str, nesting: usize) -> bool {
    if text.len() < SHORTEST_SECRET {
        return false;
    }
    let holds = |text: &str| {
        let has_sign = (0..text.len()).any(|at| {
            matches!(
                text.as_bytes()[at..],
                [b':', ..] | [b'-', b'-', b'f', b'r', b'o', b'm', ..]
            )
        });
        let is_declared = has_sign && shows_secret(text);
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

#[derive(Default)]
struct Finder {
    is_found: bool,
    nesting: usize,
}

impl Finder {
    /// Finds what [`walk`] does, given another value in which a walk has found nothing.
    fn walk_beside(&mut self, (value, place): (&Value, Place), harmless: (&Value, Place)) {
        if place == harmless.1 && value.is_same(harmless.0) {
            return;
        }
        let (twin, here, there) = (
            harmless.0,
            place.holding(value),
            harmless.1.holding(harmless.0),
        );
        match (value, twin) {
            _ if !HAS_SHORTCUTS || here.is_in_secret() => drop(walk(self, value, place, None)),
            (Value::Map(ours), Value::Map(theirs)) => {
                for (key, member, other) in zip_entries(ours.entries(), theirs.entries()) {
                    let Some(member) = member else { continue };
                    if here != there || other.is_none() {
                        member_key(self, key, here);
                    }
                    let other = other.unwrap_or(&Value::Null);
                    self.walk_beside(
                        (member, here.member(value, key, member)),
                        (other, there.member(twin, key, other)),
                    );
                }
            }
            (Value::List(ours), Value::List(theirs)) => {
                for (index, item) in ours.iter().enumerate() {
                    let other = theirs.get(index).unwrap_or(&Value::Null);
                    if here != there || item != other {
                        self.walk_beside((item, here), (other, there));
                    }
                }
            }
            _ => drop(walk(self, value, place, None)),
        }
    }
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
