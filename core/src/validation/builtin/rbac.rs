//! Roles and their bindings. Whether the writer may grant them is a matter of authorisation.

use crate::kinds::names;
use crate::validation::common::{declarative, labels};
use crate::validation::{Field, Report};
use crate::value::Value;

const GROUP: &str = "rbac.authorization.k8s.io";

fn is_namespaced(report: &Report) -> bool {
    !report.candidate.kind.name.starts_with("Cluster")
}

pub(super) fn role(report: &mut Report, role: &Field, old: &Field) {
    const SELECTORS: &str = "aggregationRule.clusterRoleSelectors";
    super::whole_generate_name(report, role);
    labels::known_finalizers(report, role);
    for one in role.at("rules").items() {
        rule(report, &one);
    }
    let selectors = role.at(SELECTORS);
    if role.at("aggregationRule").is_set() && selectors.is_blank() {
        let detail = "at least one clusterRoleSelector required if aggregationRule is non-nil";
        report.required(&selectors, detail);
    }
    let any_values = (old.at(SELECTORS).items())
        .any(|selector| report.would_fail(&|trial| labels::selector(trial, &selector)));
    for selector in selectors.items() {
        labels::lenient_selector(report, &selector, any_values);
        if labels::selects(selector.value, &Value::Null).is_none() {
            report.invalid_as(&selector, Value::Null, "invalid label selector.");
        }
    }
}

fn rule(report: &mut Report, rule: &Field) {
    let detail = "verbs must contain at least one value";
    declarative::require(report, &rule.at("verbs"), detail);
    let Some(urls) = rule.filled("nonResourceURLs") else {
        return groups_and_resources(report, rule);
    };
    if is_namespaced(report) {
        report.invalid(&urls, "namespaced rules cannot apply to non-resource URLs");
    }
    let of_resources = ["apiGroups", "resources", "resourceNames"];
    if of_resources.iter().any(|name| !rule.at(name).is_blank()) {
        let detail = "rules cannot apply to both regular resources and non-resource URLs";
        report.invalid(&urls, detail);
    }
}

/// A FlowSchema's rules have these too.
pub(super) fn groups_and_resources(report: &mut Report, rule: &Field) {
    for (name, noun) in [("apiGroups", "api group"), ("resources", "resource")] {
        if rule.at(name).is_blank() {
            let detail = format!("resource rules must supply at least one {noun}");
            report.required(&rule.at(name), &detail);
        }
    }
}

pub(super) fn binding(report: &mut Report, binding: &Field, old: &Field) {
    super::whole_generate_name(report, binding);
    labels::known_finalizers(report, binding);
    let role = binding.at("roleRef");
    report.one_of(&role.at("apiGroup"), &[GROUP]);
    let kinds: &[&str] = match is_namespaced(report) {
        true => &["Role", "ClusterRole"],
        false => &["ClusterRole"],
    };
    report.one_of(&role.at("kind"), kinds);
    report.required_form(&role.at("name"), names::path_segment);
    for one in binding.at("subjects").items() {
        subject(report, &one);
    }
    if old.is_set() {
        let detail = match report.release().since(37) {
            true => "field is immutable",
            false => "cannot change roleRef",
        };
        report.immutable_as(&role, &old.at("roleRef"), detail);
    }
}

fn subject(report: &mut Report, subject: &Field) {
    let (kind, name, group) = (
        subject.at("kind"),
        subject.at("name"),
        subject.at("apiGroup"),
    );
    report.require(&name);
    match kind.text() {
        "ServiceAccount" => {
            report.optional_form(&name, names::dns_subdomain);
            report.one_of(&group, &[""]);
            if !is_namespaced(report) {
                report.require(&subject.at("namespace"));
            }
        }
        "User" | "Group" => report.one_of(&group, &[GROUP]),
        _ => report.unsupported(&kind, &["ServiceAccount", "User", "Group"]),
    }
}
