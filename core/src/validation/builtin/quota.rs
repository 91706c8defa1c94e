//! ResourceQuotas.

use std::collections::HashSet;

use crate::kinds::Nature;
use crate::validation::common::{in_memory, labels, resources};
use crate::validation::{Field, Report};
use crate::value::Value;

const OPPOSITES: [[&str; 2]; 2] = [
    ["BestEffort", "NotBestEffort"],
    ["Terminating", "NotTerminating"],
];

pub(super) fn quota(report: &mut Report, quota: &Field, old: &Field) {
    labels::known_finalizers(report, quota);
    let spec = quota.at("spec");
    let (hard, scopes) = (spec.at("hard"), spec.at("scopes"));
    amounts(report, &hard);
    let limited: Vec<&str> = (hard.entries().map(|(name, _)| name))
        .filter(|name| resources::is_standard_for_quota(name))
        .collect();
    let named: HashSet<&Value> = scopes.value.items().iter().collect();
    if named.iter().any(|scope| !is_scope(scope.text())) {
        report.invalid(&scopes, "unsupported scope");
        report.choice(&SCOPES);
    }
    if named.iter().any(|scope| !covers(scope.text(), &limited)) {
        report.invalid(&scopes, "unsupported scope applied to resource");
    }
    if has_opposites(&named) {
        report.invalid(&scopes, "conflicting scopes");
    }
    selector(report, &spec, &limited);
    if !old.is_set() {
        warnings(report, &hard);
    } else if named != old.value["spec"]["scopes"].items().iter().collect() {
        let shown = in_memory::value(report, &scopes);
        report.invalid_as(&scopes, shown, "field is immutable");
        report.mark(Nature::Immutable);
    }
}

pub(super) fn status(report: &mut Report, quota: &Field, _: &Field) {
    labels::known_finalizers(report, quota);
    amounts(report, &quota.at("status.hard"));
    amounts(report, &quota.at("status.used"));
}

fn amounts(report: &mut Report, list: &Field) {
    for (name, amount) in list.entries() {
        resources::name(report, name, &amount);
        if !name.contains('/') && !resources::is_standard_for_quota(name) {
            let detail = "must be a standard resource for quota";
            report.invalid_as(&amount, name.into(), detail);
        }
        resources::amount(report, name, &amount);
    }
}

const SCOPES: [&str; 7] = [
    "BestEffort",
    "NotBestEffort",
    "Terminating",
    "NotTerminating",
    "CrossNamespacePodAffinity",
    "PriorityClass",
    "VolumeAttributesClass",
];

/// A scope that a pod is in or not, with no value to compare.
fn is_plain_scope(scope: &str) -> bool {
    is_scope(scope) && !matches!(scope, "PriorityClass" | "VolumeAttributesClass")
}

fn is_scope(scope: &str) -> bool {
    SCOPES.contains(&scope)
}

/// Whether a quota with this scope can count each of these standard resources.
fn covers(scope: &str, limited: &[&str]) -> bool {
    let countable: &[&str] = match scope {
        "BestEffort" => &["pods"],
        "VolumeAttributesClass" => &["persistentvolumeclaims", "requests.storage"],
        _ if !is_scope(scope) => return true,
        _ => &[
            "pods",
            "cpu",
            "memory",
            "limits.cpu",
            "limits.memory",
            "requests.cpu",
            "requests.memory",
        ],
    };
    limited.iter().all(|name| countable.contains(name))
}

fn has_opposites(scopes: &HashSet<&Value>) -> bool {
    let has = |scope: &&str| scopes.contains(&Value::from(*scope));
    OPPOSITES.iter().any(|pair| pair.iter().all(has))
}

/// The server's paths leave out the position of an expression.
fn selector(report: &mut Report, spec: &Field, limited: &[&str]) {
    let selector = spec.at("scopeSelector");
    let expressions = selector.at("matchExpressions");
    for expression in expressions.items() {
        requirement(report, &expression.named(""));
    }
    let named = expressions.value.items().iter();
    let named: HashSet<&Value> = named.map(|one| &one["scopeName"]).collect();
    if named.iter().any(|scope| !covers(scope.text(), limited)) {
        let detail = "unsupported scope applied to resource";
        report.invalid_as(&expressions, selector.value.clone(), detail);
    }
    if has_opposites(&named) {
        let shown = in_memory::value(report, &spec.at("scopes"));
        report.invalid_as(&expressions, shown, "conflicting scopes");
    }
}

fn requirement(report: &mut Report, expression: &Field) {
    let (scope, operator) = (expression.at("scopeName"), expression.at("operator"));
    if !is_scope(scope.text()) {
        report.invalid(&scope, "unsupported scope");
        report.choice(&SCOPES);
    }
    if is_plain_scope(scope.text()) && operator.text() != "Exists" {
        let detail = "must be 'Exists' when scope is any of ResourceQuotaScopeTerminating, \
                      ResourceQuotaScopeNotTerminating, ResourceQuotaScopeBestEffort, \
                      ResourceQuotaScopeNotBestEffort or \
                      ResourceQuotaScopeCrossNamespacePodAffinity";
        report.invalid(&operator, detail);
    }
    let values = expression.at("values");
    match (operator.text(), values.len()) {
        ("In" | "NotIn", 0) => report.required(
            &values,
            "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector",
        ),
        ("Exists" | "DoesNotExist", 1..) => report.invalid(
            &values,
            "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector",
        ),
        ("In" | "NotIn" | "Exists" | "DoesNotExist", _) => {}
        _ => {
            report.invalid(&operator, "not a valid selector operator");
            report.choice(&["In", "NotIn", "Exists", "DoesNotExist"]);
        }
    }
}

fn warnings(report: &mut Report, hard: &Field) {
    if !report.release().since(35) {
        return;
    }
    for resource in ["cpu", "memory", "ephemeral-storage"] {
        let (mut of_request, of_limit) =
            (format!("requests.{resource}"), format!("limits.{resource}"));
        if !hard.key(&of_request).is_set() && resource != "ephemeral-storage" {
            of_request = resource.into();
        }
        let (request, limit) = (hard.key(&of_request), hard.key(&of_limit));
        if request.is_set() && limit.is_set() && resources::compare(&request, &limit).is_gt() {
            let text = format!(
                "ResourceQuota {of_request} ({}) should be less than {of_limit} ({})",
                request.text(),
                limit.text()
            );
            report.advise(&request, text);
        }
    }
}
