//! RuntimeClass, which adds to the pods that name it.

use super::pod;
use crate::kinds::names;
use crate::validation::common::{declarative, labels, lists, node_selector};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) fn class(report: &mut Report, new: &Field, old: &Field) {
    handler(report, &new.at("handler"), &old.at("handler"), old.is_set());
    let overhead = new.at("overhead");
    pod::overhead(
        report,
        &overhead.at("podFixed").named("limits"),
        &overhead,
        &Value::Null,
    );
    let (selector, tolerations) = (
        new.at("scheduling.nodeSelector"),
        new.at("scheduling.tolerations"),
    );
    labels::labels(report, &selector);
    let stuttered = tolerations.named("scheduling.tolerations.tolerations");
    let shown = if report.release().since(35) {
        &tolerations
    } else {
        &stuttered
    };
    pod::tolerations(report, shown, &Value::Null);
    lists::unique_by(
        report,
        &tolerations,
        &["key", "operator", "value", "effect"],
    );
    for (key, label) in selector.entries() {
        if let Some(advice) = node_selector::deprecation(key) {
            report.warn(&label.named(""), &advice);
        }
    }
}

fn handler(report: &mut Report, handler: &Field, old: &Field, is_update: bool) {
    if is_update {
        declarative::immutable(report, handler, old);
    }
    if report.release().since(36) && !report.require(handler) {
        return;
    }
    // The tag has no say on an update, where it stops at the change.
    if declarative::is_enforced(report) && !is_update {
        report.form(handler, names::short_name);
    } else {
        report.form(handler, names::dns_label);
    }
}
