//! The kinds that keep pods running: those of the `apps` group, and ReplicationController.

mod daemon_set;
mod deployment;
mod replica_set;
mod stateful_set;
mod status;

pub(super) use daemon_set::DAEMON_SET;
pub(super) use deployment::DEPLOYMENT;
pub(super) use replica_set::{REPLICA_SET, REPLICATION_CONTROLLER};
pub(super) use stateful_set::STATEFUL_SET;

use crate::validation::common::labels;
use crate::validation::{Field, Report};

/// `noun` is what the server calls the kind here.
fn selector(report: &mut Report, selector: &Field, noun: &str) {
    if !selector.is_set() {
        return report.required(selector, "");
    }
    labels::selector(report, selector);
    not_empty(report, selector, noun);
}

fn not_empty(report: &mut Report, selector: &Field, noun: &str) {
    if selector.is_set() && selector.is_blank() {
        report.invalid(selector, &format!("empty selector is invalid for {noun}"));
    }
}

/// Pods that are meant to last cannot end by themselves.
fn runs_for_ever(report: &mut Report, template: &Field, kind: &str) {
    report.one_of(&template.at("spec.restartPolicy"), &["Always"]);
    if let Some(deadline) = template.get("spec.activeDeadlineSeconds") {
        let detail = format!("activeDeadlineSeconds in {kind} is not Supported");
        report.forbidden(&deadline, &detail);
    }
}
