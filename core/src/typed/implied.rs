//! The type that a set of fields implies, for reading an object's owners without its schema.

use crate::fieldset::{Element, FieldSet};
use crate::schema::{Field, Identity, MapType, Type, TypeId, Types};

/// A list is keyed as the set's elements key it, and a member with nothing below it is one value.
pub(crate) fn implied_type(set: &FieldSet, types: &mut Types) -> TypeId {
    let nodes = set.nodes();
    let ty = match nodes.first().map(|node| &node.element) {
        None | Some(Element::Index(_)) => return TypeId::ATOMIC,
        Some(Element::Value(_)) => Type::of_list(TypeId::ATOMIC, Identity::Set),
        Some(Element::Key(key)) => {
            let item = implied_type(
                &FieldSet::union_of(nodes.iter().map(|node| &node.children)),
                types,
            );
            Type::of_list(
                item,
                Identity::Keys(key.entries().iter().map(|(name, _)| name.clone()).collect()),
            )
        }
        Some(Element::Field(_)) => {
            let fields = nodes.iter().filter_map(|node| {
                Some(Field::new(
                    node.element.as_field()?,
                    implied_type(&node.children, types),
                ))
            });
            Type::of_map(MapType::new(fields.collect(), Some(TypeId::DEDUCED), false))
        }
    };
    types.add(ty)
}
