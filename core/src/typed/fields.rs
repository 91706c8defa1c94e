//! The set of fields that a value mentions, which is what its applier comes to own.

use super::Items;
use crate::fieldset::{Element, FieldSet, Node};
use crate::schema::{Shape, TypeRef};
use crate::value::Value;

/// Leaves and list items are members, and so are the keys of a free-form map. A struct's declared
/// field is a member only when nothing lies below it: it is a leaf, null or `{}`. Duplicate items
/// count as one leaf.
pub(crate) fn fields(value: &Value, ty: TypeRef) -> FieldSet {
    let mut nodes = Vec::new();
    match ty.shape(value) {
        shape if shape.is_leaf() => {}
        Shape::Map(map) => {
            nodes.reserve_exact(value.entries().len());
            let each = value.entries().iter().filter_map(|(name, child)| {
                let declared = map.field(name).map(|field| field.id);
                let child_type = ty.to(declared.or(map.rest)?);
                let is_bare = child.is_null() || child.as_map().is_some_and(|map| map.is_empty());
                let is_leaf = is_bare || child_type.shape(child).is_leaf();
                let children = if is_leaf {
                    FieldSet::default()
                } else {
                    fields(child, child_type)
                };
                // Pruning can leave a list only items without keys. It is still there.
                let is_keyless = children.is_empty() && !child.items().is_empty();
                Node::new(
                    Element::Field(name.clone()),
                    is_leaf || is_keyless || declared.is_none(),
                    children,
                )
            });
            nodes.extend(each);
        }
        _ => {
            let items = Items::new(value.items(), ty);
            nodes.reserve_exact(value.items().len());
            let each = items.groups().filter_map(|group| {
                let children = if let [only] = group {
                    fields(&value.items()[*only], ty.item())
                } else {
                    FieldSet::default()
                };
                Node::new(items.element(group[0])?, true, children)
            });
            nodes.extend(each);
        }
    }
    FieldSet::from_nodes(nodes)
}

/// The set with every declared field on the way to a member made a member too, so that pruning can
/// remove a struct whose last owned field has gone.
pub(crate) fn with_declared_parents(set: &FieldSet, ty: TypeRef) -> FieldSet {
    let nodes = set.nodes().iter().map(|node| {
        let (declared, child_type) = match &node.element {
            _ if node.children.is_empty() => return node.clone(),
            Element::Field(name) => (ty.field(name).is_some(), ty.member(name)),
            _ => (false, ty.item()),
        };
        let children = with_declared_parents(&node.children, child_type);
        Node {
            element: node.element.clone(),
            member: node.member || declared,
            children,
        }
    });
    FieldSet::from_nodes(nodes.collect())
}
