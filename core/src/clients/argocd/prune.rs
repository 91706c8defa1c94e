//! Which objects a sync deletes, and in which wave.

use std::collections::{BTreeMap, HashSet};

use super::annotations::{Phase, Role, has_option, is_hook, role, sync_options, wave};
use super::sync::Operation;
use super::tasks::Turn;
use super::tracking::TrackingId;
use super::{ArgoCdError, ArgoCdReason};
use crate::clients::Failure;
use crate::clients::deploy::{Action, Reason};
use crate::cluster::ObjectKey;
use crate::value::Value;

/// The objects that are still to be pruned.
///
/// Their waves are mirrored, so that what came last goes first. Argo CD mirrors them anew for each
/// wave, over the objects that are then still there.
#[derive(Default)]
pub(super) struct Prunes {
    /// By their own wave, ascending. The last is next.
    pending: Vec<(i64, Vec<ObjectKey>)>,
    /// The waves that have had their turn and still have an object, descending.
    passed: Vec<i64>,
    /// `PruneLast=true`, with their own waves.
    last: BTreeMap<i64, Vec<ObjectKey>>,
}

impl Prunes {
    pub fn next_turn(&self) -> Option<Turn> {
        if self.pending.is_empty() {
            return (!self.last.is_empty()).then_some((Phase::Sync, i64::MAX));
        }
        let from_top = self.passed.len();
        let pending = self.pending.get(from_top).map(|(wave, _)| wave);
        let mirrored = pending.or_else(|| self.passed.get(self.pending.len() - 1))?;
        Some((Phase::Sync, *mirrored))
    }

    fn next(&self) -> Vec<&ObjectKey> {
        self.pending.last().map_or_else(
            || self.last.values().flatten().collect(),
            |(_, keys)| keys.iter().collect(),
        )
    }

    fn all(&self) -> impl Iterator<Item = &ObjectKey> {
        self.pending
            .iter()
            .flat_map(|(_, keys)| keys)
            .chain(self.last.values().flatten())
    }
}

impl Operation<'_> {
    /// An object that is no candidate for pruning, and has left the manifests all the same, gets
    /// its step at once.
    pub(super) fn prunes(&mut self) -> Prunes {
        let (mut resources, mut hooks) = (HashSet::new(), HashSet::new());
        for item in self.deploy.manifests.iter().chain(&self.app.namespace) {
            if is_hook(&item.body) {
                &mut hooks
            } else {
                &mut resources
            }
            .insert(&item.key);
        }
        let previous: HashSet<_> = self
            .deploy
            .previous
            .iter()
            .flatten()
            .map(|item| &item.key)
            .collect();
        let mut waves: BTreeMap<i64, Vec<ObjectKey>> = BTreeMap::new();
        let mut prunes = Prunes::default();
        let mut kept = Vec::new();
        for (key, live) in self
            .cluster
            .objects()
            .filter(|(key, _)| !resources.contains(key))
        {
            let id = TrackingId::of(live);
            let is_itself = id.as_ref().is_none_or(|id| id.is_for(key));
            let is_tracked = id.is_some_and(|id| self.app.instance == id.application)
                && live["metadata"]["ownerReferences"].items().is_empty();
            // An object whose manifest has become a hook is pruned, tracked or not.
            let is_candidate = is_itself && (is_tracked || hooks.contains(key));
            match role(live) {
                Role::Resource if is_candidate => {
                    let in_wave = waves.entry(wave(live)).or_default();
                    if self.app.has_option("PruneLast=true") || has_option(live, "PruneLast=true") {
                        prunes.last.entry(wave(live)).or_default().push(key.clone());
                    } else {
                        in_wave.push(key.clone());
                    }
                }
                _ if hooks.contains(key) => {}
                Role::Hook(_) if is_candidate => kept.push((key.clone(), ArgoCdReason::OldHook)),
                Role::Skipped if is_candidate => kept.push((key.clone(), ArgoCdReason::Skip)),
                _ if previous.contains(key) => kept.push((key.clone(), ArgoCdReason::Untracked)),
                _ => {}
            }
        }
        for (key, reason) in kept {
            self.run.step(self.cluster, &key, None, |_| {
                Action::Kept(Reason::ArgoCd(reason))
            });
        }
        Prunes {
            pending: waves.into_iter().collect(),
            ..prunes
        }
    }

    /// The value of `Prune=`, for which the object's own option wins.
    fn prune_option(&self, key: &ObjectKey) -> Option<&str> {
        let own = sync_options(self.cluster.stored(key).unwrap_or(&Value::Null));
        let mut options = own.chain(self.app.options.iter().map(|option| option.as_str()));
        options.find_map(|option| option.strip_prefix("Prune="))
    }

    fn needs_confirmation(&self, key: &ObjectKey) -> bool {
        self.prune_option(key) == Some("confirm")
    }

    pub(super) fn awaits_confirmation(&self, prunes: &Prunes) -> bool {
        prunes.all().any(|key| self.needs_confirmation(key))
    }

    fn reason_to_keep(&self, key: &ObjectKey) -> Option<Reason> {
        if self.deploy.flags.prune != Some(true) {
            return Some(Reason::NoPruning);
        }
        (self.prune_option(key) == Some("false"))
            .then_some(Reason::ArgoCd(ArgoCdReason::PruneDisabled))
    }

    /// An earlier wave may have deleted the object, or put a hook in its place.
    fn is_still_resource(&self, key: &ObjectKey) -> bool {
        self.cluster.stored(key).is_some_and(|live| !is_hook(live))
    }

    /// Prunes the next wave. Returns false if the sync has to wait for a confirmation, as it does
    /// even without pruning.
    pub(super) fn prune(&mut self, prunes: &mut Prunes) -> bool {
        let keys: Vec<_> = prunes.next().into_iter().cloned().collect();
        if keys.iter().any(|key| self.needs_confirmation(key)) {
            return false;
        }
        let mut has_survivors = false;
        for key in &keys {
            let reason = self.reason_to_keep(key);
            has_survivors |= reason.is_some();
            if self.is_still_resource(key) {
                let act = |cluster: &mut _| {
                    reason.map_or_else(|| Action::delete(cluster, key), Action::Kept)
                };
                self.run.step(self.cluster, key, None, act);
            }
        }
        match prunes.pending.pop() {
            Some((wave, _)) if has_survivors || prunes.last.contains_key(&wave) => {
                prunes.passed.push(wave)
            }
            Some(_) => {}
            None => prunes.last.clear(),
        }
        true
    }

    /// Gives a step to each object that the sync has not got to.
    pub(super) fn leave(&mut self, prunes: &Prunes, is_waiting: bool) {
        for key in prunes.all() {
            let action = match is_waiting && self.needs_confirmation(key) {
                true => Action::Refused(Failure::ArgoCd(ArgoCdError::Unconfirmed)),
                false => Action::Kept(self.reason_to_keep(key).unwrap_or(Reason::NotReached)),
            };
            if self.is_still_resource(key) {
                self.run.step(self.cluster, key, None, |_| action);
            }
        }
    }
}
