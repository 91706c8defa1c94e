//! The strategy that all custom resources share, and that of their status subresource.

use super::scale::validate_scale;
use super::{invariants, validate};
use crate::fieldset::FieldSet;
use crate::kinds::strategy::{GENERATION, field_set, keep, next_generation};
use crate::kinds::{
    FieldError, Kind, Reason, Strategy, UpdateStrategy, Validation, metadata, names,
};
use crate::ownership::Managers;
use crate::schema::{Origin, Structural};
use crate::value::{Location, Time, Trail, Value, zip_entries};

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

    fn validate(&self, new: &Value, old: Option<&Value>, _: &Value) -> Validation {
        let mut found = self.validate_frame(new, old, false);
        if let Some(schema) = &self.0.version().structural {
            found.unchecked = validate::validate(new, old, schema, &Trail::Root, &mut found.errors);
            let violations = invariants::check(new, schema, self.0.release);
            found.errors.extend(violations.embedded);
            self.finish(violations.lists, old, schema, &mut found.errors);
        }
        found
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

    fn validate(&self, new: &Value, old: Option<&Value>, _: &Value) -> Validation {
        let CustomStatus(main @ Custom(kind)) = self;
        let mut found = main.validate_frame(new, old, true);
        let Some(schema) = &kind.version().structural else {
            return found;
        };
        if let Some((status, schema)) = new.get("status").zip(schema.property("status")) {
            let (old, at) = (old.map(|old| &old["status"]), Trail::Root.key("status"));
            found.unchecked = validate::validate(status, old, schema, &at, &mut found.errors);
        }
        let violations = invariants::check(new, schema, kind.release);
        main.finish(violations.lists, old, schema, &mut found.errors);
        found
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

    /// All that needs no schema: the metadata, the kind, and the fields that the scale subresource
    /// reads.
    fn validate_frame(&self, new: &Value, old: Option<&Value>, is_status: bool) -> Validation {
        let kind = self.0;
        let mut errors = metadata::validate_object(self.0.release, new, old, names::dns_subdomain);
        if new["kind"].text() != kind.name.as_str() {
            let detail = format!("must be {}", kind.name);
            errors.push(FieldError::invalid(
                Location::of_keys(&["kind"]),
                new["kind"].clone(),
                detail,
            ));
        }
        if let Some(paths) = &kind.version().scale {
            validate_scale(new, paths, is_status, &mut errors);
        }
        Validation {
            errors,
            ..Validation::default()
        }
    }

    /// Adds the errors about `repeated` list items, and the server's remark if errors keep CEL
    /// rules from running.
    fn finish(
        &self,
        repeated: Vec<FieldError>,
        old: Option<&Value>,
        schema: &Structural,
        errors: &mut Vec<FieldError>,
    ) {
        // An object that already breaks a list's uniqueness may go on doing so, in any list.
        let was_sound = |old| {
            invariants::check(old, schema, self.0.release)
                .lists
                .is_empty()
        };
        if !repeated.is_empty() && old.is_none_or(was_sound) {
            errors.extend(repeated);
        }
        let blocks_rules = |error: &FieldError| {
            matches!(
                error.reason,
                Reason::NotSupported
                    | Reason::Required
                    | Reason::TooLong
                    | Reason::TooMany
                    | Reason::TypeInvalid
            )
        };
        if errors.iter().any(blocks_rules) && schema.has_rules() {
            let detail = "some validation rules were not checked because the object was invalid; \
                          correct the existing errors to complete validation";
            errors.push(FieldError::invalid(
                Location::default(),
                Value::Null,
                detail,
            ));
        }
    }
}
