//! The stages of an install or an upgrade. Each returns `None` if the deploy ends there.

use std::collections::{HashMap, HashSet};

use super::chart::{Chart, Numbered};
use super::error::{HelmError, Obstacle};
use super::history::History;
use super::metadata::{marked, mismatches, placed};
use super::options::is_on;
use super::{Helm, Major, send};
use crate::clients::deploy::{Action, Deploy, Deployer, Item, Reason, Run};
use crate::clients::{Delivery, Failure};
use crate::cluster::{Address, Cluster, ObjectKey};
use crate::kinds::decode_metadata;
use crate::value::Value;

/// A deploy in progress.
pub(super) struct Session<'a> {
    pub helm: &'a Helm,
    pub deploy: &'a Deploy,
    pub cluster: &'a mut Cluster,
    pub run: Run,
}

/// How an object is made that does not exist, or that Helm does not look for.
#[derive(Clone, Copy)]
pub(super) enum Creator {
    Post,
    Apply { force: bool },
}

impl Creator {
    pub fn create(self, cluster: &mut Cluster, address: &Address, body: Value) -> Delivery {
        match self {
            Creator::Post => send::create(cluster, address, body),
            Creator::Apply { force } => send::apply(cluster, address, body, force),
        }
    }
}

impl Deployer for Helm {
    fn run(&self, cluster: &mut Cluster, deploy: &Deploy) -> Run {
        let mut session = Session {
            helm: self,
            deploy,
            cluster,
            run: Run::default(),
        };
        let chart = self.chart(&deploy.manifests);
        let (before, after) = match self.history {
            History::Upgrade { .. } => ("pre-upgrade", "post-upgrade"),
            History::Install | History::Blocked(_) => ("pre-install", "post-install"),
        };
        let is_blocked = matches!(self.history, History::Blocked(_));
        let has_failed = is_blocked || session.stages(&chart, before, after).is_none();
        if !is_blocked {
            session.skip_hooks(&chart.hooks, [before, after]);
        }
        Run {
            has_failed,
            ..session.run
        }
    }

    fn records(&self, after: &Cluster, deploy: &Deploy, run: &Run) -> Vec<Value> {
        self.revisions(after, deploy, run)
    }
}

/// Reads a manifest as Helm does before it sends anything, and finds its endpoint.
pub(super) fn build(cluster: &Cluster, item: &Item) -> Result<Address, Failure> {
    decode_metadata(cluster.release, &item.body).map_err(HelmError::Metadata)?;
    cluster
        .installed(&item.key)
        .and_then(|()| item.address(cluster))
        .map_err(Failure::Unserved)
}

impl<'a> Session<'a> {
    fn stages(&mut self, chart: &Chart<'a>, before: &str, after: &str) -> Option<()> {
        self.write_crds(&chart.crds)?;
        self.build_all(&chart.resources)?;
        let adopted = self.adopt(&chart.resources)?;
        if self.helm.obstacle(self.deploy.flags) == Some(Obstacle::RecordTooLarge) {
            return None;
        }
        self.run_hooks(&chart.hooks, before)?;
        if self.is_install() && adopted.is_empty() {
            self.create_all(&chart.resources)?;
        } else {
            self.update_all(&chart.resources, adopted)?;
        }
        self.run_hooks(&chart.hooks, after)
    }

    pub fn is_install(&self) -> bool {
        self.helm.history == History::Install
    }

    pub fn previous(&self) -> &'a [Item] {
        self.deploy.previous.as_deref().unwrap_or_default()
    }

    pub fn creator(&self, may_force: bool) -> Creator {
        let flags = self.deploy.flags;
        match self.helm.is_server_side(flags) {
            true => Creator::Apply {
                force: may_force && is_on(flags.force_conflicts),
            },
            false => Creator::Post,
        }
    }

    /// Takes a step, and returns `None` if it does not go well.
    pub fn attempt(
        &mut self,
        item: &Item,
        index: Option<usize>,
        act: impl FnOnce(&mut Cluster) -> Result<Action, Failure>,
    ) -> Option<()> {
        let act = |cluster: &mut Cluster| act(cluster).unwrap_or_else(Action::Refused);
        self.run
            .step(self.cluster, &item.key, index, act)
            .then_some(())
    }

    /// Records a refusal, and leaves it to the caller when to stop.
    fn refuse(&mut self, item: &Item, index: Option<usize>, failure: Failure) {
        self.run
            .step(self.cluster, &item.key, index, |_| Action::Refused(failure));
    }

    pub fn unless_failed(&self) -> Option<()> {
        (!self.run.has_failed).then_some(())
    }

    /// Only an install writes `crds/`, and before it checks anything else. A create leaves an
    /// existing CRD alone, and an apply updates it. Neither adds Helm's marks.
    fn write_crds(&mut self, crds: &[Numbered]) -> Option<()> {
        let (creator, is_install) = (self.creator(true), self.is_install());
        // The objects of one file are all sent, even if one is refused.
        for file in crds.chunk_by(|(_, a), (_, b)| a.template == b.template) {
            for (index, item) in file {
                self.attempt(item, Some(*index), |cluster| {
                    if !is_install {
                        return Ok(Action::Skipped(Reason::CrdsOnUpgrade));
                    }
                    let address = build(cluster, item)?;
                    if matches!(creator, Creator::Post) && cluster.stored(&item.key).is_some() {
                        return Ok(Action::Skipped(Reason::CrdExists));
                    }
                    Ok(Action::sent(creator.create(
                        cluster,
                        &address,
                        placed(item),
                    )))
                });
            }
            self.unless_failed()?;
        }
        Some(())
    }

    /// Helm looks up every kind before it writes, so a CRD among the templates comes too late for
    /// its own objects.
    fn build_all(&mut self, resources: &[Numbered]) -> Option<()> {
        for (index, item) in resources {
            if let Err(failure) = build(self.cluster, item) {
                self.refuse(item, Some(*index), failure);
            }
        }
        self.unless_failed()?;
        for item in self.previous() {
            if let Err(Failure::Unserved(_)) = build(self.cluster, item) {
                let (kind, version) =
                    (item.key.kind.clone(), item.body["apiVersion"].text().into());
                self.refuse(item, None, HelmError::RemovedApi { kind, version }.into());
            }
        }
        self.unless_failed()
    }

    /// The objects that exist and are new to the release. Helm names only the first that it may not
    /// have, and each of the others would stop the next try, so all are refused here.
    fn adopt(&mut self, resources: &[Numbered<'a>]) -> Option<HashMap<&'a ObjectKey, &'a Item>> {
        // To this check alone, an object in another API version is another object.
        let identity = |item: &'a Item| (&item.key, item.body["apiVersion"].text());
        let known: HashSet<_> = self.previous().iter().map(identity).collect();
        let mut adopted = HashMap::new();
        for (index, item) in resources
            .iter()
            .filter(|(_, item)| !known.contains(&identity(item)))
        {
            match self.may_adopt(item) {
                Ok(true) => drop(adopted.entry(&item.key).or_insert(*item)),
                Ok(false) => {}
                Err(error) => self.refuse(item, Some(*index), error.into()),
            }
        }
        self.unless_failed().map(|()| adopted)
    }

    /// `false` if there is nothing to adopt.
    fn may_adopt(&self, item: &Item) -> Result<bool, HelmError> {
        let is_generated = !item.body["metadata"]["generateName"].text().is_empty();
        match (self.helm.major, item.key.name.is_empty()) {
            (Major::Three, true) => return Err(HelmError::NoName),
            (Major::Four, false) if is_generated => return Err(HelmError::TwoNames),
            _ => {}
        }
        let Some(live) = self.cluster.stored(&item.key) else {
            return Ok(false);
        };
        let mismatches = mismatches(live, &self.helm.release, &self.deploy.namespace);
        if mismatches.is_empty() || is_on(self.deploy.flags.take_ownership) {
            return Ok(true);
        }
        Err(HelmError::NotOwned(Box::new(item.key.clone()), mismatches))
    }

    /// An install with nothing to adopt sends every object, whatever becomes of the others.
    fn create_all(&mut self, resources: &[Numbered]) -> Option<()> {
        let creator = self.creator(false);
        for (index, item) in resources {
            let body = self.marked(item);
            self.attempt(item, Some(*index), |cluster| {
                let address = build(cluster, item)?;
                Ok(Action::sent(creator.create(cluster, &address, body)))
            });
        }
        self.unless_failed()
    }

    pub fn marked(&self, item: &Item) -> Value {
        marked(item, &self.helm.release, &self.deploy.namespace)
    }
}
