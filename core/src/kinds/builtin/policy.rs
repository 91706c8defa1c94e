//! The `policy` group.

use super::Rules;
use super::check::{Check, Report, members};
use crate::kinds::names;
use crate::value::{Trail, Value};

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "PodDisruptionBudget",
    unconditional_update: false,
    name: names::path_segment,
    checks: &[Check::In("spec", &[Check::Run(check_one_bound)])],
    ..Rules::COUNTED
}];

fn check_one_bound(report: &mut Report, spec: &Value, here: &Trail) {
    let bounds = members(spec, "minAvailable|maxUnavailable", here);
    if bounds.len() > 1 {
        report.clash(
            here,
            Some(spec),
            "minAvailable and maxUnavailable cannot be both set",
            bounds,
        );
    }
}
