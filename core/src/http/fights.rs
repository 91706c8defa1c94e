//! Two managers that keep taking a field from each other.
//!
//! One take is a handover and two are a change that was undone. The third shows that neither gives
//! way.

use super::history::Entry;
use super::storage::Window;
use crate::explain::{Code, Finding, listed};
use crate::fieldset::FieldSet;
use crate::ownership::Managers;
use crate::server::WriteEffect;
use crate::value::{Quoted, Str, Value};

/// The fields that a write took from another manager.
pub(super) struct Taken {
    from: Str,
    fields: FieldSet,
}

fn fields_of(managers: &Managers, name: &str) -> FieldSet {
    let own = managers
        .0
        .iter()
        .filter(|entry| entry.owner.manager == name);
    own.fold(FieldSet::default(), |all, entry| all.union(&entry.fields))
}

pub(super) fn taken_by(entry: &Entry) -> Vec<Taken> {
    let (Some(before), Ok(after), WriteEffect::Updated, false) =
        (&entry.before, &entry.result, entry.effect, entry.is_dry_run)
    else {
        return Vec::new();
    };
    // Most writes leave the others' entries as they were, and are spared the decoding.
    let others = |object: &Value| -> Vec<Value> {
        let all = object["metadata"]["managedFields"].items().iter();
        all.filter(|one| one["manager"].text() != entry.manager)
            .cloned()
            .collect()
    };
    if others(before) == others(after) {
        return Vec::new();
    }
    let [old, new] = [before, after].map(|object| Managers::of(object).unwrap_or_default());
    let (own, mut all) = (fields_of(&new, &entry.manager), Vec::new());
    for other in old
        .0
        .iter()
        .filter(|other| other.owner.manager != entry.manager.as_str())
    {
        let kept = new
            .get(&other.owner)
            .map(|now| now.fields.clone())
            .unwrap_or_default();
        let (from, fields) = (
            other.owner.manager.clone(),
            other.fields.difference(&kept).intersection(&own),
        );
        all.extend((!fields.is_empty()).then_some(Taken { from, fields }));
    }
    all
}

/// Those of the fields that the other took from this writer, after this writer had taken them.
fn contested(entry: &Entry, taken: &Taken, earlier: &Window<Entry>) -> FieldSet {
    let (mut lost, mut contested) = (FieldSet::default(), FieldSet::default());
    let uid = |entry: &Entry| {
        entry
            .before
            .as_ref()
            .map(|object| object["metadata"]["uid"].clone())
    };
    for write in earlier.since(0).rev() {
        if write.taken.is_empty()
            || write.address.key != entry.address.key
            || uid(write) != uid(entry)
        {
            continue;
        }
        for Taken { from, fields } in &write.taken {
            if taken.from == write.manager.as_str() && *from == entry.manager.as_str() {
                lost = lost.union(&fields.intersection(&taken.fields));
            } else if write.manager == entry.manager && *from == taken.from {
                contested = contested.union(&fields.intersection(&lost));
            }
        }
        if taken.fields.difference(&contested).is_empty() {
            break;
        }
    }
    contested
}

pub(super) fn findings(entry: &Entry, earlier: &Window<Entry>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for taken in &entry.taken {
        let paths = contested(entry, taken, earlier).paths();
        let Some(path) = paths.first() else { continue };
        // In one order whoever writes, so that one fight has one wording.
        let (own, other) = (entry.manager.as_str(), taken.from.as_str());
        let message = format!(
            "{} and {} keep taking {} of {} from each other, and each undoes what the other \
             wrote. Leave it out of what one of them sends, or have both send the same value.",
            Quoted(own.min(other)),
            Quoted(own.max(other)),
            listed(paths.iter().map(ToString::to_string)),
            entry.address.key
        );
        findings.push(Finding::warning(Code::FieldFight, message).about(path));
    }
    findings
}
