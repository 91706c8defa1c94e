//! The deploy tools, and how to tell which of them an object belongs to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::deploy::{Deploy, Deployer, SetupError};
use super::helm::{self, Major};
use super::{argocd, flux, kubectl};
use crate::cluster::Cluster;
use crate::text::Splitter;
use crate::value::Value;

/// What deploys a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Tool {
    /// `helm upgrade --install` of Helm 3.
    Helm3,
    /// The same of Helm 4.
    Helm4,
    /// A sync of an Argo CD application.
    ArgoCd,
    /// A reconciliation of a Flux Kustomization.
    Flux,
    /// `kubectl apply -f`.
    Kubectl,
}

/// A label or an annotation by which a tool knows an object for its own.
type Mark = [&'static str; 3];

const fn label(name: &'static str) -> Mark {
    ["metadata", "labels", name]
}

const fn annotation(name: &'static str) -> Mark {
    ["metadata", "annotations", name]
}

/// The first of each names the release.
const HELM: &[Mark] = &[
    annotation("meta.helm.sh/release-name"),
    annotation("meta.helm.sh/release-namespace"),
    label("app.kubernetes.io/managed-by"),
];
const ARGO_CD: &[Mark] = &[annotation("argocd.argoproj.io/tracking-id")];
const FLUX: &[Mark] = &[
    label("kustomize.toolkit.fluxcd.io/name"),
    label("kustomize.toolkit.fluxcd.io/namespace"),
];

impl Tool {
    /// How it cuts files into documents. Flux has kustomize read them, which takes YAML as it is.
    pub(crate) fn splitter(self) -> Option<Splitter> {
        match self {
            Tool::Kubectl | Tool::ArgoCd => Some(Splitter::Kubectl),
            Tool::Helm3 | Tool::Helm4 => Some(Splitter::Helm {
                trims: self == Tool::Helm3,
            }),
            Tool::Flux => None,
        }
    }

    /// Whether it runs kubectl's validation on each document, before lists are unpacked.
    pub(crate) fn validates_files(self) -> bool {
        !matches!(self, Tool::ArgoCd | Tool::Flux)
    }

    /// Reads the tool's records and settings, checks its flags, and fills in what `deploy` leaves
    /// to the tool.
    pub(crate) fn load(
        self,
        cluster: &Cluster,
        deploy: &mut Deploy,
    ) -> Result<Arc<dyn Deployer>, SetupError> {
        match self {
            Tool::Helm3 => helm::load(Major::Three, cluster, deploy),
            Tool::Helm4 => helm::load(Major::Four, cluster, deploy),
            Tool::ArgoCd => argocd::load(cluster, deploy),
            Tool::Flux => flux::load(cluster, deploy),
            Tool::Kubectl => kubectl::load(deploy),
        }
    }

    /// Its name in a sentence.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Tool::Helm3 | Tool::Helm4 => "Helm",
            Tool::ArgoCd => "Argo CD",
            Tool::Flux => "Flux",
            Tool::Kubectl => "kubectl",
        }
    }

    /// Its serde form.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Tool::Helm3 => "helm3",
            Tool::Helm4 => "helm4",
            Tool::ArgoCd => "argocd",
            Tool::Flux => "flux",
            Tool::Kubectl => "kubectl",
        }
    }

    pub(crate) fn marks(self) -> &'static [Mark] {
        match self {
            Tool::Helm3 | Tool::Helm4 => HELM,
            Tool::ArgoCd => ARGO_CD,
            Tool::Flux => FLUX,
            Tool::Kubectl => &[],
        }
    }

    /// The tool that a live object plainly belongs to, and the name of its release.
    ///
    /// Helm's marks stay on an object that another tool has taken over, so they count last. Only
    /// Helm 4 applies on the server.
    pub(crate) fn of(live: &Value) -> Option<(Tool, &str)> {
        let mut owners = live["metadata"]["managedFields"].items().iter();
        let applies = owners
            .any(|owner| owner["manager"].text() == "helm" && owner["operation"].text() == "Apply");
        [
            Tool::ArgoCd,
            Tool::Flux,
            if applies { Tool::Helm4 } else { Tool::Helm3 },
        ]
        .into_iter()
        .find_map(|tool| {
            let mark = live.get_in(tool.marks().first()?)?.as_str()?;
            // Argo CD's goes on to name the object.
            Some((tool, mark.split(':').next()?))
        })
    }
}
