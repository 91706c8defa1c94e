//! The list of changes.

use super::model::{Changes, Delta, Tag, Tone};
use super::stage::Stage;
use super::words::excerpt;
use crate::explain::{Change, Effect};
use crate::ownership::Owner;

pub(super) fn list(stage: &Stage, limit: usize) -> Changes {
    let changes = stage.outcome().map_or(&[][..], |outcome| &outcome.changes);
    let tags = |owners: &[Owner]| {
        let mut tags: Vec<Tag> = owners.iter().map(|owner| stage.tag(&owner.manager)).collect();
        tags.sort_by(|a, b| a.name.cmp(&b.name));
        tags
    };
    let delta = |change: &Change| {
        let (effect, tone) = match change.effect {
            Effect::Added => ("Added", Tone::Good),
            Effect::Changed => ("Changed", Tone::Good),
            Effect::Removed => ("Removed", Tone::Warning),
            Effect::Reset => ("Reset", Tone::Warning),
            Effect::TakenOver => ("Taken over", Tone::Warning),
            Effect::Shared => ("Shared", Tone::Note),
            Effect::Kept => ("Stays", Tone::Note),
        };
        Delta {
            path: change.path.clone(),
            effect: effect.into(),
            tone,
            message: change.message.clone(),
            before: change.before.as_ref().map(excerpt),
            after: change.after.as_ref().map(excerpt),
            owners_before: tags(&change.owners_before),
            owners_after: tags(&change.owners_after),
        }
    };
    Changes {
        total: changes.len(),
        is_refused: stage.is_refused(),
        changes: changes.iter().take(limit).map(delta).collect(),
    }
}
