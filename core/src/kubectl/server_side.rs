//! `kubectl apply --server-side`: an apply, and then the hand-over of what client-side apply owned.

use super::{fold_into_applier, refuse};
use crate::fieldset::Path;
use crate::kinds::Kind;
use crate::ownership::{KUBECTL, LAST_APPLIED, Managers, Operation, Owner};
use crate::server::{self, Answer, KubectlError, PatchType, Refusal, Verb, Warning, Write};
use crate::text::through_apply_body;
use crate::value::Value;

/// Keeps the last-applied annotation from being pruned along with the rest of what client-side apply owned.
const ANNOTATION_KEEPER: &str = "kubectl-last-applied";

pub(super) fn apply(kind: &Kind, live: Option<&Value>, write: Write) -> Answer {
    let write = match through_apply_body(&write.body) {
        Ok(body) => Write { verb: Verb::Apply, body, ..write },
        Err(error) => return refuse(KubectlError::UnreadableBody(error)),
    };
    let mut answer = server::write(kind, live, &write);
    if let Err(refusal) = migrate(kind, &write, &mut answer) {
        answer.warnings.push(Warning::MigrationFailed(Box::new(refusal)));
    }
    answer
}

fn annotation_owners(object: &Value, operation: Operation) -> Vec<Owner> {
    let mut owners = Managers::of(object).unwrap_or_default().owners_of(&Path::of_fields(&LAST_APPLIED));
    owners.retain(|owner| owner.operation == operation);
    owners
}

/// Whatever succeeds before a refusal stays, and the command as a whole succeeds.
fn migrate(kind: &Kind, write: &Write, answer: &mut Answer) -> Result<(), Refusal> {
    let Ok(object) = &mut answer.result else { return Ok(()) };
    if object.get_in(&LAST_APPLIED).is_none() {
        return Ok(());
    }
    let follow_up = |object: &Value, verb, manager, body| {
        server::write(kind, Some(object), &Write { verb, manager, body, force: false, cache: None, ..write.clone() })
            .result
    };
    if write.manager == KUBECTL && annotation_owners(object, Operation::Apply).is_empty() {
        let mut body = Value::Null;
        for keys in [&["apiVersion"][..], &["kind"], &["metadata", "name"], &["metadata", "namespace"], &LAST_APPLIED] {
            body.copy_in(keys, object);
        }
        *object = follow_up(object, Verb::Apply, ANNOTATION_KEEPER, body)?;
    }

    // Client-side apply may have used any name, so kubectl goes by who has written the annotation.
    let mut names: Vec<_> =
        annotation_owners(object, Operation::Update).into_iter().map(|owner| owner.manager).collect();
    names.sort();
    let is_client_side = |owner: &Owner| owner.subresource.is_empty() && names.binary_search(&owner.manager).is_ok();
    let mut managers = Managers::of(object).unwrap_or_default();
    let migrated = fold_into_applier(&mut managers, write.manager, &is_client_side);
    // A subresource ignores the managedFields that it is sent.
    if migrated.is_empty() || write.subresource.is_some() {
        return Ok(());
    }
    let patch = Value::map([("metadata", Value::map([("managedFields", managers.encode())]))]);
    *object = follow_up(object, Verb::Patch(PatchType::Merge), write.manager, patch)?;
    answer.trace.kubectl.migrated = migrated;

    let again = server::write(kind, Some(object), &Write { cache: None, ..write.clone() });
    *object = again.result?;
    let first = std::mem::replace(&mut answer.trace, again.trace);
    answer.trace.kubectl = server::KubectlTrace { first_apply: Some(first.apply), ..first.kubectl };
    Ok(())
}
