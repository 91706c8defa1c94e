//! Argo CD: one sync of an application. `tasks` lists what there is to do, `sync` does it wave by
//! wave, and `write` sends one object.

mod annotations;
mod application;
mod error;
mod ignore;
mod jq;
mod prune;
mod rbac;
mod sync;
mod tasks;
mod tracking;
mod write;

pub(crate) use annotations::{SYNC_OPTIONS, is_hook, sync_options};
pub(super) use application::load;
pub(crate) use error::{ArgoCdError, ArgoCdReason};
pub(crate) use write::{APPLIER, PROGRAM};

use super::deploy::{Deploy, Deployer, Item, Run};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::Str;
use ignore::IgnoreRule;

pub(crate) const SERVER_SIDE: &str = "ServerSideApply=true";
pub(crate) const RESPECT_IGNORE_DIFFERENCES: &str = "RespectIgnoreDifferences=true";
/// The Application's annotation that names the manager whose updates a server-side sync takes over.
pub(crate) const MIGRATION_MANAGER: &str = "argocd.argoproj.io/client-side-apply-migration-manager";

struct ArgoCd {
    /// The application's name in a tracking annotation.
    instance: Str,
    /// The application's sync options. Those for which a rehearsal has flags are read from the
    /// flags.
    options: Vec<Str>,
    /// The manager whose updates a server-side sync takes over, unless that is switched off.
    migrated: Option<Str>,
    /// None unless they are to be respected.
    ignore: Vec<IgnoreRule>,
    /// What `CreateNamespace=true` adds to the manifests.
    namespace: Option<Item>,
    settings: Option<ObjectKey>,
    aside: Option<ObjectKey>,
    unknowns: Vec<String>,
}

impl ArgoCd {
    fn has_option(&self, option: &str) -> bool {
        self.options.iter().any(|own| *own == option)
    }
}

impl Deployer for ArgoCd {
    fn run(&self, cluster: &mut Cluster, deploy: &Deploy) -> Run {
        sync::Operation {
            app: self,
            deploy,
            cluster,
            run: Run::default(),
        }
        .perform()
    }

    fn settings(&self) -> Option<&ObjectKey> {
        self.settings.as_ref()
    }

    fn unknowns(&self) -> &[String] {
        &self.unknowns
    }
}
