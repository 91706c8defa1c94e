//! What each manifest of a rendered chart is to Helm, and the order in which Helm takes them.

use super::{Helm, Major};
use crate::clients::deploy::Item;
use crate::value::{Str, Value};

pub(super) const HOOK: [&str; 3] = ["metadata", "annotations", "helm.sh/hook"];

/// Other kinds follow these, by name.
const INSTALL_ORDER: [&str; 36] = [
    "PriorityClass",
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "SecretList",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleList",
    "ClusterRoleBinding",
    "ClusterRoleBindingList",
    "Role",
    "RoleList",
    "RoleBinding",
    "RoleBindingList",
    "Service",
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "StatefulSet",
    "Job",
    "CronJob",
    "IngressClass",
    "Ingress",
    "APIService",
];

/// Helm 4 puts these before the other kinds too.
const WEBHOOKS: [&str; 2] = [
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
];

/// A manifest, and its position among those that were given.
pub(super) type Numbered<'a> = (usize, &'a Item);

#[derive(Default)]
pub(super) struct Chart<'a> {
    /// In the order of their files.
    pub crds: Vec<Numbered<'a>>,
    pub hooks: Vec<Numbered<'a>>,
    /// The objects of the release itself.
    pub resources: Vec<Numbered<'a>>,
}

pub(crate) fn is_hook(manifest: &Value) -> bool {
    manifest.get_in(&HOOK).is_some()
}

/// Whether a manifest is from the `crds/` folder of the chart or of a subchart. One in
/// `templates/crds/` is not.
pub(super) fn is_in_crds(item: &Item) -> bool {
    let mut folders = item
        .template
        .as_deref()
        .unwrap_or_default()
        .split('/')
        .skip(1);
    loop {
        match folders.next() {
            Some("charts") => folders.next(),
            folder => return folder == Some("crds"),
        };
    }
}

impl Helm {
    pub(super) fn chart<'a>(&self, manifests: &'a [Item]) -> Chart<'a> {
        let mut chart = Chart::default();
        for (index, item) in manifests.iter().enumerate() {
            // A manifest that is edited to try a fix no longer says which file it is from.
            let is_definition =
                is_in_crds(item) || item.template.is_none() && self.crds.contains(&item.key);
            let part = match is_definition {
                true => &mut chart.crds,
                false if is_hook(item.document()) => &mut chart.hooks,
                false => &mut chart.resources,
            };
            part.push((index, item));
        }
        for part in [&mut chart.hooks, &mut chart.resources] {
            part.sort_by_cached_key(|(_, item)| {
                let kind = item.document()["kind"].text();
                (self.rank(kind), Str::from(kind))
            });
        }
        chart
    }

    fn rank(&self, kind: &str) -> usize {
        let webhooks = if self.major == Major::Four {
            &WEBHOOKS[..]
        } else {
            &[]
        };
        INSTALL_ORDER
            .iter()
            .chain(webhooks)
            .position(|known| *known == kind)
            .unwrap_or(usize::MAX)
    }
}
