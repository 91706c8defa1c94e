//! Takes the part of a value that a set of fields covers.

use super::Items;
use crate::fieldset::{Element, FieldSet};
use crate::schema::TypeRef;
use crate::value::{Map, Value};

/// A value that mentions the set's members and nothing else, but for the keys without which a list
/// item has no identity.
pub(crate) fn extract(value: &Value, set: &FieldSet, ty: TypeRef) -> Value {
    let part = |element: &Element, child: &Value, ty: TypeRef| {
        let node = set.node(element)?;
        let part = extract(child, &node.children, ty);
        (node.member || !part.entries().is_empty() || !part.items().is_empty()).then_some(part)
    };
    match value {
        _ if ty.shape(value).is_leaf() => value.clone(),
        Value::Map(map) => {
            let members = map.entries().iter().filter_map(|(name, child)| {
                Some((
                    name.clone(),
                    part(&Element::Field(name.clone()), child, ty.member(name))?,
                ))
            });
            Value::Map(Map::from_sorted(members.collect()))
        }
        Value::List(list) => {
            let items = Items::unsorted(list, ty);
            Value::list(list.iter().enumerate().filter_map(|(at, item)| {
                let element = items.element(at)?;
                let mut part = part(&element, item, ty.item())?;
                if let Element::Key(key) = element {
                    let is_implied = |name: &str, value: &Value| {
                        ty.item()
                            .field(name)
                            .is_some_and(|field| field.default.as_ref() == Some(value))
                    };
                    key.iter()
                        .filter(|(name, value)| !is_implied(name, value))
                        .for_each(|(name, value)| part.set(name, value.clone()));
                }
                Some(part)
            }))
        }
        _ => value.clone(),
    }
}
