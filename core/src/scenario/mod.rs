//! A sequence of writes on one object, and its file format, which `docs/scenarios.md` describes.

mod read;
#[cfg(test)]
mod tests;
mod walk;
mod write;

pub use walk::Played;

use crate::manifests::Input;
use crate::request::{Method, WriteOptions};

/// The newest version of the file format.
const VERSION: i64 = 1;

/// Writes to one object, each meeting what those before it left.
///
/// Its serde form is that of its file, version included. Inputs given as text are not read until it is replayed.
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
    /// The schema's inputs at the start. Blank ones do not count.
    pub schema: Vec<Input>,
    /// The object at the start, if it exists.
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
    /// Whether a write that fails against the copy is tried again against the live object. Today's servers do that.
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
    /// With none, the step writes nothing and the members below do not count.
    pub method: Option<Method>,
    /// The config, object or patch.
    pub body: Input,
    /// Whether the body of an update or replace only lists edits to the object as it was read: a merge patch, or if it
    /// is a list, a JSON patch.
    pub edits: bool,
    /// The number of the step after which the writer read the object, 0 being the start. The write carries that
    /// `resourceVersion`.
    pub read_at: Option<usize>,
    /// Who writes, where and when.
    pub options: WriteOptions,
}

impl Default for Cache {
    fn default() -> Cache {
        Cache { lag: 0, retry: true }
    }
}

/// A step that changes nothing.
impl Default for Step {
    fn default() -> Step {
        Step {
            note: String::new(),
            schema: None,
            cache: None,
            method: None,
            body: "".into(),
            edits: false,
            read_at: None,
            options: WriteOptions::default(),
        }
    }
}

impl Step {
    /// A write with nothing else set.
    pub fn write(method: Method, body: impl Into<Input>) -> Step {
        Step { method: Some(method), body: body.into(), ..Step::default() }
    }

    /// A change of schema. With no inputs, there is no schema from here on.
    pub fn schema_change(schema: Vec<Input>) -> Step {
        Step { schema: Some(schema), ..Step::default() }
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
