//! PersistentVolumeClaims, and the claim specs in pods and StatefulSets.

use crate::kinds::{Nature, Reason, names};
use crate::release::Gate;
use crate::validation::common::{in_memory, labels, resources};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
pub(super) const VOLUME_MODES: &[&str] = &["Block", "Filesystem"];
const ATTRIBUTES_CLASS: &str = "volumeAttributesClassName";

pub(super) fn claim(report: &mut Report, claim: &Field, old: &Field) {
    labels::known_finalizers(report, claim);
    let (new_spec, old_spec) = (claim.at("spec"), old.at("spec"));
    let any_group = ["dataSource.apiGroup", "dataSourceRef.apiGroup"]
        .iter()
        .any(|path| old_spec.at(path).is_set());
    lenient_spec(report, &new_spec, &old_spec, any_group);
    if old.is_set() {
        update(report, claim, old);
    }
    warn_of_class_annotation(report, claim);
    warnings(report, &new_spec);
}

/// The spec of a claim's template. `old` is the one that it replaces, if any.
pub(super) fn spec(report: &mut Report, spec: &Field, old: &Field) {
    lenient_spec(report, spec, old, false);
}

fn lenient_spec(report: &mut Report, spec: &Field, old: &Field, any_group: bool) {
    let modes = spec.at("accessModes");
    if modes.is_blank() {
        report.required(&modes, "at least 1 access mode is required");
    }
    let any_values = report.would_fail(&|trial| labels::selector(trial, &old.at("selector")));
    labels::lenient_selector(report, &spec.at("selector"), any_values);
    access_modes(report, &modes);
    let size = spec.at("resources.requests.storage");
    let size = size.named("resources[storage]");
    if report.require(&size) {
        resources::positive(report, &size);
    }
    report.optional_form(&spec.at("storageClassName"), names::dns_subdomain);
    report.optional_one_of(&spec.at("volumeMode"), VOLUME_MODES);
    data_sources(report, spec, any_group);
    if report.is_on(Gate::VolumeAttributesClass) || old.at(ATTRIBUTES_CLASS).is_set() {
        report.optional_form(&spec.at(ATTRIBUTES_CLASS), names::dns_subdomain);
    }
}

pub(super) fn access_modes(report: &mut Report, modes: &Field) {
    const ONE_POD: &str = "ReadWriteOncePod";
    const MODES: [&str; 4] = ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", ONE_POD];
    for mode in modes.items() {
        report.one_of(&mode.named(""), &MODES);
    }
    let find = |wanted: &[&str]| modes.items().find(|mode| wanted.contains(&mode.text()));
    if let (Some(one_pod), Some(other)) = (find(&[ONE_POD]), find(&MODES[..3])) {
        report.forbidden(
            modes,
            "may not use ReadWriteOncePod with other access modes",
        );
        report.clash(&[&one_pod, &other]);
    }
}

fn data_sources(report: &mut Report, spec: &Field, any_group: bool) {
    let (source, reference) = (spec.at("dataSource"), spec.at("dataSourceRef"));
    for one in [&source, &reference].into_iter().filter(|one| one.is_set()) {
        report.require_all(one, &["name", "kind"]);
        let (group, kind) = (one.at("apiGroup"), one.at("kind"));
        if group.is_blank() && kind.text() != "PersistentVolumeClaim" {
            let detail = "must be 'PersistentVolumeClaim' when referencing the default apiGroup";
            report.invalid(&kind.named(""), detail);
            report.choice(&["PersistentVolumeClaim"]);
        } else if !any_group {
            report.optional_form(&group, names::dns_subdomain);
        }
    }
    let namespace = reference.at("namespace");
    report.optional_form(&namespace, names::dns_label);
    if !source.is_set() || !reference.is_set() {
        return;
    }
    let is_same = |key: &&str| source.value[*key] == reference.value[*key];
    let detail = if !namespace.is_blank() {
        "may not be specified when dataSourceRef.namespace is specified"
    } else if !["apiGroup", "kind", "name"].iter().all(is_same) {
        "must match dataSourceRef"
    } else {
        return;
    };
    // The server shows a path here, which has nothing to put in JSON.
    report.invalid_as(spec, Value::empty_map(), detail);
    report.clash(&[&source, &reference]);
}

fn update(report: &mut Report, claim: &Field, old: &Field) {
    let (spec, old_spec) = (claim.at("spec"), old.at("spec"));
    let is_bound = claim.at("status.phase").text() == "Bound";
    let may_name_class = class_update(report, claim, old);
    // The old spec, with the changes that are allowed.
    let mut allowed = old_spec.value.clone();
    for (path, is_free) in [
        (&["volumeName"][..], old_spec.at("volumeName").is_blank()),
        (&["storageClassName"], may_name_class),
        (&[ATTRIBUTES_CLASS], is_bound),
        (
            &["resources", "requests", "storage"],
            is_bound && in_memory::is_given(report, &spec.at("resources.requests")),
        ),
        // Preparing the update fills in either of these that the old claim lacks.
        (
            &["dataSourceRef"],
            is_echo(&old_spec, &spec, "dataSourceRef"),
        ),
        (&["dataSource"], is_echo(&old_spec, &spec, "dataSource")),
    ] {
        if is_free {
            allowed.copy_in(path, spec.value);
        }
    }
    let detail = "spec is immutable after creation except resources.requests and \
                  volumeAttributesClassName for bound claims";
    report.frozen(&spec, &old_spec.with(&allowed), detail);
    shrinking(report, claim, old);
    let mode = claim.at("spec.volumeMode").named("volumeMode");
    report.immutable(&mode, &old_spec.at("volumeMode"));

    let class = spec.at(ATTRIBUTES_CLASS);
    let is_in_use = old.at("status.currentVolumeAttributesClassName").is_set();
    if attributes_class_changes(report, &spec, &old_spec) && is_in_use && class.is_blank() {
        let blank = if class.is_set() {
            "empty string"
        } else {
            "nil"
        };
        let detail = format!(
            "update to {blank} is forbidden when status.currentVolumeAttributesClassName is not nil"
        );
        report.forbidden(&class, &detail);
    }
}

/// Whether the old spec has only the other of the two data sources, and the new one has both alike.
fn is_echo(old: &Field, new: &Field, key: &str) -> bool {
    let (source, reference) = (&new.value["dataSource"], &new.value["dataSourceRef"]);
    let had_one = old.at("dataSource").is_set() || old.at("dataSourceRef").is_set();
    had_one && old.value[key].is_null() && source == reference
}

/// Checks the annotation that came before `storageClassName`, and says whether that may be set now.
fn class_update(report: &mut Report, claim: &Field, old: &Field) -> bool {
    let (annotations, old_annotations) = (
        claim.at("metadata.annotations"),
        old.at("metadata.annotations"),
    );
    let annotation = annotations.key(CLASS_ANNOTATION).named(CLASS_ANNOTATION);
    let (class, annotated) = (
        claim.at("spec.storageClassName"),
        old_annotations.key(CLASS_ANNOTATION),
    );
    let may_name = !old.at("spec.storageClassName").is_set()
        && class.is_set()
        && (!annotated.is_set() || annotated.value == class.value);
    let has_moved = may_name && !annotation.is_set();
    if !has_moved && annotation.text() != annotated.text() {
        report.invalid(&annotation, "field is immutable");
        report.mark(Nature::Immutable);
    }
    may_name
}

fn may_recover(report: &Report, old: &Field) -> bool {
    report.is_on(Gate::RecoverVolumeExpansionFailure)
        || old.at("status.allocatedResources").is_set()
        || old.at("status.allocatedResourceStatuses").is_set()
}

/// A claim may shrink only to back out of an expansion that has not happened.
fn shrinking(report: &mut Report, claim: &Field, old: &Field) {
    const SIZE: &str = "spec.resources.requests.storage";
    let size = claim.at(SIZE);
    if resources::compare(&size, &old.at(SIZE)).is_ge() {
        return;
    }
    if !may_recover(report, old) {
        report.forbidden(&size, "field can not be less than previous value");
    } else if resources::compare(&size, &old.at("status.capacity.storage")).is_le() {
        report.forbidden(&size, "field can not be less than status.capacity");
    }
}

/// Refuses a change to a claim's or volume's attributes class if the gate is off, and says whether
/// there is one.
pub(super) fn attributes_class_changes(report: &mut Report, spec: &Field, old: &Field) -> bool {
    let class = spec.at(ATTRIBUTES_CLASS);
    let changes = class.value != old.at(ATTRIBUTES_CLASS).value;
    if changes && !report.is_on(Gate::VolumeAttributesClass) {
        let detail = "update is forbidden when the VolumeAttributesClass feature gate is disabled";
        report.forbidden(&class, detail);
    }
    changes
}

pub(super) fn status(report: &mut Report, claim: &Field, old: &Field) {
    const STAGES: [&str; 5] = [
        "ControllerResizeInProgress",
        "ControllerResizeInfeasible",
        "NodeResizeInProgress",
        "NodeResizeInfeasible",
        "NodeResizePending",
    ];
    labels::known_finalizers(report, claim);
    for (_, amount) in claim.at("status.capacity").entries() {
        valid_amount(report, &amount);
    }
    if let Some(health) = claim.get("status.healthStatus") {
        report.not_checked(&health, "the health conditions");
    }
    if !may_recover(report, old) {
        return;
    }
    for (name, stage) in claim.at("status.allocatedResourceStatuses").entries() {
        let text = Value::from(name);
        let key = stage.named("").with(&text);
        resource_key(report, &key);
        if !STAGES.contains(&stage.text()) {
            report.unsupported(&key, &STAGES);
        }
    }
    for (name, amount) in claim.at("status.allocatedResources").entries() {
        if resource_key(report, &amount.named("").with(&name.into())) {
            valid_amount(report, &amount);
        }
    }
}

/// Says whether it passed.
fn resource_key(report: &mut Report, key: &Field) -> bool {
    let count = report.count();
    report.qualified_name(key);
    if report.count() == count && resources::is_native(key.text()) {
        report.one_of(key, &["storage"]);
    }
    report.count() == count
}

/// The server shows a negative amount as a whole number.
pub(super) fn valid_amount(report: &mut Report, amount: &Field) {
    if resources::sign(amount).is_lt() {
        let whole = resources::millis(amount.text()).map_or(0, |millis| millis.div_euclid(1000));
        let (shown, detail) = (whole as i64, "must be a valid resource quantity");
        report.add(Reason::Invalid, amount, Some(shown.into()), detail);
    }
}

pub(super) fn warn_of_class_annotation(report: &mut Report, object: &Field) {
    let annotations = object.at("metadata.annotations");
    let annotation = annotations.key(CLASS_ANNOTATION);
    if annotation.is_set() {
        let text = r#"deprecated since v1.8; use "storageClassName" attribute instead"#;
        report.warn(&annotation, text);
    }
}

/// The warnings about a claim's spec.
pub(super) fn warnings(report: &mut Report, spec: &Field) {
    for list in [spec.at("resources.requests"), spec.at("resources.limits")] {
        let size = list.key("storage");
        if resources::is_fractional(&size) {
            let text = format!(
                "fractional byte value \"{}\" is invalid, must be an integer",
                size.text()
            );
            report.warn(&size, &text);
        }
    }
}
