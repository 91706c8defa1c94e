//! What the API server itself does about a CRD: it accepts its names and serves its kind, and when
//! it is deleted, deletes the objects of that kind first.

use super::Cluster;
use super::delete::{Deletion, FINALIZERS};
use super::failure::texts;
use crate::cluster::{Definitions, ObjectKey, is_terminating};
use crate::kinds::ca_bundle_fault;
use crate::server::Subresource;
use crate::value::{Quoted, Time, Value};

pub(super) const CLEANUP: &str = "customresourcecleanup.apiextensions.k8s.io";
const GROUP: &str = "apiextensions.k8s.io";
const KIND: &str = "CustomResourceDefinition";
const MANAGER: &str = "kube-apiserver";

/// Each of a CRD's names, with the word for it in a condition's reason.
const NAMES: [(&str, &str); 5] = [
    ("plural", "Plural"),
    ("singular", "Singular"),
    ("shortNames", "ShortNames"),
    ("kind", "Kind"),
    ("listKind", "ListKind"),
];

pub(super) fn is_crd_key(key: &ObjectKey) -> bool {
    key.is_of(GROUP, KIND)
}

fn holds(status: &Value, condition: &str) -> bool {
    let mut conditions = status["conditions"].items().iter();
    conditions.any(|one| one["type"].text() == condition && one["status"].text() == "True")
}

/// A condition keeps its time for as long as it keeps its status.
pub(super) fn set_condition(
    status: &mut Value,
    [kind, verdict, reason, message]: [&str; 4],
    now: Time,
) {
    let mut conditions = status["conditions"].items().to_vec();
    let index = conditions.iter().position(|one| one["type"].text() == kind);
    let earlier = index.map_or(&Value::Null, |index| &conditions[index]);
    if earlier["reason"].text() == reason && earlier["message"].text() == message {
        return;
    }
    let mut condition = texts(&[
        ("type", kind),
        ("status", verdict),
        ("reason", reason),
        ("message", message),
    ]);
    condition.set("lastTransitionTime", now.to_string());
    if earlier["status"].text() == verdict {
        condition.copy_in(&["lastTransitionTime"], earlier);
    }
    match index {
        Some(index) => conditions[index] = condition,
        None => conditions.push(condition),
    }
    status.set("conditions", conditions);
}

fn words(names: &Value) -> impl Iterator<Item = &str> {
    names
        .items()
        .iter()
        .chain([names])
        .filter_map(Value::as_str)
}

impl Cluster {
    fn crds_of<'a>(&'a self, group: &'a str) -> impl Iterator<Item = (&'a ObjectKey, &'a Value)> {
        let all = self.store.list(GROUP, KIND);
        all.filter(move |(_, crd)| crd["spec"]["group"].text() == group)
    }

    /// The status once the server has looked at a CRD's names.
    pub(super) fn crd_status(&self, crd: &Value) -> Value {
        let (mut status, wanted, now) =
            (crd["status"].clone(), &crd["spec"]["names"], self.store.now);
        let others: Vec<&Value> = self
            .crds_of(crd["spec"]["group"].text())
            .filter(|(key, _)| key.name() != crd["metadata"]["name"].text())
            .map(|(_, other)| &other["status"]["acceptedNames"])
            .collect();
        let mut conflict = None;
        for (index, (field, word)) in NAMES.into_iter().enumerate() {
            // The names in URLs share one space, and the kinds another.
            let rivals = if index < 3 { &NAMES[..3] } else { &NAMES[3..] };
            let is_used = |name: &&str| {
                others.iter().any(|other| {
                    rivals
                        .iter()
                        .any(|(rival, _)| words(&other[*rival]).any(|used| used == *name))
                })
            };
            match words(&wanted[field]).find(is_used) {
                Some(name) => {
                    conflict = Some((
                        format!("{word}Conflict"),
                        format!("{} is already in use", Quoted(name)),
                    ))
                }
                None => status.copy_in(
                    &["acceptedNames", field],
                    &Value::map([("acceptedNames", wanted.clone())]),
                ),
            }
        }
        status.copy_in(
            &["acceptedNames", "categories"],
            &Value::map([("acceptedNames", wanted.clone())]),
        );
        let accepted = match &conflict {
            Some((reason, message)) => ["NamesAccepted", "False", reason, message],
            None => ["NamesAccepted", "True", "NoConflicts", "no conflicts found"],
        };
        set_condition(&mut status, accepted, now);
        let bundle = crd["spec"]["conversion"]["webhook"]["clientConfig"]["caBundle"].text();
        let established = match conflict {
            _ if holds(&status, "Established") => return status,
            Some(_) => [
                "Established",
                "False",
                "NotAccepted",
                "not all names are accepted",
            ],
            None if ca_bundle_fault(bundle).is_some() => [
                "Established",
                "False",
                "InvalidCABundle",
                "The conversion webhook CABundle is invalid",
            ],
            None => [
                "Established",
                "True",
                "InitialNamesAccepted",
                "the initial names have been accepted",
            ],
        };
        set_condition(&mut status, established, now);
        status
    }

    /// The least key of the kind that a CRD has brought in. None can stand in for a built-in kind.
    fn established_kind(&self, crd: &Value) -> Option<ObjectKey> {
        let is_custom = |key: &ObjectKey| {
            self.store
                .release
                .built_in()
                .resource(&key.group, &key.kind)
                .is_none()
        };
        Definitions::defined_by(crd)
            .filter(|key| holds(&crd["status"], "Established") && is_custom(key))
    }

    pub(super) fn serve_crd(&mut self, crd: &Value) {
        if let Some(kind) = self.established_kind(crd) {
            self.store.definitions.learn(crd);
            self.resources.remove(&kind);
            self.resources.define(crd);
        }
    }

    /// Takes note of the CRDs that the removal of an object leaves work on.
    pub(super) fn after_removal(&mut self, key: &ObjectKey, object: &Value) {
        if is_crd_key(key) {
            if let Some(kind) = self.established_kind(object) {
                self.resources.remove(&kind);
            }
        } else if !self
            .resources
            .of(object)
            .is_some_and(|resource| is_terminating(&resource.definition))
        {
            return;
        }
        // Names that it held are free now, or it may have been the last of its kind.
        let group = if is_crd_key(key) {
            object["spec"]["group"].text()
        } else {
            &key.group
        };
        let waiting = self
            .crds_of(group)
            .filter(|(_, crd)| is_terminating(crd) || !holds(&crd["status"], "NamesAccepted"));
        let waiting: Vec<ObjectKey> = waiting.map(|(key, _)| key.clone()).collect();
        self.pending.extend(waiting);
    }

    /// Its own writes to the CRD are bookkeeping, and stay out of the history.
    pub(super) fn settle_crd(&mut self, key: &ObjectKey, crd: &Value) {
        self.serve_crd(crd);
        if !is_terminating(crd) {
            let status = self.crd_status(crd);
            if status != crd["status"] {
                let mut patch = Value::map([("status", status)]);
                for optional in ["shortNames", "categories"] {
                    let names = patch["status"]["acceptedNames"][optional].clone();
                    patch.set_in(&["status", "acceptedNames", optional], names);
                }
                self.patch_as(MANAGER, key, Some(Subresource::Status), patch);
            }
            return;
        }
        let finalizers = crd["metadata"]["finalizers"].items();
        if !finalizers.contains(&CLEANUP.into()) {
            return;
        }
        let kind = self.established_kind(crd).unwrap_or_default();
        let objects = self.store.list(&kind.group, &kind.kind);
        let keys: Vec<ObjectKey> = objects
            .filter(|(_, object)| !is_terminating(object))
            .map(|(key, _)| key.clone())
            .collect();
        let deletion = Deletion {
            manager: MANAGER.into(),
            ..Deletion::default()
        };
        keys.iter().for_each(|key| self.delete_as(key, &deletion));
        if self.store.list(&kind.group, &kind.kind).next().is_none() {
            let mut patch = Value::Null;
            patch.set_in(
                &FINALIZERS,
                Value::list(
                    finalizers
                        .iter()
                        .filter(|one| one.text() != CLEANUP)
                        .cloned(),
                ),
            );
            self.patch_as(MANAGER, key, Some(Subresource::Status), patch);
        }
    }
}
