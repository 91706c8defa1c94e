//! An object of which nothing is known but its managedFields.

use super::Managers;
use crate::fieldset::{Element, FieldSet};
use crate::value::{Str, Value};

/// Stands for a sketch's kind, its name and each of its values.
pub(crate) const UNKNOWN: &str = "…";

pub(crate) fn is_sketch(object: &Value) -> bool {
    object["kind"].text() == UNKNOWN
}

/// Adds every field that the managedFields of `part` name, where it lacks the member that they are
/// in.
pub(crate) fn sketch(part: &Value) -> Value {
    let managers = Managers::of(part).unwrap_or_default();
    let owned = value_of(&managers.fields());
    let first = part["metadata"]["managedFields"].items().first();
    let api_version = first.map_or(Value::Null, |entry| entry["apiVersion"].clone());
    let name = Value::map([("name", UNKNOWN.into())]);
    let metadata = overlaid(&[&name, &owned["metadata"], &part["metadata"]]);
    let identity = Value::map([("kind", UNKNOWN.into()), ("metadata", metadata)]);
    overlaid(&[
        &Value::map([("apiVersion", api_version)]),
        &owned,
        part,
        &identity,
    ])
}

/// The members of some maps. Those of a later one win.
fn overlaid(maps: &[&Value]) -> Value {
    Value::Map(maps.iter().flat_map(|map| map.entries()).cloned().collect())
}

fn value_of(fields: &FieldSet) -> Value {
    let (mut members, mut items) = (Vec::<(Str, Value)>::new(), Vec::new());
    for node in fields.nodes() {
        let inner = value_of(&node.children);
        match &node.element {
            Element::Field(name) => members.push((name.clone(), inner)),
            Element::Key(key) => items.push(overlaid(&[&inner, &Value::Map(key.clone())])),
            Element::Value(value) => items.push(value.clone()),
            Element::Index(_) => items.push(inner),
        }
    }
    match (members.is_empty(), items.is_empty()) {
        (true, true) => UNKNOWN.into(),
        (true, false) => items.into(),
        (false, _) => Value::Map(members.into_iter().collect()),
    }
}
