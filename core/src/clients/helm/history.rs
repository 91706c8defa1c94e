//! Whether a deploy is an install or an upgrade, and what it upgrades from.

use super::chart::{is_hook, is_in_crds};
use super::error::Obstacle;
use super::metadata::{is_kept, mismatches};
use super::record;
use super::send::MANAGER;
use crate::clients::deploy::{Deploy, Item, SetupError};
use crate::cluster::{Cluster, ObjectKey};
use crate::text;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum History {
    Install,
    Upgrade {
        basis: Basis,
        /// Whether the newest revision used server-side apply, even if it failed.
        last_was_applied: bool,
        /// The same of the revision whose manifests count as the old ones.
        current_was_applied: bool,
    },
    Blocked(Obstacle),
}

/// Where the old manifests of an upgrade are from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The release's Secrets.
    Record,
    /// The caller. The method is read off the live objects.
    Given,
    /// Nowhere: only the live objects or Helm's output show that there is a release.
    Unknown,
}

/// A release Secret, which is decoded only if it is needed: each holds a whole chart.
struct Revision<'a> {
    number: u64,
    key: &'a ObjectKey,
    secret: &'a Value,
}

impl Revision<'_> {
    fn decode(&self) -> Result<Value, SetupError> {
        let release = record::decode(self.secret).map_err(|error| self.unusable(error))?;
        if status(&release).is_empty() {
            return Err(self.unusable("its release has no status"));
        }
        Ok(release)
    }

    fn unusable(&self, why: impl std::fmt::Display) -> SetupError {
        let message = format!(
            "It is Helm's record of revision {}, and {why}. Export it again as it is, or leave \
             the release's Secrets out and give the output of `helm get manifest` as the previous \
             manifests.",
            self.number
        );
        SetupError::Record(Box::new(self.key.clone()), message)
    }

    /// Helm finds deployed revisions by this label, which a trimmed dump may lack.
    fn may_be_deployed(&self) -> bool {
        matches!(
            self.secret["metadata"]["labels"]["status"].text(),
            "deployed" | ""
        )
    }
}

fn status(release: &Value) -> &str {
    release["info"]["status"].text()
}

fn was_applied(release: &Value) -> bool {
    release["apply_method"].text() == "ssa"
}

/// In the order of their names, as the server lists them.
fn revisions<'a>(cluster: &'a Cluster, release: &str, namespace: &str) -> Vec<Revision<'a>> {
    let prefix = record::name_prefix(release);
    let secrets = cluster
        .list("", "Secret")
        .filter(|(key, _)| key.namespace == namespace);
    let each = secrets.filter_map(|(key, secret)| {
        let number = key.name.strip_prefix(&prefix)?.parse().ok()?;
        Some(Revision {
            number,
            key,
            secret,
        })
    });
    each.collect()
}

pub(super) fn next_revision(cluster: &Cluster, release: &str, namespace: &str) -> u64 {
    let numbers = revisions(cluster, release, namespace)
        .into_iter()
        .map(|revision| revision.number);
    numbers.max().unwrap_or(0).saturating_add(1)
}

/// Leaves the old manifests, without hooks and `crds/`, in `deploy`.
pub(super) fn load(
    cluster: &Cluster,
    release: &str,
    deploy: &mut Deploy,
) -> Result<History, SetupError> {
    let mut revisions = revisions(cluster, release, &deploy.namespace);
    // Here Helm takes the last by name, so from the tenth revision on it overlooks an uninstall.
    let last_by_name = revisions.last().map(|revision| revision.number);
    revisions.sort_by_key(|revision| revision.number);
    let Some(newest) = revisions.pop() else {
        return Ok(without_records(cluster, release, deploy));
    };
    deploy.previous = None;
    let last = newest.decode()?;
    if status(&last) == "uninstalled" && last_by_name == Some(newest.number) {
        return Ok(History::Install);
    }
    if status(&last).starts_with("pending-") {
        return Ok(History::Blocked(Obstacle::Pending));
    }
    let deployed = if status(&last) == "deployed" {
        None
    } else {
        newest_deployed(&revisions)?
    };
    let (revision, current) = match deployed {
        Some(deployed) => deployed,
        None if matches!(status(&last), "deployed" | "failed" | "superseded") => {
            (&newest, last.clone())
        }
        None => return Ok(History::Blocked(Obstacle::NoDeployedRelease)),
    };
    let manifests = objects_in(current["manifest"].text());
    let manifests = manifests
        .map_err(|error| revision.unusable(format!("its manifest cannot be read ({error})")))?;
    let items = manifests
        .into_iter()
        .map(|body| Item::new(cluster, &deploy.namespace, body));
    deploy.previous = Some(items.collect());
    Ok(History::Upgrade {
        basis: Basis::Record,
        last_was_applied: was_applied(&last),
        current_was_applied: was_applied(&current),
    })
}

fn newest_deployed<'a>(
    revisions: &'a [Revision],
) -> Result<Option<(&'a Revision<'a>, Value)>, SetupError> {
    for revision in revisions
        .iter()
        .rev()
        .filter(|revision| revision.may_be_deployed())
    {
        let release = revision.decode()?;
        if status(&release) == "deployed" {
            return Ok(Some((revision, release)));
        }
    }
    Ok(None)
}

fn objects_in(manifest: &str) -> Result<Vec<Value>, text::ReadError> {
    let mut objects = Vec::new();
    for text::Document { value, .. } in text::read(manifest)? {
        match value["items"].as_list() {
            Some(items) => objects.extend(items.iter().cloned()),
            None => objects.push(value),
        }
    }
    objects.retain(|object| !object["kind"].text().is_empty());
    Ok(objects)
}

/// A dump may leave Secrets out, so their absence does not prove an install.
fn without_records(cluster: &Cluster, release: &str, deploy: &mut Deploy) -> History {
    let lives = deploy
        .manifests
        .iter()
        .filter_map(|item| cluster.stored(&item.key));
    let own: Vec<&Value> = lives
        .filter(|live| mismatches(live, release, &deploy.namespace).is_empty())
        .collect();
    let basis = match &mut deploy.previous {
        Some(previous) => {
            previous.retain(|item| !is_hook(item.document()) && !is_in_crds(item));
            Basis::Given
        }
        None if deploy
            .printout
            .is_upgrade
            .unwrap_or_else(|| own.iter().any(|live| proves_release(live))) =>
        {
            Basis::Unknown
        }
        None => return History::Install,
    };
    // Moving to server-side apply folds Helm's Update entries away, and moving back makes new ones.
    let has = |operation| {
        own.iter()
            .any(|live| helm_operations(live).any(|found| found == operation))
    };
    let was_applied = has("Apply") && !has("Update");
    History::Upgrade {
        basis,
        last_was_applied: was_applied,
        current_was_applied: was_applied,
    }
}

/// Helm's marks alone prove nothing: people add them to have an object adopted, and a kept one
/// outlives its release.
fn proves_release(live: &Value) -> bool {
    let is_untracked = live["metadata"]["managedFields"].items().is_empty();
    !is_kept(live) && (is_untracked || helm_operations(live).next().is_some())
}

fn helm_operations(live: &Value) -> impl Iterator<Item = &str> {
    let entries = live["metadata"]["managedFields"].items().iter();
    entries
        .filter(|entry| entry["manager"].text() == MANAGER)
        .map(|entry| entry["operation"].text())
}
