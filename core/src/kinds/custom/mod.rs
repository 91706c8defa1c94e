//! What the server does to a custom resource: prune it, default it and validate it against its CRD.

mod ca_bundle;
mod defaults;
mod formats;
mod invariants;
mod prune;
mod ratchet;
mod validate;

pub(crate) use ca_bundle::is_bad_ca_bundle;
pub(super) use defaults::default;
pub(super) use prune::{Malformed, coerce};
pub(crate) use validate::Unchecked;

use super::invalid::{FieldError, Reason};
use crate::schema::{ScalePaths, Structural};
use crate::value::{GoValue, Location, Str, Trail, Value};

/// A new object, an update, or with `status_only` an update through the status subresource.
pub(super) fn validate(
    new: &Value,
    old: Option<&Value>,
    schema: &Structural,
    status_only: bool,
    errors: &mut Vec<FieldError>,
) -> Unchecked {
    let unchecked = match (status_only, new.get("status"), schema.property("status")) {
        (false, ..) => validate::validate(new, old, schema, &Trail::Root, errors),
        (true, Some(status), Some(schema)) => {
            validate::validate(status, old.map(|old| &old["status"]), schema, &Trail::Root.key("status"), errors)
        }
        _ => Unchecked::default(),
    };
    let found = invariants::check(new, schema);
    if !status_only {
        errors.extend(found.embedded);
    }
    // An object that already breaks a list's uniqueness may go on doing so, in any list.
    if !found.lists.is_empty() && old.is_none_or(|old| invariants::check(old, schema).lists.is_empty()) {
        errors.extend(found.lists);
    }
    let blocks_rules = |error: &FieldError| {
        matches!(
            error.reason,
            Reason::NotSupported | Reason::Required | Reason::TooLong | Reason::TooMany | Reason::TypeInvalid
        )
    };
    if errors.iter().any(blocks_rules) && schema.has_rules() {
        let detail = "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation";
        errors.push(FieldError::invalid(Location::default(), Value::Null, detail));
    }
    unchecked
}

/// A value on the way to `keys` that is neither a map nor null, and its depth.
fn obstacle<'a>(object: &'a Value, keys: &[Str]) -> Option<(usize, &'a Value)> {
    let mut parents = (1..keys.len()).filter_map(|depth| Some((depth, object.get_in(&keys[..depth])?)));
    parents.find(|(_, parent)| !parent.is_null() && parent.as_map().is_none())
}

pub(super) fn validate_scale(object: &Value, paths: &ScalePaths, status_only: bool, errors: &mut Vec<FieldError>) {
    let mut refuse = |keys: &[Str], value: Value, detail: String| {
        let location = Location::of_keys(keys);
        errors.push(FieldError::invalid(location.clone(), value, detail).named(format!(".{location}")));
    };
    let mistyped = |keys: &[Str], value: &Value, expected: &str| {
        format!(
            ".{} accessor error: {} is of the type {}, expected {expected}",
            Location::of_keys(keys),
            GoValue(value),
            value.type_name()
        )
    };
    for keys in [&paths.spec_replicas, &paths.status_replicas].into_iter().skip(usize::from(status_only)) {
        if let Some((depth, parent)) = obstacle(object, keys) {
            refuse(keys, 0.into(), mistyped(&keys[..=depth], parent, "map[string]interface{}"));
        }
        match object.get_in(keys) {
            None | Some(Value::Int(0..=0x7FFF_FFFF)) => {}
            Some(count @ Value::Int(..0)) => refuse(keys, count.clone(), "should be a non-negative integer".into()),
            Some(count @ Value::Int(_)) => {
                refuse(keys, count.clone(), format!("should be less than or equal to {}", i32::MAX))
            }
            Some(other) => refuse(keys, 0.into(), mistyped(keys, other, "int64")),
        }
    }
    if let Some(keys) = &paths.selector
        && let Some((depth, parent)) = obstacle(object, keys)
    {
        refuse(keys, "".into(), mistyped(&keys[..=depth], parent, "map[string]interface{}"));
    }
    if let Some(keys) = &paths.selector
        && let Some(selector) = object.get_in(keys).filter(|selector| selector.as_str().is_none())
    {
        refuse(keys, "".into(), mistyped(keys, selector, "string"));
    }
}
