//! The `Scale` of a built-in kind. Its parent is validated afterwards, with the new count.

use crate::kinds::{FieldError, Kind};
use crate::validation::common::labels;
use crate::validation::{Candidate, Field, Report, metadata};
use crate::value::Value;

/// `kind` is that of the `Scale` itself.
pub(crate) fn validate_scale(kind: &Kind, scale: &Value) -> Vec<FieldError> {
    let mut report = Report::new(Candidate {
        kind,
        new: scale,
        old: None,
        sent: &Value::Null,
        is_status: false,
    });
    let root = Field::root(scale);
    if !kind.release.since(37) {
        report.verdict.errors = metadata::validate_object(kind, scale, None);
        labels::known_finalizers(&mut report, &root);
    }
    report.non_negative(&root.at("spec.replicas"));
    report.verdict.errors
}
