//! The taints that a pod tolerates.

use crate::kinds::{names, parse_integer};
use crate::release::Gate;
use crate::validation::common::node_selector::TAINT_EFFECTS;
use crate::validation::{Field, Report};
use crate::value::Value;

/// `old` is the pod's spec before the write, or `null`.
pub(in crate::validation::builtin) fn check(report: &mut Report, tolerations: &Field, old: &Value) {
    for toleration in tolerations.items() {
        let (key, effect) = (toleration.at("key"), toleration.at("effect"));
        let operator = toleration.at("operator");
        if !key.is_blank() {
            report.qualified_name(&key);
        } else if operator.text() != "Exists" {
            let detail = "operator must be Exists when `key` is empty, which means \"match all \
                          values and all keys\"";
            report.invalid(&operator, detail);
        }
        if toleration.get("tolerationSeconds").is_some() && effect.text() != "NoExecute" {
            let detail = "effect must be 'NoExecute' when `tolerationSeconds` is set";
            report.invalid(&effect, detail);
        }
        operand(report, &operator, &toleration.at("value"), old);
        if !effect.is_blank() {
            report.one_of(&effect, TAINT_EFFECTS);
        }
    }
}

fn operand(report: &mut Report, operator: &Field, value: &Field, old: &Value) {
    let compares = |one: &Value| matches!(one["operator"].text(), "Lt" | "Gt");
    match operator.text() {
        "" | "Equal" if !names::is_label_value(value.text()) => {
            let detail = names::label_value(value.text(), report.release()).join(";");
            report.invalid(&value.blaming(operator), &detail);
        }
        "Exists" if !value.is_blank() => {
            let detail = "value must be empty when `operator` is 'Exists'";
            report.invalid(&value.blaming(operator), detail);
        }
        "" | "Equal" | "Exists" => {}
        "Lt" | "Gt" if report.release().since(35) => {
            if report.is_on(Gate::TaintTolerationComparisonOperators)
                || old["tolerations"].items().iter().any(compares)
            {
                integer(report, value);
            } else {
                report.unsupported(operator, &["Equal", "Exists", "Lt", "Gt"]);
            }
        }
        _ => report.unsupported(operator, &["Equal", "Exists"]),
    }
}

fn integer(report: &mut Report, value: &Field) {
    let text = value.text();
    let digits = text.strip_prefix('-').unwrap_or(text);
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit())
        && digits.starts_with(|first| first != '0');
    if text.is_empty() {
        report.invalid(value, "must be non-empty");
    } else if !is_plain && text != "0" {
        report.invalid(value, "must be a valid decimal integer in canonical form");
    }
    if let Err(problem) = parse_integer(text, "ParseInt") {
        report.invalid(value, &problem);
    }
}
