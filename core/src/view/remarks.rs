//! A few words beside each line that the write concerns.

use super::advice::is_of_value;
use super::model::Sign;
use super::stage::Stage;
use super::subject::find;
use super::words::{brief, labels};
use crate::explain::{Change, Effect, Finding, Severity};
use crate::fieldset::Path;
use crate::schema::TypeRef;
use crate::text::{TextEdit, apply_edits};
use crate::typed::path_of;
use crate::value::{Location, Step, Value};

/// Placing a ghost searches its list, so their number is bounded. The Changes view has them all.
const MAX_GHOSTS: usize = 100;

pub(super) struct Remark {
    path: String,
    pub text: String,
    pub sign: Sign,
    /// Whether the field is drawn though the object does not have it: it was removed, or would have been added.
    pub is_ghost: bool,
}

/// Sorted by path.
pub(super) struct Remarks(Vec<Remark>);

impl Remarks {
    /// Validation names items by position, and everything else by identity.
    pub fn on(&self, path: &Path, location: &[Step]) -> Option<&Remark> {
        let get = |path: String| {
            self.0.get(self.0.partition_point(|remark| remark.path < path)).filter(|remark| remark.path == path)
        };
        if self.0.is_empty() {
            None
        } else {
            get(format!(".{}", Location(location.to_vec()))).or_else(|| get(path.to_string()))
        }
    }
}

/// Also adds the ghosts to `object`.
pub(super) fn of(stage: &Stage, object: &mut Value, ty: TypeRef) -> Remarks {
    // In a new object every line would say that it is new.
    let (Some(outcome), Some(before)) = (stage.outcome(), stage.before()) else { return Remarks(Vec::new()) };
    let is_refused = stage.is_refused();
    let faults = outcome.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let mut remarks: Vec<Remark> = faults.filter_map(|finding| fault(stage, finding)).collect();
    let source = if is_refused { stage.sheets.body.as_ref().map(|body| &body.value) } else { Some(&before.value) };
    let mut ghosts = 0;
    for change in &outcome.changes {
        let Some((sign, text)) = words(change, is_refused) else { continue };
        let mut remark = Remark { path: change.path.clone(), text, sign, is_ghost: false };
        if sign == if is_refused { Sign::Added } else { Sign::Removed } && ghosts < MAX_GHOSTS {
            ghosts += 1;
            remark.is_ghost = source.and_then(|source| graft(object, source, ty, &change.path)).is_some();
        }
        remarks.push(remark);
    }
    // The sort is stable, so a fault outranks a change to the same field.
    remarks.sort_by(|a, b| a.path.cmp(&b.path));
    remarks.dedup_by(|later, first| {
        first.is_ghost |= later.path == first.path && later.is_ghost;
        later.path == first.path
    });
    Remarks(remarks)
}

fn fault(stage: &Stage, finding: &Finding) -> Option<Remark> {
    let text = match &finding.wanted {
        Some(wanted) if finding.code == "conflict" => format!("conflict: {} wants {}", stage.writer(), brief(wanted)),
        _ => finding.code.replace('-', " "),
    };
    Some(Remark { path: finding.path.clone()?, text, sign: Sign::Fault, is_ghost: false })
}

fn words(change: &Change, is_refused: bool) -> Option<(Sign, String)> {
    let say = |done: &str, would: &str| if is_refused { would } else { done }.to_owned();
    let lost = crate::ownership::missing_from(&change.owners_before, &change.owners_after);
    Some(match (change.effect, &change.before, &change.after) {
        (Effect::Kept, ..) => {
            (Sign::Noted, say("stays, though the config drops it", "would stay, though the config drops it"))
        }
        (_, None, _) if change.reason == "default" => return None,
        (_, before, after) if before != after && !is_of_value(change) => return None,
        (_, None, _) => (Sign::Added, say("added", "would be added")),
        (_, _, None) if change.reason == "pruned" => {
            (Sign::Removed, format!("{}: {} no longer sets it", say("removed", "would be removed"), labels(&lost)))
        }
        (_, _, None) => (Sign::Removed, say("removed", "would be removed")),
        _ if change.reason == "reordered" => (Sign::Noted, say("reordered", "would be reordered")),
        (Effect::Shared, ..) => (Sign::Noted, say("now shared", "would be shared")),
        (_, before, after) if before == after => {
            (Sign::Noted, format!("{} from {}", say("taken over", "would be taken over"), labels(&lost)))
        }
        (_, _, Some(after)) if is_refused => (Sign::Changed, format!("would become {}", brief(after))),
        (Effect::Reset, Some(before), _) => (Sign::Changed, format!("back to its default, was {}", brief(before))),
        (Effect::TakenOver, Some(before), _) => {
            (Sign::Changed, format!("was {}, taken from {}", brief(before), labels(&lost)))
        }
        (_, Some(before), _) => (Sign::Changed, format!("was {}", brief(before))),
    })
}

/// Copies the field at a path from `source` into `object`, with any parents that went with it.
fn graft(object: &mut Value, source: &Value, ty: TypeRef, path: &str) -> Option<()> {
    let location = find(source, ty, path).filter(|_| find(object, ty, path).is_none())?;
    let ancestor = |depth| Some((depth, find(object, ty, &path_of(source, &location[..depth], ty).0.to_string())?));
    let (depth, mut place) = (0..location.len()).rev().find_map(ancestor)?;
    for step in &location[depth..] {
        place = match step {
            Step::Key(key) => place.key(key),
            Step::Index(_) => place.index(object.at(&place).map_or(0, |list| list.items().len())),
        };
    }
    *object = apply_edits(object, &[TextEdit::Set(place, source.at(&location)?.clone())]);
    Some(())
}
