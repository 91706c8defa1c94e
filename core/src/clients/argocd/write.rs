//! How one object is sent: by the code of kubectl's apply, replace and create, with Argo CD's own
//! steps around it.

use super::annotations::{DeletePolicy, has_delete_policy, has_option};
use super::ignore::respect;
use super::rbac::{Reconciliation, reconcile};
use super::sync::Operation;
use super::tasks::{HOOK_FINALIZER, Task};
use super::{ArgoCdError, SERVER_SIDE};
use crate::clients::deploy::Action;
use crate::clients::kubectl::{self, Command};
use crate::clients::{Delivery, Failure, Handover, Submission, fold_into_applier};
use crate::cluster::{Address, Cluster};
use crate::ownership::{Managers, Owner};
use crate::schema::is_crd;
use crate::server::{FieldValidation, PatchType, Refusal, Verb, Write, WriteEffect};
use crate::value::Value;

/// The manager of an apply, on the client or on the server.
pub(crate) const APPLIER: &str = "argocd-controller";
/// Other requests name no manager, so the server takes the program's name.
pub(crate) const PROGRAM: &str = "argocd-application-controller";

/// One object, and how it is to be sent.
struct Sending {
    address: Address,
    body: Value,
    live: Option<Value>,
    is_server_side: bool,
    replaces: bool,
    /// `Force=true`, which deletes the object to get past a refusal. It has nothing to do with
    /// conflicts.
    forces: bool,
}

impl Operation<'_> {
    fn prepare(
        &self,
        Task {
            item,
            is_hook,
            manifest,
            ..
        }: &Task,
    ) -> Result<Sending, Failure> {
        let address = self
            .cluster
            .installed(&item.key)
            .and(item.address(self.cluster))
            .map_err(Failure::Unserved)?;
        let live = self.cluster.get(&address)?;
        let body = match live.as_ref().filter(|_| !is_hook && manifest.is_some()) {
            Some(live) => respect(&self.app.ignore, &item.body, live, &address.kind)
                .map_err(|error| Failure::ArgoCd(ArgoCdError::Ignored(error)))?,
            None => item.body.clone(),
        };
        let flags = self.deploy.flags;
        let is_server_side = flags.server_side == Some(true) || has_option(&body, SERVER_SIDE);
        // These two count on the live object too, so they hold for one more sync after they have
        // left the manifest.
        let on_either = |option| {
            has_option(&body, option) || live.as_ref().is_some_and(|live| has_option(live, option))
        };
        Ok(Sending {
            is_server_side: is_server_side && !has_option(&body, "ServerSideApply=false"),
            replaces: flags.replace == Some(true) || on_either("Replace=true"),
            forces: on_either("Force=true"),
            address,
            body,
            live,
        })
    }

    /// The refusal, if any. The dry run is client-side whatever the sync is, and finds only what
    /// kubectl itself does.
    pub(super) fn dry_run(&self, task: &Task) -> Option<Action> {
        let sending = match self.prepare(task) {
            Ok(sending) => sending,
            Err(Failure::Unserved(_)) => return None,
            Err(failure) => return Some(Action::Refused(failure)),
        };
        let mut scratch = Cluster::of_one(&sending.address, sending.live.clone(), self.cluster.now);
        if sending.is_updated_directly() {
            return Some(sending.replace(&mut scratch)).filter(|action| action.failure().is_some());
        }
        if let (false, Err(failure)) = (sending.replaces, sending.typed_rbac()) {
            return Some(Action::Refused(failure));
        }
        if sending.replaces || sending.live.is_none() {
            return kubectl::check(self.cluster, &sending.body)
                .err()
                .map(|error| Action::Refused(error.into()));
        }
        let delivery = sending.kubectl(&mut scratch, Command::ClientSideApply);
        let is_local = matches!(
            delivery.result,
            Err(Failure::Kubectl(_) | Failure::Server(Refusal::StrategicPatch(_)))
        );
        is_local.then(|| Action::sent(delivery))
    }

    pub(super) fn write(&mut self, task: &Task) -> Result<Action, Failure> {
        let mut sending = self.prepare(task)?;
        let starts_afresh = task.is_hook
            && sending.live.is_some()
            && has_delete_policy(&sending.body, DeletePolicy::BeforeHookCreation);
        if starts_afresh {
            self.cluster.delete_and_wait(&sending.address);
            sending = self.prepare(task)?;
        }
        let migrated = self
            .app
            .migrated
            .as_deref()
            .filter(|_| sending.is_server_side);
        let handover = migrated
            .map(|manager| sending.migrate(self.cluster, manager))
            .transpose()?
            .flatten();
        let mut action = match sending {
            Sending { replaces: true, .. } => sending.replace(self.cluster),
            Sending {
                is_server_side: true,
                forces: true,
                ..
            } => {
                return Err(Failure::ArgoCd(ArgoCdError::ForceWithServerSide));
            }
            Sending {
                is_server_side: true,
                ..
            } => Action::sent(sending.kubectl(self.cluster, Command::ServerSideApply)),
            _ => sending.apply_on_client(self.cluster)?,
        };
        if let (
            Action::Sent(delivery),
            Some(Handover {
                owners,
                managers_before,
            }),
        ) = (&mut action, handover)
        {
            delivery.handover.owners.extend(owners);
            delivery.handover.managers_before = managers_before;
            after_change(delivery, WriteEffect::Updated);
        }
        if let Action::Sent(delivery) | Action::Recreated(delivery) = &mut action {
            delivery.config = Some(sending.body.clone());
        }
        if task.is_hook {
            release_hook(self.cluster, &sending.address);
        }
        Ok(match action {
            Action::Sent(delivery) if starts_afresh => Action::Recreated(delivery),
            action => action,
        })
    }
}

/// Counts in what an earlier request did to the object.
fn after_change(delivery: &mut Delivery, earlier: WriteEffect) {
    if delivery.result.is_ok()
        && (earlier == WriteEffect::Created || delivery.effect == WriteEffect::Unchanged)
    {
        delivery.effect = earlier;
    }
}

fn release_hook(cluster: &mut Cluster, address: &Address) {
    let Some(mut hook) = cluster.stored(&address.key).cloned() else {
        return;
    };
    let others = hook["metadata"]["finalizers"]
        .items()
        .iter()
        .filter(|finalizer| finalizer.text() != HOOK_FINALIZER);
    let others = Value::list(others.cloned());
    hook.set_in(&["metadata", "finalizers"], others);
    cluster.write(address, &Write::new(Verb::Update, PROGRAM, hook));
}

impl Sending {
    /// Argo CD passes on no `fieldValidation`, so the server only warns of an unknown field.
    fn kubectl(&self, cluster: &mut Cluster, command: Command) -> Delivery {
        let submission = Submission {
            manager: Some(
                if command == Command::Replace {
                    PROGRAM
                } else {
                    APPLIER
                }
                .into(),
            ),
            field_validation: Some(FieldValidation::Warn),
            force: command == Command::ServerSideApply,
            ..Submission::new(self.address.clone(), self.body.clone())
        };
        command.send(cluster, &submission)
    }

    fn send(&self, cluster: &mut Cluster, verb: Verb, manager: &str, mut body: Value) -> Delivery {
        if verb == Verb::Create {
            body.remove_in(&["metadata", "resourceVersion"]);
        }
        let write = Write::new(verb, manager, body);
        Delivery::of(&write, cluster.write(&self.address, &write))
    }

    /// Gives Argo CD's Apply entry the updates of one manager, if it has made any.
    fn migrate(&self, cluster: &mut Cluster, manager: &str) -> Result<Option<Handover>, Failure> {
        let before = self
            .live
            .as_ref()
            .and_then(|live| Managers::of(live).ok())
            .unwrap_or_default();
        let mut managers = before.clone();
        let is_migrated = |owner: &Owner| owner.manager == manager && owner.subresource.is_empty();
        let owners = fold_into_applier(&mut managers, APPLIER, &is_migrated);
        if owners.is_empty() {
            return Ok(None);
        }
        let mut patch = Value::Null;
        managers.write_to(&mut patch);
        self.send(cluster, Verb::Patch(PatchType::Merge), PROGRAM, patch)
            .result?;
        Ok(Some(Handover {
            owners,
            managers_before: Some(before),
        }))
    }

    /// To delete a CRD or a Namespace would take its contents along, so even `Force=true` only
    /// updates it.
    fn is_updated_directly(&self) -> bool {
        self.replaces
            && self.live.is_some()
            && (is_crd(&self.body) || self.address.key.kind == "Namespace")
    }

    fn replace(&self, cluster: &mut Cluster) -> Action {
        match &self.live {
            Some(live) if self.is_updated_directly() => {
                let mut body = self.body.clone();
                body.copy_in(&["metadata", "resourceVersion"], live);
                Action::sent(self.send(cluster, Verb::Update, PROGRAM, body))
            }
            Some(_) if !self.forces => Action::sent(self.kubectl(cluster, Command::Replace)),
            live => {
                if live.is_some() {
                    cluster.delete_and_wait(&self.address);
                }
                let created = self.send(
                    cluster,
                    Verb::Create,
                    PROGRAM,
                    kubectl::reannotated(&self.body),
                );
                Action::written(created, live.is_some())
            }
        }
    }

    /// A role or a binding as its Go type has it.
    fn typed_rbac(&self) -> Result<Option<Value>, Failure> {
        let kind = &self.address.kind;
        let typed = (kind.api_version == "rbac.authorization.k8s.io/v1")
            .then(|| kind.codec().decode(&self.body, &mut Vec::new()));
        typed
            .transpose()
            .map_err(|error| Failure::ArgoCd(ArgoCdError::Rbac(error)))
    }

    /// The request of `kubectl auth reconcile`, if it makes one, and whether it has deleted the
    /// object before.
    fn reconcile_rbac(&self, cluster: &mut Cluster) -> Result<(Option<Delivery>, bool), Failure> {
        let Some(wanted) = self.typed_rbac()? else {
            return Ok((None, false));
        };
        let (verb, body, deletes) = match reconcile(&wanted, self.live.as_ref()) {
            Reconciliation::Nothing => return Ok((None, false)),
            Reconciliation::Create => (Verb::Create, wanted, false),
            Reconciliation::Recreate => (Verb::Create, wanted, true),
            Reconciliation::Update(object) => (Verb::Update, object, false),
        };
        if deletes {
            cluster.delete_and_wait(&self.address);
        }
        Ok((Some(self.send(cluster, verb, PROGRAM, body)), deletes))
    }

    fn apply_on_client(&self, cluster: &mut Cluster) -> Result<Action, Failure> {
        let (reconciled, was_deleted) = match self.reconcile_rbac(cluster)? {
            (Some(refused), was_deleted) if refused.result.is_err() => {
                return Ok(Action::written(refused, was_deleted));
            }
            outcome => outcome,
        };
        let current = cluster.get(&self.address)?;
        let mut delivery = self.kubectl(cluster, Command::ClientSideApply);
        if let Some(reconciled) = reconciled {
            after_change(&mut delivery, reconciled.effect);
            // That the object has no last-applied annotation is then Argo CD's own doing.
            if reconciled.effect == WriteEffect::Created {
                delivery.client_caveats.clear();
            }
        }
        let is_forced_past = |refusal: &Refusal| {
            matches!(refusal.to_status().reason.as_str(), "Conflict" | "Invalid")
        };
        let Some(current) =
            current.filter(|_| self.forces && delivery.refusal().is_some_and(is_forced_past))
        else {
            return Ok(Action::written(delivery, was_deleted));
        };
        cluster.delete_and_wait(&self.address);
        let created = self.send(
            cluster,
            Verb::Create,
            APPLIER,
            kubectl::annotated(&self.body),
        );
        // If the new object is refused too, kubectl makes a copy of the old one.
        if created.result.is_err() {
            self.send(cluster, Verb::Create, APPLIER, current);
        }
        Ok(Action::written(created, true))
    }
}
