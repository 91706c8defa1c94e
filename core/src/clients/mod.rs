//! Small programs that send requests to a [`Cluster`]: a bare API call, kubectl, and the deploy
//! tools.

pub(crate) mod argocd;
mod caveat;
mod delivery;
mod deploy;
mod flux;
mod handover;
pub(crate) mod helm;
mod kubectl;
mod pointer;
mod settings;
mod single;
mod tool;

pub(crate) use caveat::ClientCaveat;
pub(crate) use delivery::{Delivery, Failure, Manner, Submission};
pub(crate) use deploy::{Action, Deploy, Deployer, Flags, Item, Reason, Run, SetupError, Step};
pub(crate) use flux::{FluxError, Policy, inventory_item};
pub(crate) use handover::{Handover, fold_into_applier};
pub(crate) use kubectl::{CLIENT_SIDE_APPLY, Command, KubectlError};
pub(crate) use pointer::Pointer;
pub(crate) use single::ToolClient;
pub use tool::Tool;

use crate::cluster::Cluster;
use crate::server::{FieldValidation, Verb};
use crate::text::Splitter;

/// What sends an object.
#[derive(Clone)]
pub(crate) enum Client {
    /// One request, as a controller sends it.
    Api(Verb),
    Kubectl(Command),
    Tool(Box<ToolClient>),
}

impl Client {
    pub fn send(&self, cluster: &mut Cluster, submission: &Submission) -> Delivery {
        match self {
            Client::Api(verb) => {
                let write = submission.write(*verb, "", FieldValidation::Warn);
                Delivery::of(&write, cluster.write(&submission.address, &write))
            }
            Client::Kubectl(command) => command.send(cluster, submission),
            Client::Tool(client) => client.send(cluster, submission),
        }
    }

    /// How it is asked to write. A deploy tool takes a config, and its [`Delivery`] says how that
    /// was sent.
    pub fn manner(&self) -> Manner {
        match self {
            Client::Api(verb) => Manner::from(*verb),
            Client::Kubectl(command) => command.manner(),
            Client::Tool(_) => Manner::ServerSideApply,
        }
    }

    /// How it cuts up a body's text. The server gets it whole, and a tool has read its release.
    pub fn splitter(&self) -> Option<Splitter> {
        matches!(self, Client::Kubectl(_)).then_some(Splitter::Kubectl)
    }

    /// The deploy tool that it is, if it runs a whole release.
    pub fn tool(&self) -> Option<Tool> {
        match self {
            Client::Tool(client) => Some(client.tool),
            _ => None,
        }
    }

    /// The client that an amendment to `other`'s way of writing makes of this one. A tool has only
    /// its flag to change.
    pub fn switched_to(self, other: Client) -> Client {
        let Client::Tool(mut client) = self else {
            return other;
        };
        client.deploy.flags.server_side = Some(other.manner().is_server_side_apply());
        Client::Tool(client)
    }
}
