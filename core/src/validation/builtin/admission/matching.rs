//! Which requests a webhook or a policy sees.

use super::{expression, is_mutating};
use crate::cel::PolicyScope;
use crate::kinds::names;
use crate::validation::common::{labels, lists};
use crate::validation::{Field, Report, Seen};

pub(super) const MATCH_POLICIES: &[&str] = &["Equivalent", "Exact"];
pub(super) const SELECTORS: [&str; 2] = ["namespaceSelector", "objectSelector"];

/// A policy's `matchConstraints`, or a binding's `matchResources`.
pub(super) fn resources(report: &mut Report, matching: &Field) {
    report.one_of(&matching.at("matchPolicy"), MATCH_POLICIES);
    for name in SELECTORS {
        labels::selector(report, &matching.at(name));
    }
    let (included, excluded) = (
        matching.at("resourceRules"),
        matching.at("excludeResourceRules"),
    );
    for one in included.items().chain(excluded.items()) {
        let objects = one.at("resourceNames");
        for name in objects.items() {
            report.form(&name, names::path_segment);
        }
        report.unique(&objects, "");
        rule(report, &one);
    }
    if !is_mutating(report) {
        return;
    }
    // A deletion has nothing to mutate. Here the server's path has no positions.
    for one in included.items() {
        for operation in one.named("").at("operations").items() {
            report.one_of(&operation.named(""), &["*", "CONNECT", "CREATE", "UPDATE"]);
        }
    }
}

pub(super) fn rule(report: &mut Report, rule: &Field) {
    for (name, noun) in [
        ("operations", "operations"),
        ("apiGroups", "API groups"),
        ("apiVersions", "API versions"),
    ] {
        report.require(&rule.at(name));
        lists::lone_wildcard(report, &rule.at(name), noun);
    }
    for operation in rule.at("operations").items() {
        report.one_of(&operation, &["*", "CONNECT", "CREATE", "DELETE", "UPDATE"]);
    }
    for version in rule.at("apiVersions").items() {
        report.require(&version);
    }
    resource_patterns(report, &rule.at("resources"));
    report.optional_one_of(&rule.at("scope"), &["*", "Cluster", "Namespaced"]);
}

/// No pattern may name what a wildcard covers. With subresources, the server sees that only if the
/// wildcard comes first.
fn resource_patterns(report: &mut Report, patterns: &Field) {
    report.require(patterns);
    let (mut whole_resources, mut whole_subresources) = (Seen::default(), Seen::default());
    let mut last_plain = "*";
    for pattern in patterns.items() {
        let text = pattern.text();
        if !report.require(&pattern) {
            continue;
        }
        let Some((resource, subresource)) = text.split_once('/') else {
            last_plain = text;
            continue;
        };
        if whole_resources.has(resource) {
            let detail = format!("if '{resource}/*' is present, must not specify {text}");
            report.invalid(&pattern, &detail);
        }
        if whole_subresources.has(subresource) {
            let detail = format!("if '*/{subresource}' is present, must not specify {text}");
            report.invalid(&pattern, &detail);
        }
        if subresource == "*" {
            whole_resources.repeat(resource, 0);
        }
        if resource == "*" {
            whole_subresources.repeat(subresource, 0);
        }
    }
    if patterns.len() > 1 && lists::has(patterns, "*/*") {
        let detail = "if '*/*' is present, must not specify other resources";
        report.invalid(patterns, detail);
    }
    if last_plain != "*" && lists::has(patterns, "*") {
        let detail = "if '*' is present, must not specify other resources without subresources";
        report.invalid(patterns, detail);
    }
}

pub(super) fn conditions(report: &mut Report, conditions: &Field, has_params: bool) {
    let scope = PolicyScope {
        has_params,
        has_authorizer: true,
        ..PolicyScope::default()
    };
    report.max_items(conditions, 64);
    for condition in conditions.items() {
        expression::trimmed(report, &condition.at("expression"), scope, &["bool"]);
        if report.require(&condition.at("name")) {
            report.qualified_name(&condition.at("name"));
        }
    }
    lists::unique_names(report, conditions);
}
