//! Inner parsers for the targets in `fuzz/`, which reach them far faster here than through a whole
//! request.

use std::cmp::Ordering;

use crate::fieldset::FieldSet;
use crate::kinds::Quantity;
use crate::release::Release;
use crate::value::Value;

/// A FieldsV1 tree encoded again, its paths, and whether the decoder took it for encoded so
/// already.
pub fn fields_v1(tree: &Value) -> Option<(Value, Vec<String>, bool)> {
    let (set, canonical) = FieldSet::from_fields_v1(tree).ok()?;
    Some((
        set.to_fields_v1(),
        set.paths().iter().map(ToString::to_string).collect(),
        canonical,
    ))
}

/// A quantity as the server stores it.
pub fn quantity(text: &str) -> Option<String> {
    Some(Quantity::parse(text).ok()?.to_string())
}

/// The order of two quantities, and their sum if it fits.
pub fn quantities(a: &str, b: &str) -> Option<(Ordering, Option<String>)> {
    let (a, b) = (Quantity::parse(a).ok()?, Quantity::parse(b).ok()?);
    Some((a.compare(&b), a.plus(&b).map(|sum| sum.to_string())))
}

/// How a CEL rule ends on a sample object, in the oldest release and in the newest.
pub fn cel_rule(source: &str) -> [String; 2] {
    [Release::V1_34, Release::NEWEST].map(|release| crate::cel::sample::try_out(source, release))
}
