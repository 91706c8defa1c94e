//! Faults in the managedFields list itself: it is missing, oversized, or names versions that are gone.

use super::mend::Issue;
use crate::clients::Tool;
use crate::explain::{Code, Finding, Severity, listed};
use crate::kinds::Kind;
use crate::ownership::{Converter, Entry, LAST_APPLIED, Managers, Owner, VersionError};
use crate::value::{Location, Quoted, Value};

/// A sixth of what etcd stores of one object.
const MAX_BYTES: usize = 256 << 10;
/// The server keeps ten updaters, so the rest are appliers: most likely one, under ever new names.
pub(super) const MAX_ENTRIES: usize = 64;

pub(super) fn about_list(finding: Finding) -> Issue {
    Issue::of(finding.about(&Location::of_keys(&Managers::KEYS)))
}

pub(super) fn none_at_all() -> Finding {
    let message = "No object has metadata.managedFields, so no owner was audited. kubectl hides \
                   them unless asked: use `kubectl get -o yaml --show-managed-fields`.";
    Finding::warning(Code::ManagedFieldsMissing, message)
}

/// An object that was written with nothing in it, such as a default ServiceAccount, has no owners
/// and lacks none.
pub(super) fn missing(object: &Value, has_manifest: bool) -> Option<Issue> {
    let is_deployed =
        has_manifest || Tool::of(object).is_some() || object.get_in(&LAST_APPLIED).is_some();
    let is_from_server = !object["metadata"]["resourceVersion"].is_null();
    let has_content = ["spec", "data", "rules", "subjects", "webhooks"]
        .iter()
        .any(|key| !object[*key].is_null());
    let message = "It has no managedFields, so they were erased or are left out of this dump. If they \
                   were erased, updates are not tracked, and the next apply gives every field to \
                   \"before-first-apply\", with which it can then conflict.";
    (is_deployed || is_from_server && has_content)
        .then(|| about_list(Finding::warning(Code::ManagedFieldsMissing, message)))
}

pub(super) fn oversized(object: &Value) -> Option<Issue> {
    let list = &object["metadata"]["managedFields"];
    let (bytes, entries) = (list.weight(), list.items().len());
    if bytes <= MAX_BYTES && entries <= MAX_ENTRIES {
        return None;
    }
    let largest = list.items().iter().max_by_key(|entry| entry.weight())?;
    let mut message = format!(
        "Its managedFields take {} of its {} KiB, in {entries} {}, of which that of {} is the largest. \
         Every read and watch carries them, and etcd stores about 1.5 MiB.",
        bytes >> 10,
        object.weight() >> 10,
        if entries == 1 { "entry" } else { "entries" },
        Quoted(largest["manager"].text())
    );
    if entries > MAX_ENTRIES {
        message += " A writer that applies under a new name each time leaves an entry each time, and \
                    never removes a field. Its owners were not audited further.";
    }
    Some(about_list(Finding::warning(
        Code::ManagedFieldsOversized,
        message,
    )))
}

/// Records in the object's own version each owner whose version cannot be used. That is right as
/// long as its paths are the same in both.
pub(super) fn move_stranded(kind: &Kind, object: &Value, managers: &mut Managers) -> Vec<Issue> {
    let mut issues = Vec::new();
    for version in managers.versions() {
        if version == kind.api_version {
            continue;
        }
        let (code, severity, why) = match kind.convert(object, &version) {
            Ok(Some(_)) => continue,
            Err(VersionError::Untypable(..)) if kind.codec().converts_blindly() => continue,
            Ok(None) => (
                Code::OwnerInRemovedVersion,
                Severity::Warning,
                "which the server no longer has. The next write drops that, and no apply will ever \
                 remove what only it owned",
            ),
            Err(VersionError::Untypable(..)) => (
                Code::OwnerVersionMisfit,
                Severity::Error,
                "whose schema the object does not fit. Every apply fails, and an update cannot be tracked",
            ),
            Err(_) => (
                Code::OwnerInRemovedVersion,
                Severity::Error,
                "which its CRD does not have. Every apply fails, and an update cannot be tracked",
            ),
        };
        let (stranded, rest): (Vec<Entry>, Vec<Entry>) = std::mem::take(&mut managers.0)
            .into_iter()
            .partition(|entry| entry.owner.api_version == version);
        managers.0 = rest;
        for Entry { owner, fields, .. } in &stranded {
            let moved = Owner {
                api_version: kind.api_version.clone(),
                ..owner.clone()
            };
            let all = managers
                .get(&moved)
                .map_or(fields.clone(), |entry| entry.fields.union(fields));
            managers.put(moved, all);
        }
        let names = listed(
            stranded
                .iter()
                .map(|entry| Quoted(&entry.owner.manager).to_string()),
        );
        let message = format!("The ownership of {names} is recorded in {version}, {why}.");
        let mut issue = about_list(Finding::new(code, severity, message));
        issue.finding.owners = stranded.into_iter().map(|entry| entry.owner).collect();
        // Every repair starts from the moved entries, so this one has nothing to add.
        issue.offer(
            format!("Record the fields of {names} in {}", kind.api_version),
            Vec::new(),
            true,
        );
        issues.push(issue);
    }
    issues
}
