//! A change to a request.

use serde::{Deserialize, Serialize};

use super::method::Method;
use super::options::WriteOptions;
use crate::manifests::{Input, InputError, Schema};

/// The members of a [`Request`](crate::Request) or a [`Rehearsal`](crate::Rehearsal) that a
/// [`Fix`](crate::Fix) replaces. Text inputs are edited in place, and stay text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Amendment {
    /// The body of an apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Input>,
    /// The body of a create, update or replace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Input>,
    /// The body of a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Input>,
    /// The live object after the fix's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Input>,
    /// All the schema's inputs, one of them mended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Vec<Input>>,
    /// Whether to force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// The manager's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    /// Another type of patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// Another release of Kubernetes to answer as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubernetes: Option<String>,
    /// All of the server's feature gates, one of them set anew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature_gates: Option<String>,
    /// All of the server's runtime config, with one more API on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runtime_config: Option<String>,
    /// Of a rehearsal: all of its manifests' inputs, one of them edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifests: Option<Vec<Input>>,
    /// Of a rehearsal: all of its dump's inputs, one of them as it is after the fix's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<Vec<Input>>,
    /// Of a rehearsal: whether the tool applies on the server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_side: Option<bool>,
    /// Of a rehearsal: whether the tool forces its applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force_conflicts: Option<bool>,
    /// Of a rehearsal: whether Helm adopts objects that are not its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take_ownership: Option<bool>,
    /// Of a rehearsal: whether the tool replaces objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replace: Option<bool>,
    /// Of a rehearsal: whether the tool deletes what the manifests no longer have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prune: Option<bool>,
}

impl Amendment {
    pub(crate) fn body(&self) -> Option<&Input> {
        self.config
            .as_ref()
            .or(self.object.as_ref())
            .or(self.patch.as_ref())
    }

    pub(crate) fn load_schema(&self) -> Result<Option<Schema>, InputError> {
        self.schema.clone().map(Schema::load).transpose()
    }

    pub(super) fn applied_to(&self, options: &WriteOptions) -> WriteOptions {
        WriteOptions {
            force: self.force.unwrap_or(options.force),
            manager: self.manager.clone().or_else(|| options.manager.clone()),
            ..options.clone()
        }
    }
}
