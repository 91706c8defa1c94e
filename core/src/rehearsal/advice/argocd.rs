//! Advice in Argo CD's terms: sync options, and the Application's `ignoreDifferences` and migration
//! manager.

use std::collections::BTreeSet;

use super::Advice;
use super::gitops::{self, Tried};
use crate::clients::argocd::{
    ArgoCdError, MIGRATION_MANAGER, RESPECT_IGNORE_DIFFERENCES, SERVER_SIDE, SYNC_OPTIONS, is_hook,
    sync_options,
};
use crate::clients::{Action, Failure, Reason, Step};
use crate::explain::{About, Code, Finding, Fix, Severity};
use crate::fieldset::FieldSet;
use crate::ownership::{Managers, Operation};
use crate::rehearsal::stage::Stage;
use crate::text::TextEdit;
use crate::typed::locate;
use crate::value::{Location, Quoted, Value};

pub(super) struct ArgoCd;

impl Advice for ArgoCd {
    fn server_side_option(&self) -> &'static str {
        "the Application's sync option ServerSideApply=true"
    }

    fn about_run(&self, stage: &Stage) -> Vec<Finding> {
        gitops::assumptions(stage)
    }

    fn about_step(&self, stage: &Stage, step: &Step, findings: &mut Vec<Finding>) {
        let is_hook = stage
            .manifest(step)
            .is_some_and(|manifest| is_hook(&manifest.value));
        // A migration takes over one manager, so one try tells whether it helps.
        let mut migration = None;
        for finding in findings {
            let add =
                |added, purpose| with_options(stage, step, added, purpose).map(|tried| tried.fix);
            let fix = match (finding.code, &step.action) {
                (Code::ObjectPruned | Code::ObjectRecreated, _) if is_hook => {
                    finding.severity = Severity::Note;
                    finding.message += " It is a hook, and that is its delete policy.";
                    None
                }
                (Code::ObjectRecreated, action) if action.failure().is_some() => {
                    finding.message +=
                        " The old object is deleted although the new one is refused.";
                    None
                }
                (Code::ObjectPruned, _) => {
                    let options = options_with(
                        step.before.as_ref().unwrap_or(&Value::Null),
                        &["Prune=false"],
                    );
                    gitops::spare_from_pruning(stage, step, (SYNC_OPTIONS, &options))
                }
                (Code::ObjectLeftBehind, Action::Kept(Reason::NoPruning)) => {
                    gitops::start_pruning(stage, step, "`automated.prune`, or a sync with --prune")
                }
                (Code::ImmutableField, Action::Sent(_)) => add(
                    &["Force=true", "Replace=true"],
                    "Delete it and create it again in every sync",
                ),
                (Code::LastAppliedTooLarge, _) => add(&[SERVER_SIDE], "Apply it on the server"),
                (
                    Code::ObjectRefused,
                    Action::Refused(Failure::ArgoCd(ArgoCdError::ForceWithServerSide)),
                ) => add(&["ServerSideApply=false"], "Apply it on the client"),
                (Code::FieldsTaken, _) => {
                    let ignored = ignore(stage, step, finding);
                    gitops::offer_sparing(stage, step, finding, vec![ignored]);
                    None
                }
                (Code::FieldKept, _) => {
                    let tried = migration.get_or_insert_with(|| migrate(stage, step, finding));
                    tried
                        .as_ref()
                        .and_then(|tried| if_removed(stage, step, finding, tried))
                }
                _ => None,
            };
            finding.fixes.extend(fix);
        }
    }
}

/// An object's sync options, with `added` in the place of those of the same names.
fn options_with(object: &Value, added: &[&str]) -> String {
    let is_replaced = |own: &str| {
        added
            .iter()
            .any(|new| new.split('=').next() == own.split('=').next())
    };
    let options: Vec<_> = sync_options(object)
        .filter(|own| !is_replaced(own))
        .chain(added.iter().copied())
        .collect();
    options.join(",")
}

fn with_options(stage: &Stage, step: &Step, added: &[&str], purpose: &str) -> Option<Tried> {
    let options = options_with(&stage.manifest(step)?.value, added);
    gitops::annotate_manifest(stage, step, (SYNC_OPTIONS, &options), purpose)
}

fn ignore(stage: &Stage, step: &Step, finding: &Finding) -> Option<Tried> {
    let managers: BTreeSet<_> = finding
        .owners
        .iter()
        .map(|owner| owner.manager.as_str())
        .collect();
    let key = &step.key;
    let mut rule = Value::map([(
        "managedFieldsManagers",
        Value::list(managers.into_iter().map(Value::from)),
    )]);
    for (member, part) in [
        ("group", &key.group),
        ("kind", &key.kind),
        ("name", &key.name),
    ] {
        if !part.is_empty() {
            rule.set(member, part.clone());
        }
    }
    let title = format!(
        "Leave their fields alone, with `ignoreDifferences` and {RESPECT_IGNORE_DIFFERENCES}"
    );
    gitops::edit_settings(stage, step, title, |settings| {
        let mut edits = vec![gitops::appending(
            settings,
            &["spec", "ignoreDifferences"],
            rule,
        )];
        let respect = Value::from(RESPECT_IGNORE_DIFFERENCES);
        if !settings["spec"]["syncPolicy"]["syncOptions"]
            .items()
            .contains(&respect)
        {
            edits.push(gitops::appending(
                settings,
                &["spec", "syncPolicy", "syncOptions"],
                respect,
            ));
        }
        edits
    })
}

/// Has a server-side sync take over from the updater that holds a field, such as Helm 3.
fn migrate(stage: &Stage, step: &Step, finding: &Finding) -> Option<Tried> {
    let Some(About::Field(path)) = &finding.about else {
        return None;
    };
    let owners = Managers::of(step.before.as_ref()?).ok()?.owners_of(path);
    let manager = owners
        .into_iter()
        .find(|owner| owner.operation == Operation::Update)?
        .manager;
    let title = format!(
        "Take over from {}, with the Application's annotation `{MIGRATION_MANAGER}`",
        Quoted(&manager)
    );
    let place = Location::of_keys(&["metadata", "annotations", MIGRATION_MANAGER]);
    gitops::edit_settings(stage, step, title, |_| {
        vec![TextEdit::Set(place, manager.into())]
    })
}

fn if_removed(stage: &Stage, step: &Step, finding: &Finding, tried: &Tried) -> Option<Fix> {
    let Some(About::Field(path)) = &finding.about else {
        return None;
    };
    let after = tried.action.delivery()?.result.as_ref().ok()?;
    let ty = stage.requests.get(step.manifest?)?.as_ref()?.kind().ty();
    locate(after, &FieldSet::of_path(path), ty)
        .get(path)
        .is_none()
        .then(|| tried.fix.clone())
}
