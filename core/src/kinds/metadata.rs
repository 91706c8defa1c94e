//! An object's metadata, as Go's `ObjectMeta` takes it.

use super::Unchanged;
use super::go::{DecodeError, Decoder, normalize};
use crate::release::Release;
use crate::value::{Trail, Value};

pub(crate) fn normalize_metadata(
    release: Release,
    metadata: &Value,
    at: &Trail,
) -> Result<Value, DecodeError> {
    let (ty, unknown) = (release.object_meta(), &mut Vec::new());
    normalize(metadata, Unchanged::NOTHING, ty, Decoder::Json, at, unknown)
}

/// Whether an object's `metadata` fits, since clients decode it before they send anything.
pub(crate) fn decode_metadata(release: Release, object: &Value) -> Result<(), DecodeError> {
    match &object["metadata"] {
        Value::Null => Ok(()),
        metadata => normalize_metadata(release, metadata, &Trail::Root.key("metadata")).map(drop),
    }
}
