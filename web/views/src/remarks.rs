//! A few words beside each line that the write concerns.

use std::collections::BTreeMap;

use fieldlens::inspect::{Change, ChangeReason, Code, Finding, Listing, Path};
use fieldlens::{DeployEffect, Effect, Severity};
use fieldlens_protocol::Sign;

use crate::retyping::wording;
use crate::stage::Stage;
use crate::words::{brief_beside, code_words, labels};

/// Placing a ghost searches its list, so their number is bounded. The Changes view has them all.
const MAX_GHOSTS: usize = 100;

pub(crate) struct Remark {
    pub text: String,
    pub sign: Sign,
}

/// Also adds to the listing, as ghosts, the fields that are removed or would have been added.
pub(crate) fn of(stage: &Stage, listing: &mut Listing) -> BTreeMap<Path, Remark> {
    let mut remarks = BTreeMap::new();
    for (at, change) in stage.retyped.iter().enumerate() {
        let words = wording(change);
        if let Some(stored) = stage.before().filter(|_| at < MAX_GHOSTS) {
            listing.add_ghost(stored.value(), &change.path);
        }
        let text = format!("{} by the schema", words.effect.to_ascii_lowercase());
        let sign = words.sign;
        remarks.insert(change.path.clone(), Remark { text, sign });
    }
    // In a new object every line would say that it is new.
    let (Some(outcome), Some(before)) = (stage.outcome(), stage.before()) else {
        return remarks;
    };
    match stage.deployed().map(|turn| turn.effect) {
        Some(DeployEffect::Recreated) => return remarks,
        Some(DeployEffect::Deleted) => {
            let members = before
                .value()
                .as_map()
                .into_iter()
                .flat_map(|object| object.iter());
            let gone = || Remark {
                text: "deleted".into(),
                sign: Sign::Removed,
            };
            return members
                .map(|(name, _)| (Path::of_fields(&[name]), gone()))
                .collect();
        }
        _ => {}
    }
    let is_refused = stage.is_refused();
    let (absent, source) = match is_refused {
        true => (
            Sign::Added,
            stage.sheets.body.as_ref().map(|body| body.value()),
        ),
        false => (Sign::Removed, Some(before.value())),
    };
    let mut ghosts = 0;
    for change in &outcome.changes {
        let Some((sign, text)) = words(change, is_refused) else {
            continue;
        };
        if let Some(source) = source.filter(|_| sign == absent && ghosts < MAX_GHOSTS) {
            ghosts += 1;
            listing.add_ghost(source, &change.path);
        }
        remarks
            .entry(change.path.clone())
            .or_insert(Remark { text, sign });
    }
    // A fault outranks a change to the same field, and an earlier fault a later one.
    for finding in outcome
        .findings
        .iter()
        .rev()
        .filter(|finding| finding.severity == Severity::Error)
    {
        let path = finding
            .about
            .as_ref()
            .and_then(|about| listing.path_of(about));
        remarks.extend(path.map(|path| (path, fault(stage, finding))));
    }
    remarks
}

fn fault(stage: &Stage, finding: &Finding) -> Remark {
    let text = match (finding.code, &finding.wanted) {
        (Code::Conflict, Some(wanted)) => {
            format!(
                "conflict: {} wants {}",
                stage.writer(),
                brief_beside(wanted, finding.current.as_ref())
            )
        }
        (code, _) => code_words(code),
    };
    Remark {
        text,
        sign: Sign::Fault,
    }
}

fn words(change: &Change, is_refused: bool) -> Option<(Sign, String)> {
    let say = |done: &str, would: &str| if is_refused { would } else { done }.to_owned();
    let lost = change.lost_owners();
    Some(match (change.effect, &change.before, &change.after) {
        (Effect::Kept, ..) => (
            Sign::Noted,
            say(
                "stays, though the config lacks it",
                "would stay, though the config lacks it",
            ),
        ),
        (_, None, _) if change.reason == ChangeReason::Default => return None,
        (_, before, after) if before != after && !change.is_of_value() => return None,
        (_, None, _) => (Sign::Added, say("added", "would be added")),
        (_, _, None) if change.reason == ChangeReason::Pruned => (
            Sign::Removed,
            format!(
                "{}: {} no longer sets it",
                say("removed", "would be removed"),
                labels(&lost)
            ),
        ),
        (_, _, None) => (Sign::Removed, say("removed", "would be removed")),
        _ if change.reason == ChangeReason::Reordered => {
            (Sign::Noted, say("reordered", "would be reordered"))
        }
        (Effect::Shared, ..) => (Sign::Noted, say("now shared", "would be shared")),
        (_, before, after) if before == after => (
            Sign::Noted,
            format!(
                "{} from {}",
                say("taken over", "would be taken over"),
                labels(&lost)
            ),
        ),
        (_, _, Some(after)) if is_refused => (
            Sign::Changed,
            format!(
                "would become {}",
                brief_beside(after, change.before.as_ref())
            ),
        ),
        (Effect::Reset, Some(before), _) => (
            Sign::Changed,
            format!(
                "back to its default, was {}",
                brief_beside(before, change.after.as_ref())
            ),
        ),
        (Effect::TakenOver, Some(before), _) => (
            Sign::Changed,
            format!(
                "was {}, taken from {}",
                brief_beside(before, change.after.as_ref()),
                labels(&lost)
            ),
        ),
        (_, Some(before), _) => (
            Sign::Changed,
            format!("was {}", brief_beside(before, change.after.as_ref())),
        ),
    })
}
