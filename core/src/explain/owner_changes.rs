//! What an accepted write sets up for later: owners that lost fields, and ownership that was
//! reshaped or cleared.

use super::case::Case;
use super::code::Code;
use super::dispute::is_stand_in;
use super::finding::{Finding, Severity};
use super::leaf_words::deeds;
use super::sets::{outline, wholes, with_ancestors};
use super::words::{listed, names, through_scale};
use crate::clients::{CLIENT_SIDE_APPLY, Manner, Tool, argocd};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{ANCIENT_CHANGES, KUBECTL, LAST_APPLIED, Managers, Operation, Owner};
use crate::server::Caveat;
use crate::text::TextEdit;
use crate::typed::{Duplicates, TypeFault, check, compare, extract, merge};
use crate::value::{Location, Value};

pub(super) fn findings(case: &Case, result: &Value) -> Vec<Finding> {
    let mut findings = duplicates(case);
    let is_erased = case.delivery.caveats.iter().any(|caveat| {
        matches!(
            caveat,
            Caveat::ManagedFieldsErased(_) | Caveat::UpdateNotTracked(_)
        )
    });
    if !case.owners_before.0.is_empty()
        && case.owners_after.0.is_empty()
        && !is_erased
        && case.writer.operation == Operation::Update
    {
        let message = "This write clears managedFields. Updates are no longer tracked, and the \
                       next apply gives every field to \"before-first-apply\", with which it can \
                       then conflict.";
        findings.push(
            Finding::warning(Code::ManagedFieldsReset, message)
                .at(case.in_body(&Location::of_keys(&Managers::KEYS))),
        );
    } else if !is_erased {
        findings.extend(taken(case, result));
    }
    let is_bucket = |entry: &&crate::ownership::Entry| entry.owner.manager == ANCIENT_CHANGES;
    let is_first_apply = case.resolved.stored.is_none() && case.manner().is_server_side_apply();
    if !is_first_apply
        && case.owners_after.0.iter().filter(is_bucket).count()
            > case.owners_before.0.iter().filter(is_bucket).count()
    {
        let message = "The server keeps ten Update entries at most, so the oldest are now merged \
                       into one named \"ancient-changes\".";
        findings.push(Finding::note(Code::UpdatersMerged, message));
    }
    findings
}

/// Repeated list items that this write stores, and that a later apply will stumble on.
fn duplicates(case: &Case) -> Vec<Finding> {
    let body = &case.body().value;
    if case.manner().is_server_side_apply() || case.manner().is_patch() || case.is_scale() {
        return Vec::new();
    }
    let errors = check(body, case.kind.ty(), Duplicates::Refused)
        .err()
        .map(|errors| errors.0)
        .unwrap_or_default();
    let repeats = errors
        .iter()
        .filter(|error| matches!(error.fault, TypeFault::Duplicate { .. }));
    repeats
        .map(|error| case.misfit(error, body, case.body(), Severity::Warning))
        .collect()
}

/// Containers that have become atomic since their owners were recorded.
pub(super) fn reshaped(case: &Case) -> Option<Finding> {
    let live = case
        .resolved
        .stored
        .as_ref()
        .filter(|_| !case.kind.is_builtin())?;
    let recorded = Managers::of(live).ok()?;
    let fitted = recorded
        .0
        .iter()
        .filter_map(|entry| Some((entry, case.owners_before.get(&entry.owner)?)));
    let lost: Vec<FieldSet> = fitted
        .map(|(old, new)| old.fields.difference(&new.fields))
        .collect();
    let holders = FieldSet::union_of(case.owners_before.0.iter().map(|entry| &entry.fields));
    let lost = FieldSet::union_of(&lost).paths();
    let is_collapsed = |prefix: &&[_]| {
        holders
            .node_at(prefix)
            .is_some_and(|node| node.children.is_empty())
    };
    let containers: FieldSet = lost
        .iter()
        .filter_map(|path| {
            (1..path.len())
                .map(|length| &path[..length])
                .find(is_collapsed)
        })
        .map(Path::from)
        .collect();
    let containers = containers.paths();
    let message = format!(
        "The schema has made {} atomic since ownership was recorded. Everyone who owned a part \
         now shares the whole, so any change conflicts with them all. If the schema is turned \
         back, they will hold the container and nothing in it.",
        listed(containers.iter().map(Path::to_string))
    );
    let finding = Finding::note(Code::OwnershipReshaped, message).about_all(&containers);
    (!containers.is_empty()).then_some(finding)
}

/// Other managers' fields that this write changes or removes without their say.
fn taken(case: &Case, result: &Value) -> Option<Finding> {
    let tool = case.resolved.parsed.client.tool();
    // To kubectl's server-side apply, client-side apply is its own earlier self.
    let is_own = |owner: &Owner| {
        owner.manager == case.writer.manager
            || tool == Some(Tool::ArgoCd)
                && [argocd::APPLIER, argocd::PROGRAM].contains(&owner.manager.as_str())
            || tool == Some(Tool::Kubectl)
                && [KUBECTL, CLIENT_SIDE_APPLY].contains(&owner.manager.as_str())
    };
    let entries = case.owners_before.0.iter();
    // `kubectl scale` has kubectl's name, and is no earlier self of its apply.
    let is_own = |owner: &Owner| is_own(owner) && (owner.subresource != "scale" || case.is_scale());
    let rivals: Vec<_> = entries
        .filter(|entry| !is_own(&entry.owner) && !is_stand_in(&entry.owner))
        .collect();
    // A deploy tool may take others' fields for its own first, and its apply then removes them with
    // no conflict.
    let is_harmless = tool.is_none()
        && case.manner().is_server_side_apply()
        && case.trace().apply.conflicts.0.is_empty();
    if rivals.is_empty() || is_harmless {
        return None;
    }
    let delta = compare(&case.before, result, case.kind.ty());
    let mut touched = delta.modified.union(&delta.removed);
    if tool.is_some() {
        // The record of an earlier config is nobody's change, and neither is a map that only loses
        // its keys.
        let bookkeeping = [
            &LAST_APPLIED[..],
            &LAST_APPLIED[..2],
            &["metadata", "labels"],
        ]
        .map(Path::of_fields);
        touched = touched.difference(&bookkeeping.into_iter().collect());
    }
    let losses = rivals
        .iter()
        .map(|entry| (&entry.owner, entry.fields.intersection(&touched)))
        .filter(|(_, fields)| !fields.is_empty());
    let (owners, fields): (Vec<&Owner>, Vec<FieldSet>) = losses.unzip();
    let lost = FieldSet::union_of(&fields);
    let changed = outline(&lost.intersection(&delta.modified));
    let removed = with_ancestors(&lost.intersection(&delta.removed));
    let removed = wholes(&delta.removed).intersection(&removed);
    let inside = within(case, result, &changed);
    let [changed, removed] =
        [changed, removed].map(|set| listed(set.paths().iter().map(Path::to_string)));
    let (deed, sequel) = match (changed.is_empty(), removed.is_empty()) {
        (_, true) => (format!("changes {changed}"), "conflict"),
        (true, _) => (format!("removes {removed}"), "put that back"),
        _ => (
            format!("changes {changed} and removes {removed}"),
            "conflict on what was changed, and put back what was removed",
        ),
    };
    let mut message = format!(
        "This write {deed}, which {} owned{}.",
        names(owners.iter().copied()),
        through_scale(&Vec::from_iter(owners.iter().copied().cloned()))
    );
    message.extend(inside);
    match names(
        owners
            .iter()
            .copied()
            .filter(|owner| owner.operation == Operation::Apply),
    ) {
        nobody if nobody.is_empty() => message += " If that manager still runs, it may undo this.",
        appliers => {
            message +=
                &format!(" Unless its config changes, the next apply by {appliers} will {sequel}.")
        }
    }
    let all = outline(&lost).paths();
    let is_update = matches!(case.manner(), Manner::Update) && !case.is_scale();
    if is_update && case.body().metadata("resourceVersion").is_empty() {
        message += " The object names no resourceVersion, so the update is unconditional: it \
                    overwrites whatever was written since it was read.";
    }
    let severity = if is_update || tool.is_some() {
        Severity::Warning
    } else {
        Severity::Note
    };
    let first = all.first()?;
    let in_body = case.find_in_body(&with_ancestors(&FieldSet::of_path(first)));
    let mut finding = Finding::new(Code::FieldsTaken, severity, message)
        .about_all(&all)
        .at(case.in_body(in_body.nearest(first)));
    if tool.is_some() && case.can_try() {
        let theirs = extract(&case.before, &lost, case.kind.ty());
        let edits = TextEdit::between(
            &case.body().value,
            &merge(&case.body().value, &theirs, case.kind.ty()),
        );
        case.offer(
            &mut finding,
            case.edit_body("Put the live values into the manifest", &edits),
        );
    }
    Some(Finding {
        owners: owners.into_iter().cloned().collect(),
        ..finding
    })
}

/// What the write does inside the first of some fields that is an atomic list or map.
fn within(case: &Case, result: &Value, changed: &FieldSet) -> Option<String> {
    let after = case.find(Some(result), changed);
    let before = case.find(Some(&case.before), changed);
    before.0.iter().find_map(|old| {
        let leaves = case.inside(&old.path, old.value, after.value(&old.path)?);
        let deeds = (!leaves.is_empty()).then(|| deeds(&old.path, &leaves, "s"))?;
        Some(format!(
            " It {deeds}, and so takes that atomic value whole."
        ))
    })
}
