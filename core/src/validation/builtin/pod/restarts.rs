//! A container's own restart policy and rules.

use super::{Pod, any_container, is_sidecar};
use crate::release::Gate;
use crate::validation::{Field, Report};
use crate::value::Value;

const RESTART_ALL: &str = "RestartAllContainers";
const NEEDS_POLICY: &str = "must specify restartPolicy when restart rules are used";

/// Whether containers may have policies of their own, given the old spec.
pub(super) fn allows_rules(report: &Report, old: &Value) -> bool {
    let has_policy = |container: &Value| !container["restartPolicy"].is_null();
    let is_used = |init: &Value| {
        has_policy(init) && !is_sidecar(init) || !init["restartPolicyRules"].is_null()
    };
    report.is_on(Gate::ContainerRestartRules)
        || old["containers"].items().iter().any(has_policy)
        || old["initContainers"].items().iter().any(is_used)
}

pub(super) fn allows_restarting_all(report: &Report, old: &Value) -> bool {
    let is_used = |init: &Value| is_sidecar(init) && !init["restartPolicyRules"].is_null();
    report.is_on(Gate::RestartAllContainersOnContainerExits)
        || report.release().since(35)
            && (may_restart_all(old) || old["initContainers"].items().iter().any(is_used))
}

pub(super) fn may_restart_all(spec: &Value) -> bool {
    any_container(spec, &|container| {
        let rules = container["restartPolicyRules"].items();
        rules
            .iter()
            .any(|rule| rule["action"].text() == RESTART_ALL)
    })
}

/// Whether the kubelet starts a container again after it has exited with this code.
pub(super) fn is_restarted(report: &Report, spec: &Value, container: &Value, code: &Value) -> bool {
    let applies = |rule: &&Value| {
        let is_listed = rule["exitCodes"]["values"].items().contains(code);
        rule["exitCodes"]["operator"].text() == if is_listed { "In" } else { "NotIn" }
    };
    let rule = container["restartPolicyRules"].items().iter().find(applies);
    let is_ruled = rule.is_some_and(|rule| {
        rule["action"].text() != RESTART_ALL
            || report.is_on(Gate::RestartAllContainersOnContainerExits)
    });
    let policy = container.get("restartPolicy");
    is_ruled || policy_restarts(policy.unwrap_or(&spec["restartPolicy"]), code)
}

pub(super) fn policy_restarts(policy: &Value, code: &Value) -> bool {
    match policy.text() {
        "Never" => false,
        "OnFailure" => code.as_i64().is_some_and(|code| code != 0),
        _ => true,
    }
}

pub(super) fn of_container(report: &mut Report, pod: &Pod, container: &Field) {
    let policy = container.at("restartPolicy");
    if !policy.is_set() && container.get("restartPolicyRules").is_none() {
        return;
    }
    if allows_rules(report, pod.old) {
        policy_and_rules(report, pod, container);
    } else if policy.is_set() {
        report.forbidden(&policy, "may not be set for non-init containers");
    }
}

pub(super) fn of_init_container(report: &mut Report, pod: &Pod, container: &Field) {
    let policy = container.at("restartPolicy");
    let rules = container.at("restartPolicyRules");
    if !policy.is_set() {
        if !rules.is_blank() && report.release().since(35) {
            report.required(&policy, NEEDS_POLICY);
        }
    } else if !allows_rules(report, pod.old) {
        report.one_of(&policy, &["Always"]);
    } else if !is_sidecar(container.value) || allows_restarting_all(report, pod.old) {
        policy_and_rules(report, pod, container);
    } else if !rules.is_blank() {
        let detail =
            "restartPolicyRules are not allowed for init containers with restart policy Always";
        report.forbidden(&rules, detail);
        report.clash(&[&policy, &rules]);
    }
}

fn policy_and_rules(report: &mut Report, pod: &Pod, container: &Field) {
    let policy = container.at("restartPolicy");
    let rules = container.at("restartPolicyRules");
    if !policy.is_set() && !rules.is_blank() {
        report.required(&policy, NEEDS_POLICY);
    }
    report.optional_one_of(&policy, &["Always", "Never", "OnFailure"]);
    at_most(report, &rules, 20);
    let may_restart_all = !rules.is_blank() && allows_restarting_all(report, pod.old);
    for rule in rules.items() {
        let action = rule.at("action");
        if may_restart_all && report.release().since(36) {
            report.one_of(&action, &["Restart", RESTART_ALL]);
        } else if !may_restart_all || action.text() != RESTART_ALL {
            report.one_of(&action, &["Restart"]);
        }
        let codes = rule.at("exitCodes");
        if codes.is_set() {
            report.one_of(&codes.at("operator"), &["In", "NotIn"]);
            at_most(report, &codes.at("values"), 255);
        } else {
            report.required(&codes, "must be specified");
        }
    }
}

/// Until 1.36 the server words this limit as one of bytes.
fn at_most(report: &mut Report, list: &Field, max: usize) {
    if report.release().since(36) {
        report.max_items(list, max);
    } else if list.len() > max {
        report.too_long(list, max);
    }
}
