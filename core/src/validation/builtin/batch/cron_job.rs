//! CronJob.

use super::{schedule, spec};
use crate::validation::builtin::{Validator, is_new_generation, pod};
use crate::validation::common::labels;
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) const CRON_JOB: Validator = Validator::without_status(cron_job);

fn cron_job(report: &mut Report, new: &Field, old: &Field) {
    let (spec, job) = (new.at("spec"), new.at("spec.jobTemplate.spec"));
    labels::known_finalizers(report, new);
    timing(report, &spec, &old.at("spec"));
    report.all_non_negative(
        &spec,
        &[
            "startingDeadlineSeconds",
            "successfulJobsHistoryLimit",
            "failedJobsHistoryLimit",
        ],
    );
    report.required_one_of(
        &spec.at("concurrencyPolicy"),
        &["Allow", "Forbid", "Replace"],
    );
    spec::check(report, &job, &old.at("spec.jobTemplate.spec"));
    if let Some(selector) = job.get("selector") {
        report.invalid(&selector, "`selector` will be auto-generated");
    }
    if let Some(manual) = job.filled("manualSelector") {
        report.unsupported(&manual, &["nil", "false"]);
    }
    if !old.is_set() {
        // Each Job's name has eleven characters more, and is a label's value.
        let name = new.at("metadata.name");
        if name.text().len() > 52 {
            report.invalid(&name, "must be no more than 52 characters");
        }
        pod::warn_of_name(report, new);
    }
    if is_new_generation(new, old) {
        spec::warnings(report, &job);
    }
}

fn timing(report: &mut Report, spec: &Field, old: &Field) {
    let (schedule, zone) = (spec.at("schedule"), spec.at("timeZone"));
    if report.require(&schedule)
        && let Err(problem) = schedule::parse(schedule.text())
    {
        report.invalid(&schedule, &problem);
    }
    if schedule.text().contains("TZ") {
        if !old.at("schedule").text().contains("TZ") {
            let detail = "cannot use TZ or CRON_TZ in schedule, use timeZone field instead";
            report.invalid(&schedule, detail);
        } else if zone.is_set() {
            let detail = "cannot use both timeZone field and TZ or CRON_TZ in schedule";
            report.invalid(&schedule, detail);
        }
        let text = "cannot use TZ or CRON_TZ in spec.spec.schedule, use timeZone instead, see \
                    https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/ for more \
                    details";
        report.advise(&schedule, text.into());
    }
    if !zone.is_set() || zone.value == old.at("timeZone").value {
        return;
    }
    if zone.text().eq_ignore_ascii_case("Local") {
        let detail =
            "timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones";
        report.invalid(&zone, detail);
    }
    if zone.is_blank() {
        report.invalid(&zone, "timeZone must be nil or non-empty string");
    } else if !schedule::is_time_zone(zone.text()) {
        report.invalid(&zone, &format!("unknown time zone {}", zone.text()));
    }
}
