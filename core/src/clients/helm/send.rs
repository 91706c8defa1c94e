//! Helm's requests for one object.

use super::Major;
use super::error::HelmError;
use crate::clients::{ClientCaveat, Delivery, Failure, Manner, fold_into_applier};
use crate::cluster::{Address, Cluster};
use crate::kinds::Kind;
use crate::ownership::{Managers, Owner};
use crate::patch::{three_way_merge_patch, three_way_strategic_patch, two_way_merge_patch};
use crate::server::{FieldValidation, PatchType, Verb, Write, WriteEffect};
use crate::text::through_apply_body;
use crate::value::Value;

pub(super) const MANAGER: &str = "helm";

/// Creates and patches ask for no field validation, so an unknown field is dropped with a warning.
fn lenient(verb: Verb, body: Value) -> Write {
    Write {
        field_validation: FieldValidation::Warn,
        ..Write::new(verb, MANAGER, body)
    }
}

fn strict(verb: Verb, body: Value) -> Write {
    Write {
        field_validation: FieldValidation::Strict,
        ..Write::new(verb, MANAGER, body)
    }
}

fn send(cluster: &mut Cluster, address: &Address, write: &Write) -> Delivery {
    Delivery::of(write, cluster.write(address, write))
}

pub(super) fn create(cluster: &mut Cluster, address: &Address, mut body: Value) -> Delivery {
    body.remove_in(&["metadata", "resourceVersion"]);
    send(cluster, address, &lenient(Verb::Create, body))
}

pub(super) fn apply(
    cluster: &mut Cluster,
    address: &Address,
    body: Value,
    force: bool,
) -> Delivery {
    let write = Write {
        force,
        ..strict(Verb::Apply, body)
    };
    if address.key.name.is_empty() {
        return Delivery::failed(&write, HelmError::NoName.into());
    }
    match through_apply_body(&write.body) {
        Ok(body) => send(cluster, address, &Write { body, ..write }),
        Err(error) => Delivery::failed(&write, HelmError::UnreadableBody(error).into()),
    }
}

/// Gives what Helm owns by its creates and patches to its Apply entry, and then applies. No other
/// manager's fields are taken, and the hand-over stays even if the apply is refused.
pub(super) fn migrate_and_apply(
    cluster: &mut Cluster,
    address: &Address,
    body: Value,
    force: bool,
) -> Delivery {
    let stored = cluster.stored(&address.key);
    let before = stored
        .and_then(|live| Managers::of(live).ok())
        .unwrap_or_default();
    let mut managers = before.clone();
    let is_helms = |owner: &Owner| owner.manager == MANAGER && owner.subresource.is_empty();
    let folded = fold_into_applier(&mut managers, MANAGER, &is_helms);
    if folded.is_empty() {
        return apply(cluster, address, body, force);
    }
    let patch = Value::map([(
        "metadata",
        Value::map([("managedFields", managers.encode())]),
    )]);
    if let Err(refusal) = cluster
        .write(address, &strict(Verb::Patch(PatchType::Merge), patch))
        .result
    {
        return Delivery::failed(&strict(Verb::Apply, body), refusal.into());
    }
    let mut delivery = apply(cluster, address, body, force);
    if delivery.effect == WriteEffect::Unchanged {
        delivery.effect = WriteEffect::Updated;
    }
    delivery.handover.owners = folded;
    delivery.handover.managers_before = Some(before);
    delivery
}

pub(super) fn replace(
    cluster: &mut Cluster,
    address: &Address,
    major: Major,
    mut body: Value,
    live: &Value,
) -> Delivery {
    if body["metadata"]["resourceVersion"].text().is_empty() {
        body.copy_in(&["metadata", "resourceVersion"], live);
    }
    let write = match major {
        Major::Three => lenient(Verb::Update, body),
        Major::Four => strict(Verb::Update, body),
    };
    send(cluster, address, &write)
}

/// The three objects that a patch is worked out from.
pub(super) struct Versions<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    pub live: &'a Value,
}

/// Helm's merge patches leave the live object out of account, and so leave drift alone, unless it
/// `minds_live`.
pub(super) fn patch(
    cluster: &mut Cluster,
    address: &Address,
    versions: &Versions,
    minds_live: bool,
) -> Delivery {
    let Versions { old, new, live } = *versions;
    let mut unsure = None;
    let (patch_type, body) = if has_go_type(&address.kind, new) {
        (
            PatchType::Strategic,
            three_way_strategic_patch(old, new, live, address.kind.ty(), &mut unsure),
        )
    } else if minds_live {
        (PatchType::Merge, Ok(three_way_merge_patch(old, new, live)))
    } else {
        (PatchType::Merge, Ok(two_way_merge_patch(old, new)))
    };
    let write = |body| lenient(Verb::Patch(patch_type), body);
    let mut delivery = match body {
        Ok(body) if body.entries().is_empty() => Delivery::needless(&write(body), live.clone()),
        Ok(body) => send(cluster, address, &write(body)),
        Err(error) => Delivery::failed(
            &write(new.clone()),
            Failure::from(HelmError::NoPatch(error)),
        ),
    };
    delivery.manner = Manner::ClientSideApply;
    delivery
        .client_caveats
        .extend(unsure.map(ClientCaveat::PairingNotModelled));
    delivery
}

/// Helm makes a strategic patch only for a manifest that it can convert to a Go type. It has none
/// for APIService.
fn has_go_type(kind: &Kind, manifest: &Value) -> bool {
    let is_known = kind.is_builtin() && kind.group() != "apiregistration.k8s.io";
    is_known
        && kind
            .codec()
            .decode_strategic(manifest, &mut Vec::new())
            .is_ok()
}
