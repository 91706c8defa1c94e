//! The kinds Pod and PodTemplate.

use super::{Pod, annotations, containers, spec, status, update, warnings};
use crate::validation::builtin::{Validator, is_new_generation};
use crate::validation::common::labels;
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) const POD: Validator =
    Validator::new(pod, status::check).rechecking_names();

pub(in crate::validation::builtin) const POD_TEMPLATE: Validator =
    Validator::without_status(pod_template);

fn pod(report: &mut Report, new: &Field, old: &Field) {
    let (annotations, spec) = (new.at("metadata.annotations"), new.at("spec"));
    labels::known_finalizers(report, new);
    annotations::check(report, &annotations, spec.value, old.value);
    let pod = Pod {
        spec: &spec,
        old: &old.value["spec"],
        metadata: &new.value["metadata"],
        claims: None,
    };
    spec::check(report, &pod);
    tokens_need_account(report, &spec);
    if report.release().since(37) {
        report.non_negative(&spec.at("terminationGracePeriodSeconds"));
    }
    for list in ["containers", "initContainers"] {
        for container in spec.at(list).items() {
            containers::untrimmed_image(report, &container);
        }
    }
    if old.is_set() {
        annotations::unchanged(report, &annotations, old.at("metadata.annotations").value);
        return update::check(report, &spec, &old.at("spec"));
    }
    report.forbid_all(&spec, &["ephemeralContainers"], "cannot be set on create");
    if let (Some(node), Some(gates)) = (spec.filled("nodeName"), spec.filled("schedulingGates")) {
        let detail = "cannot be set until all schedulingGates have been cleared";
        report.forbidden(&node, detail);
        report.clash(&[&node, &gates]);
    }
    annotations::agree_with_fields(report, &annotations, &spec);
    warnings::of_new_pod(report, new);
}

fn tokens_need_account(report: &mut Report, spec: &Field) {
    if spec.filled("serviceAccountName").is_some() {
        return;
    }
    for volume in spec.at("volumes").items() {
        for source in volume.at("projected.sources").items() {
            let detail = "must not be specified when serviceAccountName is not set";
            report.forbid_all(&source, &["serviceAccountToken"], detail);
        }
    }
}

fn pod_template(report: &mut Report, new: &Field, old: &Field) {
    let template = new.at("template");
    labels::known_finalizers(report, new);
    super::template(report, &template, &old.value["template"]);
    if is_new_generation(new, old) {
        warnings::warn_of_template(report, &template);
    }
}
