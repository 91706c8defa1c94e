//! Takes a set of fields out of a value.

use super::Items;
use crate::fieldset::{Element, FieldSet};
use crate::schema::{Shape, TypeRef};
use crate::value::{Edit, Value};

/// The value without the set's members. A container that loses its last child becomes `null`, as on
/// a 1.34 server.
pub(crate) fn remove(value: &Value, set: &FieldSet, ty: TypeRef) -> Value {
    let edit = |element: Option<Element>, child: &Value, ty: TypeRef| match element
        .and_then(|element| set.node(&element))
    {
        None => Edit::Keep,
        Some(node) if node.member => Edit::Remove,
        Some(node) => Edit::Replace(remove(child, &node.children, ty)),
    };
    let rest = match (ty.shape(value), value) {
        _ if set.is_empty() => return value.clone(),
        (Shape::Scalar(_), _) => return value.clone(),
        (shape, _) if shape.is_leaf() => return Value::Null,
        (Shape::Map(_), Value::Map(map)) => {
            let rest = map.rewrite(|name, child| {
                edit(Some(Element::Field(name.clone())), child, ty.member(name))
            });
            Value::Map(rest.unwrap_or_else(|| map.clone()))
        }
        _ => {
            let items = Items::unsorted(value.items(), ty);
            Value::list(value.items().iter().enumerate().filter_map(|(at, item)| {
                match edit(items.element(at), item, ty.item()) {
                    Edit::Keep => Some(item.clone()),
                    Edit::Replace(rest) => Some(rest),
                    Edit::Remove => None,
                }
            }))
        }
    };
    if rest.entries().is_empty() && rest.items().is_empty() {
        Value::Null
    } else {
        rest
    }
}
