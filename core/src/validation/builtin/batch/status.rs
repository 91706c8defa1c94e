//! A write to a Job's status.
//!
//! Since another controller may manage a Job, the server holds the status to the rules that its own
//! controller keeps. Most of them count only when something that they look at changes.

use super::{has_condition, indexes, is_indexed};
use crate::kinds::{Nature, Reason, has_fraction};
use crate::release::Gate;
use crate::validation::common::labels;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

/// Which of the conditions that end a Job are true.
#[derive(Clone, Copy)]
struct Stage {
    complete: bool,
    failed: bool,
    /// `SuccessCriteriaMet`, which comes before `Complete`.
    succeeding: bool,
    /// `FailureTarget`, which comes before `Failed`.
    failing: bool,
}

impl Stage {
    fn of(job: &Value) -> Stage {
        Stage {
            complete: has_condition(job, "Complete", "True"),
            failed: has_condition(job, "Failed", "True"),
            succeeding: has_condition(job, "SuccessCriteriaMet", "True"),
            failing: has_condition(job, "FailureTarget", "True"),
        }
    }

    fn is_finished(self) -> bool {
        self.complete || self.failed
    }
}

struct Write<'a> {
    job: &'a Field<'a>,
    old: &'a Value,
    status: Field<'a>,
    now: Stage,
    before: Stage,
}

impl Write<'_> {
    fn changes(&self, name: &str) -> bool {
        self.status.value[name] != self.old["status"][name]
    }

    /// Refuses the conditions for each fault that holds.
    fn refuse(&self, report: &mut Report, faults: &[(bool, &str)]) {
        for (_, detail) in faults.iter().filter(|(holds, _)| *holds) {
            report.add(Reason::Invalid, &self.status.at("conditions"), None, detail);
        }
    }
}

pub(super) fn check(report: &mut Report, job: &Field, old: &Field) {
    let write = Write {
        job,
        old: old.value,
        status: job.at("status"),
        now: Stage::of(job.value),
        before: Stage::of(old.value),
    };
    labels::known_finalizers(report, job);
    let counts = ["active", "succeeded", "failed", "ready", "terminating"];
    report.all_non_negative(&write.status, &counts);
    uncounted(report, &write.status.at("uncountedTerminatedPods"));
    if report.is_on(Gate::JobManagedBy) {
        endings(report, &write);
        times(report, &write);
        pods(report, &write);
        listed_indexes(report, &write);
    }
    success(report, &write);
}

fn uncounted(report: &mut Report, pods: &Field) {
    let mut seen = Seen::default();
    for name in ["succeeded", "failed"] {
        for (uid, value) in pods.at(name).items().zip(pods.value[name].items()) {
            if uid.is_blank() {
                report.invalid(&uid, "must not be empty");
            } else if seen.repeat(value.text(), 0).is_some() {
                report.add(Reason::Duplicate, &uid, Some(value.clone()), "");
            }
        }
    }
}

fn endings(report: &mut Report, write: &Write) {
    let Write { now, before, .. } = *write;
    write.refuse(
        report,
        &[
            (
                now.complete && now.failed && !(before.complete && before.failed),
                "cannot set Complete=True and Failed=true conditions",
            ),
            (
                now.complete && now.failing && !(before.complete && before.failing),
                "cannot set Complete=True and FailureTarget=true conditions",
            ),
            (
                now.failed && !now.failing && (!before.failed || write.changes("failedIndexes")),
                "cannot set Failed=True condition without the FailureTarget=true condition",
            ),
            (
                now.complete && !now.succeeding && (!before.complete || before.succeeding),
                "cannot set Complete=True condition without the SuccessCriteriaMet=true condition",
            ),
            (
                before.failed && !now.failed,
                "cannot disable the terminal Failed=True condition",
            ),
            (
                before.complete && !now.complete,
                "cannot disable the terminal Complete=True condition",
            ),
            (
                before.failing && !now.failing,
                "cannot disable the terminal FailureTarget=True condition",
            ),
        ],
    );
}

fn success(report: &mut Report, write: &Write) {
    let Write { now, before, .. } = *write;
    write.refuse(
        report,
        &[
            (
                now.succeeding && now.failed,
                "cannot set SuccessCriteriaMet=True and Failed=true conditions",
            ),
            (
                now.succeeding && now.failing,
                "cannot set SuccessCriteriaMet=True and FailureTarget=true conditions",
            ),
            (
                now.complete && !now.succeeding && write.job.get("spec.successPolicy").is_some(),
                "cannot set Complete=True for Job with SuccessPolicy unless SuccessCriteriaMet=True",
            ),
            (
                before.succeeding && !now.succeeding,
                "cannot disable the SuccessCriteriaMet=True condition",
            ),
            (
                before.complete && !before.succeeding && now.succeeding,
                "cannot set SuccessCriteriaMet=True for Job already has Complete=true conditions",
            ),
        ],
    );
}

fn times(report: &mut Report, write: &Write) {
    let Write { now, before, .. } = *write;
    let (start, end) = (
        write.status.at("startTime"),
        write.status.at("completionTime"),
    );
    // Storage drops a fraction of a second, so a time that is sent with one never equals the old.
    let sent = report.candidate.sent["status"].clone();
    let moves = |name| write.changes(name) || has_fraction(sent[name].text());
    let (moves_start, moves_end) = (moves("startTime"), moves("completionTime"));
    if now.complete != end.is_set() && (moves_end || now.complete != before.complete) {
        if now.complete {
            report.required(&end, "completionTime is required for Complete jobs");
        } else {
            let detail = "cannot set completionTime when there is no Complete=True condition";
            report.invalid(&end, detail);
        }
    }
    // Stored times are in UTC and of one length, so they sort as text.
    if (moves_start || moves_end) && end.is_set() && end.text() < start.text() {
        report.invalid(&end, "must be equal to or after `startTime`");
    }
    let is_suspended = write.job.at("spec.suspend").is_true();
    let needs_no_start = is_suspended && *write.job.at("spec.completions").value == Value::Int(0);
    if now.is_finished()
        && !start.is_set()
        && !needs_no_start
        && (moves_start || !before.is_finished())
    {
        report.required(&start, "startTime is required for finished job");
    }
    let had = |name: &str| !write.old["status"][name].is_null();
    if moves_end && end.is_set() && had("completionTime") {
        report.invalid(&end, "field is immutable");
        report.mark(Nature::Immutable);
    }
    let resumes = has_condition(write.old, "Suspended", "True")
        && has_condition(write.job.value, "Suspended", "False");
    if moves_start && had("startTime") && !is_suspended && !resumes {
        if report.release().since(36) {
            report.invalid_pointer(&start, "field is immutable for unsuspended job once set");
        } else {
            report.required(&start, "startTime cannot be removed for unsuspended job");
        }
    }
}

fn pods(report: &mut Report, write: &Write) {
    let (status, spec) = (&write.status, &write.job.value["spec"]);
    for (name, detail) in [
        ("active", "active>0 is invalid for finished job"),
        ("uncountedTerminatedPods", "must be empty for finished job"),
        ("terminating", "terminating>0 is invalid for finished job"),
    ] {
        let left = status.at(name);
        let is_news = write.changes(name) || !write.before.is_finished();
        if write.now.is_finished() && is_news && (left.int() > 0 || left.len() > 0) {
            report.invalid(&left, detail);
        }
    }
    let ready = status.at("ready");
    let is_news = write.changes("ready") || write.changes("active");
    if is_news && ready.is_set() && ready.int() > status.at("active").int() {
        report.invalid(&ready, "cannot set more ready pods than active");
    }
    // An indexed Job that is scaled down forgets the indexes that it has lost.
    let is_elastic = is_indexed(spec) && spec["completions"] == spec["parallelism"];
    for name in ["failed", "succeeded"] {
        let (count, old) = (status.at(name), write.old["status"][name].as_i64());
        if count.int() < old.unwrap_or(0) && (name == "failed" || !is_elastic) {
            report.invalid_int(&count, &format!("cannot decrease the {name} counter"));
        }
    }
}

fn listed_indexes(report: &mut Report, write: &Write) {
    let spec = &write.job.value["spec"];
    let (done, failed) = (
        write.status.at("completedIndexes"),
        write.status.at("failedIndexes"),
    );
    let (moves_done, moves_failed) = (
        write.changes("completedIndexes"),
        write.changes("failedIndexes"),
    );
    let counts_failures = !spec["backoffLimitPerIndex"].is_null();
    if moves_done && !done.is_blank() && !is_indexed(spec) {
        let detail = "cannot set non-empty completedIndexes when non-indexed completion mode";
        report.invalid(&done, detail);
    }
    if moves_failed && failed.is_set() && !counts_failures {
        let detail = "cannot set non-null failedIndexes when backoffLimitPerIndex is null";
        report.invalid(&failed, detail);
    }
    let Some(completions) = spec["completions"].as_i64() else {
        return;
    };
    if moves_done {
        indexes::check(report, &done, "completedIndexes", completions);
    }
    if moves_failed && counts_failures {
        indexes::check(report, &failed, "failedIndexes", completions);
    }
    if (moves_done || moves_failed)
        && let Some(index) = indexes::overlap(done.text(), failed.text(), completions)
    {
        let detail = format!("failedIndexes and completedIndexes overlap at index: {index}");
        report.invalid(&failed, &detail);
    }
}
