//! One `openAPIV3Schema`: which checks it gets, and which of them wait for others to pass.

use super::leniency::Leniency;
use super::nodes::was_sent_empty;
use super::rules::{RuleContext, validate_rules};
use super::{defaults, keywords, structural};
use crate::validation::{Field, Report};
use crate::value::Value;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub leniency: Leniency,
    /// The stored CRD, or `null`.
    pub old_definition: &'a Value,
    /// Whether the stored CRD has this very schema.
    pub is_unchanged: bool,
    /// Whether a version with this schema has the status subresource.
    pub has_status: bool,
}

pub(super) fn validate(report: &mut Report, root: &Field, context: Context) {
    let (start, leniency) = (report.count(), context.leniency);
    let needs_structure = !leniency.non_structural;
    let unreadable = structural::unreadable(root.value).filter(|_| needs_structure);
    let is_judged = needs_structure && unreadable.is_none();
    if is_judged {
        structural::validate(report, root);
        if report.count() == start {
            defaults::validate(report, root, leniency.unpruned_defaults);
        }
    }
    let rules = RuleContext {
        old_definition: context.old_definition,
        is_unchanged: context.is_unchanged,
        is_structural: is_judged && report.count() == start,
    };
    keywords::validate(report, root, leniency);
    validate_rules(report, root, rules);
    // These come last because, unlike other errors at the root, they keep no rule from compiling.
    if context.has_status {
        validate_root_with_status(report, root);
    }
    if root.at("nullable").is_true() {
        report.forbidden(&root.at("nullable"), "nullable cannot be true at the root");
    }
    // Most reasons for this have an error of their own, which says where.
    if let Some(complaint) = unreadable.filter(|_| report.count() == start) {
        report.invalid_as(root, "".into(), &complaint);
    }
}

/// A write to `status` is validated against that property alone, so the root may hold nothing that
/// would constrain it.
fn validate_root_with_status(report: &mut Report, root: &Field) {
    const ALLOWED: &str = "Description Type Format Title Maximum ExclusiveMaximum Minimum \
        ExclusiveMinimum MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf \
        Required Items Properties ExternalDocs Example XPreserveUnknownFields XValidations";
    // The server stops at the first fault, in this order.
    const CHECKED: &str = "id $schema $ref type nullable default enum maxProperties minProperties \
        allOf oneOf anyOf not additionalProperties patternProperties dependencies additionalItems \
        definitions x-kubernetes-embedded-resource x-kubernetes-int-or-string \
        x-kubernetes-list-map-keys x-kubernetes-list-type x-kubernetes-map-type";
    for keyword in CHECKED.split(' ') {
        let field = root.at(keyword);
        if keyword == "type" {
            if !matches!(field.text(), "" | "object") {
                return report.invalid(
                    &field,
                    "only \"object\" is allowed as the type at the root of the schema if the \
                     status subresource is enabled",
                );
            }
        } else if field.is_set() || was_sent_empty(report, &field) {
            let detail = format!(
                "only [{ALLOWED}] fields are allowed at the root of the schema if the status \
                 subresource is enabled"
            );
            let shown = Value::map([(keyword, field.value.clone())]);
            return report.invalid_as(&field.blaming(root), shown, &detail);
        }
    }
}
