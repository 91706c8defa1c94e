//! Leases.

use crate::validation::{Field, Report};

pub(super) fn lease(report: &mut Report, lease: &Field, _: &Field) {
    let spec = lease.at("spec");
    let duration = spec.at("leaseDurationSeconds");
    if duration.is_set() && duration.int() <= 0 {
        report.invalid(&duration, "must be greater than 0");
    }
    report.non_negative(&spec.at("leaseTransitions"));
    // The server names this field twice over.
    let strategy = spec.at("strategy").named("strategy.strategy");
    if strategy.text().contains('/') {
        report.qualified_name(&strategy);
    } else {
        report.optional_one_of(&strategy, &["OldestEmulationVersion"]);
    }
    if let Some(holder) = spec.filled("preferredHolder")
        && strategy.is_blank()
    {
        report.forbidden(&holder, "may only be specified if `strategy` is defined");
    }
}
