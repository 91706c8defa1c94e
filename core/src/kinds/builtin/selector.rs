//! Label selectors, and the demand that a workload's selector finds its own pods.

use super::check::{Report, place};
use crate::kinds::{FieldError, names};
use crate::value::{Trail, Value};

/// `None` for a selector that the server cannot read, of which it complains in other words.
fn matches(selector: &Value, labels: &Value) -> Option<bool> {
    let is_label = |key: &str, values: &[Value]| {
        names::is_qualified_name(key)
            && values
                .iter()
                .all(|value| names::is_label_value(value.text()))
    };
    let mut all = true;
    for (key, value) in selector["matchLabels"].entries() {
        is_label(key, std::slice::from_ref(value)).then_some(())?;
        all &= labels.get(key) == Some(value);
    }
    for expression in selector["matchExpressions"].items() {
        let (key, values) = (expression["key"].text(), expression["values"].items());
        let label = labels.get(key);
        all &= match (expression["operator"].text(), values.is_empty()) {
            _ if !is_label(key, values) => return None,
            ("In", false) => label.is_some_and(|label| values.contains(label)),
            ("NotIn", false) => label.is_none_or(|label| !values.contains(label)),
            ("Exists", true) => label.is_some(),
            ("DoesNotExist", true) => label.is_none(),
            _ => return None,
        };
    }
    Some(all)
}

pub(super) fn is_readable(selector: &Value) -> bool {
    matches(selector, &Value::Null).is_some()
}

/// Checks a workload's spec. A missing selector finds nothing.
pub(super) fn finds_template(report: &mut Report, spec: &Value, _: &Trail) {
    let labels = &spec["template"]["metadata"]["labels"];
    if spec["selector"].is_null() || matches(&spec["selector"], labels) == Some(false) {
        let error = FieldError::invalid(
            place("spec.template.metadata.labels"),
            labels.clone(),
            "`selector` does not match template `labels`",
        );
        report.add(error);
    }
}

pub(super) fn is_not_empty(report: &mut Report, spec: &Value, here: &Trail) {
    if spec["selector"] == Value::empty_map() {
        let detail = format!(
            "empty selector is invalid for {}",
            match report.object["kind"].text() {
                "DaemonSet" => "daemonset",
                "StatefulSet" => "statefulset",
                _ => "deployment",
            }
        );
        report.invalid(&here.key("selector"), &spec["selector"], &detail);
    }
}
