//! Flux's clean-up before an apply, by which it undoes what was done with kubectl.

use super::MANAGER;
use crate::clients::Handover;
use crate::ownership::{KUBECTL, LAST_APPLIED, Managers, Operation, Owner};
use crate::value::Value;

/// kubectl's record of its last config, and the marks of earlier versions of Flux.
const OBSOLETE: [[&str; 3]; 4] = [
    LAST_APPLIED,
    [
        "metadata",
        "annotations",
        "kustomize.toolkit.fluxcd.io/checksum",
    ],
    ["metadata", "annotations", "fluxcd.io/sync-checksum"],
    ["metadata", "labels", "fluxcd.io/sync-gc-mark"],
];

pub(super) struct Takeover {
    /// A merge patch.
    pub patch: Value,
    pub handover: Handover,
}

/// Names are matched by their start. What was written through a subresource, as by `kubectl scale`,
/// is left alone.
fn is_taken_over(owner: &Owner) -> bool {
    let prefixes: &[&str] = match owner.operation {
        Operation::Apply => &[KUBECTL],
        Operation::Update => &[KUBECTL, "before-first-apply", MANAGER],
    };
    owner.subresource.is_empty()
        && prefixes
            .iter()
            .any(|prefix| owner.manager.starts_with(prefix))
}

/// `None` if there is nothing to clean up.
///
/// The fields go into Flux's Apply entry whatever their API version. Without such an entry, the
/// first becomes it.
pub(super) fn takeover(live: &Value) -> Option<Takeover> {
    let mut patch = Value::Null;
    for keys in OBSOLETE.iter().filter(|keys| live.get_in(*keys).is_some()) {
        patch.set_in(keys, Value::Null);
    }
    let before = Managers::of(live).unwrap_or_default();
    let mut managers = before.clone();
    let taken: Vec<_> = managers
        .0
        .extract_if(.., |entry| is_taken_over(&entry.owner))
        .collect();
    let mut handover = Handover::default();
    if let Some(first) = taken.first() {
        let is_own =
            |owner: &Owner| owner.manager == MANAGER && owner.operation == Operation::Apply;
        let own = managers.0.iter().rposition(|entry| is_own(&entry.owner));
        let mut heir = own.map_or_else(|| first.clone(), |position| managers.0.remove(position));
        heir.owner.manager = MANAGER.into();
        heir.owner.operation = Operation::Apply;
        heir.fields = taken
            .iter()
            .fold(heir.fields, |fields, entry| fields.union(&entry.fields));
        managers.0.push(heir);
        patch.set_in(&Managers::KEYS, managers.encode());
        handover.owners = taken.into_iter().map(|entry| entry.owner).collect();
        handover.managers_before = Some(before);
    }
    (!patch.is_null()).then_some(Takeover { patch, handover })
}
