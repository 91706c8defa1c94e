//! PodDisruptionBudgets.

use crate::validation::common::{conditions, labels, percent};
use crate::validation::{Field, Report};

pub(super) fn budget(report: &mut Report, budget: &Field, old: &Field) {
    let (spec, of_metadata) = (budget.at("spec"), report.count());
    let (min, max) = (spec.at("minAvailable"), spec.at("maxUnavailable"));
    if min.is_set() && max.is_set() {
        report.invalid(&spec, "minAvailable and maxUnavailable cannot be both set");
        report.clash(&[&min, &max]);
    }
    for bound in [&min, &max] {
        percent::non_negative(report, bound);
        percent::at_most_100(report, bound);
    }
    let any_values = report.would_fail(&|trial| labels::selector(trial, &old.at("spec.selector")));
    labels::lenient_selector(report, &spec.at("selector"), any_values);
    report.optional_one_of(
        &spec.at("unhealthyPodEvictionPolicy"),
        &["AlwaysAllow", "IfHealthyBudget"],
    );
    // A new budget's metadata is checked only once its spec has passed.
    if !old.is_set() && report.count() > of_metadata {
        report.verdict.errors.drain(..of_metadata);
    }
}

pub(super) fn status(report: &mut Report, budget: &Field, _: &Field) {
    let status = budget.at("status");
    conditions::conditions(report, &status.at("conditions"));
    let counts = [
        "disruptionsAllowed",
        "currentHealthy",
        "desiredHealthy",
        "expectedPods",
    ];
    report.all_non_negative(&status, &counts);
}
