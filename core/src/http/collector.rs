//! The work that a change leaves, done before its response: that on CRDs, and with garbage
//! collection, that of the garbage collector and the namespace controller.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Cluster;
use super::crds::is_crd_key;
use super::delete::{Deletion, FOREGROUND, ORPHAN};
use crate::cluster::{ObjectKey, is_terminating};
use crate::value::{Str, Value};

const MANAGER: &str = "kube-controller-manager";

#[derive(Default)]
pub(super) struct Graph {
    /// By the uid of their owner.
    dependents: HashMap<Str, BTreeSet<ObjectKey>>,
    /// The uids of the owners that a dump refers to and lacks. They are taken to exist.
    unseen: HashSet<Str>,
}

fn references(object: &Value) -> &[Value] {
    object["metadata"]["ownerReferences"].items()
}

fn has_finalizer(object: &Value, name: &str) -> bool {
    let mut finalizers = object["metadata"]["finalizers"].items().iter();
    is_terminating(object) && finalizers.any(|one| one.text() == name)
}

impl Graph {
    pub fn exchange(&mut self, key: &ObjectKey, before: &Value, after: &Value) {
        for reference in references(before) {
            let uid = reference["uid"].text();
            if self
                .dependents
                .get_mut(uid)
                .is_some_and(|keys| keys.remove(key) && keys.is_empty())
            {
                self.dependents.remove(uid);
            }
        }
        for reference in references(after) {
            let keys = self.dependents.entry(reference["uid"].text().into());
            keys.or_default().insert(key.clone());
        }
    }
}

impl Cluster {
    pub(super) fn trust_unseen_owners(&mut self) {
        if let Some(graph) = &mut self.graph {
            graph.unseen = graph.dependents.keys().cloned().collect();
            for (_, object) in self.store.objects() {
                graph.unseen.remove(object["metadata"]["uid"].text());
            }
        }
    }

    /// Takes note of the objects that a change may leave work on.
    pub(super) fn note_work(
        &mut self,
        key: &ObjectKey,
        before: Option<&Value>,
        after: Option<&Value>,
    ) {
        match (before, after) {
            (Some(removed), None) => self.after_removal(key, removed),
            _ if is_crd_key(key) || self.graph.is_some() => drop(self.pending.insert(key.clone())),
            _ => {}
        }
        let Some(before) = before.filter(|_| self.graph.is_some()) else {
            return;
        };
        let owners = references(before)
            .iter()
            .filter_map(|reference| self.owner_key(reference, key));
        let mut keys: Vec<ObjectKey> = owners.collect();
        if after.is_none() {
            keys.extend(self.dependents(before));
            keys.push(ObjectKey::of_namespace(&key.namespace));
        }
        self.pending.extend(keys);
    }

    /// Each step only marks, removes or takes something off, so this comes to an end.
    pub(super) fn follow_up(&mut self) {
        while let Some(key) = self.pending.pop_last() {
            if is_crd_key(&key)
                && let Some(crd) = self.store.stored(&key).cloned()
            {
                self.settle_crd(&key, &crd);
            }
            let Some(object) = self
                .store
                .stored(&key)
                .filter(|_| self.graph.is_some())
                .cloned()
            else {
                continue;
            };
            if has_finalizer(&object, ORPHAN) {
                self.orphan_dependents(&key, &object);
            } else if has_finalizer(&object, FOREGROUND) {
                self.delete_dependents(&key, &object);
            } else if key.is_of("", "Namespace") && is_terminating(&object) {
                self.empty_namespace(&key, &object);
            } else {
                self.collect(&key);
            }
        }
    }

    fn dependents(&self, owner: &Value) -> Vec<ObjectKey> {
        let uid = owner["metadata"]["uid"].text();
        let keys = self
            .graph
            .as_ref()
            .and_then(|graph| graph.dependents.get(uid));
        keys.into_iter().flatten().cloned().collect()
    }

    /// `None` where the collector cannot tell: for a kind that is not served, and for a namespaced
    /// owner of an object that has no namespace.
    fn owner_key(&self, reference: &Value, dependent: &ObjectKey) -> Option<ObjectKey> {
        let resource = self.resources.of(reference)?;
        let namespace = if resource.is_namespaced {
            dependent.namespace.as_str()
        } else {
            ""
        };
        (resource.is_namespaced != namespace.is_empty())
            .then(|| resource.key(namespace, reference["name"].text()))
    }

    /// Deletes an object whose owners have all gone or wait for it. With one left, it only loses
    /// its references to the others.
    fn collect(&mut self, key: &ObjectKey) {
        let Some(object) = self
            .store
            .stored(key)
            .filter(|object| !is_terminating(object))
            .cloned()
        else {
            return;
        };
        let (mut solid, mut is_awaited) = (Vec::new(), false);
        for reference in references(&object) {
            let uid = reference["uid"].text();
            let is_unseen = self
                .graph
                .as_ref()
                .is_some_and(|graph| graph.unseen.contains(uid));
            let owner = self.owner_key(reference, key).filter(|_| !is_unseen);
            let found = owner.map(|owner| {
                self.store
                    .stored(&owner)
                    .filter(|owner| owner["metadata"]["uid"].text() == uid)
            });
            match found {
                Some(Some(owner)) if has_finalizer(owner, FOREGROUND) => is_awaited = true,
                Some(None) => {}
                _ => solid.push(reference.clone()),
            }
        }
        if solid.len() == references(&object).len() {
            return;
        }
        if !solid.is_empty() {
            return self.set_metadata(key, "ownerReferences", solid);
        }
        let mut own = object["metadata"]["finalizers"]
            .items()
            .iter()
            .map(Value::text);
        let policy = match own.find(|one| [ORPHAN, FOREGROUND].contains(one)) {
            _ if is_awaited && !self.dependents(&object).is_empty() => "Foreground",
            Some(_) => "",
            None => "Background",
        };
        self.delete_as(key, &deletion(policy));
    }

    fn orphan_dependents(&mut self, key: &ObjectKey, owner: &Value) {
        for dependent in self.dependents(owner) {
            let all = references(self.store.stored(&dependent).unwrap_or(&Value::Null));
            let others = all
                .iter()
                .filter(|one| one["uid"] != owner["metadata"]["uid"]);
            self.set_metadata(&dependent, "ownerReferences", others.cloned().collect());
        }
        self.drop_finalizer(key, owner, ORPHAN);
    }

    fn delete_dependents(&mut self, key: &ObjectKey, owner: &Value) {
        self.dependents(owner)
            .iter()
            .for_each(|dependent| self.collect(dependent));
        let blocks = |one: &Value| {
            one["uid"] == owner["metadata"]["uid"] && one["blockOwnerDeletion"].is_true()
        };
        let left = self.dependents(owner);
        let mut left = left
            .iter()
            .filter_map(|dependent| self.store.stored(dependent));
        if !left.any(|dependent| references(dependent).iter().any(blocks)) {
            self.drop_finalizer(key, owner, FOREGROUND);
        }
    }

    fn empty_namespace(&mut self, key: &ObjectKey, namespace: &Value) {
        let contents = |cluster: &Cluster| -> Vec<(ObjectKey, bool)> {
            let inside = cluster
                .store
                .objects()
                .filter(|(other, _)| other.namespace == key.name);
            inside
                .map(|(key, object)| (key.clone(), is_terminating(object)))
                .collect()
        };
        for (content, is_marked) in contents(self) {
            if !is_marked || content.is_of("", "Pod") {
                self.delete_as(&content, &deletion("Background"));
            }
        }
        let finalizers = namespace["spec"]["finalizers"].items();
        let others: Vec<Value> = finalizers
            .iter()
            .filter(|one| one.text() != "kubernetes")
            .cloned()
            .collect();
        let is_held = !others.is_empty() || !namespace["metadata"]["finalizers"].items().is_empty();
        if contents(self).is_empty()
            && (others.len() < finalizers.len() || !is_held)
            && let Some(resource) = self.resources.of(namespace).cloned()
            && let Ok(address) = self.address(&resource, key)
        {
            let (mut object, mut entry) = (
                namespace.clone(),
                self.entry(&resource, &address, MANAGER, "update", false),
            );
            entry.before = Some(namespace.clone());
            object.remove_in(&["spec", "finalizers"]);
            if !others.is_empty() {
                object.set_in(&["spec", "finalizers"], others);
            }
            self.finalize_namespace(&address, object, entry);
        }
    }

    fn drop_finalizer(&mut self, key: &ObjectKey, object: &Value, name: &str) {
        let all = object["metadata"]["finalizers"].items().iter();
        self.set_metadata(
            key,
            "finalizers",
            all.filter(|one| one.text() != name).cloned().collect(),
        );
    }

    fn set_metadata(&mut self, key: &ObjectKey, field: &str, items: Vec<Value>) {
        let mut patch = Value::Null;
        patch.set_in(
            &["metadata", field],
            if items.is_empty() {
                Value::Null
            } else {
                items.into()
            },
        );
        if let Some(entry) = self.patch_as(MANAGER, key, None, patch) {
            self.record(entry);
        }
    }
}

/// No kubelet would ever end a Pod's grace period.
fn deletion(policy: &str) -> Deletion {
    Deletion {
        manager: MANAGER.into(),
        policy: policy.into(),
        grace_period: Some(0),
        ..Deletion::default()
    }
}
