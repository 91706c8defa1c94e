//! Who gets a say before a pod is evicted.

use super::Pod;
use crate::kinds::names;
use crate::validation::common::lists;
use crate::validation::{Field, Report};

pub(super) fn responders(report: &mut Report, pod: &Pod) {
    let responders = pod.spec.at("evictionResponders");
    let old = &pod.old["evictionResponders"];
    if responders.value == old || !report.max_items(&responders, 10) {
        return;
    }
    lists::unique_by(report, &responders, &["name"]);
    for responder in responders.items() {
        if !old.items().contains(responder.value) {
            name(report, &responder.at("name"));
            priority(report, &responder.at("priority"));
        }
    }
}

fn name(report: &mut Report, name: &Field) {
    if !report.require(name) {
        return;
    }
    let domain = name.text().split('/').next().unwrap_or_default();
    let domain = format!(".{}", domain.trim().trim_end_matches('.')).to_ascii_lowercase();
    if domain.ends_with(".k8s.io") || domain.ends_with(".kubernetes.io") {
        report.invalid(name, "domain names *.k8s.io, *.kubernetes.io are reserved");
    }
    if !names::is_qualified_name(name.text()) {
        report.qualified_name(name);
    } else if !name.text().contains('/') {
        report.invalid(name, "must include a prefix (e.g. 'example.com/key')");
    }
}

fn priority(report: &mut Report, priority: &Field) {
    match priority.int() {
        _ if !priority.is_set() => report.required(priority, ""),
        0..1000 => report.invalid(
            priority,
            "priorities 0-999 are reserved for responders with *.k8s.io suffix",
        ),
        100_001.. => report.invalid(priority, "must be less than or equal to 100000"),
        _ => report.non_negative(priority),
    }
}
