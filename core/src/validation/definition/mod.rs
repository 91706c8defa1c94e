//! The validation of a CustomResourceDefinition itself.

mod conversion;
mod defaults;
mod keywords;
mod leniency;
mod lists;
mod names;
mod nodes;
mod rules;
mod schema;
mod selectable;
mod structural;
mod versions;
mod warnings;

use super::{Field, Report};
use leniency::is_established;

pub(super) fn validate(report: &mut Report, new: &Field, old: &Field) {
    let (spec, old_spec) = (new.at("spec"), old.at("spec"));
    if !old.is_set() {
        names::validate_object_name(report, new);
    }
    names::validate_group(report, &spec.at("group"));
    report.required_one_of(&spec.at("scope"), &["Cluster", "Namespaced"]);
    versions::validate(report, &spec, old.value);
    let given_names = spec.at("names");
    report.require_all(&given_names, &["plural", "singular", "kind", "listKind"]);
    names::validate_names(report, &given_names);
    conversion::validate(report, &spec, old.value);
    if old.is_set() {
        // Stored objects are filed under these, and the last two make up the CRD's own name.
        let fixed = ["scope", "names.kind", "group", "names.plural"];
        for name in &fixed[if is_established(old.value) { 0 } else { 2 }..] {
            report.immutable(&spec.at(name), &old_spec.at(name));
        }
    }
    validate_status(report, new, old);
    versions::validate_stored(report, &new.at("status.storedVersions"), &spec);
    names::validate_approval(report, new, old);
    let preserves = spec.at("preserveUnknownFields");
    if preserves.is_true() && !old_spec.at("preserveUnknownFields").is_true() {
        report.invalid(
            &preserves,
            "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in \
             spec.versions[*].schema instead",
        );
    }
    warnings::warn(report, &spec, &old_spec);
}

pub(super) fn validate_status(report: &mut Report, new: &Field, _: &Field) {
    names::validate_names(report, &new.at("status.acceptedNames"));
}
