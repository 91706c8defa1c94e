//! When a Job counts as failed or as done, and when it replaces a pod.

use std::collections::HashMap;

use super::spec::at_most;
use super::{indexes, is_indexed};
use crate::kinds::Reason;
use crate::validation::{Field, Report, Seen};

pub(super) fn check(report: &mut Report, spec: &Field) {
    let replacement = spec.at("podReplacementPolicy");
    if let Some(policy) = spec.get("podFailurePolicy") {
        let rules = policy.at("rules");
        let pod = &spec.value["template"]["spec"];
        let containers = ["containers", "initContainers"].map(|list| Seen::of(&pod[list], "name"));
        report.max_items(&rules, 20);
        for rule in rules.items() {
            failure_rule(report, &rule, spec, &containers);
        }
        report.optional_one_of(&replacement, &["Failed"]);
    } else {
        report.optional_one_of(&replacement, &["Failed", "TerminatingOrFailed"]);
    }
    let Some(policy) = spec.get("successPolicy") else {
        return;
    };
    if !is_indexed(spec.value) {
        return report.invalid(&policy, "requires indexed completion mode");
    }
    let rules = policy.at("rules");
    if rules.is_blank() {
        let detail = "at least one rules must be specified when the successPolicy is specified";
        report.required(&rules, detail);
    }
    report.max_items(&rules, 20);
    for rule in rules.items() {
        success_rule(report, &rule, spec.at("completions").int());
    }
}

/// Here the server lists the values for a missing field too.
fn listed_one_of(report: &mut Report, field: &Field, supported: &[&str]) {
    if field.is_blank() {
        report.required(
            field,
            &format!("valid values: [\"{}\"]", supported.join("\" \"")),
        );
    } else {
        report.one_of(field, supported);
    }
}

fn failure_rule(report: &mut Report, rule: &Field, spec: &Field, containers: &[Seen]) {
    let action = rule.at("action");
    listed_one_of(
        report,
        &action,
        &["Count", "FailIndex", "FailJob", "Ignore"],
    );
    if action.text() == "FailIndex" && spec.get("backoffLimitPerIndex").is_none() {
        report.invalid(&action, "requires the backoffLimitPerIndex to be set");
    }
    let (codes, conditions) = (rule.at("onExitCodes"), rule.at("onPodConditions"));
    if codes.is_set() {
        exit_codes(report, &codes, containers);
    }
    report.max_items(&conditions, 20);
    for condition in conditions.items() {
        report.qualified_name(&condition.at("type"));
        listed_one_of(
            report,
            &condition.at("status"),
            &["False", "True", "Unknown"],
        );
    }
    if codes.is_set() && !conditions.is_blank() {
        let detail = "specifying both OnExitCodes and OnPodConditions is not supported";
        report.add(Reason::Invalid, rule, None, detail);
        report.clash(&[&codes, &conditions]);
    } else if !codes.is_set() && conditions.is_blank() {
        let detail = "specifying one of OnExitCodes and OnPodConditions is required";
        report.add(Reason::Invalid, rule, None, detail);
    }
}

fn exit_codes(report: &mut Report, codes: &Field, containers: &[Seen]) {
    let (operator, values) = (codes.at("operator"), codes.at("values"));
    listed_one_of(report, &operator, &["In", "NotIn"]);
    if let Some(name) = codes.get("containerName")
        && !containers.iter().any(|names| names.has(name.text()))
    {
        let detail = "must be one of the container or initContainer names in the pod template";
        report.invalid(&name, detail);
    }
    if values.is_blank() {
        report.invalid_pointer(&values, "at least one value is required");
    }
    report.max_items(&values, 255);
    let mut firsts = HashMap::new();
    for (position, code) in values.items().enumerate() {
        if operator.text() == "In" && code.int() == 0 {
            report.invalid(&code, "must not be 0 for the In operator");
        }
        let first = *firsts.entry(code.value).or_insert(position);
        if first != position {
            report.repeated(&values, "", position, first);
        }
    }
    if !values.value.items().is_sorted() {
        report.invalid(&values, "must be ordered");
    }
}

fn success_rule(report: &mut Report, rule: &Field, completions: i64) {
    let (listed, count) = (rule.at("succeededIndexes"), rule.at("succeededCount"));
    if !listed.is_set() && !count.is_set() {
        let detail = "at least one of succeededCount or succeededIndexes must be specified";
        report.required(rule, detail);
    }
    report.max_bytes(&listed, 64 * 1024);
    let total = indexes::check(report, &listed, "succeededIndexes", completions);
    if !count.is_set() {
        return;
    }
    report.non_negative(&count);
    at_most(
        report,
        &count,
        completions,
        " (the number of specified completions)",
    );
    if listed.is_set() {
        let ending = " (the number of indexes in the specified succeededIndexes field)";
        at_most(report, &count, total, ending);
    }
}
