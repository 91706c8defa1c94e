//! PriorityClasses.

use crate::validation::common::labels;
use crate::validation::{Field, Report};

pub(super) fn class(report: &mut Report, class: &Field, old: &Field) {
    labels::known_finalizers(report, class);
    let (name, value) = (class.at("metadata.name"), class.at("value"));
    let policy = class.at("preemptionPolicy");
    if old.is_set() {
        report.frozen(&value, &old.at("value"), "may not be changed in an update.");
        return report.immutable(&policy, &old.at("preemptionPolicy"));
    }
    if !name.text().starts_with("system-") {
        if value.int() > 1_000_000_000 {
            let detail = "maximum allowed value of a user defined priority is 1000000000";
            report.forbidden(&value, detail);
        }
    } else if let Some(fault) = system_class_fault(class, name.text()) {
        let detail = format!(
            "priority class names with 'system-' prefix are reserved for system use only. error: \
             {fault}"
        );
        report.forbidden(&name, &detail);
    }
    report.required_one_of(&policy, &["PreemptLowerPriority", "Never"]);
}

fn system_class_fault(class: &Field, name: &str) -> Option<String> {
    let value = match name {
        "system-node-critical" => 2_000_001_000,
        "system-cluster-critical" => 2_000_000_000,
        _ => return Some(format!("{name} is not a known system priority class")),
    };
    if class.at("value").int() != value {
        return Some(format!("value of {name} PriorityClass must be {value}"));
    }
    let is_default = class.at("globalDefault").is_true();
    is_default.then(|| format!("globalDefault of {name} PriorityClass must be false"))
}
