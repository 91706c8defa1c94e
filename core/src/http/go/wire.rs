//! One release's lines of `wire.table`, which `make release` generates. It has the marks of
//! `builtin.table`, and is apart from it since nothing else has to read it.
//!
//! ```text
//! names <apiVersion> <Kind> <short names>/<categories>
//! numbers <type> <number>…     the protobuf number of each field, in the order of their names
//! version <gitVersion>
//! ```
//!
//! The number is 0 for a field that protobuf lacks, and `2.7` for the field 7 of a struct that is
//! embedded as 2.

use crate::release::{Release, marked_lines};

const SOURCE: &str = include_str!("wire.table");

/// What follows `word` in each line that starts with it.
fn records(release: Release, word: &'static str) -> impl Iterator<Item = &'static str> {
    marked_lines(SOURCE, release.minor())
        .filter_map(move |line| line.strip_prefix(word)?.strip_prefix(' '))
}

pub(super) fn git_version(release: Release) -> &'static str {
    records(release, "version").next().unwrap_or_default()
}

/// The short names and the categories of an API such as `apps/v1 Deployment`.
pub(super) fn names(release: Release, api: &str) -> Option<(&'static str, &'static str)> {
    let own = |record: &'static str| record.strip_prefix(api)?.strip_prefix(' ');
    records(release, "names").find_map(own)?.split_once('/')
}

/// Each struct's name with its fields' numbers, in the order of the names.
pub(super) fn numbers(release: Release) -> Vec<(&'static str, &'static str)> {
    let split = |record: &'static str| record.split_once(' ').unwrap_or((record, ""));
    records(release, "numbers").map(split).collect()
}
