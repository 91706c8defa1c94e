//! Paths, sets of paths, and the FieldsV1 encoding.

mod fields_v1;
mod path;
mod recent;
mod set;

pub(crate) use fields_v1::FieldsError;
pub use path::Path;
pub(crate) use path::{Element, compare_identity};
pub(crate) use recent::RecentTrees;
pub(crate) use set::{FieldSet, Node};

#[cfg(test)]
mod tests;
