//! `kubectl apply --server-side`: an apply, and then the hand-over of what client-side apply owned.

use std::collections::HashSet;

use super::KubectlError;
use crate::clients::{ClientCaveat, Delivery, Failure, fold_into_applier};
use crate::cluster::{Address, Cluster};
use crate::fieldset::Path;
use crate::ownership::{KUBECTL, LAST_APPLIED, Managers, Operation, Owner};
use crate::server::{PatchType, Refusal, Verb, Write, WriteEffect};
use crate::text::through_apply_body;
use crate::value::{Str, Value};

/// Keeps the last-applied annotation from being pruned along with the rest of what client-side
/// apply owned.
const ANNOTATION_KEEPER: &str = "kubectl-last-applied";

pub(super) fn apply(
    cluster: &mut Cluster,
    address: &Address,
    write: &mut Write,
) -> Result<Delivery, Failure> {
    write.body = through_apply_body(&write.body).map_err(KubectlError::UnreadableBody)?;
    let mut delivery = Delivery::of(write, cluster.write(address, write));
    let has_annotation = delivery
        .result
        .as_ref()
        .is_ok_and(|object| object.get_in(&LAST_APPLIED).is_some());
    if has_annotation
        && delivery.effect != WriteEffect::Deleted
        && let Err(refusal) = migrate(cluster, address, write, &mut delivery)
    {
        delivery
            .client_caveats
            .push(ClientCaveat::MigrationFailed(Box::new(refusal)));
    }
    Ok(delivery)
}

fn annotation_owners(object: &Value, operation: Operation) -> HashSet<Str> {
    let owners = Managers::of(object)
        .unwrap_or_default()
        .owners_of(&Path::of_fields(&LAST_APPLIED));
    owners
        .into_iter()
        .filter(|owner| owner.operation == operation)
        .map(|owner| owner.manager)
        .collect()
}

/// Whatever succeeds before a refusal stays, and the command as a whole succeeds.
fn migrate(
    cluster: &mut Cluster,
    address: &Address,
    apply: &Write,
    delivery: &mut Delivery,
) -> Result<(), Refusal> {
    let current = |cluster: &Cluster| cluster.stored(&address.key).cloned().unwrap_or_default();
    let unforced = Write {
        force: false,
        ..apply.clone()
    };
    let object = current(cluster);
    if apply.manager == KUBECTL && annotation_owners(&object, Operation::Apply).is_empty() {
        let mut body = Value::Null;
        for keys in [
            &["apiVersion"][..],
            &["kind"],
            &["metadata", "name"],
            &["metadata", "namespace"],
            &LAST_APPLIED,
        ] {
            body.copy_in(keys, &object);
        }
        delivery.follow(cluster.write(
            address,
            &Write {
                manager: ANNOTATION_KEEPER.into(),
                body,
                ..unforced.clone()
            },
        ))?;
    }

    // Client-side apply may have used any name, so kubectl goes by who has written the annotation.
    let object = current(cluster);
    let names = annotation_owners(&object, Operation::Update);
    let is_client_side =
        |owner: &Owner| owner.subresource.is_empty() && names.contains(&owner.manager);
    let mut managers = Managers::of(&object).unwrap_or_default();
    let migrated = fold_into_applier(&mut managers, &apply.manager, &is_client_side);
    // A subresource ignores the managedFields that it is sent.
    if migrated.is_empty() || apply.subresource.is_some() {
        return Ok(());
    }
    let body = Value::map([(
        "metadata",
        Value::map([("managedFields", managers.encode())]),
    )]);
    delivery.follow(cluster.write(
        address,
        &Write {
            verb: Verb::Patch(PatchType::Merge),
            body,
            ..unforced
        },
    ))?;
    delivery.handover.owners = migrated;

    let second = delivery.follow(cluster.write(address, apply))?;
    delivery.handover.managers_before = std::mem::replace(&mut delivery.trace, second)
        .apply
        .managers;
    Ok(())
}
