//! Small programs that send requests to a [`Cluster`]: a bare API call, kubectl, and the deploy tools.

mod caveat;
mod delivery;
mod handover;
mod kubectl;

pub(crate) use caveat::ClientCaveat;
pub(crate) use delivery::{Delivery, Failure, Manner, Submission};
pub(crate) use handover::{Handover, fold_into_applier};
pub(crate) use kubectl::{CLIENT_SIDE_APPLY, Command, KubectlError};

use crate::cluster::Cluster;
use crate::server::{FieldValidation, Verb};

/// What sends an object.
#[derive(Clone)]
pub(crate) enum Client {
    /// One request, as a controller sends it.
    Api(Verb),
    Kubectl(Command),
}

impl Client {
    pub fn send(&self, cluster: &mut Cluster, submission: &Submission) -> Delivery {
        match self {
            Client::Api(verb) => {
                let write = submission.write(*verb, "", FieldValidation::Warn);
                Delivery::of(&write, cluster.write(&submission.address, &write))
            }
            Client::Kubectl(command) => command.send(cluster, submission),
        }
    }

    /// How it is asked to write.
    pub fn manner(&self) -> Manner {
        match self {
            Client::Api(verb) => Manner::from(*verb),
            Client::Kubectl(command) => command.manner(),
        }
    }

    /// Its name in a sentence about what it does by itself.
    pub fn name(&self) -> &'static str {
        match self {
            Client::Api(_) => "The client",
            Client::Kubectl(_) => "kubectl",
        }
    }
}
