//! The strategy that all custom resources share, and that of their status subresource.

use crate::fieldset::FieldSet;
use crate::kinds::strategy::{GENERATION, field_set, keep, next_generation};
use crate::kinds::{Kind, Strategy, UpdateStrategy};
use crate::ownership::Managers;
use crate::schema::Origin;
use crate::value::{Time, Value, zip_entries};

pub(in crate::kinds) struct Custom<'a>(pub &'a Kind);

pub(in crate::kinds) struct CustomStatus<'a>(pub Custom<'a>);

impl Strategy for Custom<'_> {
    /// A structured-merge-diff schema says nothing of preconditions, so none is asked for.
    fn allows_unconditional_update(&self) -> bool {
        self.0.resource().origin == Origin::MergeSchema
    }

    fn allows_create_on_update(&self) -> bool {
        false
    }

    fn prepare_for_create(&self, object: &mut Value, _: &Value, _: Time) {
        if self.0.has_status {
            object.remove("status");
        }
        object.set_in(&GENERATION, 1);
    }

    fn storage_prefix(&self) -> String {
        format!("{}/{}", self.0.group(), self.0.plural())
    }
}

impl UpdateStrategy for Custom<'_> {
    fn reset_fields(&self, api_version: &str) -> FieldSet {
        self.in_own_version(
            api_version,
            if self.0.has_status { &["status"] } else { &[] },
        )
    }

    fn prepare_for_update(&self, object: &mut Value, old: &Value, _: &Value, _: Time) {
        keep(object, old, &GENERATION);
        if self.0.has_status {
            keep(object, old, &["status"]);
        }
        if zip_entries(object.entries(), old.entries())
            .any(|(name, new, old)| name != "metadata" && new != old)
        {
            object.set_in(&GENERATION, next_generation(old));
        }
    }
}

impl UpdateStrategy for CustomStatus<'_> {
    fn reset_fields(&self, api_version: &str) -> FieldSet {
        let CustomStatus(main @ Custom(kind)) = self;
        if !kind.release.since(35) {
            return main.in_own_version(api_version, &["spec"]);
        }
        // From 1.35 the server knows them in each version that it has this endpoint for.
        let version = kind.resource().version(api_version);
        let has_endpoint =
            version.is_some_and(|one| (one.served || one.storage) && one.status.unwrap_or(true));
        field_set(match has_endpoint {
            true if kind.release.since(36) => &["metadata", "spec"],
            true => &["spec"],
            false => &[],
        })
    }

    fn prepare_for_update(&self, object: &mut Value, old: &Value, _: &Value, _: Time) {
        let sent = std::mem::replace(object, old.clone());
        object.copy_in(&["status"], &sent);
        object.copy_in(&Managers::KEYS, &sent);
    }
}

impl Custom<'_> {
    /// The server knows a custom resource's reset fields only in the version of the request.
    fn in_own_version(&self, api_version: &str, paths: &[&str]) -> FieldSet {
        field_set(if api_version == self.0.api_version.as_str() {
            paths
        } else {
            &[]
        })
    }
}
