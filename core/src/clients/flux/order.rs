//! The stages of a reconciliation, and the order within one.

use crate::cluster::ObjectKey;

/// Each stage is tried as a whole, and then applied, before the next is looked at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Definitions,
    Classes,
    Rest,
}

pub(super) const STAGES: [Stage; 3] = [Stage::Definitions, Stage::Classes, Stage::Rest];

const FIRST: [&str; 23] = [
    "CustomResourceDefinition",
    "Namespace",
    "ClusterRole",
    "ClusterClass",
    "RuntimeClass",
    "PriorityClass",
    "StorageClass",
    "VolumeSnapshotClass",
    "IngressClass",
    "GatewayClass",
    "ClusterRoleBinding",
    "ResourceQuota",
    "ServiceAccount",
    "Role",
    "RoleBinding",
    "ConfigMap",
    "Secret",
    "Service",
    "LimitRange",
    "Deployment",
    "StatefulSet",
    "CronJob",
    "PodDisruptionBudget",
];

const LAST: [&str; 2] = [
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

pub(super) fn stage(key: &ObjectKey) -> Stage {
    match (key.group.as_str(), key.kind.as_str()) {
        ("apiextensions.k8s.io", "CustomResourceDefinition")
        | ("", "Namespace")
        | ("rbac.authorization.k8s.io", "ClusterRole") => Stage::Definitions,
        (_, kind) if kind.ends_with("Class") => Stage::Classes,
        _ => Stage::Rest,
    }
}

/// Objects are applied in this order, and pruned in its reverse.
pub(super) fn rank(key: &ObjectKey) -> impl Ord + use<> {
    let position = |kinds: &[&str]| kinds.iter().position(|kind| key.kind == *kind);
    let by_kind = (position(&FIRST).unwrap_or(FIRST.len()), position(&LAST));
    (
        by_kind,
        key.group.clone(),
        key.kind.clone(),
        key.namespace.clone(),
        key.name.clone(),
    )
}
