//! Flux's kustomize-controller: it builds the manifests, applies them in stages, and prunes by its
//! inventory.

mod drift;
mod error;
mod kustomization;
mod namespace;
mod normalize;
mod order;
mod policy;
mod stage;
mod takeover;
mod target;

use std::cmp::Reverse;
use std::collections::HashSet;

pub(crate) use error::{FluxError, FluxReason};
pub(crate) use kustomization::inventory_item;
pub(super) use kustomization::load;
pub(crate) use policy::Policy;

use super::Failure;
use super::deploy::{Action, Deploy, Deployer, Item, Reason, Run};
use super::settings::Name;
use crate::cluster::{Cluster, ObjectKey};
use crate::value::Value;
use drift::IgnoreRule;
use namespace::Relocation;

const MANAGER: &str = "kustomize-controller";
const NAME_LABEL: &str = "kustomize.toolkit.fluxcd.io/name";
const NAMESPACE_LABEL: &str = "kustomize.toolkit.fluxcd.io/namespace";

struct Flux {
    owner_labels: Value,
    common_metadata: Value,
    /// `spec.force`, which re-creates an object that is refused. Conflicts are forced with or
    /// without it.
    forces: bool,
    decrypts: bool,
    relocation: Option<Relocation>,
    /// Flux has no default namespace. Where its settings are not known, the rehearsal's stands in
    /// for a target.
    needs_namespaces: bool,
    ignore: Vec<IgnoreRule>,
    settings: Option<ObjectKey>,
    aside: Option<ObjectKey>,
    unknowns: Vec<String>,
}

fn owner_of(live: &Value) -> Option<Name> {
    let label = |key| Some(live["metadata"]["labels"][key].as_str()?.into());
    Some(Name {
        name: label(NAME_LABEL)?,
        namespace: label(NAMESPACE_LABEL)?,
    })
}

impl Deployer for Flux {
    fn run(&self, cluster: &mut Cluster, deploy: &Deploy) -> Run {
        let mut run = Run::default();
        let built = self.build(cluster, deploy, &mut run);
        for stage in order::STAGES {
            let mut items = built.clone();
            items.retain(|(_, item)| order::stage(&item.key) == stage);
            if !run.has_failed && !items.is_empty() {
                items.sort_by_cached_key(|(_, item)| order::rank(&item.key));
                self.apply_stage(cluster, stage, &items, &mut run);
            }
        }
        self.prune(cluster, deploy, &mut run);
        run
    }

    fn settings(&self) -> Option<&ObjectKey> {
        self.settings.as_ref()
    }

    /// Its Kustomization with the new inventory, if the cluster has one. A failed run keeps the
    /// old.
    fn records(&self, after: &Cluster, deploy: &Deploy, run: &Run) -> Vec<Value> {
        let stored = self.settings.as_ref().and_then(|key| after.stored(key));
        let stored = stored.filter(|object| !run.has_failed && !object["status"].is_null());
        let Some(mut kustomization) = stored.cloned() else {
            return Vec::new();
        };
        let applied = deploy
            .manifests
            .iter()
            .filter(|item| self.aside.as_ref() != Some(&item.key));
        let entries = Value::list(applied.map(kustomization::inventory_entry));
        kustomization.set_in(&["status", "inventory", "entries"], entries);
        vec![kustomization]
    }

    fn unknowns(&self) -> &[String] {
        &self.unknowns
    }
}

impl Flux {
    /// The manifests to apply, with their positions. A fault in any of them stops the run before
    /// its first request.
    fn build<'d>(
        &self,
        cluster: &mut Cluster,
        deploy: &'d Deploy,
        run: &mut Run,
    ) -> Vec<(usize, &'d Item)> {
        let mut built = Vec::new();
        let mut seen = HashSet::new();
        for (index, item) in deploy.manifests.iter().enumerate() {
            let is_encrypted = item.key.is_of("", "Secret") && !item.body["sops"].is_null();
            let action = if self.aside.as_ref() == Some(&item.key) {
                Action::Skipped(Reason::Settings)
            } else if item.key.name.is_empty() {
                Action::Refused(Failure::Flux(FluxError::Unnamed))
            } else if !seen.insert((&item.key, item.body["apiVersion"].text())) {
                Action::Refused(Failure::Flux(FluxError::Repeated))
            } else if is_encrypted && self.decrypts {
                Action::Skipped(Reason::Flux(FluxReason::Encrypted))
            } else if is_encrypted {
                Action::Refused(Failure::Flux(FluxError::Encrypted))
            } else {
                built.push((index, item));
                continue;
            };
            run.step(cluster, &item.key, Some(index), |_| action);
        }
        built
    }

    fn prune(&self, cluster: &mut Cluster, deploy: &Deploy, run: &mut Run) {
        let mut known: HashSet<_> = deploy.manifests.iter().map(|item| &item.key).collect();
        let previous = deploy.previous.iter().flatten().map(|item| &item.key);
        let mut stale: Vec<_> = previous.filter(|key| known.insert(key)).collect();
        stale.sort_by_cached_key(|key| Reverse(order::rank(key)));
        let is_reached = !run.has_failed;
        for key in stale {
            let Some(live) = cluster.stored(key).cloned() else {
                continue;
            };
            let labels = &live["metadata"]["labels"];
            let is_own = self
                .owner_labels
                .entries()
                .iter()
                .all(|(label, value)| labels[label.as_str()] == *value);
            let reason = match Policy::against_pruning(&live) {
                _ if deploy.flags.prune != Some(true) => Some(Reason::NoPruning),
                _ if !is_own => Some(Reason::Flux(FluxReason::Disowned)),
                Some(policy) => Some(Reason::Flux(FluxReason::Policy(policy))),
                None => (!is_reached).then_some(Reason::NotReached),
            };
            run.step(cluster, key, None, |cluster| {
                reason.map_or_else(|| Action::delete(cluster, key), Action::Kept)
            });
        }
    }
}
