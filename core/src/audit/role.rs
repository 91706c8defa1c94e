//! What sort of writer a manager is, going by its name and by how it writes.

use serde::Serialize;

use crate::clients::{CLIENT_SIDE_APPLY, Tool};
use crate::explain::{is_system, speaks_for_a_person};
use crate::ownership::{BEFORE_FIRST_APPLY, KUBECTL, Operation, Owner};

/// What a manager is taken to be. One that writes in several ways has the first that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ManagerRole {
    /// It deploys manifests.
    Deployer,
    /// A command or a console, with which somebody creates or changes an object by hand.
    Person,
    /// Anything else: a part of Kubernetes, or an operator.
    Controller,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A tool that is known by this name.
    Tool(&'static str),
    /// It applies under a name of its own, and has much of the object.
    Applier,
    /// It made the object before anything deployed it.
    Creator,
    Hand,
    /// Kubernetes itself, or a writer to a subresource.
    System,
    Other,
}

/// The commands that make an object out of their arguments.
const CREATORS: [&str; 5] = [
    BEFORE_FIRST_APPLY,
    "kubectl-autoscale",
    "kubectl-create",
    "kubectl-expose",
    "kubectl-run",
];

impl Role {
    /// `wrote_last_applied` is whether it owns client-side apply's record of this very object.
    pub fn of(owner: &Owner, wrote_last_applied: bool) -> Role {
        let (name, applies) = (owner.manager.as_str(), owner.operation == Operation::Apply);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        match name {
            _ if owner.subresource == "scale" && starts(&[KUBECTL, "k9s", "Mozilla"]) => Role::Hand,
            _ if is_system(owner) => Role::System,
            "argocd-controller" | "argocd-application-controller" => {
                Role::Tool(Tool::ArgoCd.name())
            }
            "kustomize-controller" => Role::Tool(Tool::Flux.name()),
            "helm" | "Helm" | "helm-controller" => Role::Tool(Tool::Helm3.name()),
            _ if starts(&["terraform-provider-helm"]) => Role::Tool(Tool::Helm3.name()),
            _ if starts(&["Terraform", "terraform"]) => Role::Tool("Terraform"),
            _ if starts(&["pulumi"]) => Role::Tool("Pulumi"),
            CLIENT_SIDE_APPLY => Role::Tool(KUBECTL),
            KUBECTL if applies || wrote_last_applied => Role::Tool(KUBECTL),
            _ if CREATORS.contains(&name) => Role::Creator,
            _ if applies => Role::Other,
            _ if starts(&[KUBECTL, "argocd-server"]) => Role::Hand,
            _ if speaks_for_a_person(owner) && !starts(&["argocd", "helm"]) => Role::Hand,
            // Client-side apply may use any name.
            _ if wrote_last_applied => Role::Tool(KUBECTL),
            _ => Role::Other,
        }
    }

    pub fn is_tool(self, tool: Tool) -> bool {
        self == Role::Tool(tool.name())
    }

    pub fn deploys(self) -> bool {
        matches!(self, Role::Tool(_) | Role::Applier)
    }

    pub fn summary(self) -> ManagerRole {
        match self {
            Role::Tool(_) | Role::Applier => ManagerRole::Deployer,
            Role::Creator | Role::Hand => ManagerRole::Person,
            Role::System | Role::Other => ManagerRole::Controller,
        }
    }
}
