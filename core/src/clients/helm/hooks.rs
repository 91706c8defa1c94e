//! Objects that Helm creates before or after the others, and that are no part of the release.
//!
//! Helm waits for a Job or a Pod to end. Each is taken to succeed, so `hook-failed` never comes
//! into play.

use super::chart::{HOOK, Numbered};
use super::error::HelmError;
use super::metadata::placed;
use super::run::{Session, build};
use crate::clients::Failure;
use crate::clients::deploy::{Action, Item, Reason};
use crate::cluster::Cluster;

const WEIGHT: [&str; 3] = ["metadata", "annotations", "helm.sh/hook-weight"];
pub(crate) const DELETE_POLICY: [&str; 3] =
    ["metadata", "annotations", "helm.sh/hook-delete-policy"];
pub(crate) const BEFORE_CREATION: &str = "before-hook-creation";

const EVENTS: [&str; 10] = [
    "pre-install",
    "post-install",
    "pre-upgrade",
    "post-upgrade",
    "pre-delete",
    "post-delete",
    "pre-rollback",
    "post-rollback",
    "test",
    "test-success",
];

/// The words of an annotation that lists them.
fn words(item: &Item, keys: &[&str]) -> Option<Vec<String>> {
    let list = item.document().get_in(keys)?.text();
    Some(
        list.split(',')
            .map(|word| word.trim().to_ascii_lowercase())
            .collect(),
    )
}

/// `None` if Helm does not know one of them, and therefore drops the manifest.
fn events(hook: &Item) -> Option<Vec<String>> {
    words(hook, &HOOK).filter(|events| events.iter().all(|event| EVENTS.contains(&event.as_str())))
}

fn weight(hook: &Item) -> i64 {
    hook.document()
        .get_in(&WEIGHT)
        .and_then(|weight| weight.text().parse().ok())
        .unwrap_or(0)
}

/// Helm never deletes a CRD that is a hook, since its objects would go too.
fn has_policy(hook: &Item, policy: &str) -> bool {
    let is_listed = match words(hook, &DELETE_POLICY) {
        Some(policies) => policies.iter().any(|listed| listed == policy),
        None => policy == BEFORE_CREATION,
    };
    is_listed && hook.document()["kind"].text() != "CustomResourceDefinition"
}

/// Helm waits until the object is gone, so its finalizers are taken to finish. Returns whether it
/// was there.
fn delete(cluster: &mut Cluster, hook: &Item) -> Result<bool, Failure> {
    let address = build(cluster, hook)?;
    if hook.key.name.is_empty() {
        return Err(HelmError::NoName.into());
    }
    if cluster.stored(&hook.key).is_none() {
        return Ok(false);
    }
    cluster.delete(&address).result?;
    cluster.forget(&hook.key);
    Ok(true)
}

impl Session<'_> {
    /// Records the hooks that run for neither of a deploy's two events.
    pub(super) fn skip_hooks(&mut self, hooks: &[Numbered], of_deploy: [&str; 2]) {
        for (index, hook) in hooks {
            let reason = match events(hook) {
                None => Reason::UnknownHook,
                Some(events)
                    if events
                        .iter()
                        .any(|event| of_deploy.contains(&event.as_str())) =>
                {
                    continue;
                }
                Some(_) => Reason::OtherHook,
            };
            self.run.step(self.cluster, &hook.key, Some(*index), |_| {
                Action::Skipped(reason)
            });
        }
    }

    /// The first that is refused ends the deploy, and leaves the earlier ones undeleted.
    pub(super) fn run_hooks(&mut self, hooks: &[Numbered], event: &str) -> Option<()> {
        let mut due = Vec::new();
        for numbered in hooks {
            // A hook that lists an event twice runs twice.
            let events = events(numbered.1).unwrap_or_default();
            due.extend(
                events
                    .iter()
                    .filter(|listed| *listed == event)
                    .map(|_| *numbered),
            );
        }
        due.sort_by_cached_key(|(_, hook)| {
            (weight(hook), hook.document()["metadata"]["name"].text())
        });
        let creator = self.creator(false);
        for (index, hook) in &due {
            self.attempt(hook, Some(*index), |cluster| {
                let was_deleted = has_policy(hook, BEFORE_CREATION) && delete(cluster, hook)?;
                let address = build(cluster, hook)?;
                let delivery = Box::new(creator.create(cluster, &address, placed(hook)));
                Ok(if was_deleted {
                    Action::Recreated(delivery)
                } else {
                    Action::Sent(delivery)
                })
            })?;
        }
        for (index, hook) in due
            .iter()
            .rev()
            .filter(|(_, hook)| has_policy(hook, "hook-succeeded"))
        {
            if hook.key.name.is_empty() || self.cluster.stored(&hook.key).is_some() {
                self.attempt(hook, Some(*index), |cluster| {
                    delete(cluster, hook).map(|_| Action::Deleted)
                })?;
            }
        }
        Some(())
    }
}
