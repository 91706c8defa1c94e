//! The answer to an audit, and the tallies that lead up to it.

use std::collections::HashMap;

use serde::Serialize;

use super::role::ManagerRole;
use super::subject::{Subject, count};
use crate::cluster::ObjectKey;
use crate::explain::{self, Code};
use crate::manifests::Manifest;
use crate::release::Release;
use crate::report::Finding;
use crate::value::{Str, Time};

/// What an audit has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Audited {
    /// Each manager by name: deployers first, then people, then controllers.
    pub managers: Vec<ManagerSummary>,
    /// The most harmful first. A fix's `request.live` is its one object, as the command leaves it.
    pub findings: Vec<Finding>,
    /// The repairs for a POSIX shell, or nothing if there are none.
    pub script: String,
    /// How many objects the dump has.
    pub objects: usize,
    /// The release of Kubernetes that this is the answer of.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub kubernetes: Release,
}

/// An audit before it is worded for a caller: see [`Audited`].
pub struct AuditResult {
    /// Deployers first, then people, then controllers.
    pub managers: Vec<ManagerSummary>,
    /// The most harmful first.
    pub findings: Vec<AuditFinding>,
    /// The repairs, or nothing.
    pub script: String,
    /// The dump's objects, in its order.
    pub keys: Vec<ObjectKey>,
    pub(super) release: Release,
}

/// A finding, and the live object or the CRD that it is about.
pub struct AuditFinding {
    /// Its message does not name the object, and its place is in the object's own text.
    pub finding: explain::Finding,
    pub(crate) object: Option<Manifest>,
}

/// All that one manager owns in a dump.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ManagerSummary {
    /// The name that it writes under.
    pub manager: String,
    /// What it is taken to be.
    pub role: ManagerRole,
    /// In how many objects it has an entry.
    pub objects: usize,
    /// In how many of them that is by server-side apply.
    pub applied: usize,
    /// How many fields it owns in them.
    pub fields: usize,
    /// How many findings name it among their `owners`.
    pub findings: usize,
    /// When it last changed a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_write: Option<Time>,
}

/// Among findings of one severity: lost data, then writes that fail, then writes that do the wrong thing.
const BY_HARM: [Code; 13] = [
    Code::InvalidDefinition,
    Code::StoredFieldPruned,
    Code::OwnerInRemovedVersion,
    Code::OwnerVersionMisfit,
    Code::StoredObjectInvalid,
    Code::TwoDeployers,
    Code::OwnershipReshaped,
    Code::ChangedByHand,
    Code::StaleOwner,
    Code::OwnersLost,
    Code::BreakingCrdChange,
    Code::ManagedFieldsMissing,
    Code::ManagedFieldsOversized,
];

#[derive(Default)]
pub(super) struct Tally {
    /// The findings, by severity and then by harm.
    ranks: Vec<Vec<AuditFinding>>,
    managers: Vec<ManagerSummary>,
    /// The position of each in `managers`.
    by_name: HashMap<Str, usize>,
}

impl Tally {
    pub fn add_owners(&mut self, subject: &Subject) {
        for (index, writer) in subject.writers.iter().enumerate() {
            let (name, role) = (&writer.owner.manager, writer.role.summary());
            let position = *self
                .by_name
                .entry(name.clone())
                .or_insert(self.managers.len());
            if position == self.managers.len() {
                self.managers.push(ManagerSummary {
                    manager: name.to_string(),
                    role,
                    objects: 0,
                    applied: 0,
                    fields: 0,
                    findings: 0,
                    last_write: None,
                });
            }
            let summary = &mut self.managers[position];
            let earlier = || {
                subject.writers[..index]
                    .iter()
                    .filter(|other| other.owner.manager == *name)
            };
            summary.role = summary.role.min(role);
            summary.objects += usize::from(earlier().next().is_none());
            summary.applied +=
                usize::from(writer.applies() && !earlier().any(|other| other.applies()));
            summary.fields += count(&writer.fields);
            summary.last_write = summary.last_write.max(writer.owner.time);
        }
    }

    pub fn add_finding(&mut self, finding: explain::Finding, object: Option<&Manifest>) {
        for (index, owner) in finding.owners.iter().enumerate() {
            let is_first = finding.owners[..index]
                .iter()
                .all(|other| other.manager != owner.manager);
            if let Some(&position) = self.by_name.get(&owner.manager) {
                self.managers[position].findings += usize::from(is_first);
            }
        }
        let harm = BY_HARM.iter().position(|code| *code == finding.code);
        let rank = finding.severity as usize * (BY_HARM.len() + 1) + harm.unwrap_or(BY_HARM.len());
        while self.ranks.len() <= rank {
            self.ranks.push(Vec::new());
        }
        let object = object.cloned();
        self.ranks[rank].push(AuditFinding { finding, object });
    }

    pub fn finish(mut self, script: String, keys: Vec<ObjectKey>, release: Release) -> AuditResult {
        self.managers
            .sort_by(|a, b| (a.role, &a.manager).cmp(&(b.role, &b.manager)));
        AuditResult {
            managers: self.managers,
            findings: self.ranks.into_iter().flatten().collect(),
            script,
            keys,
            release,
        }
    }
}
