//! Node selectors, as pods and volumes have them, and the labels of nodes that are deprecated.
//!
//! `any_values` lets expressions have values that no label can, as an old object may.

use super::labels;
use crate::kinds::names;
use crate::validation::{Field, Report};
use crate::value::Value;

pub(in crate::validation) const TAINT_EFFECTS: &[&str] =
    &["NoSchedule", "PreferNoSchedule", "NoExecute"];

pub(in crate::validation) fn selector(report: &mut Report, selector: &Field, any_values: bool) {
    let terms = selector.at("nodeSelectorTerms");
    if terms.is_blank() {
        report.required(&terms, "must have at least one node selector term");
    }
    for one in terms.items() {
        term(report, &one, any_values);
    }
}

pub(in crate::validation) fn term(report: &mut Report, term: &Field, any_values: bool) {
    for expression in term.at("matchExpressions").items() {
        if !matches!(expression.at("operator").text(), "Gt" | "Lt") {
            labels::requirement(report, &expression, any_values);
            continue;
        }
        let values = expression.at("values");
        if values.len() != 1 {
            let detail = "must be specified single value when `operator` is 'Lt' or 'Gt'";
            report.required(&values, detail);
        }
        labels::key_and_values(report, &expression, any_values);
    }
    for expression in term.at("matchFields").items() {
        field_requirement(report, &expression);
    }
}

fn field_requirement(report: &mut Report, expression: &Field) {
    let (key, operator) = (expression.at("key"), expression.at("operator"));
    let values = expression.at("values");
    if !matches!(operator.text(), "In" | "NotIn") {
        report.invalid(&operator, "not a valid selector operator");
        report.choice(&["In", "NotIn"]);
    } else if values.len() != 1 {
        report.required(
            &values,
            "must be only one value when `operator` is 'In' or 'NotIn' for node field selector",
        );
    }
    if key.text() != "metadata.name" {
        return report.invalid(&key, "not a valid field selector key");
    }
    for value in values.items() {
        report.form(&value, names::dns_subdomain);
    }
}

pub(in crate::validation) fn has_invalid_value(selector: &Value) -> bool {
    let terms = selector["nodeSelectorTerms"].items();
    terms.iter().any(labels::has_invalid_value)
}

/// The minor in which a beta label of nodes was deprecated, and the label that took its place.
pub(in crate::validation) fn successor(label: &str) -> Option<(u32, &'static str)> {
    Some(match label {
        "beta.kubernetes.io/arch" => (14, "kubernetes.io/arch"),
        "beta.kubernetes.io/os" => (14, "kubernetes.io/os"),
        "beta.kubernetes.io/instance-type" => (17, "node.kubernetes.io/instance-type"),
        "failure-domain.beta.kubernetes.io/region" => (17, "topology.kubernetes.io/region"),
        "failure-domain.beta.kubernetes.io/zone" => (17, "topology.kubernetes.io/zone"),
        _ => return None,
    })
}

/// What the server says of a node label that is deprecated.
pub(in crate::validation) fn deprecation(label: &str) -> Option<String> {
    if label == "node-role.kubernetes.io/master" {
        return Some("use \"node-role.kubernetes.io/control-plane\" instead".into());
    }
    let (since, successor) = successor(label)?;
    Some(format!(
        "deprecated since v1.{since}; use \"{successor}\" instead"
    ))
}

/// Warns of a field whose text is a deprecated node label.
pub(in crate::validation) fn warn_of_key(report: &mut Report, key: &Field) {
    if let Some(advice) = deprecation(key.text()) {
        report.warn(key, &format!("{} is {advice}", key.text()));
    }
}

/// Warns of each key of a map that is a deprecated node label.
pub(in crate::validation) fn warn_of_labels(report: &mut Report, labels: &Field) {
    for (key, label) in labels.entries() {
        if let Some(advice) = deprecation(key) {
            report.warn(&label, &advice);
        }
    }
}

/// `check_values` also warns of values that no label can have.
pub(in crate::validation) fn warn_of_term(report: &mut Report, term: &Field, check_values: bool) {
    for expression in term.at("matchExpressions").items() {
        warn_of_key(report, &expression.at("key"));
        for value in expression.at("values").items().filter(|_| check_values) {
            for complaint in names::label_value(value.text(), report.release()) {
                report.warn(&value, &format!("{} is invalid, {complaint}", value.text()));
            }
        }
    }
}
