//! OpenAPI keywords that the merge types and the structural schema read alike.

use super::types::Identity;
use crate::value::{Str, Value};

/// The name of the definition that a schema refers to. OpenAPI v3 wraps a reference in `allOf` to
/// give it siblings.
pub(super) fn reference(schema: &Value) -> Option<&str> {
    let target = match schema["allOf"].items() {
        [only] if schema.get("$ref").is_none() => only,
        _ => schema,
    };
    target["$ref"].as_str()?.rsplit('/').next()
}

/// What `x-kubernetes-list-type` says, if it is there and makes sense.
pub(super) fn declared_identity(schema: &Value) -> Option<Identity> {
    let keys = schema["x-kubernetes-list-map-keys"].items();
    match schema["x-kubernetes-list-type"].as_str()? {
        "atomic" => Some(Identity::Atomic),
        "set" => Some(Identity::Set),
        "map" if !keys.is_empty() => Some(Identity::Keys(
            keys.iter().map(|key| Str::from(key.text())).collect(),
        )),
        _ => None,
    }
}
