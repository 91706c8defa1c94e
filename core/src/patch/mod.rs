//! JSON, merge and strategic patches, and three-way patch creation.

mod merge;

pub(crate) use merge::merge_patch;
