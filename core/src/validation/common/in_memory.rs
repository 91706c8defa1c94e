//! Where the server tells an empty list or map from none, although it stores both alike.

use crate::validation::{Field, Report};
use crate::value::Value;

/// The field's value, or the `[]` or `{}` that its writer sent for it.
pub(in crate::validation) fn value(report: &Report, field: &Field) -> Value {
    let sent = report.candidate.sent.at(&field.location());
    let is_empty = |sent: &&Value| **sent == Value::empty_map() || **sent == Value::list([]);
    match sent.filter(is_empty) {
        Some(empty) if !field.is_set() => empty.clone(),
        _ => field.value.clone(),
    }
}

/// Whether a list or map is anything but `nil`.
pub(in crate::validation) fn is_given(report: &Report, field: &Field) -> bool {
    !value(report, field).is_null()
}

/// As `reflect.DeepEqual` sees it.
pub(in crate::validation) fn differs(report: &Report, new: &Field, old: &Field) -> bool {
    value(report, new) != *old.value
}
