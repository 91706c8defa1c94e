//! What happened to each object of a run, and why.

use std::collections::HashSet;

use serde::Serialize;

use super::stage::Stage;
use super::{advice, fixes};
use crate::clients::{Action, Failure, Reason, Step};
use crate::cluster::{ObjectKey, Unserved, is_terminating};
use crate::explain::{
    Code, Explained, Finding, Severity, data_in, repeated_keys_in, restarts_pods,
};
use crate::manifests::{InputError, InputName};
use crate::request::{Resolved, unserved};
use crate::server::WriteEffect;
use crate::value::Value;

/// What a deploy does to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum DeployEffect {
    /// It did not exist, and now does.
    Created,
    /// It is stored anew, if only with other owners.
    Updated,
    /// It is as the manifest wants it already.
    Unchanged,
    /// It is gone, or goes as soon as its finalizers let it.
    Deleted,
    /// The tool or the server refuses it.
    Refused,
    /// It is deleted, and created again.
    Recreated,
    /// The manifests no longer have it, and it stays.
    Kept,
    /// The manifests have it, and the tool passes over it or stops before it.
    Skipped,
}

impl From<WriteEffect> for DeployEffect {
    fn from(effect: WriteEffect) -> DeployEffect {
        match effect {
            WriteEffect::Created => DeployEffect::Created,
            WriteEffect::Updated => DeployEffect::Updated,
            WriteEffect::Unchanged => DeployEffect::Unchanged,
            WriteEffect::Deleted => DeployEffect::Deleted,
            WriteEffect::Refused => DeployEffect::Refused,
        }
    }
}

pub(crate) struct Row {
    pub key: ObjectKey,
    /// The position among the manifests, unless the object is not among them.
    pub manifest: Option<usize>,
    pub effect: DeployEffect,
    /// The object that the step met, and the one that the whole run leaves.
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub restarts_pods: bool,
    /// The request, if the tool wrote or tried to.
    pub request: Option<Resolved>,
    /// For a step with no write, it has only findings and any refusal.
    pub explained: Explained,
}

impl Row {
    pub fn is_destroyed(&self) -> bool {
        matches!(self.effect, DeployEffect::Deleted | DeployEffect::Recreated)
    }

    pub fn holds_data(&self) -> bool {
        data_in(&self.key).is_some()
    }

    pub fn is_refused(&self) -> bool {
        self.explained.result.is_err()
    }
}

/// The tool's steps, then what goes along with the objects that it deletes, then the manifests that
/// it never reaches.
pub(crate) fn all(
    stage: &Stage,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Vec<Row>, InputError> {
    let contents = stage.after.log().iter().filter_map(|event| {
        let step = Step {
            key: event.key.clone(),
            manifest: None,
            before: event.before.clone(),
            action: Action::Deleted,
        };
        Some((step, Some(event.deleted_with.as_ref()?)))
    });
    let reached: HashSet<usize> = stage
        .run
        .steps
        .iter()
        .filter_map(|step| step.manifest)
        .collect();
    let unreached = stage
        .deploy
        .manifests
        .iter()
        .enumerate()
        .filter(|(index, _)| !reached.contains(index));
    let unreached = unreached.map(|(index, item)| {
        let (key, before) = (item.key.clone(), stage.after.stored(&item.key).cloned());
        (
            Step {
                key,
                manifest: Some(index),
                before,
                action: Action::Skipped(Reason::NotReached),
            },
            None,
        )
    });
    let steps: Vec<_> = stage
        .run
        .steps
        .iter()
        .map(|step| (step.clone(), None))
        .chain(contents)
        .chain(unreached)
        .collect();
    let each = steps
        .iter()
        .enumerate()
        .map(|(done, (step, deleted_with))| {
            progress(done, steps.len());
            row(stage, step, *deleted_with)
        });
    each.collect()
}

fn row(stage: &Stage, step: &Step, deleted_with: Option<&ObjectKey>) -> Result<Row, InputError> {
    let is_recreated = matches!(step.action, Action::Recreated(_));
    let request = stage.request(step, step.before.as_ref().filter(|_| !is_recreated))?;
    let absent = match (&request, &step.action) {
        (Some(request), Action::Refused(Failure::Unserved(Unserved::Absent(_)))) => {
            Some(request.clone())
        }
        _ => None,
    };
    let (request, mut explained) = match (request, step.action.delivery()) {
        (Some(request), Some(delivery)) => {
            let mut delivery = delivery.clone();
            request.add_caveats(&mut delivery);
            let explained = Explained::new(&request, delivery, stage.setup.explains)?;
            (Some(request), explained)
        }
        _ => {
            let result = step
                .action
                .failure()
                .map(Failure::to_status)
                .map_or(Ok(Value::Null), Err);
            (None, Explained::read(stage.after.release, result, &[], &[]))
        }
    };
    let written = step
        .action
        .delivery()
        .and_then(|delivery| delivery.result.as_ref().ok());
    let mut key = step.key.clone();
    // The server chooses the name of an object that has only a `generateName`.
    key.name = written.map_or(key.name, |object| object["metadata"]["name"].text().into());
    let after = stage.after.stored(&key).cloned();
    let effect = match &step.action {
        Action::Sent(delivery) => delivery.effect.into(),
        Action::Recreated(delivery) if delivery.result.is_ok() => DeployEffect::Recreated,
        Action::Recreated(_) | Action::Deleted => DeployEffect::Deleted,
        Action::Kept(_) => DeployEffect::Kept,
        Action::Skipped(_) => DeployEffect::Skipped,
        Action::Refused(_) => DeployEffect::Refused,
    };
    if stage.setup.explains {
        let findings = &mut explained.findings;
        let own = absent.as_ref().and_then(not_served);
        findings.extend(own.or_else(|| of_step(stage, step, after.as_ref(), deleted_with)));
        findings.extend(stage.manifest(step).into_iter().flat_map(repeated_keys_in));
        findings
            .iter_mut()
            .for_each(|finding| fixes::in_tools_terms(stage, finding));
        if deleted_with.is_none() {
            advice::of(stage.setup.tool).about_step(stage, step, findings);
        }
        (findings.iter_mut()).for_each(|finding| fixes::name_refusals(stage, finding));
        findings.sort_by_key(|finding| finding.severity);
    }
    let before = request
        .as_ref()
        .and_then(|request| request.stored.clone())
        .or_else(|| step.before.clone());
    let restarts_pods = before
        .as_ref()
        .zip(written)
        .is_some_and(|(old, new)| restarts_pods(&key, old, new, is_recreated));
    Ok(Row {
        key,
        manifest: step.manifest,
        effect,
        before,
        after,
        restarts_pods,
        request,
        explained,
    })
}

/// The tool sends nothing, but the reason and its fixes are those of a write that is sent.
fn not_served(request: &Resolved) -> Option<Finding> {
    let explained = Explained::new(request, request.execute(), true).ok()?;
    let mut findings = explained.findings.into_iter();
    Some(Finding {
        code: Code::ObjectRefused,
        ..findings.find(|finding| finding.code == Code::ApiNotServed)?
    })
}

/// What the tool does to the object as a whole, besides writing to it.
fn of_step(
    stage: &Stage,
    step: &Step,
    after: Option<&Value>,
    deleted_with: Option<&ObjectKey>,
) -> Option<Finding> {
    let (tool, key) = (stage.setup.tool.name(), &step.key);
    let loss = data_in(key)
        .map(|loss| format!(" {loss}"))
        .unwrap_or_default();
    let in_live = (InputName::Live, None);
    Some(match &step.action {
        Action::Sent(_) if after.is_some_and(is_terminating) => {
            let message = format!(
                "{key} is being deleted. It goes as soon as its finalizers are done, whatever \
                 {tool} writes to it.{loss}"
            );
            Finding::warning(Code::BeingDeleted, message).at(in_live)
        }
        Action::Sent(_) if stage.after.namespace_of(key).is_some_and(is_terminating) => {
            let message = "Its Namespace is being deleted, with all that is in it. A cluster with \
                           the default admission plugins refuses to create anything there.";
            Finding::warning(Code::BeingDeleted, message).at((InputName::Config, None))
        }
        Action::Sent(_)
            if after
                .and(stage.after.crd_of(key))
                .is_some_and(is_terminating) =>
        {
            let message = "Its CRD is being deleted, with every object of its kind.";
            Finding::warning(Code::BeingDeleted, message).at(in_live)
        }
        Action::Sent(_) | Action::Skipped(Reason::NotReached) => return None,
        Action::Recreated(_) => {
            let message = format!(
                "{tool} deletes {key} and creates it anew, so all that others wrote to it is \
                 lost.{loss}"
            );
            Finding::warning(Code::ObjectRecreated, message).at((InputName::Config, None))
        }
        Action::Deleted => {
            let why = match deleted_with {
                Some(owner) => format!("{key} is deleted along with {owner}."),
                None if step.manifest.is_some() => format!("{tool} deletes {key}."),
                None => format!("{tool} deletes {key}, since the manifests no longer have it."),
            };
            let delay = if after.is_some() {
                " It stays, marked for deletion, until its finalizers are done."
            } else {
                ""
            };
            Finding::warning(Code::ObjectPruned, format!("{why}{loss}{delay}")).at(in_live)
        }
        Action::Kept(reason) => {
            let message = format!("The manifests no longer have {key}, and it stays: {reason}.");
            Finding::note(Code::ObjectLeftBehind, message).at(in_live)
        }
        Action::Skipped(reason) => Finding::note(
            Code::ObjectSkipped,
            format!("{tool} does not write {key}: {reason}."),
        )
        .at((InputName::Config, None)),
        Action::Refused(failure) => {
            let message = match (failure, stage.manifest(step)) {
                (Failure::Unserved(why), Some(manifest)) => {
                    unserved(stage.after.release, manifest, why).message
                }
                _ => format!("{tool} refuses {key}: {}", failure.to_status()),
            };
            Finding::new(Code::ObjectRefused, Severity::Error, message)
                .at((InputName::Config, None))
        }
    })
}
