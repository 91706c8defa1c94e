//! Brings the objects of a release from the old manifests to the new ones.

use std::collections::{HashMap, HashSet};

use super::Major;
use super::chart::Numbered;
use super::error::HelmError;
use super::history::{Basis, History};
use super::metadata::{is_kept, placed};
use super::options::{Method, is_on};
use super::run::{Session, build};
use super::send::{self, Versions};
use crate::clients::deploy::{Action, Item, Reason};
use crate::clients::{Delivery, Failure};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::Value;

/// How the objects that exist are updated.
#[derive(Clone, Copy)]
struct Updater {
    major: Major,
    method: Method,
    /// Whether this is the release's move to server-side apply.
    migrates: bool,
    /// Whether a custom resource's patch takes the live object into account.
    minds_live: bool,
}

impl Updater {
    fn update(
        self,
        cluster: &mut Cluster,
        item: &Item,
        old: Option<&Value>,
        new: Value,
    ) -> Result<Delivery, Failure> {
        let address = build(cluster, item)?;
        let live = cluster.get(&address)?.unwrap_or_default();
        // A hook or an earlier copy of the manifest has made the object since Helm looked for those
        // to adopt.
        let old = match (old, self.major) {
            (Some(old), _) => old,
            (None, Major::Four) => &live,
            (None, Major::Three) => {
                return Err(HelmError::NoOriginal(Box::new(item.key.clone())).into());
            }
        };
        Ok(match self.method {
            Method::Apply { force } if self.migrates => {
                send::migrate_and_apply(cluster, &address, new, force)
            }
            Method::Apply { force } => send::apply(cluster, &address, new, force),
            Method::Replace => send::replace(cluster, &address, self.major, new, &live),
            Method::Patch => send::patch(
                cluster,
                &address,
                &Versions {
                    old,
                    new: &new,
                    live: &live,
                },
                self.minds_live,
            ),
        })
    }
}

impl Session<'_> {
    fn updater(&self) -> Option<Updater> {
        let flags = self.deploy.flags;
        let (migrates, minds_live) = match self.helm.history {
            // Without the old manifest, the live object is the nearest thing to it.
            History::Upgrade {
                basis,
                current_was_applied,
                ..
            } => (!current_was_applied, basis == Basis::Unknown),
            History::Install | History::Blocked(_) => (true, is_on(flags.take_ownership)),
        };
        let method = self.helm.method(flags);
        Some(Updater {
            major: self.helm.major,
            method: method.ok()?,
            migrates,
            minds_live,
        })
    }

    pub(super) fn update_all(
        &mut self,
        resources: &[Numbered],
        adopted: HashMap<&ObjectKey, &Item>,
    ) -> Option<()> {
        let updater = self.updater()?;
        self.write_all(updater, resources, adopted);
        self.delete_dropped(resources);
        self.unless_failed()
    }

    /// A refused update lets the others go ahead, and a refused create does not.
    fn write_all(
        &mut self,
        updater: Updater,
        resources: &[Numbered],
        mut adopted: HashMap<&ObjectKey, &Item>,
    ) -> Option<()> {
        // Of two manifests for one object the first counts, so it is put in last.
        let recorded = self
            .previous()
            .iter()
            .rev()
            .map(|item| (&item.key, placed(item)));
        let mut originals: HashMap<&ObjectKey, Value> = recorded.collect();
        adopted.retain(|key, _| !originals.contains_key(key));
        // An adopted object's old manifest is its new one, so a patch removes nothing.
        originals.extend(adopted.iter().map(|(key, item)| (*key, self.marked(item))));

        let creator = self.creator(true);
        for (index, item) in resources {
            let new = self.marked(item);
            if item.key.name.is_empty() {
                self.attempt(item, Some(*index), |_| Err(HelmError::NoName.into()))?;
            }
            if self.cluster.stored(&item.key).is_none() {
                self.attempt(item, Some(*index), |cluster| {
                    let address = build(cluster, item)?;
                    Ok(Action::sent(creator.create(cluster, &address, new)))
                })?;
                continue;
            }
            let old = originals.get(&item.key);
            let update =
                |cluster: &mut Cluster| updater.update(cluster, item, old, new).map(Action::sent);
            let updated = self.attempt(item, Some(*index), update);
            if old.is_none() && updater.major == Major::Three {
                return None;
            }
            // Helm 3 keeps one copy of an adopted object for both roles, and the server's answer
            // overwrites it.
            if updater.major == Major::Three
                && adopted.remove(&item.key).is_some()
                && updated.is_some()
            {
                originals.extend(
                    self.cluster
                        .stored(&item.key)
                        .map(|live| (&item.key, live.clone())),
                );
            }
        }
        Some(())
    }

    /// In the order of the old manifests. Helm does not look at whose the live object is by now.
    fn delete_dropped(&mut self, resources: &[Numbered]) {
        let may_delete = !self.run.has_failed;
        let mut seen: HashSet<&ObjectKey> = resources.iter().map(|(_, item)| &item.key).collect();
        let major = self.helm.major;
        for item in self.previous().iter().filter(|item| seen.insert(&item.key)) {
            let Some(is_kept) = self.cluster.stored(&item.key).map(is_kept) else {
                continue;
            };
            self.attempt(item, None, |cluster| {
                if is_kept || !may_delete {
                    return Ok(Action::Kept(if is_kept {
                        Reason::KeepPolicy
                    } else {
                        Reason::AfterFailure
                    }));
                }
                let address = build(cluster, item)?;
                match (cluster.delete(&address).result, major) {
                    (Ok(_), _) => Ok(Action::Deleted),
                    (Err(_), Major::Three) => Ok(Action::Kept(Reason::DeletionRefused)),
                    (Err(refusal), Major::Four) => Err(refusal.into()),
                }
            });
        }
    }
}
