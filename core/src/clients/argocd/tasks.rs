//! The writes of a sync, in the order of phase, wave, kind and name.

use std::collections::{HashMap, HashSet};

use super::annotations::{Phase, Role, role, wave};
use super::sync::Operation;
use super::tracking::{TrackingId, track};
use super::{ArgoCdError, ArgoCdReason};
use crate::clients::Failure;
use crate::clients::deploy::{Action, Item, Reason};
use crate::cluster::{Definitions, ObjectKey};
use crate::schema::is_crd;
use crate::value::Value;

/// Keeps a hook from going away before Argo CD has seen how it ended.
pub(super) const HOOK_FINALIZER: &str = "argocd.argoproj.io/hook-finalizer";

/// Other kinds come after these.
const KINDS: [&str; 30] = [
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleBinding",
    "Role",
    "RoleBinding",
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

/// A phase, and a wave in it.
pub(super) type Turn = (Phase, i64);

pub(super) struct Task {
    pub item: Item,
    /// The position among the manifests, unless Argo CD has added the object.
    pub manifest: Option<usize>,
    pub turn: Turn,
    pub is_hook: bool,
}

impl Operation<'_> {
    /// A manifest that makes no task gets its step at once.
    pub(super) fn tasks(&mut self) -> Vec<Task> {
        let manifests = &self.deploy.manifests;
        let last: HashMap<_, _> = manifests
            .iter()
            .enumerate()
            .map(|(index, item)| (&item.key, index))
            .collect();
        let mut tasks = Vec::new();
        for (index, item) in manifests.iter().enumerate() {
            let skipped = |reason| Action::Skipped(Reason::ArgoCd(reason));
            let action = match (self.objection(item), role(&item.body)) {
                _ if self.app.aside.as_ref() == Some(&item.key) => {
                    Action::Skipped(Reason::Settings)
                }
                _ if !item.key.name.is_empty() && last.get(&item.key) != Some(&index) => {
                    skipped(ArgoCdReason::Repeated)
                }
                (Some(error), _) => Action::Refused(Failure::ArgoCd(error)),
                (None, Role::Skipped) => skipped(ArgoCdReason::Skip),
                (None, Role::Hook(phases)) if phases.is_empty() => skipped(ArgoCdReason::IdleHook),
                (None, Role::Hook(phases)) => {
                    tasks.extend(
                        phases
                            .into_iter()
                            .map(|phase| self.hook(self.task(index, item, phase))),
                    );
                    continue;
                }
                (None, Role::Resource) => {
                    tasks.push(self.task(index, item, Phase::Sync));
                    continue;
                }
            };
            self.run
                .step(self.cluster, &item.key, Some(index), |_| action);
        }
        let namespace = self.app.namespace.clone();
        tasks.extend(namespace.map(|item| Task {
            item,
            manifest: None,
            turn: (Phase::PreSync, 0),
            is_hook: false,
        }));

        tasks.sort_by_cached_key(
            |Task {
                 item: Item { key, .. },
                 turn,
                 ..
             }| {
                (
                    *turn,
                    KINDS
                        .iter()
                        .position(|kind| key.kind == *kind)
                        .unwrap_or(KINDS.len()),
                    key.name.clone(),
                )
            },
        );
        let namespace = ObjectKey::of_namespace;
        let destination = self.deploy.namespace.as_str();
        let tasks = bring_forward(
            tasks,
            |item| item.key.is_of("", "Namespace").then(|| item.key.clone()),
            |key| {
                namespace(if key.namespace.is_empty() {
                    destination
                } else {
                    &key.namespace
                })
            },
        );
        bring_forward(
            tasks,
            |item| Definitions::defined_by(&item.body),
            |key| ObjectKey::first_of(&key.group, &key.kind),
        )
    }

    fn objection(&self, item: &Item) -> Option<ArgoCdError> {
        let annotations = item.body["metadata"]["annotations"].entries();
        let not_text = annotations
            .iter()
            .find(|(_, value)| value.as_str().is_none() && !is_crd(&item.body));
        let tracked = self.cluster.stored(&item.key).and_then(TrackingId::of);
        let shared = tracked.filter(|id| self.app.instance != id.application);
        let shared = shared.filter(|_| self.app.has_option("FailOnSharedResource=true"));
        let error = not_text.map(|(key, _)| ArgoCdError::Annotation(key.clone()));
        error.or(shared.map(|id| ArgoCdError::Shared(id.application.into())))
    }

    fn task(&self, index: usize, item: &Item, phase: Phase) -> Task {
        let (key, mut body) = (item.key.clone(), item.body.clone());
        let had_namespace = match key.namespace.as_str() {
            "" => body
                .remove_in(&["metadata", "namespace"])
                .is_some_and(|namespace| !namespace.text().is_empty()),
            namespace => {
                body.set_in(&["metadata", "namespace"], namespace);
                true
            }
        };
        // A CRD is not tracked, and so never pruned, unless it names a namespace that Argo CD has
        // to take away.
        if !is_crd(&body) || had_namespace {
            track(&mut body, &key, &self.app.instance, &self.deploy.namespace);
        }
        Task {
            turn: (phase, wave(&body)),
            item: Item {
                key,
                body,
                ..item.clone()
            },
            manifest: Some(index),
            is_hook: false,
        }
    }

    fn hook(&self, mut task: Task) -> Task {
        let Item { key, body, .. } = &mut task.item;
        if key.name.is_empty() {
            let prefix = body["metadata"]["generateName"].text();
            let phase = format!("{:?}", task.turn.0).to_ascii_lowercase();
            key.name = format!(
                "{prefix}0000000-{phase}-{}",
                self.cluster.now.unix_seconds()
            )
            .into();
            body.set_in(&["metadata", "name"], key.name.clone());
        }
        let mut finalizers = body["metadata"]["finalizers"].items().to_vec();
        if !finalizers.contains(&HOOK_FINALIZER.into()) {
            finalizers.push(HOOK_FINALIZER.into());
        }
        body.set_in(&["metadata", "finalizers"], Value::list(finalizers));
        Task {
            is_hook: true,
            ..task
        }
    }
}

/// Moves a Namespace or a CRD before the first object that needs it, whatever its own phase and
/// wave.
fn bring_forward(
    tasks: Vec<Task>,
    provides: impl Fn(&Item) -> Option<ObjectKey>,
    needs: impl Fn(&ObjectKey) -> ObjectKey,
) -> Vec<Task> {
    let mut first_need = HashMap::new();
    let mut placed = Vec::new();
    for (position, mut task) in tasks.into_iter().enumerate() {
        let mut place = (position, true);
        match provides(&task.item).map(|provided| first_need.get(&provided)) {
            Some(Some(&(earlier, turn))) => (place, task.turn) = ((earlier, false), turn),
            Some(None) => {}
            None => drop(
                first_need
                    .entry(needs(&task.item.key))
                    .or_insert((position, task.turn)),
            ),
        }
        placed.push((place, task));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, task)| task).collect()
}

/// The kinds that the manifests define.
pub(super) fn defined_kinds(tasks: &[Task]) -> HashSet<ObjectKey> {
    tasks
        .iter()
        .filter_map(|task| Definitions::defined_by(&task.item.body))
        .collect()
}
