//! A finding about one object, and the changes to that object after which it is gone.

use super::subject::{Subject, for_reading};
use crate::explain::{Finding, Repair};
use crate::fieldset::FieldSet;
use crate::ownership::Owner;
use crate::typed::{Duplicates, check, locate};
use crate::value::{Location, Time, Value};

pub(super) struct Issue {
    /// Its message does not name the object, and it has no place or fixes yet.
    pub finding: Finding,
    /// The likeliest comes first.
    pub mends: Vec<Mend>,
}

pub(super) struct Mend {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether it is right whatever the object's users intend. Otherwise somebody has to decide.
    pub is_plain: bool,
}

pub(super) enum Edit {
    /// Removes an entry from managedFields.
    Drop(Owner),
    Take(Owner, FieldSet),
    Give(Owner, FieldSet),
    /// Removes values. It stands alone.
    Remove(FieldSet),
}

impl Issue {
    /// The finding is about the first of `paths`.
    pub fn new(finding: Finding, paths: &FieldSet, owners: &[&Owner]) -> Issue {
        let mut finding = finding.about_all(&for_reading(paths));
        finding.owners = owners.iter().map(|&owner| owner.clone()).collect();
        Issue::of(finding)
    }

    pub fn of(finding: Finding) -> Issue {
        Issue {
            finding,
            mends: Vec::new(),
        }
    }

    pub fn offer(&mut self, title: String, edits: Vec<Edit>, is_plain: bool) {
        self.mends.push(Mend {
            title,
            edits,
            is_plain,
        });
    }
}

impl Subject {
    /// The patch that makes some edits, and the object that it leaves, if the server takes it.
    pub fn repair(&self, edits: &[&Edit]) -> Option<(Repair, Value)> {
        // A write that the server cannot track erases all of managedFields.
        let kind = self.kind();
        let is_elsewhere = || {
            self.recorded
                .versions()
                .iter()
                .any(|one| *one != kind.api_version)
        };
        if check(&self.object, kind.ty(), Duplicates::Allowed).is_err()
            || !self.has_schema() && is_elsewhere()
        {
            return None;
        }
        let repair = match edits {
            [Edit::Remove(paths)] => self.removal(paths)?,
            _ => self.reassignment(edits)?,
        };
        let repaired = repair.result(&self.address, &self.object, Time::from_unix_seconds(0))?;
        Some((repair, repaired))
    }

    fn removal(&self, paths: &FieldSet) -> Option<Repair> {
        let found = locate(&self.object, paths, self.ty()).0.into_iter();
        let places: Vec<(Location, Option<Value>)> =
            found.map(|one| (one.location, None)).collect();
        Repair::of_places(self.kind(), &places)
    }

    fn reassignment(&self, edits: &[&Edit]) -> Option<Repair> {
        let mut managers = self.recorded.clone();
        for edit in edits {
            for entry in &mut managers.0 {
                entry.fields = match edit {
                    Edit::Drop(owner) if owner.is_same(&entry.owner) => FieldSet::default(),
                    Edit::Take(owner, fields) if owner.is_same(&entry.owner) => {
                        entry.fields.difference(fields)
                    }
                    Edit::Give(owner, fields) if owner.is_same(&entry.owner) => {
                        entry.fields.union(fields)
                    }
                    _ => continue,
                };
            }
        }
        managers.drop_empty();
        Repair::of_managers(&self.object, &managers)
    }
}
