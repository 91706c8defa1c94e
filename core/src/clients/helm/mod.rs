//! `helm upgrade --install`, of Helm 3 and Helm 4.
//!
//! `history` finds what was deployed last in the Secrets that `record` decodes. `chart` sorts the
//! manifests, `run` takes them through a deploy's stages, and `hooks` and `resources` write them
//! with the requests in `send`.

mod chart;
mod error;
mod history;
mod hooks;
mod metadata;
mod options;
pub(crate) mod record;
mod resources;
mod revision;
mod run;
mod send;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use chart::is_hook;
pub(crate) use error::{HelmError, Obstacle};
pub(crate) use history::{Basis, History};
pub(crate) use hooks::{BEFORE_CREATION, DELETE_POLICY};
pub(crate) use metadata::{KEEP, RELEASE_NAME, RESOURCE_POLICY, ownership_marks};

use super::deploy::{Deploy, Deployer, SetupError};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::Str;

/// What `helm template` calls a release that is given no name.
const UNNAMED: &str = "release-name";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Major {
    Three,
    Four,
}

pub(crate) struct Helm {
    pub major: Major,
    pub release: Str,
    /// Whether nothing names the release, so that its name is a guess.
    pub is_name_guessed: bool,
    pub history: History,
    /// How large the release's Secret is at least, if it is large.
    pub record_size: usize,
    /// The objects of the chart's `crds/` folders.
    crds: HashSet<ObjectKey>,
}

pub(super) fn load(
    major: Major,
    cluster: &Cluster,
    deploy: &mut Deploy,
) -> Result<Arc<dyn Deployer>, SetupError> {
    options::check(major, deploy.flags)?;
    if deploy.printout.hides_secrets {
        let message = "Helm's output was made with --hide-secret, so its Secrets would pass for \
                       deleted. Run Helm without that flag.";
        return Err(SetupError::Flags(message.into()));
    }
    let named = deploy
        .release
        .clone()
        .or_else(|| deploy.printout.release.clone());
    let is_name_guessed = named.is_none();
    let release = named.unwrap_or_else(|| guessed_name(cluster, deploy));
    options::check_name(&release)?;
    let history = history::load(cluster, &release, deploy)?;
    let crds = deploy
        .manifests
        .iter()
        .filter(|item| chart::is_in_crds(item));
    let crds = crds.map(|item| item.key.clone()).collect();
    let rendered = (deploy.manifests.iter()).filter(|item| !chart::is_in_crds(item));
    let record_size = record::least_size(rendered.map(|item| item.body.clone()).collect());
    deploy.release = Some(release.clone());
    Ok(Arc::new(Helm {
        major,
        release,
        is_name_guessed,
        history,
        record_size,
        crds,
    }))
}

/// The release that the live objects belong to, or else the one that charts by convention name in a
/// label.
fn guessed_name(cluster: &Cluster, deploy: &Deploy) -> Str {
    let lives = deploy
        .manifests
        .iter()
        .filter_map(|item| cluster.stored(&item.key));
    let owners = lives.map(|live| &live["metadata"]["annotations"][RELEASE_NAME]);
    let instances = deploy
        .manifests
        .iter()
        .map(|item| &item.body["metadata"]["labels"]["app.kubernetes.io/instance"]);
    let mut names = owners.chain(instances).map(|name| name.text());
    names
        .find(|name| options::check_name(name).is_ok())
        .unwrap_or(UNNAMED)
        .into()
}
