//! DaemonSet.

use super::{not_empty, runs_for_ever, status};
use crate::validation::builtin::{Validator, pod};
use crate::validation::common::{labels, percent};
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) const DAEMON_SET: Validator =
    Validator::new(daemon_set, status::counts);

fn daemon_set(report: &mut Report, new: &Field, old: &Field) {
    let (spec, template) = (new.at("spec"), new.at("spec.template"));
    let (selector, old_template) = (spec.at("selector"), old.at("spec.template"));
    labels::known_finalizers(report, new);
    if old.is_set() {
        report.immutable(&selector, &old.at("spec.selector"));
    }
    let any_values = pod::waives_label_values(report, &old.value["spec"]);
    labels::lenient_selector(report, &selector, any_values);
    labels::selects_template(report, &spec);
    not_empty(report, &selector, "daemonset");
    pod::template(report, &template, old_template.value);
    runs_for_ever(report, &template, "DaemonSet");
    report.all_non_negative(&spec, &["minReadySeconds", "revisionHistoryLimit"]);
    let strategy = spec.at("updateStrategy");
    match strategy.at("type").text() {
        "OnDelete" => {}
        "RollingUpdate" => pace(report, &strategy.at("rollingUpdate")),
        _ => {
            let whole = strategy.at("type").named("").with(strategy.value);
            report.unsupported(&whole, &["RollingUpdate", "OnDelete"]);
        }
    }
    if !old.is_set() || report.differs(&template, &old_template) {
        pod::warn_of_template(report, &template);
    }
}

/// Setting `maxSurge` is not enough: the default of `maxUnavailable` stays behind.
fn pace(report: &mut Report, rolling: &Field) {
    let (unavailable, surge) = (rolling.at("maxUnavailable"), rolling.at("maxSurge"));
    for field in [&unavailable, &surge] {
        percent::non_negative(report, field);
        percent::at_most_100(report, field);
    }
    match (percent::amount(&unavailable), percent::amount(&surge)) {
        (0, 0) => report.required(&unavailable, "cannot be 0 when maxSurge is 0"),
        (0, _) | (_, 0) => {}
        _ => {
            report.invalid(&surge, "may not be set when maxUnavailable is non-zero");
            report.clash(&[&surge, &unavailable]);
        }
    }
}
