//! A finding for each part that stays and that its writer may want gone, with the ways to be rid
//! of it.

use super::case::Case;
use super::change::Kept;
use super::code::{ChangeReason, Code};
use super::finding::{Finding, Fix, Severity};
use super::sets::count;
use super::words::{listed, names, tail};
use crate::fieldset::FieldSet;
use crate::ownership::{Operation, Owner};
use crate::value::Location;

/// More parts than this that the writer never asked for are one finding. The changes have each.
const MAX_APART: usize = 5;

pub(super) fn findings(case: &Case) -> Vec<Finding> {
    // A default that comes back needs no finding.
    let all = case.kept().iter();
    let (mut apart, mut others): (Vec<&Kept>, Vec<&Kept>) = all
        .filter(|kept| kept.reason != ChangeReason::Default)
        .partition(|kept| kept.was_own || kept.reason == ChangeReason::Server);
    let set: FieldSet = case.kept().iter().map(|kept| kept.path.clone()).collect();
    let (pasted, stored) = (
        case.find_in_live(&set),
        case.find(case.resolved.stored.as_ref(), &set),
    );
    let start = |kept: &Kept, severity, message| Finding {
        owners: kept.holders.clone(),
        ..Finding::new(Code::FieldKept, severity, message)
            .about(&kept.path)
            .at(case.in_live(pasted.nearest(&kept.path)))
    };

    others.sort_by_cached_key(|kept| names(&kept.holders));
    let groups = others.chunk_by(|a, b| a.holders == b.holders);
    let is_fragment = |group: &&[&Kept]| {
        group[0]
            .holders
            .iter()
            .any(|one| is_main_applier(case, one))
    };
    let others: Vec<&[&Kept]> = groups.filter(|group| !is_fragment(group)).collect();
    let mut grouped = None;
    if others.iter().map(|group| group.len()).sum::<usize>() <= MAX_APART {
        apart.extend(others.concat());
    } else {
        let each = others.iter().map(|group| {
            let parts = listed(group.iter().map(|kept| tail(&kept.path)));
            match group[0].holders[..] {
                [] => format!("nobody owns {parts}"),
                _ => format!("{} holds {parts}", names(&group[0].holders)),
            }
        });
        let message = format!(
            "Several parts are not in the config, and stay: {}.",
            listed(each)
        );
        let paths = others.iter().copied().flatten().map(|kept| &kept.path);
        let mut finding = start(others[0][0], Severity::Note, message).about_all(paths);
        finding.owners = others
            .iter()
            .flat_map(|group| group[0].holders.clone())
            .collect();
        grouped = Some(finding);
    }
    let each = apart.into_iter().map(|kept| {
        let severity = match kept.reason {
            ChangeReason::OtherOwner => Severity::Note,
            ChangeReason::Server => Severity::Warning,
            _ if kept.was_own => Severity::Warning,
            _ => Severity::Note,
        };
        let mut finding = Finding {
            current: Some(kept.value.clone()),
            ..start(kept, severity, kept.message.clone())
        };
        if let Some(found) = stored.get(&kept.path).filter(|_| case.can_try()) {
            offer_fixes(case, kept, &found.location, &mut finding);
        }
        finding
    });
    each.chain(grouped).collect()
}

/// Whether the config is a fragment beside another's apply, so that nobody takes it for the whole
/// object.
fn is_main_applier(case: &Case, holder: &Owner) -> bool {
    let claimed = &case.trace().apply.claimed;
    let entry = case.owners_after.get(holder);
    holder.operation == Operation::Apply
        && case.manner().is_server_side_apply()
        && entry.is_some_and(|entry| {
            let own = case.owners_after.get(&case.writer);
            count(&entry.fields.difference(claimed)) >= own.map_or(0, |own| count(&own.fields))
        })
}

fn offer_fixes(case: &Case, kept: &Kept, at: &Location, finding: &mut Finding) {
    let (them, name) = (names(&kept.holders), tail(&kept.path));
    // Says whether the finding has a fix now. One that only hides the finding is none.
    let mut offer = |fix: Option<Fix>| {
        case.offer(finding, fix);
        finding.fixes.retain(|fix| case.touches(fix, &kept.path));
        !finding.fixes.is_empty()
    };
    offer(case.fold_predecessors(&kept.holders));
    let title = format!("Remove {name} from the live object");
    let mut has_fix = offer(case.patch_live(title, &[(at.clone(), None)]));
    if kept.reason != ChangeReason::OtherOwner || kept.holders.is_empty() {
        return;
    }
    if kept.was_own {
        let title = format!("Remove the manager {them}, if it no longer runs");
        has_fix = offer(case.remove_owners(title, &kept.holders));
    }
    if !has_fix {
        let title = format!(
            "Give {} all that {them} owns, if that no longer runs",
            case.who()
        );
        offer(case.hand_over(title, &kept.holders));
    }
}
