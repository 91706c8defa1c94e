//! The list of changes.

use fieldlens::inspect::Change;
use fieldlens::{Effect, Owner};
use fieldlens_protocol::{Changes, Delta, Tag, Tone};

use crate::stage::Stage;
use crate::words::excerpt;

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
        Delta {
            path: change.path.to_string(),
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
