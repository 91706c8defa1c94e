//! What another schema makes of a stored object, with no write.

use super::object::{Merging, Object};
use crate::explain::outline;
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::{NEVER_OWNED, Owner, missing_from};
use crate::schema::TypeRef;
use crate::typed::{Items, compare, locate};
use crate::value::Value;

/// A field that reads otherwise under the new schema.
pub struct Retyped {
    /// The field.
    pub path: Path,
    /// Its value as it was read.
    pub before: Option<Value>,
    /// Its value as it is now read.
    pub after: Option<Value>,
    /// How it merged and how it merges now, if that is what changes.
    pub merging: Option<(Merging, Merging)>,
    /// Who owned it, or anything in it.
    pub owners_before: Vec<Owner>,
    /// Who does now.
    pub owners_after: Vec<Owner>,
}

impl Retyped {
    /// Those who owned something of it, and no longer do.
    pub fn lost_owners(&self) -> Vec<Owner> {
        missing_from(&self.owners_before, &self.owners_after)
    }
}

/// The differences between one stored object as it is read under two schemas, by path.
pub fn retyped(old: &Object, new: &Object) -> Vec<Retyped> {
    let ty = old.kind.ty();
    let delta = compare(old.value(), new.value(), ty);
    let sets = [
        outline(&delta.added),
        outline(&delta.removed),
        delta.modified,
    ];
    let set = FieldSet::union_of(&sets).difference(&NEVER_OWNED);
    let [before, after] = [old, new].map(|object| locate(object.value(), &set, ty));
    let mut all = Vec::new();
    for path in set.paths() {
        let owners = |object: &Object| object.owners().owners_where(&path, |_| true);
        let after = after.value(&path).cloned();
        all.push(Retyped {
            before: before.value(&path).cloned(),
            owners_before: owners(old),
            owners_after: after.as_ref().map(|_| owners(new)).unwrap_or_default(),
            after,
            merging: None,
            path,
        });
    }
    let types = [ty, new.kind.ty()];
    reshaped([old, new], Path::default(), new.value(), types, &mut all);
    all.sort_by(|a, b| a.path.cmp(&b.path));
    all
}

/// Adds the outermost owned values that merge otherwise than they did.
fn reshaped(
    objects: [&Object; 2],
    path: Path,
    value: &Value,
    types: [TypeRef; 2],
    all: &mut Vec<Retyped>,
) {
    let [was, is] = types.map(|ty| Merging::of(value, ty));
    if was == is {
        for (element, child) in parts(value, types[1]) {
            let types = types.map(|ty| match &element {
                Element::Field(name) => ty.member(name),
                _ => ty.item(),
            });
            reshaped(objects, path.then(element), child, types, all);
        }
        return;
    }
    let [owners_before, owners_after] =
        [0, 1].map(|at| holders(objects[at], &path, value, types[at]));
    if !owners_before.is_empty() || !owners_after.is_empty() {
        all.push(Retyped {
            path,
            before: Some(value.clone()),
            after: Some(value.clone()),
            merging: Some((was, is)),
            owners_before,
            owners_after,
        });
    }
}

/// The members or items of a value that can have owners of their own.
fn parts<'a>(value: &'a Value, ty: TypeRef) -> Vec<(Element, &'a Value)> {
    let mut parts = Vec::new();
    if !ty.shape(value).is_leaf() {
        for (name, member) in value.entries() {
            parts.push((Element::Field(name.clone()), member));
        }
        let items = Items::unsorted(value.items(), ty);
        for (at, item) in value.items().iter().enumerate() {
            parts.extend(items.element(at).map(|element| (element, item)));
        }
    }
    parts
}

/// Who owns what a value holds. To own a list that merges by item is to own none of its items.
fn holders(object: &Object, path: &Path, value: &Value, ty: TypeRef) -> Vec<Owner> {
    let (index, parts) = (object.owners(), parts(value, ty));
    if parts.is_empty() {
        return index.owners_of(path);
    }
    let mut owners = Vec::new();
    for (element, _) in parts {
        owners.extend(index.owners_where(&path.then(element), |_| true));
    }
    let recorded = index.owners_where(path, |_| true);
    missing_from(&recorded, &missing_from(&recorded, &owners))
}
