//! What a kind does to a write just before it is stored: it resets fields and counts generations.
//!
//! There is one strategy for built-in kinds and one for custom resources. A subresource wraps its
//! kind's.

use super::FieldError;
use crate::fieldset::{FieldSet, Path};
use crate::value::{Location, Str, Time, Value};

pub(super) const GENERATION: [&str; 2] = ["metadata", "generation"];

/// What an endpoint does to an update. `sent` is the object as its writer spelled it, or `null`.
pub(crate) trait UpdateStrategy {
    /// The fields that the endpoint resets, and that its writers therefore never own, in an owner's
    /// API version.
    fn reset_fields(&self, api_version: &str) -> FieldSet;

    fn prepare_for_update(&self, object: &mut Value, old: &Value, sent: &Value, now: Time);
}

/// What a kind's main endpoint does besides.
pub(crate) trait Strategy: UpdateStrategy {
    /// Whether an update may leave out `resourceVersion`.
    fn allows_unconditional_update(&self) -> bool;

    fn allows_create_on_update(&self) -> bool;

    /// `sent` is the object before its defaults.
    fn prepare_for_create(&self, object: &mut Value, sent: &Value, now: Time);

    /// What the keys of the kind's objects in etcd have after `/registry`. A failed precondition
    /// quotes the key.
    fn storage_prefix(&self) -> String;

    /// Whether anything holds up the object's deletion.
    fn has_finalizers(&self, object: &Value) -> bool {
        !object["metadata"]["finalizers"].items().is_empty()
    }

    /// `old` is `null` for a new object.
    fn allocations(&self, _new: &Value, _old: &Value) -> Allocations {
        Ok(Vec::new())
    }
}

/// The places that the server fills from its pools and this engine leaves empty, or why the server
/// cannot fill them.
pub(crate) type Allocations = Result<Vec<Location>, Box<FieldError>>;

/// The first place of each kind where the server checks something that this engine cannot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unchecked {
    /// A value under a CEL rule, or the rule itself in a CRD.
    pub rules: Option<Location>,
    /// A string under a pattern or format, and that pattern or format.
    pub text: Option<(Location, Str)>,
    /// Parts of a built-in kind, each with the question that is left open there.
    pub questions: Vec<(Location, &'static str)>,
}

/// Makes the value under `keys` what it is in `old`.
pub(super) fn keep(new: &mut Value, old: &Value, keys: &[&str]) {
    if new.get_in(keys) != old.get_in(keys) {
        new.copy_in(keys, old);
    }
}

pub(super) fn field_set(dotted: &[&str]) -> FieldSet {
    dotted.iter().map(|path| Path::dotted(path)).collect()
}

pub(crate) fn next_generation(object: &Value) -> i64 {
    object["metadata"]["generation"]
        .as_i64()
        .unwrap_or(0)
        .saturating_add(1)
}
