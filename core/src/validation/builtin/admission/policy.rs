//! Validating and mutating admission policies.

use super::{
    FAILURE_POLICIES, REINVOCATION_POLICIES, expression, is_mutating, matching, reserved_name,
};
use crate::cel::{PolicyScope, PolicyVariables};
use crate::kinds::names;
use crate::validation::common::conditions;
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) fn policy(report: &mut Report, policy: &Field, old: &Field) {
    reserved_name(report, policy, old);
    let (spec, old) = (policy.at("spec"), old.at("spec"));
    report.one_of(&spec.at("failurePolicy"), FAILURE_POLICIES);
    if let Some(kind) = spec.get("paramKind") {
        parameter_kind(report, &kind);
    }
    let constraints = spec.at("matchConstraints");
    if report.require(&constraints) {
        matching::resources(report, &constraints);
        report.require(&constraints.at("resourceRules"));
    }
    let mut scope = PolicyScope {
        has_params: spec.at("paramKind").is_set(),
        has_authorizer: true,
        ..PolicyScope::default()
    };
    let is_same = |name| spec.value[name] == old.value[name];
    if !is_same("paramKind") || !is_same("matchConditions") {
        matching::conditions(report, &spec.at("matchConditions"), scope.has_params);
    }
    let mut variables = PolicyVariables::default();
    for one in spec.at("variables").items() {
        variable(report, &one, scope, &mut variables);
    }
    if is_mutating(report) || spec.at("variables").is_set() {
        scope.variables = Some(&variables);
    }
    if is_mutating(report) {
        scope.has_patch_types = true;
        mutations(report, &spec, scope);
    } else {
        validations(report, &spec, scope);
    }
}

fn parameter_kind(report: &mut Report, reference: &Field) {
    let (api_version, kind) = (reference.at("apiVersion"), reference.at("kind"));
    let refuse = |report: &mut Report, part: &str, complaints: Vec<String>| {
        if !complaints.is_empty() {
            report.invalid_as(&api_version, part.into(), &complaints.join(","));
        }
    };
    let text = api_version.text();
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    if version.contains('/') {
        let detail = format!("unexpected GroupVersion string: {text}");
        report.invalid(&api_version, &detail);
    } else if report.require(&api_version) {
        if !group.is_empty() {
            refuse(report, group, names::dns_subdomain(group));
        }
        if version.is_empty() {
            report.invalid(&api_version, "version must be specified");
        } else {
            refuse(report, version, names::dns_1035_label(version));
        }
    }
    let complaints = names::dns_1035_label(&kind.text().to_ascii_lowercase());
    if report.require(&kind) && !complaints.is_empty() {
        let detail = format!(
            "may have mixed case, but should otherwise match: {}",
            complaints.join(",")
        );
        report.invalid(&kind, &detail);
    }
}

/// Demands more than white space, and says whether that is so.
fn is_specified(report: &mut Report, parent: &Field, name: &str) -> bool {
    let field = parent.at(name);
    let is_blank = field.text().trim().is_empty();
    if is_blank {
        report.required(&field, &format!("{name} is not specified"));
    }
    !is_blank
}

fn variable(
    report: &mut Report,
    variable: &Field,
    scope: PolicyScope,
    earlier: &mut PolicyVariables,
) {
    let name = variable.at("name");
    if is_specified(report, variable, "name") && !expression::is_identifier(name.text()) {
        report.invalid(&name, "must be a valid CEL identifier");
    }
    if is_specified(report, variable, "expression") {
        let (source, variables) = (variable.at("expression"), Some(&*earlier));
        let output = expression::compile(report, source.text(), PolicyScope { variables, ..scope });
        expression::judge(report, &source, &output, &[]);
        earlier.add(name.text(), &output);
    }
}

fn validations(report: &mut Report, spec: &Field, scope: PolicyScope) {
    let (validations, annotations) = (spec.at("validations"), spec.at("auditAnnotations"));
    if validations.is_blank() && annotations.is_blank() {
        let detail = "validations or auditAnnotations must contain at least one item";
        report.required(&validations, detail);
        report.required(&annotations, detail);
    }
    for one in validations.items() {
        validation(report, &one, scope);
    }
    if annotations.len() > 20 {
        report.invalid(&annotations, "must not have more than 20 auditAnnotations");
    }
    for one in annotations.items() {
        audit_annotation(report, &one, scope);
    }
    report.unique(&annotations, "key");
}

fn validation(report: &mut Report, validation: &Field, scope: PolicyScope) {
    if is_specified(report, validation, "expression") {
        expression::check(report, &validation.at("expression"), scope, &["bool"]);
    }
    let (computed, message) = (validation.at("messageExpression"), validation.at("message"));
    for text in [&computed, &message] {
        if !text.is_blank() && text.text().trim().is_empty() {
            report.invalid(text, "must be non-empty if specified");
        }
    }
    if !computed.text().trim().is_empty() {
        let scope = PolicyScope {
            has_authorizer: false,
            ..scope
        };
        expression::check(report, &computed, scope, &["string"]);
    }
    if message.text().trim().contains(['\n', '\r']) {
        report.invalid(&message, "must not contain line breaks");
    }
    report.optional_one_of(
        &validation.at("reason"),
        &["Forbidden", "Invalid", "RequestEntityTooLarge"],
    );
}

fn audit_annotation(report: &mut Report, annotation: &Field, scope: PolicyScope) {
    let policy_name = report.candidate.new["metadata"]["name"].text();
    let (key, value) = (annotation.at("key"), annotation.at("valueExpression"));
    if policy_name.is_empty() {
        report.invalid(&key, "requires metadata.name be non-empty");
    } else {
        report.qualified_name(&key.with(&format!("{policy_name}/{}", key.text()).into()));
    }
    if value.text().trim().len() > 5120 {
        report.required(&value, "must not exceed 5120 bytes in length");
    } else if is_specified(report, annotation, "valueExpression") {
        let output = expression::compile(report, value.text().trim(), scope);
        expression::judge(report, &value, &output, &["string", "null_type"]);
    }
}

fn mutations(report: &mut Report, spec: &Field, scope: PolicyScope) {
    let mutations = spec.at("mutations");
    if mutations.is_blank() {
        report.required(&mutations, "mutations must contain at least one item");
    }
    for one in mutations.items() {
        mutation(report, &one, scope);
    }
    report.required_one_of(&spec.at("reinvocationPolicy"), REINVOCATION_POLICIES);
}

fn mutation(report: &mut Report, mutation: &Field, scope: PolicyScope) {
    let kind = mutation.at("patchType");
    let (wanted, other, gives): (_, _, expression::Wanted) = match kind.text() {
        "ApplyConfiguration" => ("applyConfiguration", "jsonPatch", &["Object"]),
        "JSONPatch" => ("jsonPatch", "applyConfiguration", &["list(JSONPatch)"]),
        _ => return report.required_one_of(&kind, &["ApplyConfiguration", "JSONPatch"]),
    };
    let when = format!("be specified when patchType is {}", kind.text());
    match mutation.get(wanted) {
        Some(patch) => expression::trimmed(report, &patch.at("expression"), scope, gives),
        None => report.required(&mutation.at(wanted), &format!("must {when}")),
    }
    if let Some(patch) = mutation.get(other) {
        let shown = format!("{{{other}}}").into();
        report.invalid_as(&patch, shown, &format!("must not {when}"));
    }
}

pub(in crate::validation::builtin) fn status(report: &mut Report, policy: &Field, _: &Field) {
    for warning in policy.at("status.typeChecking.expressionWarnings").items() {
        report.require(&warning.at("warning"));
        let reference = warning.at("fieldRef");
        if reference.text().trim().is_empty() {
            report.required(&reference, "");
        } else if !is_plain_path(reference.text().trim()) {
            report.not_checked(&reference, "whether it is a JSONPath");
        }
    }
    conditions::conditions(report, &policy.at("status.conditions"));
}

/// Names and positions, as in `spec.validations[0].expression`, which is all that the server's own
/// controller writes.
fn is_plain_path(path: &str) -> bool {
    path.split('.').all(|step| {
        let (name, position) = step.split_once('[').unwrap_or((step, "0]"));
        let digits = position.strip_suffix(']').unwrap_or_default();
        names::is_made_of(name, b"")
            && name.starts_with(|first: char| first.is_ascii_alphabetic())
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && digits.parse::<u32>().is_ok()
    })
}
