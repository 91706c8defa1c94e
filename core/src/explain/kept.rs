//! Fields that were dropped from a config and stay all the same.

use super::case::Case;
use super::change::{Change, Effect};
use super::code::{ChangeReason, Code};
use super::finding::{Finding, Severity};
use super::sets::outline;
use super::string_data;
use super::words::{names, tail};
use crate::clients::{CLIENT_SIDE_APPLY, Client};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{BEFORE_FIRST_APPLY, LAST_APPLIED, NEVER_OWNED, Owner};
use crate::typed::{compare, fields, remove, with_declared_parents};
use crate::value::Value;

pub(super) struct Kept {
    pub path: Path,
    pub value: Value,
    pub reason: ChangeReason,
    pub holders: Vec<Owner>,
    pub message: String,
}

pub(super) fn kept(case: &Case) -> Vec<Kept> {
    let (trace, is_apply) = (case.trace(), case.manner().is_server_side_apply());
    let is_deploy = case.resolved.parsed.client.tool().is_some();
    let Some(after) = case
        .after
        .as_ref()
        .filter(|_| (is_apply || is_deploy) && !case.is_scale())
    else {
        return Vec::new();
    };
    let previous = trace
        .apply
        .previous
        .iter()
        .filter(|entry| entry.owner.api_version == case.kind.api_version);
    let dropped =
        FieldSet::union_of(previous.map(|entry| &entry.fields)).difference(&trace.apply.claimed);
    let by_predecessors = if is_apply {
        left_by_predecessors(case, after)
    } else {
        FieldSet::default()
    };
    let set = outline(
        &dropped
            .union(&by_predecessors)
            .union(&left_by_last_release(case, after)),
    );
    if set.is_empty() {
        return Vec::new();
    }
    let merged = if is_apply {
        trace.apply.pruned.as_ref()
    } else {
        trace.decoded.as_ref().or(Some(after))
    };
    let (before, pruned) = (case.find(Some(&case.before), &set), case.find(merged, &set));
    let still_there = case.find(Some(after), &set).0.into_iter().filter(|found| {
        let is_item = found
            .path
            .last()
            .is_some_and(|last| last.as_field().is_none());
        trace.apply.claimed.node_at(&found.path).is_none()
            && (is_item || before.value(&found.path) == Some(found.value))
    });
    let mut all: Vec<Kept> = still_there
        .map(|found| {
            let holders = case.owners_after.owners_where(&found.path, |_| true);
            let (reason, why) = why_kept(case, &holders, pruned.get(&found.path).is_some());
            let message = format!(
                "{} is not in the config, and stays: {why}",
                tail(&found.path)
            );
            Kept {
                value: found.value.clone(),
                path: found.path,
                reason,
                holders,
                message,
            }
        })
        .collect();
    all.dedup_by(|a, b| a.path == b.path);
    for (path, value, message) in string_data::kept_through_alias(case, &dropped) {
        let holders = case.owners_after.owners_of(&path);
        all.push(Kept {
            path,
            value,
            reason: ChangeReason::StringData,
            holders,
            message,
        });
    }
    all
}

fn why_kept(case: &Case, holders: &[Owner], survived_pruning: bool) -> (ChangeReason, String) {
    const RULE: &str = "An apply removes a field only when its last owner drops it.";
    let (who, them) = (case.who(), names(holders));
    if survived_pruning && !case.manner().is_server_side_apply() {
        let why = "a patch removes only what the tool's own record of the last deploy has.";
        return (
            if holders.is_empty() {
                ChangeReason::NotPruned
            } else {
                ChangeReason::OtherOwner
            },
            why.into(),
        );
    }
    let holders = if case.manner().is_server_side_apply() {
        holders
    } else {
        &[]
    };
    match holders.iter().find(|holder| case.is_predecessor(holder)) {
        Some(holder) if holder.manager == CLIENT_SIDE_APPLY => {
            let cure = "`kubectl apply --server-side`, Argo CD and Flux take that entry over by \
                        themselves; a plain apply needs it repaired once.";
            (
                ChangeReason::ClientSideOwner,
                format!(
                    "client-side `kubectl apply` set it, and its entry {them} still owns it. \
                     {RULE} {cure}"
                ),
            )
        }
        Some(holder) if holder.manager == BEFORE_FIRST_APPLY => (
            ChangeReason::BeforeFirstApply,
            format!(
                "it was there before ownership was tracked, so {them} owns it, and that name \
                 never writes. {RULE}"
            ),
        ),
        Some(_) => (
            ChangeReason::OwnUpdate,
            format!(
                "{who} set it with a create, update or patch, and the server counts that as a \
                 separate owner. {RULE}"
            ),
        ),
        None if !holders.is_empty() => (
            ChangeReason::OtherOwner,
            format!("it is still owned by {them}. {RULE}"),
        ),
        None if survived_pruning && case.owners_after.versions().len() > 1 => (
            ChangeReason::OtherOwner,
            format!(
                "an owner that wrote in another API version holds it under the path that it has \
                 there. {RULE}"
            ),
        ),
        None if survived_pruning => (
            ChangeReason::NotPruned,
            format!(
                "{who} owned only the container, and what is in it belongs to nobody, so no apply \
                 removes it."
            ),
        ),
        None => (
            ChangeReason::Default,
            "it is removed, and the server fills in the same value again. Nobody owns it now."
                .into(),
        ),
    }
}

/// What the applier set before it used server-side apply and does not ask for now, less the
/// defaults that came with it.
fn left_by_predecessors(case: &Case, after: &Value) -> FieldSet {
    let entries = case.owners_after.0.iter().filter(|entry| {
        case.is_predecessor(&entry.owner)
            && entry.owner.manager != BEFORE_FIRST_APPLY
            && entry.owner.api_version == case.kind.api_version
    });
    let owned = FieldSet::union_of(entries.map(|entry| &entry.fields));
    if owned.is_empty() {
        return owned;
    }
    unwanted(case, after, &owned, &case.trace().apply.claimed)
}

/// What the object's manifest had at the last deploy, whichever tool made that, and has no longer.
fn left_by_last_release(case: &Case, after: &Value) -> FieldSet {
    let Client::Tool(client) = &case.resolved.parsed.client else {
        return FieldSet::default();
    };
    let (body, ty) = (&case.body().value, case.kind.ty());
    let mut previous = client
        .deploy
        .previous
        .iter()
        .flatten()
        .map(|item| &item.body);
    let Some(previous) = previous.find(|previous| previous["apiVersion"] == body["apiVersion"])
    else {
        return FieldSet::default();
    };
    let marks = client
        .tool
        .marks()
        .iter()
        .map(|mark| Path::of_fields(mark))
        .collect();
    let wanted = fields(body, ty)
        .union(&marks)
        .union(&case.trace().apply.claimed);
    let had = fields(previous, ty)
        .difference(&NEVER_OWNED)
        .difference(&FieldSet::of_path(&Path::of_fields(&["status"])));
    unwanted(case, after, &had, &wanted)
}

/// Those of the fields that are not wanted, and that would not come back as defaults if they were
/// removed.
fn unwanted(case: &Case, after: &Value, fields: &FieldSet, wanted: &FieldSet) -> FieldSet {
    let ty = case.kind.ty();
    let wanted = with_declared_parents(
        &wanted.union(&FieldSet::of_path(&Path::of_fields(&LAST_APPLIED))),
        ty,
    );
    let unwanted = outline(&fields.difference(&wanted)).difference(&wanted);
    let without = remove(after, &unwanted, ty);
    let refilled = case.kind.codec().defaulted(
        case.kind
            .codec()
            .decode_merged(&without, &mut Vec::new())
            .unwrap_or(without),
    );
    let delta = compare(after, &refilled, ty);
    let is_filler = |value: &Value| *value == Value::empty_map();
    let gone = case.find(
        Some(after),
        &unwanted.intersection(&delta.removed.union(&delta.modified)),
    );
    gone.0
        .into_iter()
        .filter(|found| !is_filler(found.value))
        .map(|found| found.path)
        .collect()
}

impl Kept {
    pub fn into_change(self, case: &Case) -> Change {
        let change = case.change(
            &self.path,
            Effect::Kept,
            self.reason,
            self.message,
            [Some(&self.value); 2],
        );
        Change {
            owners_after: self.holders,
            ..change
        }
    }
}

/// A finding for each kept field that its writer may want gone. A default that comes back needs
/// none.
pub(super) fn findings(case: &Case) -> Vec<Finding> {
    let all: Vec<Kept> = kept(case)
        .into_iter()
        .filter(|kept| kept.reason != ChangeReason::Default)
        .collect();
    let set: FieldSet = all.iter().map(|kept| kept.path.clone()).collect();
    let (pasted, stored) = (
        case.find_in_live(&set),
        case.find(case.resolved.stored.as_ref(), &set),
    );
    let findings = all.into_iter().map(|kept| {
        let severity = if kept.reason == ChangeReason::OtherOwner {
            Severity::Note
        } else {
            Severity::Warning
        };
        let at = pasted
            .get(&kept.path)
            .map(|found| found.location.clone())
            .unwrap_or_default();
        let mut finding = Finding::new(Code::FieldKept, severity, kept.message)
            .about(&kept.path)
            .at(case.in_live(&at));
        case.offer(&mut finding, case.fold_predecessors(&kept.holders));
        if let Some(found) = stored.get(&kept.path).filter(|_| case.can_try()) {
            case.offer(
                &mut finding,
                case.patch_live(
                    format!("Remove {} from the live object", tail(&kept.path)),
                    &[(found.location.clone(), None)],
                ),
            );
            if kept.reason == ChangeReason::OtherOwner && !kept.holders.is_empty() {
                let title = format!(
                    "Remove the manager {}, if it no longer runs",
                    names(&kept.holders)
                );
                case.offer(&mut finding, case.remove_owners(title, &kept.holders));
            }
        }
        Finding {
            owners: kept.holders,
            current: Some(kept.value),
            ..finding
        }
    });
    findings.collect()
}
