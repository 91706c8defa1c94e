//! ReplicaSet, and ReplicationController, which came before it.

use super::{runs_for_ever, selector, status};
use crate::kinds::{Nature, Reason};
use crate::validation::builtin::{Validator, is_new_generation, name_by_tag, pod};
use crate::validation::common::labels;
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) const REPLICA_SET: Validator =
    Validator::new(replicated, counts);

pub(in crate::validation::builtin) const REPLICATION_CONTROLLER: Validator =
    Validator::new(controller, counts).rechecking_names();

fn counts(report: &mut Report, new: &Field, old: &Field) {
    status::replica_counts(report, new, old, &["fullyLabeledReplicas"]);
}

/// All of a ReplicaSet's rules, which a Deployment has too.
pub(super) fn replicated(report: &mut Report, new: &Field, old: &Field) {
    let (spec, template) = (new.at("spec"), new.at("spec.template"));
    labels::known_finalizers(report, new);
    report.all_non_negative(&spec, &["replicas", "minReadySeconds"]);
    selector(report, &spec.at("selector"), "deployment");
    if labels::selects_template(report, &spec) {
        pod::template(report, &template, old.at("spec.template").value);
        runs_for_ever(report, &template, "ReplicaSet");
    } else {
        report.invalid(&spec.at("selector"), "invalid label selector");
    }
    if old.is_set() {
        report.immutable(&spec.at("selector"), &old.at("spec.selector"));
    } else {
        pod::warn_of_name(report, new);
    }
    if is_new_generation(new, old) {
        pod::warn_of_template(report, &template);
    }
}

fn controller(report: &mut Report, new: &Field, old: &Field) {
    let (spec, template) = (new.at("spec"), new.at("spec.template"));
    let (selector, old_template) = (spec.at("selector"), old.at("spec.template"));
    if report.release().since(35) {
        name_by_tag(report);
    }
    labels::known_finalizers(report, new);
    report.all_non_negative(&spec, &["minReadySeconds", "replicas"]);
    report.require(&selector);
    if template.is_set() {
        let given = template.at("metadata.labels");
        if (selector.entries()).any(|(key, wanted)| given.value.get(key) != Some(wanted.value)) {
            labels::selector_misses(report, &given);
        }
        pod::template(report, &template, old_template.value);
        runs_for_ever(report, &template, "ReplicationController");
    } else {
        report.required(&template, "");
    }
    if !old.is_set() {
        pod::warn_of_name(report, new);
        return pod::warn_of_template(report, &template);
    }
    non_convertible(report, &selector, old);
    // The server looks at the template that is being replaced.
    if is_new_generation(new, old) {
        pod::warn_of_template(report, &old_template);
    }
}

/// Annotations from when a ReplicaSet could be read as a ReplicationController name the fields that
/// did not fit.
fn non_convertible(report: &mut Report, selector: &Field, old: &Field) {
    for (key, annotation) in old.at("metadata.annotations").entries() {
        match key.strip_prefix("non-convertible.kubernetes.io/") {
            Some(name) if !name.contains("selector") => {
                let (shown, detail) = (annotation.value.clone(), "unknown non-convertible field");
                report
                    .add(Reason::NotFound, &annotation, Some(shown), detail)
                    .field = name.into();
            }
            Some(_) if report.differs(selector, &old.at("spec.selector")) => {
                report.invalid_pointer(selector, "cannot update non-convertible selector");
                report.mark(Nature::Immutable);
            }
            _ => {}
        }
    }
}
