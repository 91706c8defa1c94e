//! One stage: a dry run of every object, and only then the applies.
//!
//! The first pass is not free of writes. It cleans up after kubectl and deletes what is to be
//! re-created, and both stand when a later object is refused.

use super::drift::Drift;
use super::normalize::{add_metadata, normalized, tidy_annotations};
use super::order::Stage;
use super::takeover::takeover;
use super::{Flux, FluxError, FluxReason, MANAGER, Policy};
use crate::clients::deploy::{Action, Item, Reason, Run, Step};
use crate::clients::{Delivery, Failure};
use crate::cluster::{Address, Cluster};
use crate::kinds::ca_bundle_fault;
use crate::schema::is_crd;
use crate::server::{PatchType, Refusal, Verb, Write, WriteEffect};
use crate::value::Value;

/// What the first pass makes of an object.
enum Plan {
    Done(Action),
    Apply(Box<Pending>),
}

struct Pending {
    address: Address,
    /// An error in it comes to light only in its turn.
    apply: Result<Write, FluxError>,
    cleanup: Option<Delivery>,
    was_deleted: bool,
}

impl Flux {
    pub(super) fn apply_stage(
        &self,
        cluster: &mut Cluster,
        stage: Stage,
        items: &[(usize, &Item)],
        run: &mut Run,
    ) {
        let mut plans = Vec::new();
        for &(index, item) in items {
            let before = cluster.stored(&item.key).cloned();
            let plan = self
                .plan(cluster, item)
                .unwrap_or_else(|failure| Plan::Done(Action::Refused(failure)));
            run.has_failed |= matches!(&plan, Plan::Done(action) if action.failure().is_some());
            plans.push((index, item, before, plan));
            if run.has_failed {
                break;
            }
        }
        // Flux waits for the definitions and the classes to become ready, even for one that it has
        // skipped.
        let is_awaited = stage != Stage::Rest && !run.has_failed;
        let mut never_ready = Vec::new();
        for (index, item, before, plan) in plans {
            let action = match plan {
                Plan::Done(Action::Skipped(_)) if is_awaited && before.is_none() => {
                    never_ready.push((index, item));
                    continue;
                }
                Plan::Done(action) => action,
                Plan::Apply(pending) if run.has_failed => pending.abandon(),
                Plan::Apply(pending) => pending.send(cluster),
            };
            run.has_failed |= action.failure().is_some();
            run.steps.push(Step {
                key: item.key.clone(),
                manifest: Some(index),
                before,
                action,
            });
        }
        for (index, item) in never_ready {
            run.step(cluster, &item.key, Some(index), |_| {
                Action::Refused(Failure::Flux(FluxError::NeverReady))
            });
        }
    }

    fn body(&self, item: &Item, address: &Address) -> Value {
        let mut body = item.body.clone();
        if let Some(relocation) = &self.relocation {
            relocation.apply(&mut body);
        }
        if !item.key.namespace.is_empty() {
            body.set_in(&["metadata", "namespace"], item.key.namespace.clone());
        }
        tidy_annotations(&mut body);
        add_metadata(&mut body, "labels", &self.owner_labels);
        let mut body = normalized(&body, &address.kind);
        for place in ["labels", "annotations"] {
            add_metadata(&mut body, place, &self.common_metadata[place]);
        }
        // Charts put a placeholder there for a controller to replace, and the server would refuse
        // it.
        let ca_bundle = ["spec", "conversion", "webhook", "clientConfig", "caBundle"];
        if is_crd(&body)
            && body
                .get_in(&ca_bundle)
                .is_some_and(|bundle| ca_bundle_fault(bundle.text()).is_some())
        {
            body.remove_in(&ca_bundle);
        }
        body
    }

    fn plan(&self, cluster: &mut Cluster, item: &Item) -> Result<Plan, Failure> {
        let skipped = |policy| {
            Ok(Plan::Done(Action::Skipped(Reason::Flux(
                FluxReason::Policy(policy),
            ))))
        };
        let lacks_namespace =
            self.needs_namespaces && item.body["metadata"]["namespace"].text().is_empty();
        let found = match cluster.installed(&item.key).and(item.address(cluster)) {
            Ok(_) if lacks_namespace && !item.key.namespace.is_empty() => {
                Err(Failure::Flux(FluxError::NoNamespace))
            }
            found => found.map_err(Failure::Unserved),
        };
        let address = match found {
            Ok(address) => address,
            Err(failure) => {
                return Policy::against_applying(&item.body, &Value::Null)
                    .map_or(Err(failure), skipped);
            }
        };
        let apply = Write {
            force: true,
            ..Write::new(Verb::Apply, MANAGER, self.body(item, &address))
        };
        let live = cluster.get(&address)?.unwrap_or_default();
        if let Some(policy) = Policy::against_applying(&apply.body, &live) {
            return skipped(policy);
        }
        let has = |policy: Policy| policy.is_on(&apply.body) || policy.is_on(&live);

        let mut answer = cluster.dry_run(&address, &apply);
        let may_recreate = !live.is_null() && (self.forces || has(Policy::Force));
        let was_deleted = may_recreate && answer.result.as_ref().is_err_and(looks_immutable);
        if was_deleted {
            cluster.delete_and_wait(&address);
            answer = cluster.dry_run(&address, &apply);
        }
        let Ok(tried) = answer.result.clone() else {
            return Ok(Plan::Done(Action::written(
                Delivery::of(&apply, answer),
                was_deleted,
            )));
        };

        let mut cleanup = None;
        if let Some(takeover) = takeover(&live).filter(|_| !has(Policy::Merge)) {
            if was_deleted {
                let failed = Delivery::failed(&apply, Failure::Flux(FluxError::CleanupOfDeleted));
                return Ok(Plan::Done(Action::written(failed, true)));
            }
            let patch = Write::new(Verb::Patch(PatchType::Merge), MANAGER, takeover.patch);
            let delivery = Delivery {
                handover: takeover.handover,
                ..Delivery::of(&patch, cluster.write(&address, &patch))
            };
            delivery.result.clone()?;
            cleanup = Some(delivery);
        }

        let live = cleanup
            .as_ref()
            .and_then(|cleanup| cleanup.result.clone().ok())
            .unwrap_or(live);
        if live.is_null() || was_deleted {
            return Ok(Plan::Apply(Box::new(Pending {
                address,
                apply: Ok(apply),
                cleanup,
                was_deleted,
            })));
        }
        let drift = Drift::new(&live, &tried, &self.ignore);
        if cleanup.is_none() && !drift.exists() {
            let needless = Delivery {
                config: Some(live.clone()),
                ..Delivery::needless(&apply, live.clone())
            };
            return Ok(Plan::Done(Action::sent(needless)));
        }
        let apply = match drift.spared(&apply.body, address.kind.ty()) {
            Ok(body) => Ok(Write { body, ..apply }),
            Err(pointer) => Err(FluxError::IgnoredPathMissing(pointer.clone())),
        };
        Ok(Plan::Apply(Box::new(Pending {
            address,
            apply,
            cleanup,
            was_deleted,
        })))
    }
}

/// Flux takes every 409 and 422 for a change to an immutable field, a mere slip in the manifest
/// included.
fn looks_immutable(refusal: &Refusal) -> bool {
    let status = refusal.to_status();
    matches!(status.reason.as_str(), "Conflict" | "Invalid")
        || ["is immutable", "immutable field"]
            .iter()
            .any(|words| status.message.contains(words))
}

impl Pending {
    fn send(self, cluster: &mut Cluster) -> Action {
        let mut delivery = match self.apply {
            Ok(apply) => {
                let answer = cluster.write(&self.address, &apply);
                Delivery {
                    config: Some(apply.body.clone()),
                    ..Delivery::of(&apply, answer)
                }
            }
            Err(error) => return Action::Refused(Failure::Flux(error)),
        };
        if let Some(cleanup) = self.cleanup {
            delivery.handover = cleanup.handover;
            if delivery.effect == WriteEffect::Unchanged {
                delivery.effect = cleanup.effect;
            }
        }
        Action::written(delivery, self.was_deleted)
    }

    fn abandon(self) -> Action {
        match self.cleanup {
            Some(cleanup) => Action::sent(cleanup),
            None if self.was_deleted => Action::Deleted,
            None => Action::Skipped(Reason::NotReached),
        }
    }
}
