//! A sequence of writes, and its file format, which `docs/scenarios.md` describes.
//!
//! `walk` plays one on a single object. `world` plays one on a cluster, where `send` makes a write
//! and `deploy` runs a tool, and each step comes to a `round`. `present` serves the command line.

mod deploy;
mod present;
mod read;
mod round;
mod send;
mod server;
#[cfg(test)]
mod tests;
mod walk;
mod world;
mod write;

pub use deploy::Deploy;
pub use present::{Replayed, ReplayedStep, replay_file};
pub use round::{Round, Run, Turn};
pub(crate) use round::{as_list, look_up};
pub use walk::Played;

use crate::clients::Tool;
use crate::manifests::{Input, InputName};
use crate::request::{Kubernetes, Method, WriteOptions};
use crate::server::Subresource;

/// The versions of the file format. A scenario is written in the first wherever that can hold it.
const ONE_OBJECT: i64 = 1;
const CLUSTER: i64 = 2;

/// Writes to one object or to a cluster, each meeting what those before it left.
///
/// Its serde form is that of its file, version included. Inputs given as text are not read until it
/// is replayed.
///
/// ```
/// let file = "
/// version: 1
/// title: Two managers, one key
/// steps:
/// - {op: apply, manager: helm, config: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: fast}}}
/// - {op: apply, manager: pulumi, config: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: safe}}}
/// ";
/// let outcomes = fieldlens::Scenario::parse(&file.into())?.replay(false)?;
/// assert_eq!(outcomes[1].result.as_ref().unwrap_err().code, 409);
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// One line.
    pub title: String,
    /// Plain paragraphs, with an empty line between them.
    pub lesson: String,
    /// The number of the step to show first, from 1, if that is not the last.
    pub open: Option<usize>,
    /// The server that answers every step.
    pub kubernetes: Kubernetes,
    /// The schema's inputs at the start. Blank ones do not count.
    pub schema: Vec<Input>,
    /// Whether it plays on a cluster, so that `live` and each body may hold many objects. One with
    /// a deploy or a target does so in any case.
    pub cluster: bool,
    /// The object at the start, if it exists, or the cluster's objects.
    pub live: Option<Input>,
    /// The server's cache at the start.
    pub cache: Cache,
    /// In order.
    pub steps: Vec<Step>,
}

/// The copy of the object against which the server first tries a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cache {
    /// How many stored versions it is behind.
    pub lag: usize,
    /// Whether a write that fails against the copy is tried again against the live object. Today's
    /// servers do that.
    pub retry: bool,
}

/// A write, a change of the schema or the cache, or such a change and then a write.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// What happens here, for the reader.
    pub note: String,
    /// The schema from this step on.
    pub schema: Option<Vec<Input>>,
    /// The cache from this step on.
    pub cache: Option<Cache>,
    /// The tool that deploys the body. Of the members below, only the namespace and the time count
    /// then.
    pub deploy: Option<Deploy>,
    /// On a cluster, the object that a patch, edits or a `Scale` are for: `Deployment web`, or
    /// `Deployment prod/web`.
    pub target: Option<String>,
    /// With neither this nor a deploy, the step writes nothing and the members below do not count.
    pub method: Option<Method>,
    /// The config, object or patch, or the manifests of a deploy.
    pub body: Input,
    /// Whether the body of an update or replace only lists edits to the object as it was read: a
    /// merge patch, or if it is a list, a JSON patch.
    pub edits: bool,
    /// The number of the step after which the writer read the object, 0 being the start. The write
    /// carries that `resourceVersion`.
    pub read_at: Option<usize>,
    /// Who writes, where and when.
    pub options: WriteOptions,
    /// A `now` that is no time, as it was typed. It is only carried to and from the file.
    #[doc(hidden)]
    pub unfinished_time: Option<String>,
}

impl Default for Cache {
    fn default() -> Cache {
        Cache {
            lag: 0,
            retry: true,
        }
    }
}

/// A step that changes nothing.
impl Default for Step {
    fn default() -> Step {
        Step {
            note: String::new(),
            schema: None,
            cache: None,
            deploy: None,
            target: None,
            method: None,
            body: "".into(),
            edits: false,
            read_at: None,
            options: WriteOptions::default(),
            unfinished_time: None,
        }
    }
}

impl Scenario {
    pub(crate) fn is_on_cluster(&self) -> bool {
        self.cluster
            || self
                .steps
                .iter()
                .any(|step| step.deploy.is_some() || step.target.is_some())
    }
}

impl Step {
    /// A deploy with the tool's own defaults.
    pub fn deploy(tool: Tool, manifests: impl Into<Input>) -> Step {
        Step {
            deploy: Some(Deploy::new(tool)),
            body: manifests.into(),
            ..Step::default()
        }
    }

    /// A write with nothing else set.
    pub fn write(method: Method, body: impl Into<Input>) -> Step {
        Step {
            method: Some(method),
            body: body.into(),
            ..Step::default()
        }
    }

    /// A change of schema. With no inputs, there is no schema from here on.
    pub fn schema_change(schema: Vec<Input>) -> Step {
        Step {
            schema: Some(schema),
            ..Step::default()
        }
    }

    /// Whether its body is only a part of an object, which does not say of which.
    #[doc(hidden)]
    pub fn needs_target(&self) -> bool {
        let Some(method) = self.method else {
            return false;
        };
        let is_scale = self.options.subresource == Some(Subresource::Scale);
        is_scale || self.has_edits() || method.body_name() == InputName::Patch
    }

    /// The same write, of another body.
    fn with_body(&self, body: Input) -> Step {
        let (method, read_at, options) = (self.method, self.read_at, self.options.clone());
        Step {
            method,
            body,
            read_at,
            options,
            ..Step::default()
        }
    }

    fn has_edits(&self) -> bool {
        self.edits && matches!(self.method, Some(Method::Update | Method::KubectlReplace))
    }
}

/// Each method's `op` and `type` in a file. `serverSide` tells the two of `kubectlApply` apart.
const METHODS: [(Method, &str, &str); 9] = [
    (Method::Apply, "apply", ""),
    (Method::Create, "create", ""),
    (Method::Update, "update", ""),
    (Method::MergePatch, "patch", "merge"),
    (Method::JsonPatch, "patch", "json"),
    (Method::StrategicPatch, "patch", "strategic"),
    (Method::KubectlApply, "kubectlApply", ""),
    (Method::KubectlServerSideApply, "kubectlApply", ""),
    (Method::KubectlReplace, "kubectlReplace", ""),
];
