//! Webhook configurations, admission policies and their bindings.

pub(super) mod binding;
mod expression;
mod matching;
pub(super) mod policy;
pub(super) mod webhook;

use crate::release::Gate;
use crate::validation::{Field, Report};

const FAILURE_POLICIES: &[&str] = &["Fail", "Ignore"];
const REINVOCATION_POLICIES: &[&str] = &["IfNeeded", "Never"];

fn is_mutating(report: &Report) -> bool {
    report.candidate.kind.name.starts_with("Mutating")
}

/// Some names are kept for the configurations that a server reads from its own files.
fn reserved_name(report: &mut Report, object: &Field, old: &Field) {
    let name = object.at("metadata.name");
    if !report.release().since(36) || !name.text().ends_with(".static.k8s.io") {
        return;
    }
    let text = "names ending with \".static.k8s.io\" are reserved for static manifest-based \
                configurations and cannot be managed via the API";
    if !old.is_set() && report.is_on(Gate::ManifestBasedAdmissionControlConfig) {
        report.invalid(&name, text);
    } else {
        report.warn(&name, text);
    }
}
