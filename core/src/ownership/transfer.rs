//! What every write does to the other owners: they lose the fields that it changes or removes.

use std::sync::LazyLock;

use super::{Conflicts, FieldManager, ManagerError, Managers, Owner, Role};
use crate::fieldset::{FieldSet, Path};
use crate::typed::{Comparison, Duplicates, check, compare, reconcile};
use crate::value::Value;

/// Fields that identify the object or that the server maintains. Nobody owns them.
pub(crate) static NEVER_OWNED: LazyLock<FieldSet> = LazyLock::new(|| {
    let in_metadata = [
        "name",
        "namespace",
        "creationTimestamp",
        "selfLink",
        "uid",
        "clusterName",
        "generation",
        "managedFields",
        "resourceVersion",
    ];
    let in_metadata = in_metadata.map(|name| Path::of_fields(&["metadata", name]));
    ["apiVersion", "kind", "metadata"]
        .map(Path::dotted)
        .into_iter()
        .chain(in_metadata)
        .collect()
});

impl FieldManager<'_> {
    pub(super) fn check(&self, object: &Value, role: Role) -> Result<(), ManagerError> {
        let duplicates = if role == Role::Config {
            Duplicates::Refused
        } else {
            Duplicates::Allowed
        };
        check(object, self.ty, duplicates).map_err(|errors| ManagerError::Untypable {
            role,
            object: object.clone(),
            errors,
        })
    }

    /// Fits each entry to today's schema, and drops those in versions that no longer exist.
    pub(super) fn reconcile(
        &self,
        live: &Value,
        managers: &mut Managers,
    ) -> Result<(), ManagerError> {
        let (versions, mut types) = (managers.versions(), Vec::new());
        for version in &versions {
            let converted = self.convert(&self.typed(live), self.api_version, version);
            types.push(
                converted
                    .map_err(|error| ManagerError::Version(String::new(), error))?
                    .map(|typed| typed.ty),
            );
        }
        managers.0.retain_mut(|entry| {
            let ty = versions
                .binary_search(&entry.owner.api_version)
                .ok()
                .and_then(|at| types[at]);
            if let Some(fields) = ty.and_then(|ty| reconcile(&entry.fields, ty)) {
                entry.fields = fields;
            }
            ty.is_some()
        });
        Ok(())
    }

    /// Takes from everyone but `writer` what differs between `old` and `new`. Returns that
    /// difference, and who lost a field by its getting another value. Losing a field by its
    /// removal is never a conflict.
    pub(super) fn transfer(
        &self,
        old: &Value,
        new: &Value,
        rewritten: &FieldSet,
        managers: &mut Managers,
        writer: Option<&Owner>,
    ) -> Result<(Comparison, Conflicts), ManagerError> {
        let reset = |version: &str| self.converter.reset_fields(version, self.subresource);
        let mut own = compare(old, new, self.ty);
        own.modified = own.modified.union(rewritten);
        let own = own.excluding(&reset(self.api_version));
        let mut lost = Vec::new();
        for version in managers.versions() {
            let convert = |object, step: &str| {
                self.converter
                    .convert(object, &version)
                    .map_err(|error| ManagerError::Version(step.into(), error))
            };
            let comparison = if version == self.api_version {
                own.clone()
            } else {
                let old = convert(old, "failed to convert old object: ")?;
                let Some((old, new)) = old.zip(convert(new, "failed to convert new object: ")?)
                else {
                    continue;
                };
                compare(&old.value, &new.value, old.ty).excluding(&reset(&version))
            };
            let written = comparison.written();
            let is_other = |owner: &Owner| {
                owner.api_version == version && !writer.is_some_and(|writer| writer.is_same(owner))
            };
            for entry in managers.0.iter_mut().filter(|entry| is_other(&entry.owner)) {
                let overwritten = entry.fields.intersection(&written);
                entry.fields = entry
                    .fields
                    .difference(&overwritten)
                    .difference(&comparison.removed);
                lost.push((entry.owner.clone(), overwritten));
            }
        }
        managers.drop_empty();
        Ok((own, Conflicts::new(lost.into_iter())))
    }
}
