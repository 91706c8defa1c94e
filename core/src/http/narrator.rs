//! For `fieldlens serve`: each write explained for a terminal as it arrives, and what they all come
//! to, as a rehearsal reports it.

use std::collections::{BTreeMap, BTreeSet};

use super::history::{Entry, Write};
use super::storage::shown;
use super::{Cluster, ClusterOptions};
use crate::batch::{Presentation, Presenter, Sources};
use crate::clients::helm::record;
use crate::cluster::{Address, ObjectKey, is_terminating};
use crate::explain::{self, Code, Severity, about_server, data_in, listed, restarts_pods};
use crate::manifests::{File, InputError};
use crate::rehearsal::{DeployEffect, Rehearsed, RehearsedObject};
use crate::report::{Caveat, Change, Finding};
use crate::server::WriteEffect;
use crate::value::{Time, Value};

/// Of one object's findings, and of the caveats of a run.
const MAX_KEPT: usize = 100;

/// Follows the history of one cluster.
pub struct Narrator {
    presenter: Presenter,
    /// The sequence of the last write that has been told.
    told: u64,
    /// How many left the history before they were.
    missed: u64,
    objects: BTreeMap<ObjectKey, Story>,
    /// The Helm releases whose last deploy has failed, as `namespace/name`.
    failed_releases: BTreeSet<String>,
    caveats: Vec<Caveat>,
}

/// What the writes to one object come to.
struct Story {
    address: Address,
    /// The sequence of the first, and the object that it met.
    first: (u64, Option<Value>),
    /// Those of the last that was stored.
    changes: Vec<Change>,
    findings: Vec<Finding>,
    /// Each manager's last that was refused, until it has had one accepted.
    refusals: Vec<Write>,
    /// Whether a manager has put up with a refusal that no mere retry overcomes.
    was_refused: bool,
}

fn keep<T: Clone>(kept: &mut Vec<T>, new: &[T], is_same: fn(&T, &T) -> bool) {
    for one in new {
        if kept.len() < MAX_KEPT && !kept.iter().any(|other| is_same(one, other)) {
            kept.push(one.clone());
        }
    }
}

impl Narrator {
    /// A cluster of the objects in `files`, and its narrator.
    pub fn start(
        options: &ClusterOptions,
        files: &[File],
        now: Time,
        presentation: Presentation,
    ) -> Result<(Cluster, Narrator), InputError> {
        let presenter = Presenter::new(Some(presentation), files);
        let cluster = Cluster::of_files(options, files, now)
            .map_err(|error| presenter.failure(error, files))?;
        let narrator = Narrator {
            presenter,
            told: 0,
            missed: 0,
            objects: BTreeMap::new(),
            failed_releases: BTreeSet::new(),
            caveats: Vec::new(),
        };
        Ok((cluster, narrator))
    }

    /// The writes since the last call.
    pub fn tell(&mut self, cluster: &Cluster) -> Vec<Write> {
        let (entries, mut writes) = (&cluster.history.entries, Vec::new());
        self.missed += entries.forgotten.saturating_sub(self.told);
        for entry in entries.since(self.told) {
            if entry.address.key.is_of("", "Secret") {
                let body = entry.sent.as_ref().map(|sent| &sent.body.value);
                body.into_iter()
                    .chain(&entry.result)
                    .for_each(|secret| self.presenter.learn(secret));
            }
            let write = cluster.present(entry, &self.presenter, true);
            self.note(entry, &write);
            writes.push(write);
        }
        self.told = entries.last();
        writes
    }

    fn note(&mut self, entry: &Entry, write: &Write) {
        let key = &entry.address.key;
        // Helm's record of a release is no part of it, and what is not there needs no deleting.
        let record = entry
            .result
            .as_ref()
            .ok()
            .filter(|_| key.is_of("", "Secret"));
        if let Some(secret) = record.filter(|secret| secret["type"].text() == record::SECRET_TYPE) {
            return self.note_release(entry, secret);
        }
        if write.verb == "delete" && code_of(write) == 404 {
            return;
        }
        keep(&mut self.caveats, &write.caveats, Caveat::eq);
        let story = self.objects.entry(key.clone()).or_insert_with(|| Story {
            address: entry.address.clone(),
            first: (entry.sequence, entry.before.clone()),
            changes: Vec::new(),
            findings: Vec::new(),
            refusals: Vec::new(),
            was_refused: false,
        });
        if write.effect == WriteEffect::Refused {
            return story.refuse(write);
        }
        story.accept(write);
        if write.dry_run {
            return;
        }
        keep(&mut story.findings, &write.findings, |a, b| {
            a.code == b.code && a.path == b.path
        });
        if write.effect != WriteEffect::Unchanged {
            story.changes = write.changes.clone().unwrap_or_default();
        }
        if write.effect == WriteEffect::Deleted
            && story.first.1.is_none()
            && story.refusals.is_empty()
        {
            self.objects.remove(key);
        }
    }

    /// Helm may undo a deploy that has failed, with writes that are all accepted.
    fn note_release(&mut self, entry: &Entry, secret: &Value) {
        let labels = &secret["metadata"]["labels"];
        let before = &entry.before.as_ref().unwrap_or(&Value::Null)["metadata"]["labels"];
        if entry.is_dry_run || labels["status"] == before["status"] {
            return;
        }
        let name = format!("{}/{}", entry.address.key.namespace, labels["name"].text());
        let is_rollback = |release: Value| {
            release["info"]["description"]
                .text()
                .starts_with("Rollback")
        };
        match labels["status"].text() {
            "failed" => self.failed_releases.insert(name),
            "deployed" if !record::decode(secret).is_ok_and(is_rollback) => {
                self.failed_releases.remove(&name)
            }
            _ => return,
        };
    }

    /// What the writes that have been told come to.
    pub fn report(&self, cluster: &Cluster) -> Rehearsed {
        let mut stories: Vec<&Story> = self.objects.values().collect();
        stories.sort_by_key(|story| story.first.0);
        let rows = stories
            .into_iter()
            .filter_map(|story| Some((story, self.row(cluster, story)?)));
        let rows: Vec<(&Story, RehearsedObject)> = rows.collect();
        let mut findings = self
            .presenter
            .findings(self.summary(cluster, &rows), Sources::default());
        let of_objects = rows.iter().flat_map(|(story, _)| &story.findings);
        findings.extend(
            of_objects
                .filter(|one| one.code == <&str>::from(Code::FieldFight))
                .cloned(),
        );
        Rehearsed {
            ok: self.failed_releases.is_empty()
                && !rows.iter().any(|(story, _)| story.has_failed()),
            kubernetes: cluster.store.release,
            objects: rows.into_iter().map(|(_, row)| row).collect(),
            findings,
            caveats: self.caveats.clone(),
            upgrade: None,
        }
    }

    /// None for an object that was only ever tried.
    fn row(&self, cluster: &Cluster, story: &Story) -> Option<RehearsedObject> {
        let (Address { kind, key }, before) = (&story.address, story.first.1.as_ref());
        let after = cluster
            .store
            .stored(key)
            .and_then(|object| shown(kind, object).ok());
        let after = after.map(|object| kind.codec().shown(object));
        let differ = |old: &Value, new: &Value, field: &str| {
            old["metadata"][field] != new["metadata"][field]
        };
        let effect = match (before, &after) {
            (Some(_), None) => DeployEffect::Deleted,
            (Some(old), Some(new)) if differ(old, new, "uid") => DeployEffect::Recreated,
            (Some(old), Some(new)) if is_terminating(new) && !is_terminating(old) => {
                DeployEffect::Deleted
            }
            _ if story.has_failed() => DeployEffect::Refused,
            (None, None) => return None,
            (None, Some(_)) => DeployEffect::Created,
            (Some(old), Some(new)) if differ(old, new, "resourceVersion") => DeployEffect::Updated,
            _ => DeployEffect::Unchanged,
        };
        let refusal = story.failure();
        let mut findings = refusal
            .map(|write| write.findings.clone())
            .unwrap_or_default();
        findings.extend(story.findings.iter().cloned());
        let is_recreated = effect == DeployEffect::Recreated;
        Some(RehearsedObject {
            api_version: kind.api_version.to_string(),
            kind: key.kind.to_string(),
            namespace: Some(key.namespace.to_string()).filter(|name| !name.is_empty()),
            name: key.name.to_string(),
            effect,
            restarts_pods: before
                .zip(after.as_ref())
                .is_some_and(|(old, new)| restarts_pods(key, old, new, is_recreated)),
            object: None,
            status: refusal.and_then(|write| write.status.clone()),
            changes: refusal.map_or(Some(story.changes.clone()), |write| write.changes.clone()),
            findings: Some(findings),
            text: after
                .as_ref()
                .and_then(|object| self.presenter.text(object)),
            diff: self.presenter.diff(before, after.as_ref()),
        })
    }

    fn summary(
        &self,
        cluster: &Cluster,
        rows: &[(&Story, RehearsedObject)],
    ) -> Vec<explain::Finding> {
        type Test = fn(&Story, &RehearsedObject) -> bool;
        const PARTS: [(Code, Severity, &str, Test); 7] = [
            (
                Code::ObjectPruned,
                Severity::Warning,
                "Deleted:",
                |_, row| row.effect == DeployEffect::Deleted,
            ),
            (
                Code::ObjectRecreated,
                Severity::Warning,
                "Deleted and re-created:",
                |_, row| row.effect == DeployEffect::Recreated,
            ),
            (
                Code::FieldsTaken,
                Severity::Warning,
                "Changes that others made are overwritten or removed in",
                |story, _| {
                    story
                        .findings
                        .iter()
                        .any(|one| one.code == <&str>::from(Code::FieldsTaken))
                },
            ),
            (
                Code::ObjectRefused,
                Severity::Error,
                "Refused:",
                |story, _| story.has_failed(),
            ),
            (
                Code::ObjectRefused,
                Severity::Warning,
                "Refused, before another write of the same manager was accepted:",
                |story, _| story.was_refused && !story.has_failed(),
            ),
            (
                Code::AlreadyExists,
                Severity::Warning,
                "A create found these there already, which fails the deploy unless its tool expects that:",
                |story, _| story.refusals.iter().any(is_expected),
            ),
            (
                Code::PodsRestart,
                Severity::Note,
                "Pods restart in",
                |_, row| row.restarts_pods,
            ),
        ];
        // Data-bearing objects come first, so that a list which is cut short still names them.
        let (with_data, others): (Vec<_>, Vec<_>) = rows
            .iter()
            .partition(|(story, _)| data_in(&story.address.key).is_some());
        let mut findings = Vec::new();
        if self.missed > 0 {
            let message = format!(
                "One request made more writes than the history holds, so this report lacks {} of them.",
                self.missed
            );
            findings.push(explain::Finding::error(Code::NotChecked, message));
        }
        if !self.failed_releases.is_empty() {
            let message = format!(
                "Helm has recorded its deploy of {} as failed. Its own output says why. Nothing \
                 here becomes ready, so waiting for that fails too.",
                listed(self.failed_releases.iter().cloned())
            );
            findings.push(explain::Finding::error(Code::ReleasePartial, message));
        }
        for (code, severity, lead, is_meant) in PARTS {
            let meant = with_data
                .iter()
                .chain(&others)
                .filter(|(story, row)| is_meant(story, row));
            let names = meant.map(|(story, _)| story.address.key.to_string());
            let finding = explain::Finding::summing_up(code, severity, lead, names.collect());
            findings.extend(finding);
        }
        findings.extend(about_server(&cluster.approximations));
        findings
    }
}

/// Tools create a namespace or a CRD in case it is missing, and go on if it is not.
fn is_expected(refused: &Write) -> bool {
    refused
        .status
        .as_ref()
        .is_some_and(|status| status.reason == "AlreadyExists")
}

fn code_of(write: &Write) -> u16 {
    write.status.as_ref().map_or(0, |status| status.code)
}

/// Whether a later write stands in for an earlier one. A dry run does not for a real one.
fn supersedes(later: &Write, earlier: &Write) -> bool {
    later.manager == earlier.manager
        && later.subresource == earlier.subresource
        && (earlier.dry_run || !later.dry_run)
}

impl Story {
    fn refuse(&mut self, write: &Write) {
        // A create of what exists must not hide a graver refusal.
        let is_hidden = |earlier: &Write| {
            supersedes(write, earlier) && (is_expected(earlier) || !is_expected(write))
        };
        self.refusals.retain(|earlier| !is_hidden(earlier));
        self.refusals.push(write.clone());
    }

    fn accept(&mut self, write: &Write) {
        for overcome in self
            .refusals
            .extract_if(.., |earlier| supersedes(write, earlier))
        {
            self.was_refused |= !overcome.dry_run && !matches!(code_of(&overcome), 404 | 409);
        }
    }

    /// The last refusal that stands.
    fn failure(&self) -> Option<&Write> {
        self.refusals.iter().rfind(|write| !is_expected(write))
    }

    fn has_failed(&self) -> bool {
        self.failure().is_some()
    }
}
