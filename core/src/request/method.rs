//! The released names for a client and its way of writing.

use crate::clients::{Client, Command, Manner};
use crate::manifests::InputName;
use crate::server::{PatchType, Verb};

/// How a body is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "AnyMethod"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Method {
    /// Server-side apply.
    Apply,
    /// A POST.
    Create,
    /// A PUT.
    Update,
    /// A JSON merge patch (RFC 7386).
    MergePatch,
    /// A JSON patch (RFC 6902).
    JsonPatch,
    /// A strategic merge patch, which only built-in kinds take.
    StrategicPatch,
    /// `kubectl apply`: a three-way patch from the last-applied annotation.
    KubectlApply,
    /// `kubectl apply --server-side`, which also takes over the fields of client-side apply.
    KubectlServerSideApply,
    /// `kubectl replace`: an update with the current `resourceVersion` filled in.
    KubectlReplace,
}

impl Method {
    /// What a request of this method calls its body.
    pub fn body_name(self) -> InputName {
        body_name(self.client().manner())
    }

    pub(crate) fn client(self) -> Client {
        match self {
            Method::Apply => Client::Api(Verb::Apply),
            Method::Create => Client::Api(Verb::Create),
            Method::Update => Client::Api(Verb::Update),
            Method::MergePatch => Client::Api(Verb::Patch(PatchType::Merge)),
            Method::JsonPatch => Client::Api(Verb::Patch(PatchType::Json)),
            Method::StrategicPatch => Client::Api(Verb::Patch(PatchType::Strategic)),
            Method::KubectlApply => Client::Kubectl(Command::ClientSideApply),
            Method::KubectlServerSideApply => Client::Kubectl(Command::ServerSideApply),
            Method::KubectlReplace => Client::Kubectl(Command::Replace),
        }
    }
}

pub(super) fn body_name(manner: Manner) -> InputName {
    match manner {
        Manner::ServerSideApply | Manner::ClientSideApply => InputName::Config,
        Manner::Create | Manner::Update => InputName::Object,
        Manner::Patch(_) => InputName::Patch,
    }
}
