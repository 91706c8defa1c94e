//! What an object has and its config does not, by whole subtree, and who holds it.

use std::cell::LazyCell;

use super::usual::is_usual;
use crate::fieldset::{Element, FieldSet, Node, Path};
use crate::kinds::Kind;
use crate::ownership::{LAST_APPLIED, NEVER_OWNED, Owner, OwnerIndex};
use crate::schema::{Shape, TypeRef};
use crate::text::{TextEdit, apply_edits};
use crate::typed::{Found, Items, locate, losses};
use crate::value::{Value, zip_entries};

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
/// the server stores it, and `config` is a value of which `wanted` has every field, or null.
///
/// Defaults are left out. So are the status and what controllers usually write, unless it is among
/// the fields that were `once_wanted`.
pub(crate) fn staying(
    kind: &Kind,
    object: &Value,
    owners: &OwnerIndex,
    config: &Value,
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
    let mut at = Path::default();
    walk([object, config], kind.ty(), &mut at, wanted, &mut visit);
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
    [value, config]: [&Value; 2],
    ty: TypeRef,
    at: &mut Path,
    wanted: &FieldSet,
    visit: &mut dyn FnMut(Path, &Value),
) {
    // No endpoint resets a field in an item, so there the config's word is enough.
    let is_in_item = at.iter().any(|element| element.as_field().is_none());
    let mut child =
        |element: Element, node: Option<&Node>, [value, config]: [&Value; 2], ty: TypeRef| {
            let shape = ty.shape(value);
            // Duplicate items are wanted as one leaf.
            let is_whole = node.is_some_and(|node| {
                shape.is_leaf() || node.children.is_empty() && element.as_field().is_none()
            });
            if is_whole || value.is_null() || *value == Value::empty_map() && !at.is_empty() {
                return;
            }
            at.0.push(element);
            match node {
                _ if at.len() == 2 && NEVER_OWNED.contains(at) || is_last_applied(at) => {}
                Some(node) => walk([value, config], ty, at, &node.children, visit),
                None if is_only_a_container(at, value, shape) => {
                    walk([value, &Value::Null], ty, at, &FieldSet::default(), visit)
                }
                None if NEVER_OWNED.contains(at) => {}
                None => visit(at.clone(), value),
            }
            at.0.pop();
        };
    let mut nodes = wanted.nodes().iter().peekable();
    for (name, member, sent) in zip_entries(value.entries(), config.entries()) {
        let Some(member) = member.filter(|_| !is_in_item || member != sent) else {
            continue;
        };
        // The members mostly are the wanted ones, in the same order.
        let next = nodes.next_if(|node| node.element.as_field() == Some(name));
        let node = next.or_else(|| wanted.field(name));
        // Most of an object is scalars that are wanted.
        if node.is_none() || !member.is_scalar() {
            let values = [member, sent.unwrap_or(&Value::Null)];
            child(Element::Field(name.clone()), node, values, ty.member(name));
        }
    }
    let [items, sent_items] =
        [value, config].map(|list| LazyCell::new(move || Items::unsorted(list.items(), ty)));
    for (index, item) in value.items().iter().enumerate() {
        if config.items().get(index) != Some(item)
            && let Some(element) = items.element(index)
        {
            let is_twin = |_: &&Value| items.is_aligned_at(&sent_items, index);
            let sent = config
                .items()
                .get(index)
                .filter(is_twin)
                .unwrap_or(&Value::Null);
            let node = wanted.node(&element);
            child(element, node, [item, sent], ty.item());
        }
    }
}

fn is_last_applied(path: &[Element]) -> bool {
    let names = path.iter().map(|one| one.as_field().map(|name| &**name));
    path.len() == LAST_APPLIED.len() && names.eq(LAST_APPLIED.map(Some))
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
    let (without, codec) = (apply_edits(object, &edits), kind.codec_over(Some(object)));
    let decoded = codec.decode_merged(&without, &mut Vec::new());
    let refilled = codec.defaulted(decoded.unwrap_or(without));
    losses(object, &refilled, kind.ty())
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
