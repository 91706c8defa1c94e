//! The counts of pods in a workload's status.

use crate::validation::common::labels;
use crate::validation::{Field, Report};

/// No count is negative, and `collisionCount` only grows.
pub(super) fn counts(report: &mut Report, new: &Field, old: &Field) {
    let status = new.at("status");
    labels::known_finalizers(report, new);
    for (name, _) in status.entries() {
        report.non_negative(&status.at(name));
    }
    let (collisions, before) = (status.at("collisionCount"), old.at("status.collisionCount"));
    if before.is_set() && (!collisions.is_set() || collisions.int() < before.int()) {
        report.invalid_int(&collisions, "cannot be decremented");
    }
}

/// Besides, no part of the replicas is more than all, and only ready ones are available.
pub(super) fn replica_counts(report: &mut Report, new: &Field, old: &Field, parts: &[&str]) {
    counts(report, new, old);
    let status = new.at("status");
    for name in parts.iter().chain(&["readyReplicas", "availableReplicas"]) {
        if status.at(name).int() > status.at("replicas").int() {
            report.invalid_int(&status.at(name), "cannot be greater than status.replicas");
        }
    }
    let available = status.at("availableReplicas");
    if available.int() > status.at("readyReplicas").int() {
        let detail = match new.at("kind").text() {
            "StatefulSet" => "cannot be greater than status.readyReplicas",
            _ => "cannot be greater than readyReplicas",
        };
        report.invalid_int(&available, detail);
    }
}
