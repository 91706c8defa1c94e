//! JSON, merge and strategic patches, and three-way patch creation.
//!
//! Each follows the library that the server or kubectl uses where that differs from the
//! specification.

mod directives;
mod draft;
mod error;
mod json;
mod merge;
mod order;
mod strategic;
#[cfg(test)]
mod tests;
mod three_way;

pub(crate) use error::{JsonFault, JsonPatchError, StrategicError, StrategicFault};
pub(crate) use json::{MAX_OPERATIONS, json_patch, unknown_members};
pub(crate) use merge::{merge_patch, three_way_merge_patch, two_way_merge_patch, without_nulls};
pub(crate) use strategic::strategic_patch;
pub(crate) use three_way::three_way_strategic_patch;
