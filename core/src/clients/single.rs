//! A deploy tool as the client of one object, which is how a fix is tried.

use std::sync::Arc;

use super::delivery::{Delivery, Failure, Submission};
use super::deploy::{Action, Deploy, Deployer, Item};
use super::tool::Tool;
use crate::cluster::Cluster;
use crate::server::{FieldValidation, Verb};

#[derive(Clone)]
pub(crate) struct ToolClient {
    pub tool: Tool,
    pub deployer: Arc<dyn Deployer>,
    /// It has no manifests, and of the previous ones only this object's.
    pub deploy: Deploy,
}

impl ToolClient {
    /// A run that deletes the object on its way is never a way out of a finding, so only a plain
    /// write counts.
    pub(super) fn send(&self, cluster: &mut Cluster, submission: &Submission) -> Delivery {
        let item = Item::at(submission.address.key.clone(), submission.body.clone());
        let mut deploy = Deploy {
            manifests: vec![item],
            ..self.deploy.clone()
        };
        deploy.flags.force_conflicts = submission
            .force
            .then_some(true)
            .or(deploy.flags.force_conflicts);
        let steps = self.deployer.run(cluster, &deploy).steps;
        match steps
            .into_iter()
            .rfind(|step| step.manifest.is_some())
            .map(|step| step.action)
        {
            Some(Action::Sent(delivery)) => *delivery,
            _ => Delivery::failed(
                &submission.write(Verb::Apply, "", FieldValidation::Warn),
                Failure::NotWritten,
            ),
        }
    }
}
