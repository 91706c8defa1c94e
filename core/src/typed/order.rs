//! Finds lists whose order changed. Order is no field: nobody owns it, and a comparison does not
//! see it.

use super::Items;
use crate::fieldset::{Element, FieldSet, Node};
use crate::schema::TypeRef;
use crate::value::{Value, zip_entries};

/// The sets and keyed lists in which items that are in both values have moved, or have a new item
/// before them.
pub(crate) fn reordered(old: &Value, new: &Value, ty: TypeRef) -> FieldSet {
    walk(old, new, ty).1
}

/// Whether this value is such a list, and those inside it.
fn walk(old: &Value, new: &Value, ty: TypeRef) -> (bool, FieldSet) {
    let mut nodes = Vec::new();
    let mut moved = false;
    match (old, new) {
        _ if ty.shape(new).is_leaf() => {}
        (Value::Map(before), Value::Map(after)) if !before.is_same(after) => {
            for (name, old, new) in zip_entries(before.entries(), after.entries()) {
                if let Some((old, new)) = old.zip(new).filter(|(old, _)| !old.is_scalar()) {
                    let (member, children) = walk(old, new, ty.member(name));
                    nodes.extend(Node::new(Element::Field(name.clone()), member, children));
                }
            }
        }
        (Value::List(before), Value::List(after)) if before != after => {
            let (old_items, new_items) =
                Items::unsorted(before, ty).sorted_with(Items::unsorted(after, ty));
            // Where each item was; a new one counts as having been after all others.
            let mut came_from = vec![usize::MAX; after.len()];
            for (was, is) in old_items.join(&new_items) {
                was.iter()
                    .zip(is)
                    .for_each(|(&from, &to)| came_from[to] = from);
                if let ([from], [to]) = (was, is)
                    && before[*from] != after[*to]
                {
                    let children = reordered(&before[*from], &after[*to], ty.item());
                    nodes.extend(
                        new_items
                            .element(*to)
                            .and_then(|element| Node::new(element, false, children)),
                    );
                }
            }
            moved = !came_from.is_sorted();
        }
        _ => {}
    }
    (moved, FieldSet::from_nodes(nodes))
}
