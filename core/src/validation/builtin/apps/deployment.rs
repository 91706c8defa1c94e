//! Deployment.

use super::{replica_set, status};
use crate::validation::builtin::Validator;
use crate::validation::common::percent;
use crate::validation::{Field, Report};
use crate::value::Value;

pub(in crate::validation::builtin) const DEPLOYMENT: Validator =
    Validator::new(deployment, |report, new, old| {
        status::replica_counts(report, new, old, &["updatedReplicas"])
    });

fn deployment(report: &mut Report, new: &Field, old: &Field) {
    let spec = new.at("spec");
    replica_set::replicated(report, new, old);
    strategy(report, &spec.at("strategy"));
    report.all_non_negative(&spec, &["revisionHistoryLimit", "progressDeadlineSeconds"]);
    let deadline = spec.at("progressDeadlineSeconds");
    if deadline.int() <= spec.at("minReadySeconds").int() {
        report.invalid_int(&deadline, "must be greater than minReadySeconds");
    }
    // Where `apps/v1` shows a field of the internal spec.
    let annotations = new.at("metadata.annotations");
    let rollback = annotations.key("deprecated.deployment.rollback.to");
    if let Ok(revision) = rollback.text().parse() {
        let blamed = spec.named("spec.rollback.version");
        report.non_negative(&rollback.with(&Value::Int(revision)).blaming(&blamed));
    }
}

fn strategy(report: &mut Report, strategy: &Field) {
    let (ty, rolling) = (strategy.at("type"), strategy.at("rollingUpdate"));
    match ty.text() {
        "Recreate" if rolling.is_set() => {
            let detail = "may not be specified when strategy `type` is 'Recreate'";
            report.forbidden(&rolling, detail);
            report.clash(&[&ty, &rolling]);
        }
        "Recreate" => {}
        "RollingUpdate" => {
            let (unavailable, surge) = (rolling.at("maxUnavailable"), rolling.at("maxSurge"));
            percent::non_negative(report, &unavailable);
            percent::non_negative(report, &surge);
            if percent::amount(&unavailable) == 0 && percent::amount(&surge) == 0 {
                report.invalid(&unavailable, "may not be 0 when `maxSurge` is 0");
            }
            percent::at_most_100(report, &unavailable);
        }
        _ => {
            let whole = ty.named("").with(strategy.value);
            report.unsupported(&whole, &["Recreate", "RollingUpdate"]);
        }
    }
}
