//! Labels, annotations, finalizers and label selectors.

use crate::kinds::names;
use crate::ownership::{MAX_ANNOTATION_BYTES, annotation_bytes};
use crate::validation::{Field, Report};
use crate::value::Value;

/// The server blames the map for a bad key or value.
pub(in crate::validation) fn labels(report: &mut Report, labels: &Field) {
    for (key, label) in labels.entries() {
        let label = label.named("");
        for complaint in names::qualified_name(key, report.release()) {
            report.invalid_as(&label, key.into(), &complaint);
        }
        report.label_value(&label);
    }
}

pub(in crate::validation) fn annotations(report: &mut Report, annotations: &Field) {
    for (key, annotation) in annotations.entries() {
        if !names::is_qualified_name(key) {
            for complaint in names::qualified_name(&key.to_ascii_lowercase(), report.release()) {
                report.invalid_as(&annotation.named(""), key.into(), &complaint);
            }
        }
    }
    if annotation_bytes(annotations.value) > MAX_ANNOTATION_BYTES {
        report.too_long(annotations, MAX_ANNOTATION_BYTES);
    }
}

/// What most built-in kinds demand of a finalizer besides its form.
pub(in crate::validation) fn known_finalizer(report: &mut Report, finalizer: &Field) {
    let name = finalizer.text();
    if !name.contains('/') && !is_standard_finalizer(name) {
        let detail = "name is neither a standard finalizer name nor is it fully qualified";
        report.invalid(finalizer, detail);
    }
}

/// The same for each of an object's own.
pub(in crate::validation) fn known_finalizers(report: &mut Report, object: &Field) {
    for finalizer in object.at("metadata.finalizers").items() {
        known_finalizer(report, &finalizer);
    }
}

pub(in crate::validation) fn is_standard_finalizer(name: &str) -> bool {
    matches!(name, "kubernetes" | "orphan" | "foregroundDeletion")
}

/// An unset selector passes.
pub(in crate::validation) fn selector(report: &mut Report, selector: &Field) {
    lenient_selector(report, selector, false);
}

/// `any_values` lets expressions have values that no label can, as an old object may.
pub(in crate::validation) fn lenient_selector(
    report: &mut Report,
    selector: &Field,
    any_values: bool,
) {
    labels(report, &selector.at("matchLabels"));
    for expression in selector.at("matchExpressions").items() {
        requirement(report, &expression, any_values);
    }
}

/// One expression of a selector.
pub(in crate::validation) fn requirement(
    report: &mut Report,
    expression: &Field,
    any_values: bool,
) {
    let (operator, values) = (expression.at("operator"), expression.at("values"));
    match (operator.text(), values.len()) {
        ("In" | "NotIn", 0) => report.required(
            &values,
            "must be specified when `operator` is 'In' or 'NotIn'",
        ),
        ("Exists" | "DoesNotExist", 1..) => report.forbidden(
            &values,
            "may not be specified when `operator` is 'Exists' or 'DoesNotExist'",
        ),
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        _ => {
            report.invalid(&operator, "not a valid selector operator");
            report.choice(&["In", "NotIn", "Exists", "DoesNotExist"]);
        }
    }
    key_and_values(report, expression, any_values);
}

pub(super) fn key_and_values(report: &mut Report, expression: &Field, any_values: bool) {
    report.qualified_name(&expression.at("key"));
    if !any_values {
        for value in expression.at("values").items() {
            report.label_value(&value);
        }
    }
}

/// Whether an expression of a label selector or node selector term has a value that no label can.
pub(in crate::validation) fn has_invalid_value(selector: &Value) -> bool {
    let expressions = selector["matchExpressions"].items().iter();
    expressions
        .flat_map(|expression| expression["values"].items())
        .any(|value| !names::is_label_value(value.text()))
}

/// Whether a selector finds an object with these labels, or `None` if the server cannot read it.
/// An unset selector finds nothing, and an empty one everything.
pub(in crate::validation) fn selects(selector: &Value, labels: &Value) -> Option<bool> {
    let mut all = !selector.is_null();
    for (key, value) in selector["matchLabels"].entries() {
        if !names::is_qualified_name(key) || !names::is_label_value(value.text()) {
            return None;
        }
        all &= labels.get(key) == Some(value);
    }
    for expression in selector["matchExpressions"].items() {
        let (key, values) = (expression["key"].text(), expression["values"].items());
        let label = labels.get(key);
        all &= match (expression["operator"].text(), values.is_empty()) {
            _ if !names::is_qualified_name(key) => return None,
            ("In", false) => label.is_some_and(|label| values.contains(label)),
            ("NotIn", false) => label.is_none_or(|label| !values.contains(label)),
            ("Exists", true) => label.is_some(),
            ("DoesNotExist", true) => label.is_none(),
            _ => return None,
        };
    }
    (!has_invalid_value(selector)).then_some(all)
}

/// Demands that a workload's selector finds the pods of its template, and says whether the server
/// can read the selector at all.
pub(in crate::validation) fn selects_template(report: &mut Report, spec: &Field) -> bool {
    let labels = spec.at("template.metadata.labels");
    let is_found = selects(&spec.value["selector"], labels.value);
    if is_found == Some(false) {
        selector_misses(report, &labels);
    }
    is_found.is_some()
}

pub(in crate::validation) fn selector_misses(report: &mut Report, labels: &Field) {
    report.invalid_pointer(labels, "`selector` does not match template `labels`");
}
