//! An apply under the wrong name: one that owns nothing here, or one that another writer uses too.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix};
use super::sets::{count, leaves_of, wholes};
use super::words::{distance, listed, names, place};
use crate::clients::Tool;
use crate::fieldset::FieldSet;
use crate::manifests::InputName;
use crate::ownership::{Entry, NEVER_OWNED, Operation};
use crate::request::Amendment;
use crate::typed::compare;
use crate::value::{Quoted, Value};

/// A config that keeps less than one field in so many of its manager's is hardly the same config.
const KEPT_ONE_IN: usize = 8;

pub(super) fn finding(case: &Case) -> Option<Finding> {
    // A deploy tool chooses its own name.
    let is_by_name = case.resolved.parsed.client.tool().is_none() && !case.is_scale();
    let after = case.after.as_ref()?;
    if !is_by_name || !case.manner().is_server_side_apply() || case.resolved.stored.is_none() {
        return None;
    }
    let claimed = case.trace().apply.claimed.difference(&NEVER_OWNED);
    let finding = match case.owners_before.get(&case.writer) {
        Some(own) if own.fields == claimed => None,
        Some(own) => shared(case, own, &leaves_of(&claimed), after),
        None => unknown(case, &leaves_of(&claimed)),
    };
    Some(finding?.at((InputName::Request, None)))
}

fn shared(case: &Case, own: &Entry, claimed: &FieldSet, after: &Value) -> Option<Finding> {
    let had = leaves_of(&own.fields);
    let is_another = count(&had.intersection(claimed)) * KEPT_ONE_IN < count(&had);
    let is_same_version = own.owner.api_version == case.kind.api_version;
    if !is_another || !is_same_version || claimed.is_empty() {
        return None;
    }
    let removed = compare(&case.before, after, case.kind.ty()).removed;
    // The config of a deploy tool, applied without that tool, gets a finding of its own.
    if Tool::of(&case.before).is_some() && Tool::of(after).is_none() {
        return None;
    }
    let lost = Some(wholes(&removed).paths()).filter(|lost| !lost.is_empty())?;
    let message = format!(
        "This config has next to nothing in common with what {who} applied last time, and the \
         apply removes {}. Each apply replaces all that its manager asked for before. If two \
         writers both use the name {who}, each undoes the other: give each a name of its own.",
        listed(lost.iter().map(|path| place(path))),
        who = case.who(),
    );
    let mut finding = Finding::note(Code::ManagerShared, message).about_all(&lost);
    finding.owners = vec![own.owner.clone()];
    let name = format!("{}-2", case.writer.manager);
    case.offer(&mut finding, Some(as_manager(&name)));
    Some(finding)
}

/// A second manager with a config of its own is as it should be, so there must be a sign that the
/// writer means to be one of the owners.
fn unknown(case: &Case, claimed: &FieldSet) -> Option<Finding> {
    let (writer, entries) = (&case.writer, &case.owners_before.0);
    let is_known = |entry: &Entry| {
        entry.owner.manager == writer.manager && entry.owner.subresource == writer.subresource
    };
    if entries.iter().any(is_known) || !case.furthest().handover.owners.is_empty() {
        return None;
    }
    let peers: Vec<&Entry> = (entries.iter())
        .filter(|entry| entry.owner.subresource == writer.subresource)
        .collect();
    let wanted = count(claimed);
    // A rival for a field is no sign: the two have to agree on it.
    let agreed = claimed.difference(&case.trace().apply.conflicts.fields(None));
    let is_meant = |entry: &&&Entry| {
        let (name, theirs) = (&entry.owner.manager, leaves_of(&entry.fields));
        let (common, all) = (count(&theirs.intersection(&agreed)), count(&theirs));
        let is_same_config = common * 2 >= wanted.max(all) && all > 1;
        let is_misspelt = || {
            let is_short = name.len().max(writer.manager.len()) <= 128;
            is_short && distance(name, &writer.manager) <= name.len() / 4
        };
        entry.owner.operation == Operation::Apply
            && (is_same_config || wanted == 0 && is_misspelt())
    };
    let meant = peers.iter().find(is_meant).map(|entry| &entry.owner);
    if meant.is_none() && (wanted > 0 || peers.is_empty()) {
        return None;
    }
    let mut message = format!(
        "{} owns nothing in this object yet, so this apply can remove nothing. Its managers are {}.",
        case.who(),
        names(peers.iter().map(|entry| &entry.owner)),
    );
    // A trial does not read the message.
    let kept = case.trials.iter().flat_map(|_| case.kept());
    let stays = kept.filter(|kept| meant.is_some_and(|owner| kept.is_held_by(owner)));
    let stays = listed(stays.map(|kept| place(&kept.path)));
    let mut finding = Finding::note(Code::ManagerOwnsNothing, "");
    if let Some(owner) = meant {
        let name = Quoted(&owner.manager);
        message += &format!(" If this is the config of {name} under another name, use that one");
        message += &match stays.as_str() {
            "" => ": what both own stays until both have dropped it.".into(),
            stays => format!(": it still holds {stays}, which the config lacks."),
        };
        case.offer(&mut finding, Some(as_manager(&owner.manager)));
        finding.owners = vec![owner.clone()];
    }
    Some(Finding { message, ..finding })
}

fn as_manager(name: &str) -> Fix {
    let amendment = Amendment {
        manager: Some(name.into()),
        ..Amendment::default()
    };
    Fix::new(format!("Apply as {}", Quoted(name)), amendment)
}
