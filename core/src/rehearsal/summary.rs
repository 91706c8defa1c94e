//! What a run comes to, in the order in which its reader needs it: why it stops, what is destroyed,
//! what is refused, which Pods restart, and what stays behind.

use super::rows::{DeployEffect, Row};
use super::stage::Stage;
use super::{advice, fixes};
use crate::explain::{Code, Finding, Severity, about_server};

pub(crate) fn findings(stage: &Stage, rows: &[Row]) -> Vec<Finding> {
    let tool = stage.setup.tool.name();
    let mut own = advice::of(stage.setup.tool).about_run(stage);
    (own.iter_mut()).for_each(|finding| fixes::name_refusals(stage, finding));
    let (stops, remarks): (Vec<_>, Vec<_>) = own
        .into_iter()
        .partition(|finding| finding.severity == Severity::Error);

    // Data-bearing objects come first, so that a list which is cut short still names them.
    let mut by_harm: Vec<&Row> = rows.iter().collect();
    by_harm.sort_by_key(|row| !row.holds_data());
    let about = |code, severity, lead: &str, is_meant: &dyn Fn(&Row) -> bool| {
        let meant = by_harm.iter().filter(|row| is_meant(row));
        let names = meant.map(|row| row.key.to_string()).collect();
        Finding::summing_up(code, severity, lead, names)
    };
    let has = |code| {
        move |row: &Row| {
            row.explained
                .findings
                .iter()
                .any(|finding| finding.code == code)
        }
    };
    let is = |effect| move |row: &Row| row.effect == effect;
    // An object that the run itself made, such as a hook, is no loss.
    let is_deleted =
        |row: &Row| row.effect == DeployEffect::Deleted && stage.live(&row.key).is_some();
    let mut destroyed = [
        about(
            Code::ObjectPruned,
            Severity::Warning,
            &format!("{tool} deletes"),
            &is_deleted,
        ),
        about(
            Code::ObjectRecreated,
            Severity::Warning,
            &format!("{tool} deletes and re-creates"),
            &is(DeployEffect::Recreated),
        ),
    ];
    let gravest = by_harm
        .iter()
        .find(|row| row.is_destroyed() && row.holds_data());
    if gravest.is_some_and(|row| row.effect == DeployEffect::Recreated) {
        destroyed.reverse();
    }
    let rest = [
        about(
            Code::FieldsTaken,
            Severity::Warning,
            "Changes that others made are overwritten or removed in",
            &has(Code::FieldsTaken),
        ),
        about(
            Code::ObjectRefused,
            Severity::Error,
            "Refused:",
            &Row::is_refused,
        ),
        about(
            Code::PodsRestart,
            Severity::Note,
            "Pods restart in",
            &|row| row.restarts_pods,
        ),
        about(
            Code::ObjectLeftBehind,
            Severity::Note,
            "No longer in the manifests, and left in the cluster:",
            &is(DeployEffect::Kept),
        ),
        about(
            Code::FieldKept,
            Severity::Note,
            "Fields that the manifests do not have stay in",
            &has(Code::FieldKept),
        ),
        nothing_live(stage),
    ];
    stops
        .into_iter()
        .chain(destroyed.into_iter().chain(rest).flatten())
        .chain(about_server(&stage.setup.workspace.approximations))
        .chain(remarks)
        .collect()
}

/// Right for a first install, and just what a failed or mistaken export would look like.
fn nothing_live(stage: &Stage) -> Option<Finding> {
    let has_twin = stage
        .deploy
        .manifests
        .iter()
        .any(|item| stage.live(&item.key).is_some());
    let message = format!(
        "The dump has no object that any manifest is for, so all are taken as new, in the \
         namespace \"{}\" unless they name one. If this is no first install, check the dump and \
         the namespace.",
        stage.deploy.namespace
    );
    (!has_twin && !stage.setup.dump.is_empty())
        .then(|| Finding::warning(Code::NothingLive, message))
}
