//! The API server that answers a scenario.

use super::Scenario;
use super::walk::{Loader, is_blank};
use crate::explain::Explained;
use crate::manifests::{Input, InputError, Schema};
use crate::release::Release;
use crate::request::{InputCaveat, Kubernetes};
use crate::server::Status;
use crate::value::Value;

#[derive(Clone)]
pub(crate) struct Server {
    pub kubernetes: Kubernetes,
    pub release: Release,
    /// Where the release is not quite what was asked for.
    pub caveats: Vec<InputCaveat>,
}

impl Server {
    /// Its answer to a read.
    pub fn read(&self, result: Result<Value, Status>) -> Explained {
        Explained::read(self.release, result, &[], &self.caveats)
    }
}

impl Scenario {
    pub(super) fn server(&self) -> Server {
        // Flags that cannot be used are a fault of every step, which still names its release.
        let (release, approximations) = self.kubernetes.configure().unwrap_or_else(|_| {
            let version = self
                .kubernetes
                .version
                .as_deref()
                .and_then(Release::nearest);
            (
                version.map_or(Release::V1_34, |(release, _)| release),
                Vec::new(),
            )
        });
        Server {
            kubernetes: self.kubernetes.clone(),
            release,
            caveats: approximations
                .into_iter()
                .map(InputCaveat::Approximated)
                .collect(),
        }
    }

    /// A schema as the scenario's server reads it, so there is none if that server is at fault.
    pub(super) fn load_schema(
        &self,
        inputs: &[Input],
        load: Loader,
    ) -> Result<Option<Schema>, InputError> {
        let release = self.kubernetes.release()?;
        let inputs: Vec<Input> = inputs
            .iter()
            .filter(|input| !is_blank(input))
            .cloned()
            .collect();
        if inputs.is_empty() {
            Ok(None)
        } else {
            load(&inputs).map(|schema| Some(schema.on(release)))
        }
    }
}
