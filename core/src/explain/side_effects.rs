//! What a fix does to the live object besides what it is for, so that its title can say so.

use super::command::Repair;
use super::sets::{wholes, with_ancestors};
use super::words::{listed, place};
use super::workloads::restarts_pods;
use crate::clients::Delivery;
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::{LAST_APPLIED, NEVER_OWNED};
use crate::request::Resolved;
use crate::typed::{compare, fields, locate, path_of};
use crate::value::{Location, Value};

#[derive(Default)]
pub(super) struct SideEffects {
    /// Live fields that go, and would have stayed without the fix.
    removed: FieldSet,
    /// Live values that change although nothing asks for it, as when a default takes their place.
    reset: FieldSet,
    restarts: bool,
}

/// What a write leaves, or would leave but for its conflicts or its faults.
pub(super) fn outcome(resolved: &Resolved, delivery: &Delivery) -> Option<Value> {
    let (trace, codec) = (&delivery.trace, resolved.kind().codec());
    let whole = delivery.result.as_ref().ok().or(trace.validated.as_ref());
    let completed = || {
        let decoded = codec.decode_merged(trace.apply.pruned.as_ref()?, &mut Vec::new());
        Some(codec.defaulted(decoded.ok()?))
    };
    let object = whole.cloned().or_else(completed)?;
    // The stages of a write to the scale are no objects of the kind.
    (object["kind"].text() == resolved.kind().name.as_str()).then_some(object)
}

fn without_bookkeeping(set: FieldSet) -> FieldSet {
    if set.is_empty() {
        return set;
    }
    let bookkeeping = FieldSet::from_iter([&LAST_APPLIED[..], &["status"]].map(Path::of_fields));
    let around = with_ancestors(&bookkeeping);
    let set = set.excluding(&bookkeeping).difference(&around);
    set.excluding(&NEVER_OWNED.difference(&around))
}

/// Words for what the server does besides, when it takes a repair of the live object.
pub(super) fn of_repair(
    resolved: &Resolved,
    repair: &Repair,
    [live, repaired]: [&Value; 2],
) -> String {
    let ty = resolved.kind().ty();
    let delta = compare(live, repaired, ty);
    let path = |at: &Location| path_of(live, at, ty).0;
    let is_default = |at| delta.modified.contains(&path(at));
    let default = match repair.removals().any(is_default) {
        true => " · its default takes its place",
        false => "",
    };
    let effects = SideEffects {
        removed: without_bookkeeping(delta.removed),
        reset: without_bookkeeping(delta.modified),
        restarts: restarts_pods(&resolved.address.key, live, repaired, false),
    };
    format!(
        "{default}{}",
        effects.beyond(&repair.places().map(path).collect())
    )
}

impl SideEffects {
    /// `without` and `with` are the outcomes of the request, and of the request as `amended`. A
    /// request that is refused before the merge has none, and then all that the live object loses
    /// counts as the fix's doing.
    pub fn of(
        resolved: &Resolved,
        amended: &Resolved,
        without: Option<&Value>,
        with: &Value,
    ) -> Self {
        let (Some(live), Some(mended)) = (&resolved.stored, &amended.stored) else {
            return SideEffects::default();
        };
        let (ty, is_known) = (amended.kind().ty(), without.is_some());
        let without = without.unwrap_or(mended);
        // What the fix's own command does to the live object is in its title already.
        let (by_write, by_fix) = (compare(mended, with, ty), compare(without, with, ty));
        let mut reset = without_bookkeeping(by_write.modified.intersection(&by_fix.modified));
        if !reset.is_empty() {
            reset = reset.difference(&fields(&amended.body.value, ty));
        }
        let restarts = |old, new| restarts_pods(&resolved.address.key, old, new, false);
        let removed = without_bookkeeping(by_write.removed.intersection(&by_fix.removed));
        // A restart for a new image is the user's own wish.
        let may_restart = is_known || !removed.is_empty() || !reset.is_empty();
        SideEffects {
            restarts: may_restart
                && restarts(live, with)
                && !restarts(live, without)
                && !restarts(live, mended),
            removed,
            reset,
        }
    }

    /// A set has an atomic value as one member. For a field in one that a fix has taken out of the
    /// body, this adds what the live object loses in that place and beside it.
    pub fn add_within_atomic(&mut self, own: &Path, amended: &Resolved, with: &Value) {
        let (Some(live), Some((_, parent))) = (&amended.stored, own.split_last()) else {
            return;
        };
        let (ty, around) = (
            amended.kind().ty(),
            with_ancestors(&FieldSet::from_iter([own.clone()])),
        );
        let [sent, old, new] =
            [&amended.body.value, live, with].map(|one| locate(one, &around, ty));
        let is_atomic = |length| {
            (old.get(&own[..length])).is_some_and(|above| above.ty.shape(above.value).is_leaf())
        };
        if sent.get(own).is_some() || !(1..own.len()).any(is_atomic) {
            return;
        }
        let members = old.value(parent).into_iter().flat_map(Value::entries);
        let gone =
            members.filter(|(key, _)| new.value(parent).is_none_or(|it| it.get(key).is_none()));
        let gone =
            gone.map(|(key, _)| Path::from(&[parent, &[Element::Field(key.clone())]].concat()[..]));
        self.removed = self.removed.union(&gone.collect());
        let changed = match (old.value(own), new.value(own)) {
            (Some(_), None) => &mut self.removed,
            (Some(old), Some(new)) if old != new => &mut self.reset,
            _ => return,
        };
        *changed = changed.union(&FieldSet::from_iter([own.clone()]));
    }

    /// Words for what becomes of one field, if it does not stay as it is.
    pub fn of_field(&self, path: &Path) -> &'static str {
        match [&self.removed, &self.reset].map(|set| set.contains(path)) {
            [true, _] => " · the live value is then removed",
            [_, true] => " · the live value is then reset",
            _ => "",
        }
    }

    /// Words for what becomes of all other fields.
    pub fn beyond(&self, own: &FieldSet) -> String {
        let mut words = String::new();
        for (verb, set) in [("removes", &self.removed), ("resets", &self.reset)] {
            let others = set.excluding(own).difference(&with_ancestors(own));
            let paths = wholes(&others).paths();
            if !paths.is_empty() {
                words += &format!(
                    " · also {verb} {}",
                    listed(paths.iter().map(|one| place(one)))
                );
            }
        }
        words
            + if self.restarts {
                " · restarts its Pods"
            } else {
                ""
            }
    }
}
