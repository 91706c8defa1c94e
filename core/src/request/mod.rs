//! A write as a caller describes it, and its resolution into what the server would receive.

mod endpoint;
mod history;
mod resolved;
mod wire;

pub(crate) use endpoint::Endpoint;
pub(crate) use history::History;
pub(crate) use resolved::Resolved;

use crate::kubectl::Command;
use crate::manifests::{Input, InputName, Schema};
use crate::server::{FieldValidation, Subresource};
use crate::value::Time;

/// How a body is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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
        match self {
            Method::Apply | Method::KubectlApply | Method::KubectlServerSideApply => InputName::Config,
            Method::Create | Method::Update | Method::KubectlReplace => InputName::Object,
            Method::MergePatch | Method::JsonPatch | Method::StrategicPatch => InputName::Patch,
        }
    }

    pub(crate) fn kubectl_command(self) -> Option<Command> {
        match self {
            Method::KubectlApply => Some(Command::ClientSideApply),
            Method::KubectlServerSideApply => Some(Command::ServerSideApply),
            Method::KubectlReplace => Some(Command::Replace),
            _ => None,
        }
    }

    pub(crate) fn is_server_side_apply(self) -> bool {
        matches!(self, Method::Apply | Method::KubectlServerSideApply)
    }

    pub(crate) fn is_patch(self) -> bool {
        self.body_name() == InputName::Patch
    }
}

/// One write to one object. Make it with [`Request::new`], set the fields that matter, and [`run`](Request::run) it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How the body is sent.
    pub method: Method,
    /// The config, object or patch.
    pub body: Input,
    /// With none, a built-in kind has its own type, and any other gets deduced types and a warning.
    pub schema: Option<Schema>,
    /// The object as the cluster has it, or `None` if it does not exist yet.
    pub live: Option<Input>,
    /// Who writes, where and when.
    pub options: WriteOptions,
    /// Whether to work out changes, findings and fixes.
    pub explain: bool,
    pub(crate) history: History,
}

/// What goes with a write's body: the parts of its URL, and its time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The field manager's name. An apply needs one, and kubectl's methods default to kubectl's own.
    pub manager: Option<String>,
    /// Used where neither the live object nor the body names one. It defaults to `default`.
    pub namespace: Option<String>,
    /// The endpoint, if it is not the main one.
    pub subresource: Option<Subresource>,
    /// It defaults to the server's `Warn`, or for kubectl's methods to kubectl's `Strict`.
    pub field_validation: Option<FieldValidation>,
    /// Whether an apply takes fields from their owners instead of conflicting.
    pub force: bool,
    /// The time of the write. The engine has no clock, so it defaults to a second after the live object's last write.
    pub now: Option<Time>,
}

impl Request {
    /// A request with nothing else set.
    pub fn new(method: Method, body: impl Into<Input>) -> Request {
        Request {
            method,
            body: body.into(),
            schema: None,
            live: None,
            options: WriteOptions::default(),
            explain: false,
            history: History::default(),
        }
    }
}
