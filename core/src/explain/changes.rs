//! What happened to each field and to its owners. The reason is the stage of the write at which it
//! happened.

use super::case::Case;
use super::change::{Change, Effect};
use super::code::ChangeReason;
use super::leaf_words::{deeds, entries};
use super::sets::outline;
use super::string_data;
use super::words::{listed, names, tail};
use crate::clients::{Manner, Tool};
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::{LAST_APPLIED, Managers, NEVER_OWNED, Owner, missing_from};
use crate::typed::{Items, compare, reordered};
use crate::value::Value;

/// One field's value at each stage.
struct Stages<'a> {
    before: Option<&'a Value>,
    /// In an apply, after the merge and before pruning.
    merged: Option<&'a Value>,
    requested: Option<&'a Value>,
    defaulted: Option<&'a Value>,
    after: Option<&'a Value>,
}

pub(super) fn changes(case: &Case) -> Vec<Change> {
    let Some(after) = &case.after else {
        return Vec::new();
    };
    let (ty, trace) = (case.kind.ty(), case.trace());
    let delta = compare(&case.before, after, ty);
    let (added, removed) = (outline(&delta.added), outline(&delta.removed));
    let own = |managers: &Managers| {
        managers
            .get(&case.writer)
            .map(|entry| entry.fields.clone())
            .unwrap_or_default()
    };
    let gained =
        outline(&own(&case.owners_after).difference(&own(&case.owners_before))).excluding(&added);
    // A new item is one change, but for what the server adds to it.
    let filled_in = match &trace.requested {
        Some(requested) if !added.is_empty() && !case.is_scale() => {
            outline(&compare(requested, after, ty).added).intersection(&delta.added)
        }
        _ => FieldSet::default(),
    };
    let set = FieldSet::union_of([&added, &removed, &delta.modified, &gained, &filled_in])
        .difference(&NEVER_OWNED);

    let stage = |object: &'_ Option<Value>| {
        if case.is_scale() {
            Some(after.clone())
        } else {
            object.clone()
        }
    };
    let objects = [
        Some(case.before.clone()),
        trace.apply.merged.clone(),
        stage(&trace.requested),
        stage(&trace.defaulted),
        Some(after.clone()),
    ];
    let paths = set.paths();
    let values = objects.each_ref().map(|object| {
        case.find(object.as_ref(), &set)
            .into_values(&mut paths.iter())
    });
    let mut changes: Vec<Change> = Vec::with_capacity(paths.len());
    for (at, path) in paths.into_iter().enumerate() {
        let [before, merged, requested, defaulted, after] =
            values.each_ref().map(|values| values[at]);
        // An item that only gains an owner differs through its fields, which have changes of their
        // own.
        let are_maps = [before, after]
            .iter()
            .all(|value| value.is_some_and(|value| !value.entries().is_empty()));
        if are_maps
            && before != after
            && ![&delta.modified, &delta.added, &delta.removed]
                .iter()
                .any(|set| set.contains(&path))
        {
            continue;
        }
        let change = field_change(
            case,
            &path,
            &Stages {
                before,
                merged,
                requested,
                defaulted,
                after,
            },
        );
        changes.extend(change);
    }
    changes.extend(case.kept().iter().map(|kept| kept.to_change(case)));
    changes.extend(order_changes(case, after));
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    changes
}

fn field_change(case: &Case, path: &Path, stages: &Stages) -> Option<Change> {
    let had = case.others(case.owners_before.owners_of(path));
    let have = case.others(case.owners_after.owners_of(path));
    let lost = missing_from(&had, &have);
    let (effect, reason, message) = match (stages.before, stages.after) {
        (None, None) => return None,
        (Some(before), None) => removal(case, path, before, stages, &lost),
        (before, Some(after)) if before != Some(after) => {
            new_value(case, path, after, stages, &lost)?
        }
        _ if !have.is_empty() => {
            let message = format!(
                "{} asks for the value that is there already, so it now shares the field with {}. \
                 The field stays until every owner has dropped it, and an apply that changes it \
                 conflicts with the others.",
                case.who(),
                names(&have)
            );
            (Effect::Shared, ChangeReason::SameValue, message)
        }
        _ if !lost.is_empty() => (
            Effect::TakenOver,
            ChangeReason::HandedOver,
            format!(
                "It keeps its value, and passes from {} to {}.",
                names(&lost),
                case.who()
            ),
        ),
        _ => (
            Effect::TakenOver,
            ChangeReason::Adopted,
            format!(
                "It keeps its value. Nobody owned it, and now {} does.",
                case.who()
            ),
        ),
    };
    Some(case.change(path, effect, reason, message, [stages.before, stages.after]))
}

fn new_value(
    case: &Case,
    path: &Path,
    after: &Value,
    stages: &Stages,
    lost: &[Owner],
) -> Option<(Effect, ChangeReason, String)> {
    let is_item = path.last()?.as_field().is_none();
    let requested = stages
        .requested
        .filter(|value| !value.is_null() || after.is_null());
    let may_be_reset = stages.before.is_some() && requested.is_none();
    if !case.resolved.lists_new_values && lost.is_empty() && !may_be_reset {
        return None;
    }
    let (who, shown) = (case.who(), case.show(path, after));
    let effect = if stages.before.is_some() {
        Effect::Changed
    } else {
        Effect::Added
    };
    if path[..] == Path::of_fields(&LAST_APPLIED)[..] {
        return Some((
            effect,
            ChangeReason::LastApplied,
            "kubectl keeps a copy of the config here, to tell next time what was dropped from it."
                .into(),
        ));
    }
    if after.is_null()
        && stages.merged.is_some_and(|merged| !merged.is_null())
        && stages.requested.is_some_and(Value::is_null)
    {
        return Some((
            effect,
            ChangeReason::Emptied,
            "Pruning takes the last thing in it, and leaves null in its place.".into(),
        ));
    }
    let Some(requested) = requested.filter(|requested| Some(*requested) != stages.before) else {
        let is_filler = after.is_null() || *after == Value::empty_map();
        return Some(match (stages.before, requested) {
            (None, _) if is_filler => return None,
            _ if string_data::is_written_through_alias(case, path) => (
                effect,
                ChangeReason::StringData,
                "The server encodes the value under stringData and stores it here.".into(),
            ),
            (Some(before), None) if stages.defaulted == Some(after) => {
                let message = format!(
                    "Nothing sets it any more, so it goes from {} back to its default, {shown}.",
                    case.show(path, before)
                );
                (Effect::Reset, ChangeReason::Default, message)
            }
            (None, None) if stages.defaulted == Some(after) => {
                let owner = if case.owners_after.owners_of(path).is_empty() {
                    "Nobody owns it"
                } else {
                    "An update owns the defaults that it causes"
                };
                (
                    effect,
                    ChangeReason::Default,
                    format!("The server fills in the default, {shown}. {owner}."),
                )
            }
            _ => (
                effect,
                ChangeReason::Server,
                format!("The server sets it to {shown} by the kind's own rules."),
            ),
        });
    };
    let leaves = stages.before.map(|before| case.inside(path, before, after));
    let mut message = match (stages.before, leaves.unwrap_or_default()) {
        (None, _) if is_item => format!("{who} adds this item."),
        (None, _) => format!("{who} sets it to {shown}."),
        (_, leaves) if !leaves.is_empty() => format!(
            "{who} replaces it as one value, which {}.",
            deeds(path, &leaves, "s")
        ),
        (Some(before), _) => match case.show_both(path, before, after) {
            [old, new] if old == new => format!("{who} gives it another value."),
            [old, new] => format!("{who} changes it from {old} to {new}."),
        },
    };
    let mut reason = ChangeReason::Written;
    if requested != after && requested.is_scalar() {
        reason = ChangeReason::Normalized;
        message += &format!(
            " It was sent as {}, which the server stores in this form.",
            case.show(path, requested)
        );
    }
    // Those in a new item are changes of their own.
    if !is_item {
        let mut filled = case.inside(path, requested, after);
        filled.retain(|leaf| leaf.old.is_none() && !leaf.is_blank());
        if !filled.is_empty() {
            message += &format!(" The server fills in {}.", entries(path, &filled));
        }
    }
    if lost.is_empty() {
        return Some((effect, reason, message));
    }
    let (reason, why) = match case.manner().is_server_side_apply() {
        true if case.furthest().is_forced => {
            (ChangeReason::Forced, "a forced apply takes what it changes")
        }
        true => (
            ChangeReason::LastApplied,
            "kubectl may take what client-side apply set",
        ),
        false => (
            ChangeReason::Overwritten,
            "an update or patch never conflicts, and takes what it changes",
        ),
    };
    Some((
        Effect::TakenOver,
        reason,
        format!("{message} {} no longer owns it: {why}.", names(lost)),
    ))
}

fn removal(
    case: &Case,
    path: &[Element],
    before: &Value,
    stages: &Stages,
    lost: &[Owner],
) -> (Effect, ChangeReason, String) {
    let (who, body) = (case.who(), case.the_body());
    let was_own = case
        .trace()
        .apply
        .previous
        .as_ref()
        .is_some_and(|entry| entry.fields.node_at(path).is_some());
    let is_bare_item = || {
        matches!(path.last(), Some(Element::Key(_))) && case.trace().apply.claimed.contains(path)
    };
    let (reason, why) = match (case.manner(), stages.merged) {
        _ if stages.requested.is_some_and(|value| value != before) => (
            ChangeReason::ZeroValue,
            format!("{who} empties it, and the server does not store an empty value here."),
        ),
        _ if stages.requested.is_some() => (
            ChangeReason::Server,
            "The server drops it by the kind's own rules.".into(),
        ),
        (_, Some(_))
            if lost
                .iter()
                .any(|owner| case.furthest().handover.owners.contains(owner)) =>
        {
            let message = match case.resolved.parsed.client.tool() {
                Some(Tool::Helm4) => "Helm set it with a create or a patch, and the manifest does \
                                      not have it. On the move to server-side apply Helm takes \
                                      over that entry, and its apply then prunes it."
                    .into(),
                Some(tool @ (Tool::ArgoCd | Tool::Flux)) => format!(
                    "{} set it, and the manifest does not have it. {} takes over that entry, and \
                     its apply then prunes it.",
                    names(lost),
                    tool.name()
                ),
                _ => format!(
                    "Client-side apply set it, and the config does not have it. kubectl hands \
                     that entry over to {who}, whose apply then prunes it."
                ),
            };
            return (Effect::Removed, ChangeReason::Migrated, message);
        }
        (_, Some(_)) if was_own && is_bare_item() => (
            ChangeReason::Pruned,
            "The config gives this item as {}, and pruning loses track of an item that has none of \
             its keys. Write the keys out to keep it."
                .into(),
        ),
        (_, Some(_)) if was_own => {
            let why = "Each apply replaces all that its manager asked for before, and nobody else \
                       owns this.";
            (
                ChangeReason::Pruned,
                format!("{who} applied it last time and leaves it out now. {why}"),
            )
        }
        (_, Some(_)) => (
            ChangeReason::ParentPruned,
            format!(
                "It goes with the object around it, in which {who} leaves out the last field that \
                 it owned."
            ),
        ),
        (Manner::ServerSideApply, _) => (
            ChangeReason::Replaced,
            format!("{who} replaces the value that it was in."),
        ),
        (Manner::Update, _) => (
            ChangeReason::Omitted,
            format!("An update replaces the whole object, and {body} does not have it."),
        ),
        (Manner::ClientSideApply, _) => (
            ChangeReason::LastApplied,
            format!(
                "{}'s patch deletes it: the config no longer has it, or replaces the list that it \
                 is in.",
                case.resolved
                    .parsed
                    .client
                    .tool()
                    .unwrap_or(Tool::Kubectl)
                    .name()
            ),
        ),
        _ => (
            ChangeReason::Patched,
            "The patch removes it, or replaces the list that it is in.".into(),
        ),
    };
    let loss = if lost.is_empty() {
        String::new()
    } else {
        format!(" {} owned it, but a removal never conflicts.", names(lost))
    };
    (Effect::Removed, reason, why + &loss)
}

fn order_changes(case: &Case, after: &Value) -> Vec<Change> {
    let set = reordered(&case.before, after, case.kind.ty());
    let old = case.find(Some(&case.before), &set);
    let changes = case.find(Some(after), &set).0.into_iter().map(|found| {
        let items = Items::unsorted(found.value.items(), found.ty);
        let order = listed(
            (0..found.value.items().len())
                .filter_map(|at| items.element(at))
                .map(|item| item.to_string()),
        );
        let rule = match case.manner().is_server_side_apply() {
            true => {
                " The items that an apply names take the order of its config, which can move other \
                 managers' items. Nobody owns the order."
            }
            false => "",
        };
        let message = format!("The order of {} is now {order}.{rule}", tail(&found.path));
        case.change(
            &found.path,
            Effect::Changed,
            ChangeReason::Reordered,
            message,
            [old.value(&found.path), Some(found.value)],
        )
    });
    changes.collect()
}
