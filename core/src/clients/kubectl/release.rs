//! kubectl over many objects: it takes them in order, goes on after a refusal, and deletes nothing.

use std::collections::HashSet;
use std::sync::Arc;

use super::Command;
use crate::clients::deploy::{Action, Deploy, Deployer, Flags, Reason, Run, SetupError};
use crate::clients::{Failure, Submission};
use crate::cluster::Cluster;

struct Kubectl;

pub(in crate::clients) fn load(deploy: &Deploy) -> Result<Arc<dyn Deployer>, SetupError> {
    let is_on = |flag: Option<bool>| flag == Some(true);
    let Flags {
        server_side,
        force_conflicts,
        take_ownership,
        replace,
        prune,
    } = deploy.flags;
    let message = if is_on(take_ownership) {
        "Taking ownership is an option of Helm's. kubectl writes to any object."
    } else if is_on(prune) {
        "kubectl's --prune is not modelled. Give the previous manifests to see what stays behind \
         without it."
    } else if is_on(replace) && (is_on(server_side) || is_on(force_conflicts)) {
        "`kubectl replace` is no apply, so it goes with neither --server-side nor \
         --force-conflicts."
    } else if is_on(force_conflicts) && !is_on(server_side) {
        "--force-conflicts only works with --server-side."
    } else {
        return Ok(Arc::new(Kubectl));
    };
    Err(SetupError::Flags(message.into()))
}

impl Deployer for Kubectl {
    fn run(&self, cluster: &mut Cluster, deploy: &Deploy) -> Run {
        let command = match deploy.flags {
            Flags {
                replace: Some(true),
                ..
            } => Command::Replace,
            Flags {
                server_side: Some(true),
                ..
            } => Command::ServerSideApply,
            _ => Command::ClientSideApply,
        };
        let mut run = Run::default();
        // kubectl looks up every kind before it writes, so a CRD among the manifests comes too late
        // for its own objects.
        let addresses: Vec<_> = deploy
            .manifests
            .iter()
            .map(|item| cluster.installed(&item.key).and(item.address(cluster)))
            .collect();
        for (index, (item, address)) in deploy.manifests.iter().zip(addresses).enumerate() {
            run.step(cluster, &item.key, Some(index), |cluster| {
                match address.and_then(|_| item.address(cluster)) {
                    Ok(address) => {
                        let force = deploy.flags.force_conflicts == Some(true);
                        Action::sent(command.send(
                            cluster,
                            &Submission {
                                force,
                                namespace_flag:
                                    deploy.is_namespace_given.then(|| deploy.namespace.clone()),
                                ..Submission::new(address, item.body.clone())
                            },
                        ))
                    }
                    Err(why) => Action::Refused(Failure::Unserved(why)),
                }
            });
        }
        let mut known: HashSet<_> = deploy.manifests.iter().map(|item| &item.key).collect();
        for item in deploy.previous.iter().flatten() {
            if known.insert(&item.key) && cluster.stored(&item.key).is_some() {
                run.step(cluster, &item.key, None, |_| {
                    Action::Kept(Reason::NoPruning)
                });
            }
        }
        run
    }
}
