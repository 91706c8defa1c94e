//! Namespaces and ServiceAccounts, which are little more than their metadata.

use crate::validation::common::labels;
use crate::validation::{Field, Report};

pub(super) fn namespace(report: &mut Report, namespace: &Field, _: &Field) {
    labels::known_finalizers(report, namespace);
    for finalizer in namespace.at("spec.finalizers").items() {
        let finalizer = finalizer.named("");
        report.qualified_name(&finalizer);
        labels::known_finalizer(report, &finalizer);
    }
}

pub(super) fn status(report: &mut Report, namespace: &Field, _: &Field) {
    labels::known_finalizers(report, namespace);
    let phase = namespace.at("status.phase").named("status.Phase");
    let is_deleted = namespace.at("metadata.deletionTimestamp").is_set();
    let detail = match (is_deleted, phase.text()) {
        (false, "Active") | (true, "Terminating") => return,
        (false, _) => "may only be 'Active' if `deletionTimestamp` is empty",
        (true, _) => "may only be 'Terminating' if `deletionTimestamp` is not empty",
    };
    report.invalid(&phase, detail);
}

pub(super) fn service_account(report: &mut Report, account: &Field, old: &Field) {
    const ENFORCE: &str = "kubernetes.io/enforce-mountable-secrets";
    labels::known_finalizers(report, account);
    let annotations = account.at("metadata.annotations");
    let annotation = annotations.key(ENFORCE);
    if annotation.is_set() && !old.at("metadata.annotations").key(ENFORCE).is_set() {
        let text =
            "deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets";
        report.warn(&annotation, text);
    }
}
