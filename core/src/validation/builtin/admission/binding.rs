//! The bindings of validating and mutating admission policies.

use super::{is_mutating, matching, reserved_name};
use crate::kinds::names;
use crate::validation::common::{declarative, labels, lists};
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) fn binding(report: &mut Report, binding: &Field, old: &Field) {
    reserved_name(report, binding, old);
    let spec = binding.at("spec");
    report.required_form(&spec.at("policyName"), names::dns_subdomain);
    if let Some(reference) = spec.get("paramRef") {
        parameters(report, &reference);
    }
    if let Some(resources) = spec.get("matchResources") {
        matching::resources(report, &resources);
    }
    if !is_mutating(report) {
        actions(report, &spec.at("validationActions"));
    }
}

fn parameters(report: &mut Report, reference: &Field) {
    let (name, selector) = (reference.at("name"), reference.at("selector"));
    report.form(&name, names::path_segment);
    labels::selector(report, &selector);
    if name.is_blank() && !selector.is_set() {
        report.required(reference, "one of name or selector must be specified");
    } else if !name.is_blank() && selector.is_set() {
        for member in [&name, &selector] {
            report.forbidden(member, "name and selector are mutually exclusive");
            report.clash(&[&name, &selector]);
        }
    }
    report.required_one_of(&reference.at("parameterNotFoundAction"), &["Deny", "Allow"]);
}

fn actions(report: &mut Report, actions: &Field) {
    declarative::require(
        report,
        actions,
        "at least one validation action is required",
    );
    for action in actions.items() {
        report.one_of(&action, &["Audit", "Deny", "Warn"]);
    }
    report.unique(actions, "");
    if lists::has(actions, "Deny") && lists::has(actions, "Warn") {
        let detail = "must not contain both Deny and Warn (repeating the same validation failure \
                      information in the API response and headers serves no purpose)";
        report.invalid(actions, detail);
    }
}
