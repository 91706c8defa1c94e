//! `spec.targetNamespace`, which kustomize writes into the objects and into their references to
//! each other.

use std::collections::HashSet;

use crate::cluster::ObjectKey;
use crate::value::{Str, Value};

pub(super) struct Relocation {
    target: Str,
    /// The objects of the build in the namespaces that they had, and each also in none.
    moved: HashSet<ObjectKey>,
}

impl Relocation {
    pub fn new<'m>(target: Str, manifests: impl Iterator<Item = &'m Value>) -> Relocation {
        let mut moved = HashSet::new();
        for key in manifests.map(ObjectKey::of) {
            moved.insert(key.in_namespace(""));
            moved.insert(if key.namespace.is_empty() {
                key.in_namespace("default")
            } else {
                key
            });
        }
        Relocation { target, moved }
    }

    /// An object's own namespace is left to the caller, which knows whether it has one.
    pub fn apply(&self, object: &mut Value) {
        let target = self.target.as_str();
        match Str::from(object["kind"].text()).as_str() {
            "Namespace" if object["apiVersion"].text() == "v1" => {
                object.set_in(&["metadata", "name"], target)
            }
            "APIService" => object.set_in(&["spec", "service", "namespace"], target),
            "CustomResourceDefinition" => {
                let keys = [
                    "spec",
                    "conversion",
                    "webhook",
                    "clientConfig",
                    "service",
                    "namespace",
                ];
                if object.get_in(&keys).is_some() {
                    object.set_in(&keys, target);
                }
            }
            "RoleBinding" | "ClusterRoleBinding" => {
                for subject in items_of(object, "subjects") {
                    if subject["name"].text() == "default"
                        || self.has_moved("ServiceAccount", subject)
                    {
                        subject.set("namespace", target);
                    }
                }
            }
            "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
                for webhook in items_of(object, "webhooks") {
                    if self.has_moved("Service", &webhook["clientConfig"]["service"]) {
                        webhook.set_in(&["clientConfig", "service", "namespace"], target);
                    }
                }
            }
            _ => {}
        }
    }

    fn has_moved(&self, kind: &str, reference: &Value) -> bool {
        let key = ObjectKey {
            name: reference["name"].text().into(),
            ..ObjectKey::first_of("", kind)
        };
        self.moved
            .contains(&key.in_namespace(reference["namespace"].text()))
    }
}

fn items_of<'v>(object: &'v mut Value, key: &str) -> &'v mut [Value] {
    object
        .get_mut(key)
        .map(Value::items_mut)
        .unwrap_or_default()
}
