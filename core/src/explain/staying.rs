//! What an object has and its config does not, by whole subtree, and who holds it.

use super::usual::is_usual;
use crate::fieldset::{Element, FieldSet, Path};
use crate::kinds::Kind;
use crate::ownership::{LAST_APPLIED, NEVER_OWNED, Owner, OwnerIndex};
use crate::schema::{Shape, TypeRef};
use crate::text::{TextEdit, apply_edits};
use crate::typed::{Found, Items, compare, locate};
use crate::value::Value;

/// Up to this many subtrees, each is also tested alone for being a default of the others.
const FEW: usize = 8;

/// One subtree of the object.
pub(crate) struct Staying {
    pub path: Path,
    pub value: Value,
    /// Those who own something in it other than a default. There may be none.
    pub holders: Vec<Owner>,
}

/// The outermost parts of `object` of which `wanted` has nothing, sorted by path. `object` is as
/// the server stores it.
///
/// Defaults are left out. So are the status and what controllers usually write, unless it is among
/// the fields that were `once_wanted`.
pub(crate) fn staying(
    kind: &Kind,
    object: &Value,
    owners: &OwnerIndex,
    wanted: &FieldSet,
    once_wanted: &FieldSet,
) -> Vec<Staying> {
    let matters = |path: &Path, value: &Value, holders: &[Owner]| {
        was_wanted(once_wanted, path, holders) || !is_usual(kind, path, value, holders, wanted)
    };
    let mut unwanted = Vec::new();
    let mut visit = |path: Path, value: &Value| {
        if matters(&path, value, &owners.owners_where(&path, |_| true)) {
            unwanted.push(path);
        }
    };
    walk(object, kind.ty(), &Path::default(), wanted, &mut visit);
    if unwanted.is_empty() {
        return Vec::new();
    }
    let mut found = locate(object, &unwanted.into_iter().collect(), kind.ty()).0;
    let lost = lost_without(kind, object, &mut found.iter());
    found.retain(|one| lost.node_at(&one.path).is_some());
    drop_implied(kind, object, &mut found);
    found.dedup_by(|a, b| a.path == b.path);

    let each = found.into_iter().filter_map(|Found { path, value, .. }| {
        let own = &lost.node_at(&path)?.children;
        let mut holders = owners.owners_where(&path, |_| true);
        holders.retain(|holder| {
            let node = owners.get(holder).and_then(|all| all.fields.node_at(&path));
            node.is_some_and(|node| {
                lost.contains(&path) || !node.children.intersection(own).is_empty()
            })
        });
        matters(&path, value, &holders).then(|| Staying {
            value: value.clone(),
            path,
            holders,
        })
    });
    each.collect()
}

/// Whoever owned a container as one value once wanted what is now ownerless in it.
pub(super) fn was_wanted(once_wanted: &FieldSet, path: &[Element], holders: &[Owner]) -> bool {
    let parent = path.split_last().map_or(path, |(_, parent)| parent);
    let is_in_atom = || (once_wanted.node_at(parent)).is_some_and(|node| node.children.is_empty());
    once_wanted.node_at(path).is_some() || holders.is_empty() && is_in_atom()
}

/// Visits the outermost values under `at` of which `wanted` has nothing.
fn walk(
    value: &Value,
    ty: TypeRef,
    at: &Path,
    wanted: &FieldSet,
    visit: &mut dyn FnMut(Path, &Value),
) {
    let mut child = |element: Element, value: &Value, ty: TypeRef| {
        let (node, shape) = (wanted.node(&element), ty.shape(value));
        // Duplicate items are wanted as one leaf.
        let is_whole = node.is_some_and(|node| {
            shape.is_leaf() || node.children.is_empty() && element.as_field().is_none()
        });
        if is_whole || value.is_null() || *value == Value::empty_map() && !at.is_empty() {
            return;
        }
        let path = at.then(element);
        if path.len() > 1 && NEVER_OWNED.contains(&path) || is_last_applied(&path) {
            return;
        }
        match node {
            Some(node) => walk(value, ty, &path, &node.children, visit),
            None if is_only_a_container(&path, value, shape) => {
                walk(value, ty, &path, &FieldSet::default(), visit)
            }
            None if NEVER_OWNED.contains(&path) => {}
            None => visit(path, value),
        }
    };
    for (name, member) in value.entries() {
        child(Element::Field(name.clone()), member, ty.member(name));
    }
    let items = Items::unsorted(value.items(), ty);
    for (index, item) in value.items().iter().enumerate() {
        if let Some(element) = items.element(index) {
            child(element, item, ty.item());
        }
    }
}

fn is_last_applied(path: &[Element]) -> bool {
    let names = path.iter().map(|one| one.as_field().map(|name| &**name));
    names.eq(LAST_APPLIED.map(Some))
}

/// Whether a value says less than the parts in it: the object's top level, metadata and its
/// collections, and a collection of one.
fn is_only_a_container(path: &[Element], value: &Value, shape: Shape) -> bool {
    let is_metadata = |one: &Element| one.as_field().is_some_and(|name| name == "metadata");
    let is_collection = match shape {
        _ if shape.is_leaf() => return false,
        Shape::Map(map) => value
            .entries()
            .iter()
            .all(|(key, _)| map.field(key).is_none()),
        _ => true,
    };
    path.len() == 1
        || path.iter().rev().take(2).any(is_metadata)
        || is_collection && value.entries().len() + value.items().len() <= 1
}

/// The fields that would not come back as they are if some places were removed.
fn lost_without(kind: &Kind, object: &Value, places: &mut dyn Iterator<Item = &Found>) -> FieldSet {
    let edits: Vec<_> = places
        .map(|found| TextEdit::Remove(found.location.clone()))
        .collect();
    let (without, codec) = (apply_edits(object, &edits), kind.codec());
    let decoded = codec.decode_merged(&without, &mut Vec::new());
    let refilled = codec.defaulted(decoded.unwrap_or(without));
    let delta = compare(object, &refilled, kind.ty());
    delta.removed.union(&delta.modified)
}

/// Leaves out what follows from the rest, as a Service's traffic policy does from its type.
fn drop_implied(kind: &Kind, object: &Value, found: &mut Vec<Found>) {
    if !kind.is_builtin() || !(2..=FEW).contains(&found.len()) {
        return;
    }
    let mut implied = Vec::new();
    found.retain(|one| {
        let lost = lost_without(kind, object, &mut implied.iter().chain([one]));
        implied.extend(lost.is_empty().then(|| one.clone()));
        !lost.is_empty()
    });
}
