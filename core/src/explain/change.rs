//! What a write does to one field.

use serde::{Deserialize, Serialize};

use super::code::ChangeReason;
use crate::fieldset::Path;
use crate::ownership::Owner;
use crate::value::Value;

/// `report` turns this into the [`Change`](crate::Change) that callers see, where each member is
/// described.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Change {
    pub path: Path,
    pub effect: Effect,
    pub reason: ChangeReason,
    pub message: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub owners_before: Vec<Owner>,
    pub owners_after: Vec<Owner>,
}

/// What a write does to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It is new.
    Added,
    /// It has another value.
    Changed,
    /// It is gone.
    Removed,
    /// It was removed, and its default took its place.
    Reset,
    /// The writer now owns it, and its earlier owners do not.
    TakenOver,
    /// The writer now owns it too, at the value that it had.
    Shared,
    /// The config no longer has it, and it stays all the same.
    Kept,
}

/// A part of the object that is not in the config, and stays.
pub(super) struct Kept {
    pub path: Path,
    pub value: Value,
    pub reason: ChangeReason,
    pub holders: Vec<Owner>,
    pub message: String,
    /// Whether the writer is known to have asked for it once.
    pub was_own: bool,
}
