//! The limit of ten Update entries.

use super::{Entry, Managers, Operation, Owner};
use crate::fieldset::FieldSet;
use crate::value::Str;

/// The name under which the oldest updaters are merged.
pub(crate) const ANCIENT_CHANGES: &str = "ancient-changes";
const MAX_UPDATERS: usize = 10;

/// Merges the oldest updaters of each API version into one entry, until ten are left or no two
/// share a version.
pub(super) fn cap_updaters(managers: Managers) -> Managers {
    let is_updater = |entry: &Entry| entry.owner.operation == Operation::Update;
    let mut excess = managers
        .0
        .iter()
        .filter(|entry| is_updater(entry))
        .count()
        .saturating_sub(MAX_UPDATERS);
    if excess == 0 {
        return managers;
    }
    let (updaters, mut kept): (Vec<Entry>, Vec<Entry>) =
        managers.0.into_iter().partition(is_updater);
    let mut updaters: Vec<_> = updaters
        .into_iter()
        .map(|entry| ((entry.owner.seconds(), entry.owner.sort_key()), entry))
        .collect();
    updaters.sort_by(|a, b| a.0.cmp(&b.0));

    // For each version, its oldest updater and the ones to merge.
    let mut groups: Vec<(Entry, Vec<Entry>)> = Vec::new();
    for (_, entry) in updaters {
        match groups
            .iter_mut()
            .find(|(oldest, _)| oldest.owner.api_version == entry.owner.api_version)
        {
            _ if excess == 0 => kept.push(entry),
            Some((_, merged)) => {
                merged.push(entry);
                excess -= 1;
            }
            None => groups.push((entry, Vec::new())),
        }
    }
    let mut managers = Managers(kept);
    for (oldest, mut merged) in groups {
        // The server merges the bucket into itself and deletes it like any other, with all that it
        // holds by then.
        let is_bucket = |entry: &Entry| {
            entry.owner.manager == ANCIENT_CHANGES && entry.owner.subresource.is_empty()
        };
        if let Some(position) = merged.iter().position(is_bucket) {
            merged.drain(..=position);
        }
        let Some(newest) = merged.last() else {
            managers.0.push(oldest);
            continue;
        };
        let bucket = Owner {
            manager: ANCIENT_CHANGES.into(),
            subresource: Str::default(),
            ..newest.owner.clone()
        };
        let earlier = managers.get(&bucket).cloned();
        // The oldest starts the bucket, unless there is one already: then the server passes it
        // over.
        if earlier.is_some() {
            managers.0.push(oldest);
        } else {
            merged.push(oldest);
        }
        managers.put(
            bucket,
            FieldSet::union_of(merged.iter().chain(&earlier).map(|entry| &entry.fields)),
        );
    }
    managers
}
