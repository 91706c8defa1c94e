//! The list of changes.

use fieldlens::inspect::{Change, Retyped};
use fieldlens::{Effect, Owner};
use fieldlens_protocol::{Changes, Delta, Tag, Tone};

use crate::retyping::wording;
use crate::stage::Stage;
use crate::words::{excerpt, excerpt_beside};

pub(crate) fn list(stage: &Stage, limit: usize) -> Changes {
    let changes = stage.outcome().map_or(&[][..], |outcome| &outcome.changes);
    let tags = |owners: &[Owner]| {
        let mut tags: Vec<Tag> = owners
            .iter()
            .map(|owner| stage.tag(&owner.manager))
            .collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        tags
    };
    let delta = |change: &Change| {
        let (effect, tone) = match change.effect {
            Effect::Added => ("Added", Tone::Good),
            Effect::Removed => ("Removed", Tone::Warning),
            Effect::Reset => ("Reset", Tone::Warning),
            Effect::TakenOver => ("Taken over", Tone::Warning),
            Effect::Shared => ("Shared", Tone::Note),
            Effect::Kept => ("Stays", Tone::Note),
            _ => ("Changed", Tone::Good),
        };
        let (before, after) = (change.before.as_ref(), change.after.as_ref());
        Delta {
            path: change.path.to_string(),
            effect: effect.into(),
            tone,
            message: change.message.clone(),
            before: before.map(|value| excerpt_beside(value, after)),
            after: after.map(|value| excerpt_beside(value, before)),
            owners_before: tags(&change.owners_before),
            owners_after: tags(&change.owners_after),
        }
    };
    let of_schema = |change: &Retyped| {
        let words = wording(change);
        Delta {
            path: change.path.to_string(),
            effect: words.effect.into(),
            tone: words.tone,
            message: words.message,
            before: change.before.as_ref().map(excerpt),
            after: change.after.as_ref().map(excerpt),
            owners_before: tags(&change.owners_before),
            owners_after: tags(&change.owners_after),
        }
    };
    let all = changes.iter().map(delta);
    let all = all.chain(stage.retyped.iter().map(of_schema));
    Changes {
        total: changes.len() + stage.retyped.len(),
        is_refused: stage.is_refused(),
        changes: all.take(limit).collect(),
    }
}
