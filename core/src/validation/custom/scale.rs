//! What a CRD's scale subresource demands of the fields that it reads.

use crate::kinds::FieldError;
use crate::schema::ScalePaths;
use crate::value::{GoValue, Location, Str, Value, go_type};

/// A value on the way to `keys` that is neither a map nor null, and its depth.
fn obstacle<'a>(object: &'a Value, keys: &[Str]) -> Option<(usize, &'a Value)> {
    let mut parents =
        (1..keys.len()).filter_map(|depth| Some((depth, object.get_in(&keys[..depth])?)));
    parents.find(|(_, parent)| !parent.is_null() && parent.as_map().is_none())
}

pub(super) fn validate_scale(
    object: &Value,
    paths: &ScalePaths,
    status_only: bool,
    errors: &mut Vec<FieldError>,
) {
    let mut refuse = |keys: &[Str], value: Value, detail: String| {
        let location = Location::of_keys(keys);
        errors.push(
            FieldError::invalid(location.clone(), value, detail).named(format!(".{location}")),
        );
    };
    let mistyped = |keys: &[Str], value: &Value, expected: &str| {
        format!(
            ".{} accessor error: {} is of the type {}, expected {expected}",
            Location::of_keys(keys),
            GoValue(value),
            go_type(value)
        )
    };
    for keys in [&paths.spec_replicas, &paths.status_replicas]
        .into_iter()
        .skip(usize::from(status_only))
    {
        if let Some((depth, parent)) = obstacle(object, keys) {
            refuse(
                keys,
                0.into(),
                mistyped(&keys[..=depth], parent, "map[string]interface{}"),
            );
        }
        match object.get_in(keys) {
            None | Some(Value::Int(0..=0x7FFF_FFFF)) => {}
            Some(count @ Value::Int(..0)) => refuse(
                keys,
                count.clone(),
                "should be a non-negative integer".into(),
            ),
            Some(count @ Value::Int(_)) => refuse(
                keys,
                count.clone(),
                format!("should be less than or equal to {}", i32::MAX),
            ),
            Some(other) => refuse(keys, 0.into(), mistyped(keys, other, "int64")),
        }
    }
    if let Some(keys) = &paths.selector
        && let Some((depth, parent)) = obstacle(object, keys)
    {
        refuse(
            keys,
            "".into(),
            mistyped(&keys[..=depth], parent, "map[string]interface{}"),
        );
    }
    if let Some(keys) = &paths.selector
        && let Some(selector) = object
            .get_in(keys)
            .filter(|selector| selector.as_str().is_none())
    {
        refuse(keys, "".into(), mistyped(keys, selector, "string"));
    }
}
