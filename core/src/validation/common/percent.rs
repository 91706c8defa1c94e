//! Fields that hold a number of pods or a percentage of them.

use crate::kinds::names;
use crate::validation::{Field, Report};

fn percent(field: &Field) -> Option<i64> {
    let digits = field.text().strip_suffix('%')?;
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(i64::MAX))
}

/// The number or the percentage. Any other text counts as the number that it spells, or else 0.
pub(in crate::validation) fn amount(field: &Field) -> i64 {
    percent(field).unwrap_or_else(|| field.text().parse().unwrap_or(field.int()))
}

pub(in crate::validation) fn non_negative(report: &mut Report, field: &Field) {
    if field.value.as_str().is_none() {
        report.non_negative(field);
    } else if percent(field).is_none() {
        let detail = format!(
            "a valid percent string must be a numeric string followed by an ending '%' {}",
            names::hint(&["1%", "93%"], "[0-9]+%")
        );
        report.invalid(field, &detail);
    }
}

pub(in crate::validation) fn at_most_100(report: &mut Report, field: &Field) {
    if percent(field).is_some_and(|percent| percent > 100) {
        report.invalid(field, "must not be greater than 100%");
    }
}
