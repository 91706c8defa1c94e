//! `kubectl apply`: a patch worked out from the last config, the new one and the live object.

use super::KubectlError;
use crate::clients::{ClientCaveat, Delivery, Failure};
use crate::cluster::{Address, Cluster};
use crate::ownership::{LAST_APPLIED, as_texts, last_applied_text};
use crate::patch::{three_way_merge_patch, three_way_strategic_patch, without_nulls};
use crate::server::{PatchType, Verb, Write};
use crate::text::parse_json;
use crate::value::Value;

/// The object with a record of itself in the last-applied annotation.
pub(in crate::clients) fn annotated(object: &Value) -> Value {
    let annotations = as_texts(&object["metadata"]["annotations"]);
    let mut object = object.clone();
    object.set_in(&LAST_APPLIED[..2], annotations);
    object.set_in(&LAST_APPLIED, last_applied_text(&object));
    object
}

pub(super) fn apply(
    cluster: &mut Cluster,
    address: &Address,
    write: &Write,
) -> Result<Delivery, Failure> {
    if write.force {
        return Err(KubectlError::ForceWithoutServerSide.into());
    }
    if write.subresource.is_some() {
        return Err(KubectlError::SubresourceWithoutServerSide.into());
    }
    let config = annotated(&write.body);
    let Some(live) = cluster.get(address)? else {
        let mut create = Write {
            verb: Verb::Create,
            body: without_nulls(&config),
            ..write.clone()
        };
        create.body.remove_in(&["metadata", "resourceVersion"]);
        return Ok(Delivery::of(&create, cluster.write(address, &create)));
    };
    let annotation = live.get_in(&LAST_APPLIED);
    let last = match annotation
        .map(Value::text)
        .filter(|text| !text.is_empty())
        .map(parse_json)
    {
        None => Value::Null,
        Some(Ok(last @ (Value::Map(_) | Value::Null))) => last,
        Some(_) => return Err(KubectlError::UnreadableLastApplied.into()),
    };
    let mut unsure = None;
    let (patch_type, body) = if address.kind.is_builtin() {
        let patch =
            three_way_strategic_patch(&last, &config, &live, address.kind.ty(), &mut unsure);
        (PatchType::Strategic, patch.map_err(KubectlError::NoPatch)?)
    } else {
        (
            PatchType::Merge,
            three_way_merge_patch(&last, &config, &live),
        )
    };
    let patch = Write {
        verb: Verb::Patch(patch_type),
        body,
        ..write.clone()
    };
    let mut delivery = match patch.body.entries() {
        [] => Delivery::needless(&patch, live.clone()),
        _ => Delivery::of(&patch, cluster.write(address, &patch)),
    };
    delivery
        .client_caveats
        .extend(annotation.is_none().then_some(ClientCaveat::NoLastApplied));
    delivery
        .client_caveats
        .extend(unsure.map(ClientCaveat::PairingNotModelled));
    Ok(delivery)
}
