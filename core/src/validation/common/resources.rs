//! Quantities, and the names and amounts in lists of resources.

use std::cmp::Ordering;

use crate::kinds::{Quantity, names};
use crate::validation::{Field, Report};

/// Those that a quota counts in whole objects.
const COUNTED: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];

/// How a quantity compares with zero, which it is if unset. Stored quantities spell zero as `0`.
pub(in crate::validation) fn sign(quantity: &Field) -> Ordering {
    match quantity.text() {
        "" | "0" => Ordering::Equal,
        text if text.starts_with('-') => Ordering::Less,
        _ => Ordering::Greater,
    }
}

/// An unset quantity is zero.
pub(in crate::validation) fn compare(a: &Field, b: &Field) -> Ordering {
    if a.value == b.value {
        return Ordering::Equal;
    }
    Quantity::compare_values(a.value, b.value).unwrap_or_else(|| sign(a).cmp(&sign(b)))
}

/// The amount in thousandths, rounded away from zero, if that fits.
pub(in crate::validation) fn millis(quantity: &str) -> Option<i128> {
    let mut quantity = Quantity::parse(quantity).ok()?;
    quantity.round_up(-3);
    Some(quantity.billionths()? / 1_000_000)
}

pub(in crate::validation) fn is_fractional(quantity: &Field) -> bool {
    let text = quantity.text();
    let may_be = text.contains(['.', 'm', 'u', 'n', 'e']);
    may_be && millis(text).is_some_and(|millis| millis % 1000 != 0)
}

pub(in crate::validation) fn non_negative(report: &mut Report, quantity: &Field) {
    if sign(quantity).is_lt() {
        report.invalid(quantity, "must be greater than or equal to 0");
    }
}

pub(in crate::validation) fn positive(report: &mut Report, quantity: &Field) {
    if !quantity.is_set() {
        report.invalid_as(quantity, "0".into(), "must be greater than zero");
    } else if sign(quantity).is_le() {
        report.invalid(quantity, "must be greater than zero");
    }
}

/// The quantity that a list has for the resource `name`.
pub(in crate::validation) fn amount(report: &mut Report, name: &str, quantity: &Field) {
    non_negative(report, quantity);
    if (COUNTED.contains(&name) || is_extended(name)) && is_fractional(quantity) {
        report.invalid(quantity, "must be an integer");
    }
}

pub(in crate::validation) fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

pub(in crate::validation) fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

/// A device or the like, whose name must leave room for a quota's prefix.
pub(in crate::validation) fn is_extended(name: &str) -> bool {
    !is_native(name)
        && !name.starts_with("requests.")
        && names::is_qualified_name(&format!("requests.{name}"))
}

/// Whether a request may be below its limit.
pub(in crate::validation) fn may_overcommit(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}

fn is_compute(name: &str) -> bool {
    matches!(name, "cpu" | "memory" | "ephemeral-storage")
}

pub(in crate::validation) fn is_standard_for_quota(name: &str) -> bool {
    match name.split_once('.') {
        Some(("requests", rest)) => is_compute(rest) || is_huge_pages(rest) || rest == "storage",
        Some(("limits", rest)) => is_compute(rest),
        _ => is_compute(name) || is_huge_pages(name) || COUNTED.contains(&name),
    }
}

/// The name of any resource. `entry` is its place in a list.
pub(in crate::validation) fn name(report: &mut Report, name: &str, entry: &Field) {
    let mut complaints = names::qualified_name(name, report.release());
    if complaints.is_empty()
        && !name.contains('/')
        && name != "storage"
        && !is_standard_for_quota(name)
    {
        complaints.push("must be a standard resource type or fully qualified".into());
    }
    for complaint in complaints {
        report.invalid_as(entry, name.into(), &complaint);
    }
}

pub(in crate::validation) fn container_name(report: &mut Report, text: &str, entry: &Field) {
    if is_compute(text) {
        return;
    }
    name(report, text, entry);
    if !text.contains('/') && !is_huge_pages(text) {
        let detail = "must be a standard resource for containers";
        report.invalid_as(entry, text.into(), detail);
    } else if !is_native(text) && !is_extended(text) {
        let detail = "doesn't follow extended resource name standard";
        report.invalid_as(entry, text.into(), detail);
    }
}
