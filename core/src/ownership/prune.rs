//! Removes what an applier set last time and leaves out now, unless somebody else owns it too.

use super::{Entry, FieldManager, ManagerError, Managers, VersionError};
use crate::fieldset::{Element, FieldSet};
use crate::typed::{Typed, fields, remove, with_declared_parents};
use crate::value::Value;

/// The fields that an object has, structs included.
fn present(object: &Typed) -> FieldSet {
    with_declared_parents(&fields(&object.value, object.ty), object.ty)
}

fn without<'a>(object: &Typed<'a>, set: &FieldSet) -> Typed<'a> {
    Typed {
        value: remove(&object.value, set, object.ty),
        ty: object.ty,
    }
}

/// Whether a set has a list's item and none of its fields, as when the item is `{}` and its keys
/// are defaults. Pruning empties such an item, no longer knows it, and so removes it.
fn has_bare_item(set: &FieldSet) -> bool {
    set.nodes()
        .iter()
        .any(|node| match node.children.is_empty() {
            true => matches!(node.element, Element::Key(_)),
            false => has_bare_item(&node.children),
        })
}

fn failed(step: &str) -> impl Fn(VersionError) -> ManagerError {
    move |error| ManagerError::Version(format!("failed to prune fields: {step}"), error)
}

impl FieldManager<'_> {
    /// `last` is the applier's entry before this apply. In `managers` it already has its new
    /// `claimed` fields.
    pub(super) fn prune(
        &self,
        merged: &Value,
        last: &Entry,
        claimed: &FieldSet,
        managers: &Managers,
    ) -> Result<Value, ManagerError> {
        let home = last.owner.api_version.as_str();
        let mut versions = managers.versions();
        let one_version = home == self.api_version && versions.len() == 1;
        let keeps_all =
            || last.fields.difference(claimed).is_empty() && !has_bare_item(&last.fields);
        if last.fields.is_empty() || one_version && keeps_all() {
            return Ok(merged.clone());
        }
        let step = "failed to convert merged object to last applied version: ";
        let Some(whole) = self
            .convert(&self.typed(merged), self.api_version, home)
            .map_err(failed(step))?
        else {
            return Ok(merged.clone());
        };
        let (everything, released) = (
            present(&whole),
            with_declared_parents(&last.fields, whole.ty),
        );

        // What survives: all that the applier never had, and then whatever anyone owns now, one
        // version at a time.
        let (mut survivors, mut survivors_version) = (without(&whole, &released), home);
        versions.sort_by_key(|version| version != home);
        for version in &versions {
            let step = |which| {
                format!(
                    "failed add back owned items: failed to convert {which} object at version \
                     {version}: "
                )
            };
            let there = self
                .convert(&whole, home, version)
                .map_err(failed(&step("merged")))?;
            let so_far = self
                .convert(&survivors, survivors_version, version)
                .map_err(failed(&step("pruned")))?;
            let Some((there, so_far)) = there.zip(so_far) else {
                continue;
            };
            let entries = managers
                .0
                .iter()
                .filter(|entry| entry.owner.api_version == *version);
            let owned = with_declared_parents(
                &FieldSet::union_of(entries.map(|entry| &entry.fields)),
                there.ty,
            );
            let all = if version == home {
                everything.clone()
            } else {
                present(&there)
            };
            survivors = without(
                &there,
                &all.difference(&present(&so_far)).difference(&owned),
            );
            survivors_version = version;
        }

        // Of the rest, only what the applier itself had goes. Unowned fields stay unless their
        // parent goes.
        let step = "failed add back dangling items: failed to convert pruned object to last \
                    applied version: ";
        let Some(survivors) = self
            .convert(&survivors, survivors_version, home)
            .map_err(failed(step))?
        else {
            return Ok(merged.clone());
        };
        let pruned = without(
            &whole,
            &everything
                .difference(&present(&survivors))
                .intersection(&released),
        );
        let back = self
            .convert(&pruned, home, self.api_version)
            .map_err(failed(""))?;
        Ok(back.unwrap_or(pruned).value)
    }
}
