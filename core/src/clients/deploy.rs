//! What every deploy tool is given, and what comes of its run.
//!
//! A tool is a [`Deployer`]. To try a fix, it is run again on a release and a cluster that are cut
//! down to one object. So it reads its own records and settings when it is loaded, and a run needs
//! nothing but the objects that it deploys.

use std::any::Any;
use std::fmt;

use super::argocd::ArgoCdReason;
use super::delivery::{Delivery, Failure};
use super::flux::FluxReason;
use crate::cluster::{Address, Cluster, ObjectKey, Unserved};
use crate::text::Printout;
use crate::value::{Str, Value};

/// It is `Any` so that the advice for a tool can read what that tool has loaded.
pub(crate) trait Deployer: Any + Send + Sync {
    fn run(&self, cluster: &mut Cluster, deploy: &Deploy) -> Run;

    /// The object among the inputs that it has its settings from.
    fn settings(&self) -> Option<&ObjectKey> {
        None
    }

    /// What the inputs leave open, each with what is assumed instead.
    fn unknowns(&self) -> &[String] {
        &[]
    }

    /// The objects in which the tool then keeps what it has deployed. They are no steps of a run,
    /// and matter only to a later one.
    fn records(&self, _after: &Cluster, _deploy: &Deploy, _run: &Run) -> Vec<Value> {
        Vec::new()
    }
}

/// A release as it is to be deployed.
#[derive(Clone, Default)]
pub(crate) struct Deploy {
    /// The Helm release, Argo CD application or Flux Kustomization. Loading a tool may fill it in.
    pub release: Option<Str>,
    /// For the manifests that name none.
    pub namespace: Str,
    /// Whether the user or the tool's settings have chosen that namespace. Otherwise it is a guess
    /// from the dump.
    pub is_namespace_given: bool,
    /// As rendered, in the order of their files.
    pub manifests: Vec<Item>,
    /// What was deployed last, if that is known. Loading a tool may fill it in from the tool's own
    /// records.
    pub previous: Option<Vec<Item>>,
    pub flags: Flags,
    /// What Helm has printed around the manifests, if it rendered them.
    pub printout: Printout,
}

/// A manifest, and the key of the object that it is for.
#[derive(Clone)]
pub(crate) struct Item {
    pub key: ObjectKey,
    pub body: Value,
    /// The file of a chart that it was rendered from, where a comment of Helm's says so.
    pub template: Option<Str>,
    /// The `List` that it is an item of.
    pub list: Option<Value>,
}

impl Item {
    pub fn new(cluster: &Cluster, namespace: &str, body: Value) -> Item {
        Item::at(cluster.key_of(&body, namespace), body)
    }

    pub fn at(key: ObjectKey, body: Value) -> Item {
        Item {
            key,
            body,
            template: None,
            list: None,
        }
    }

    /// The document that it is or is an item of. Helm sorts documents and finds hooks among them
    /// before it unpacks any.
    pub fn document(&self) -> &Value {
        self.list.as_ref().unwrap_or(&self.body)
    }

    pub fn address(&self, cluster: &Cluster) -> Result<Address, Unserved> {
        cluster.address(&self.key, self.body["apiVersion"].text())
    }
}

/// What the user asks of the tool. With `None`, the tool's own settings or defaults count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flags {
    pub server_side: Option<bool>,
    pub force_conflicts: Option<bool>,
    pub take_ownership: Option<bool>,
    pub replace: Option<bool>,
    pub prune: Option<bool>,
}

impl Flags {
    /// These, and `others` for each that is not set.
    pub fn or(self, others: Flags) -> Flags {
        Flags {
            server_side: self.server_side.or(others.server_side),
            force_conflicts: self.force_conflicts.or(others.force_conflicts),
            take_ownership: self.take_ownership.or(others.take_ownership),
            replace: self.replace.or(others.replace),
            prune: self.prune.or(others.prune),
        }
    }
}

/// Why a tool cannot be run at all.
#[derive(Debug)]
pub(crate) enum SetupError {
    /// The flags contradict each other, or mean nothing to the tool.
    Flags(String),
    /// One of the tool's records or settings, in the dump or among the manifests, cannot be used.
    Record(Box<ObjectKey>, String),
}

#[derive(Clone, Default)]
pub(crate) struct Run {
    /// Whether the tool reports a failure.
    pub has_failed: bool,
    /// In the order in which the tool took them. A manifest with no step was never reached.
    pub steps: Vec<Step>,
}

/// What a tool did about one object.
#[derive(Clone)]
pub(crate) struct Step {
    pub key: ObjectKey,
    /// The position in [`Deploy::manifests`], unless the object is not among them.
    pub manifest: Option<usize>,
    /// The object that the step met.
    pub before: Option<Value>,
    pub action: Action,
}

#[derive(Clone)]
pub(crate) enum Action {
    Sent(Box<Delivery>),
    /// The object was deleted, and this is the attempt to create it again.
    Recreated(Box<Delivery>),
    /// The tool asked for its deletion. Finalizers may hold it up.
    Deleted,
    /// The manifests no longer have the object, and the tool leaves it.
    Kept(Reason),
    /// The manifests have the object, and the tool passes over it.
    Skipped(Reason),
    /// The tool gives up on the object before it has sent anything.
    Refused(Failure),
}

/// Why a tool leaves an object alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reason {
    /// The run stopped before it got there.
    NotReached,
    /// The tool deletes nothing unless it is asked to.
    NoPruning,
    /// The live object has `helm.sh/resource-policy: keep`.
    KeepPolicy,
    /// Helm has failed to write another object.
    AfterFailure,
    /// The server refuses the deletion, and Helm 3 goes on.
    DeletionRefused,
    /// A Helm hook for none of this deploy's events.
    OtherHook,
    /// A Helm hook with an event that Helm does not know.
    UnknownHook,
    /// It is in a chart's `crds/`, and this is an upgrade.
    CrdsOnUpgrade,
    /// It is in a chart's `crds/`, and Helm's create finds it there already.
    CrdExists,
    /// It is among the manifests for the tool to read, and not to deploy.
    Settings,
    ArgoCd(ArgoCdReason),
    Flux(FluxReason),
}

/// Words to follow a colon.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::NotReached => "the run stops before it",
            Reason::NoPruning => "nothing is deleted without pruning",
            Reason::KeepPolicy => "the live object has helm.sh/resource-policy: keep",
            Reason::AfterFailure => "Helm deletes nothing once an object is refused",
            Reason::DeletionRefused => {
                "the server refuses to delete it, which Helm 3 does not report"
            }
            Reason::OtherHook => "it is a hook for other events",
            Reason::UnknownHook => {
                "its helm.sh/hook has an event that Helm does not know, so Helm drops it"
            }
            Reason::CrdsOnUpgrade => "it is in crds/, which only an install writes",
            Reason::CrdExists => "it is in crds/, and exists already",
            Reason::Settings => "it is taken for the settings of this release",
            Reason::ArgoCd(reason) => return reason.fmt(f),
            Reason::Flux(reason) => return reason.fmt(f),
        })
    }
}

impl Action {
    pub fn sent(delivery: Delivery) -> Action {
        Action::Sent(Box::new(delivery))
    }

    /// A write that may have followed the deletion of its object.
    pub fn written(delivery: Delivery, was_deleted: bool) -> Action {
        if was_deleted {
            Action::Recreated(Box::new(delivery))
        } else {
            Action::sent(delivery)
        }
    }

    /// Deletes an object through the version that it was found in.
    pub fn delete(cluster: &mut Cluster, key: &ObjectKey) -> Action {
        let api_version = cluster
            .stored(key)
            .map(|live| live["apiVersion"].text())
            .unwrap_or_default();
        match cluster.address(key, api_version) {
            Ok(address) => cluster.delete(&address).result.map_or_else(
                |refusal| Action::Refused(refusal.into()),
                |_| Action::Deleted,
            ),
            Err(why) => Action::Refused(Failure::Unserved(why)),
        }
    }

    pub fn delivery(&self) -> Option<&Delivery> {
        match self {
            Action::Sent(delivery) | Action::Recreated(delivery) => Some(delivery),
            _ => None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Action::Refused(failure) => Some(failure),
            _ => self.delivery()?.result.as_ref().err(),
        }
    }
}

impl Run {
    /// Takes a step and records it. Returns whether it went well; one that did not makes the run
    /// fail.
    pub fn step(
        &mut self,
        cluster: &mut Cluster,
        key: &ObjectKey,
        manifest: Option<usize>,
        act: impl FnOnce(&mut Cluster) -> Action,
    ) -> bool {
        let before = cluster.stored(key).cloned();
        let action = act(cluster);
        let went_well = action.failure().is_none();
        self.has_failed |= !went_well;
        self.steps.push(Step {
            key: key.clone(),
            manifest,
            before,
            action,
        });
        went_well
    }
}
