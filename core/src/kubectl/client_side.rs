//! `kubectl apply`: a patch worked out from the last config, the new one and the live object.

use super::{annotated, refuse};
use crate::kinds::Kind;
use crate::ownership::LAST_APPLIED;
use crate::patch::{three_way_merge_patch, three_way_strategic_patch, without_nulls};
use crate::server::{self, Answer, KubectlError, PatchType, Trace, Verb, Warning, Write};
use crate::text::parse_json;
use crate::value::Value;

pub(super) fn apply(kind: &Kind, live: Option<&Value>, write: Write) -> Answer {
    if write.force {
        return refuse(KubectlError::ForceWithoutServerSide);
    }
    if write.subresource.is_some() {
        return refuse(KubectlError::SubresourceWithoutServerSide);
    }
    let config = annotated(&write.body);
    let Some(live) = live else {
        let mut body = without_nulls(&config);
        body.remove_in(&["metadata", "resourceVersion"]);
        return server::write(kind, None, &Write { verb: Verb::Create, body, ..write });
    };
    let annotation = live.get_in(&LAST_APPLIED);
    let last_applied = match annotation.map(Value::text).filter(|text| !text.is_empty()).map(parse_json) {
        None | Some(Ok(Value::Null)) => None,
        Some(Ok(last @ Value::Map(_))) => Some(last),
        Some(_) => return refuse(KubectlError::UnreadableLastApplied),
    };
    let last = last_applied.as_ref().unwrap_or(&Value::Null);
    let mut unsure = None;
    let (patch_type, patch) = if kind.is_builtin() {
        match three_way_strategic_patch(last, &config, live, kind.ty(), &mut unsure) {
            Ok(patch) => (PatchType::Strategic, patch),
            Err(error) => return refuse(KubectlError::NoPatch(error)),
        }
    } else {
        (PatchType::Merge, three_way_merge_patch(last, &config, live))
    };
    let mut answer = if patch.entries().is_empty() {
        Answer { result: Ok(live.clone()), warnings: Vec::new(), trace: Trace::default() }
    } else {
        server::write(kind, Some(live), &Write { verb: Verb::Patch(patch_type), body: patch.clone(), ..write })
    };
    answer.warnings.extend(annotation.is_none().then_some(Warning::NoLastApplied));
    answer.warnings.extend(unsure.map(Warning::PairingNotModelled));
    (answer.trace.kubectl.patch, answer.trace.kubectl.last_applied) = (Some(patch), last_applied);
    answer
}
