//! Fits recorded ownership to a schema that has changed since.

use crate::fieldset::{Element, FieldSet, Node};
use crate::schema::{MapType, Scalar, Shape, TypeId, TypeRef};
use crate::value::Value;

/// Whoever owns part of a container that has become atomic owns all of it. `None` if nothing needs
/// to change.
///
/// The other direction needs no work: the owner of a formerly atomic container keeps the container
/// and none of its items.
pub(crate) fn reconcile(set: &FieldSet, ty: TypeRef) -> Option<FieldSet> {
    let mut changed: Option<Vec<Node>> = None;
    for (at, node) in set
        .nodes()
        .iter()
        .enumerate()
        .filter(|(_, node)| !node.children.is_empty())
    {
        let child_type = match (ty.shape(&Value::Null), &node.element) {
            (Shape::Map(map), Element::Field(name)) => map.member(name),
            (Shape::Map(map), _) => map.rest,
            (Shape::List(list), _) => Some(list.item),
            (Shape::Scalar(_), _) => None,
        };
        let Some(child_type) = child_type.map(|id| ty.to(id)) else {
            continue;
        };
        let fitted = match child_type.shape(&Value::Null) {
            Shape::Scalar(_) => None,
            Shape::Map(map) if is_free_form(map, ty) => None,
            shape if shape.is_leaf() => Some((true, FieldSet::default())),
            _ => reconcile(&node.children, child_type).map(|children| (node.member, children)),
        };
        if let Some((member, children)) = fitted {
            changed.get_or_insert_with(|| set.nodes().to_vec())[at] = Node {
                element: node.element.clone(),
                member,
                children,
            };
        }
    }
    changed.map(FieldSet::from_nodes)
}

/// The server leaves ownership inside such a map alone, even when the map is marked atomic.
fn is_free_form(map: &MapType, arena: TypeRef) -> bool {
    let is_untyped = |ty: TypeRef| ty.name.is_empty() && ty.scalar == Some(Scalar::Any);
    map.fields.is_empty()
        && map
            .rest
            .is_some_and(|rest| rest == TypeId::DEDUCED || is_untyped(arena.to(rest)))
}
