//! What a step that only changes the schema does to the object's fields and their owners.

use fieldlens::inspect::{
    Code, Finding, Merging, Object, ObjectKey, Retyped, Round, Types, retyped,
};
use fieldlens_protocol::{Sign, Tone};

use crate::words::{labels, merge_badge};

/// One such change in words.
pub(crate) struct Wording {
    pub effect: &'static str,
    pub tone: Tone,
    pub sign: Sign,
    pub message: String,
}

fn shape(merging: &Merging) -> String {
    match merging {
        Merging::Map => "merged key by key".into(),
        Merging::Set => "a set".into(),
        Merging::Scalar => "a single value".into(),
        other => merge_badge(other),
    }
}

pub(crate) fn wording(change: &Retyped) -> Wording {
    let say = |effect, tone, sign, message: &str| Wording {
        effect,
        tone,
        sign,
        message: message.into(),
    };
    let Some((was, is)) = &change.merging else {
        return match (&change.before, &change.after) {
            (_, None) => say(
                "Pruned",
                Tone::Warning,
                Sign::Removed,
                "The new schema does not declare it. No read returns it any more, and the next \
                 write deletes it for good.",
            ),
            (None, _) => say(
                "Added",
                Tone::Note,
                Sign::Added,
                "The new schema gives it a default, or declares what is still in storage.",
            ),
            _ => say(
                "Changed",
                Tone::Warning,
                Sign::Changed,
                "The new schema prunes or defaults something in it, and the next write stores it \
                 so.",
            ),
        };
    };
    let (lost, owners) = (change.lost_owners(), labels(&change.owners_after));
    let (effect, tone, sequel) = if !lost.is_empty() {
        let sequel = format!(
            "What is in it no longer belongs to {}: anyone can change that without a conflict, and \
             an apply that leaves a part out does not remove it.",
            labels(&lost)
        );
        ("Owners lost", Tone::Warning, sequel)
    } else if is.is_whole() && change.owners_after.len() > 1 {
        let sequel = format!("It is shared whole by {owners}, so any change to it conflicts.");
        ("Shared", Tone::Warning, sequel)
    } else {
        ("Reshaped", Tone::Note, format!("It is held by {owners}."))
    };
    let message = format!("It was {}, and is now {}. {sequel}", shape(was), shape(is));
    say(effect, tone, Sign::Noted, &message)
}

/// A warning for a change that costs a value or an owner.
pub(crate) fn warning(change: &Retyped) -> Option<Finding> {
    let Wording { tone, message, .. } = wording(change);
    let code = match change.merging {
        Some(_) => Code::OwnershipReshaped,
        None => Code::DroppedFromLive,
    };
    (tone == Tone::Warning).then(|| Finding::warning(code, message).about(&change.path))
}

/// The warnings for the objects that are not in view, whose losses must not pass unseen.
pub(crate) fn of_others(
    round: &Round,
    in_view: Option<&ObjectKey>,
    types: [&Types; 2],
) -> Vec<Finding> {
    let mut all = Vec::new();
    for key in round.keys() {
        let is_other = in_view.is_none_or(|own| !own.may_be(key));
        let Some(stored) = round.before(key).filter(|_| is_other) else {
            continue;
        };
        let [old, new] = types.map(|types| Object::as_read(stored, types));
        for change in retyped(&old, &new) {
            all.extend(warning(&change).map(|finding| Finding {
                message: format!("In {key}, `{}`: {}", change.path, finding.message),
                about: None,
                ..finding
            }));
        }
    }
    all
}
