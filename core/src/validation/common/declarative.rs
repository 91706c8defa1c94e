//! Rules that the server also has as tags on its types. From 1.37 their errors replace those of
//! its handwritten code, and some are worded differently.

use crate::kinds::Nature;
use crate::release::Gate;
use crate::validation::{Field, Report};
use crate::value::Value;

pub(in crate::validation) fn is_enforced(report: &Report) -> bool {
    report.release().since(37) && report.is_on(Gate::DeclarativeValidationBeta)
}

/// The handwritten detail, which a tag leaves out.
pub(in crate::validation) fn detail<'d>(report: &Report, handwritten: &'d str) -> &'d str {
    if is_enforced(report) { "" } else { handwritten }
}

/// Demands that the field is not blank.
pub(in crate::validation) fn require(report: &mut Report, field: &Field, handwritten: &str) {
    if field.is_blank() {
        report.required(field, detail(report, handwritten));
    }
}

/// A tag shows no value.
pub(in crate::validation) fn immutable(report: &mut Report, new: &Field, old: &Field) {
    if !is_enforced(report) {
        report.immutable(new, old);
    } else if report.differs(new, old) {
        report.invalid_as(new, Value::Null, "field is immutable");
        report.mark(Nature::Immutable);
    }
}
