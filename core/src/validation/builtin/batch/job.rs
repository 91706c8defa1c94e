//! Job.

use super::{has_condition, is_indexed, spec, status};
use crate::kinds::{Nature, names};
use crate::release::Gate;
use crate::validation::builtin::{Validator, is_new_generation, pod, recheck_generate_name};
use crate::validation::common::labels;
use crate::validation::{Field, Report};
use crate::value::Value;

pub(in crate::validation::builtin) const JOB: Validator = Validator::new(job, status::check);

fn job(report: &mut Report, new: &Field, old: &Field) {
    let (spec, old_spec) = (new.at("spec"), old.at("spec"));
    let selector = spec.at("selector");
    labels::known_finalizers(report, new);
    // Until 1.37 an update is also checked as a create.
    let is_checked = !old.is_set() || !report.release().since(37);
    if is_checked && old.is_set() {
        recheck_generate_name(report);
    }
    if is_checked && selector.is_set() && !spec.at("manualSelector").is_true() {
        generated_selector(report, new, old);
    }
    spec::check(report, &spec, &old_spec);
    if !selector.is_set() {
        report.required(&selector, "");
    }
    let any_values = pod::waives_label_values(report, old_spec.value);
    labels::lenient_selector(report, &selector, any_values);
    labels::selects_template(report, &spec);
    host_names(report, new);
    if old.is_set() {
        update(report, &spec, old);
    } else {
        pod::warn_of_name(report, new);
    }
    if is_new_generation(new, old) {
        spec::warnings(report, &spec);
    }
}

/// The labels by which a Job finds its pods must be its own, and not those of a Job that it was
/// copied from.
fn generated_selector(report: &mut Report, job: &Field, old: &Field) {
    let (name, uid) = (job.at("metadata.name"), job.at("metadata.uid"));
    let all = [
        ("controller-uid", uid.text()),
        ("job-name", name.text()),
        ("batch.kubernetes.io/controller-uid", uid.text()),
        ("batch.kubernetes.io/job-name", name.text()),
    ];
    // A Job from before the prefix has only the first two.
    let had = old.at("spec.template.metadata.labels");
    let is_prefixed = !old.is_set() || all[2..].iter().all(|(key, _)| had.key(key).is_set());
    let expected = &all[..if is_prefixed { 4 } else { 2 }];
    report.require(&uid);
    let given = job.at("spec.template.metadata.labels");
    for (key, text) in expected {
        let label = given.key(key);
        if !label.is_set() {
            report.required(&label, &format!("must be '{text}'"));
        } else if label.text() != *text {
            report.invalid_as(&label, given.value.clone(), &format!("must be '{text}'"));
        }
    }
    let expected = Value::map(expected.iter().map(|(key, text)| (*key, (*text).into())));
    let selector = job.at("spec.selector");
    if labels::selects(selector.value, &expected) == Some(false) {
        report.invalid(&selector, "`selector` not auto-generated");
    }
}

/// An indexed Job's pods have their index after its name as their host name.
fn host_names(report: &mut Report, job: &Field) {
    let (name, completions) = (job.at("metadata.name"), job.at("spec.completions").int());
    if is_indexed(&job.value["spec"]) && completions > 0 {
        let last = format!("{}-{}", name.text(), completions - 1);
        if !names::dns_label(&last).is_empty() {
            let detail = format!("will not able to create pod with invalid DNS label: {last}");
            report.invalid(&name, &detail);
        }
    }
}

fn update(report: &mut Report, spec: &Field, old: &Field) {
    let (old_spec, completions) = (old.at("spec"), spec.at("completions"));
    if !is_indexed(spec.value) {
        report.immutable(&completions, &old_spec.at("completions"));
    } else if completions.is_set() && completions.value != spec.at("parallelism").value {
        let detail = "can only be modified in tandem with spec.parallelism";
        report.immutable_as(&completions, &old_spec.at("completions"), detail);
    }
    template_update(report, &spec.at("template"), old.value);
    for name in [
        "selector",
        "completionMode",
        "podFailurePolicy",
        "backoffLimitPerIndex",
        "managedBy",
        "successPolicy",
    ] {
        if report.differs(&spec.at(name), &old_spec.at(name)) {
            report.invalid_pointer(&spec.at(name), "field is immutable");
            report.mark(Nature::Immutable);
        }
    }
}

/// While a Job is suspended and has no pods, it may change where they go and what they ask for.
fn template_update(report: &mut Report, template: &Field, old: &Value) {
    let mut allowed = old["spec"]["template"].clone();
    let is_suspended = old["spec"]["suspend"].is_true();
    let never_started = old["status"]["startTime"].is_null();
    let is_idle = is_suspended
        && old["status"]["active"].is_null()
        && (has_condition(old, "Suspended", "True") || never_started && report.release().since(36));
    let may_move = if report.is_on(Gate::MutableSchedulingDirectivesForSuspendedJobs) {
        is_idle
    } else {
        is_suspended && never_started
    };
    let new = template.value;
    if may_move {
        for name in ["labels", "annotations"] {
            allowed.copy_in(&["metadata", name], new);
        }
        for name in ["nodeSelector", "tolerations", "schedulingGates"] {
            allowed.copy_in(&["spec", name], new);
        }
        if let Some(spec) = allowed.get_mut("spec") {
            pod::copy_node_affinity(spec, &new["spec"]);
        }
    }
    if is_idle && report.is_on(Gate::MutablePodResourcesForSuspendedJobs) {
        let mut allowed = allowed["spec"].clone();
        for name in ["containers", "initContainers"] {
            let containers = allowed
                .get_mut(name)
                .map(Value::items_mut)
                .unwrap_or_default();
            for (container, new) in containers.iter_mut().zip(new["spec"][name].items()) {
                container.copy_in(&["resources"], new);
            }
        }
        report.immutable(&template.at("spec"), &Field::root(&allowed));
    } else {
        report.immutable(template, &Field::root(&allowed));
    }
}
