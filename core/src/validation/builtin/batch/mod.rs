//! The `batch` group.

mod cron_job;
mod indexes;
mod job;
mod policies;
mod schedule;
mod scheduling;
mod spec;
mod status;

pub(super) use cron_job::CRON_JOB;
pub(super) use job::JOB;

use crate::value::Value;

fn is_indexed(spec: &Value) -> bool {
    spec["completionMode"].text() == "Indexed"
}

/// Whether a Job has a condition of this type with this status.
fn has_condition(job: &Value, name: &str, status: &str) -> bool {
    let conditions = job["status"]["conditions"].items();
    (conditions.iter()).any(|one| one["type"].text() == name && one["status"].text() == status)
}
