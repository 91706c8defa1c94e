//! Validating and mutating webhook configurations.

use super::matching::{self, MATCH_POLICIES, SELECTORS};
use super::{FAILURE_POLICIES, REINVOCATION_POLICIES, reserved_name};
use crate::kinds::names;
use crate::release::Gate;
use crate::validation::common::client_config::client_config;
use crate::validation::common::{labels, lists};
use crate::validation::{Field, Report, Seen};

const NO_SIDE_EFFECTS: &[&str] = &["None", "NoneOnDryRun"];

/// What an update may keep because the old object, written through `v1beta1`, has it.
struct Leniency {
    any_side_effects: bool,
    any_versions: bool,
    any_values: bool,
}

impl Leniency {
    fn of(report: &Report, old: &Field) -> Leniency {
        let any = |has: &dyn Fn(&Field) -> bool| old.items().any(|hook| has(&hook));
        Leniency {
            any_side_effects: any(&|hook| {
                !NO_SIDE_EFFECTS.contains(&hook.at("sideEffects").text())
            }),
            any_versions: any(&|hook| {
                let versions = hook.at("admissionReviewVersions");
                !versions.is_blank() && !has_known_version(&versions)
            }),
            any_values: any(&|hook| report.would_fail(&|trial| selectors(trial, hook, false))),
        }
    }
}

pub(in crate::validation::builtin) fn configuration(
    report: &mut Report,
    configuration: &Field,
    old: &Field,
) {
    reserved_name(report, configuration, old);
    let (hooks, old) = (configuration.at("webhooks"), old.at("webhooks"));
    let leniency = Leniency::of(report, &old);
    let has_same_conditions = hooks.len() == old.len()
        && (hooks.items().zip(old.items()))
            .all(|(new, old)| new.value["matchConditions"] == old.value["matchConditions"]);
    for hook in hooks.items() {
        webhook(report, &hook, &leniency);
        if !has_same_conditions {
            matching::conditions(report, &hook.at("matchConditions"), false);
        }
    }
    if lists::repeats(&old, &["name"]).is_empty() {
        lists::unique_names(report, &hooks);
    }
}

fn webhook(report: &mut Report, hook: &Field, leniency: &Leniency) {
    name(report, &hook.at("name"));
    for rule in hook.at("rules").items() {
        matching::rule(report, &rule);
        warn_of_reviews(report, &rule);
    }
    report.optional_one_of(&hook.at("failurePolicy"), FAILURE_POLICIES);
    report.optional_one_of(&hook.at("matchPolicy"), MATCH_POLICIES);
    let effects = hook.at("sideEffects");
    let classes = match leniency.any_side_effects {
        true => &["None", "NoneOnDryRun", "Some", "Unknown"],
        false => NO_SIDE_EFFECTS,
    };
    if !effects.is_set() {
        let detail = format!("must specify one of {}", classes.join(", "));
        report.required(&effects, &detail);
    }
    report.optional_one_of(&effects, classes);
    let timeout = hook.at("timeoutSeconds");
    if !(1..=30).contains(&timeout.int()) {
        let detail = "the timeout value must be between 1 and 30 seconds";
        report.invalid_int(&timeout, detail);
    }
    selectors(report, hook, leniency.any_values);
    report.optional_one_of(&hook.at("reinvocationPolicy"), REINVOCATION_POLICIES);
    client_config(report, &hook.at("clientConfig"));
    let versions = hook.at("admissionReviewVersions");
    review_versions(report, &versions, leniency.any_versions);
}

fn selectors(report: &mut Report, hook: &Field, any_values: bool) {
    for name in SELECTORS {
        labels::lenient_selector(report, &hook.at(name), any_values);
    }
}

fn name(report: &mut Report, name: &Field) {
    if !report.require(name) {
        return;
    }
    let complaints = names::dns_subdomain(name.text());
    if !complaints.is_empty() {
        report.invalid(name, &complaints.join(","));
    } else if name.text().split('.').count() < 3 {
        let detail = "should be a domain with at least three segments separated by dots";
        report.invalid(name, detail);
    }
}

fn has_known_version(versions: &Field) -> bool {
    lists::has(versions, "v1") || lists::has(versions, "v1beta1")
}

fn review_versions(report: &mut Report, versions: &Field, any_versions: bool) {
    if versions.is_blank() {
        return report.required(versions, "must specify one of v1, v1beta1");
    }
    let mut seen = Seen::default();
    for version in versions.items() {
        match seen.repeat(version.text(), 0) {
            Some(_) => report.invalid(&version, "duplicate version"),
            None => report.form(&version, names::dns_1035_label),
        }
    }
    if !any_versions && !has_known_version(versions) {
        report.invalid(versions, "must include at least one of v1, v1beta1");
    }
}

/// No webhook sees the reviews that authentication and authorisation rest on.
fn warn_of_reviews(report: &mut Report, rule: &Field) {
    let (groups, resources) = (rule.at("apiGroups"), rule.at("resources"));
    if !report.is_on(Gate::ExcludeAdmissionWebhookVirtualResources) || lists::has(&resources, "*") {
        return;
    }
    for (group, resource) in [
        ("authentication.k8s.io", "selfsubjectreviews"),
        ("authentication.k8s.io", "tokenreviews"),
        ("authorization.k8s.io", "localsubjectaccessreviews"),
        ("authorization.k8s.io", "selfsubjectaccessreviews"),
        ("authorization.k8s.io", "selfsubjectrulesreviews"),
        ("authorization.k8s.io", "subjectaccessreviews"),
    ] {
        if lists::has(&groups, group) && lists::has(&resources, resource) {
            let text = format!(
                "{resource}.{group} is excluded from admission webhooks; this rule will have no \
                 effect"
            );
            report.warn(rule, &text);
        }
    }
}
