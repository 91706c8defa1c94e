//! A write as it reaches the server, and the server's answer.

use super::{Caveat, FieldValidation, Refusal, Subresource, Verb, Warning};
use crate::kinds::Kind;
use crate::ownership::ApplyTrace;
use crate::text::Duplicate;
use crate::value::{Location, Str, Time, Value};

#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub verb: Verb,
    pub body: Value,
    pub spelling: Spelling,
    pub manager: Str,
    pub subresource: Option<Subresource>,
    pub field_validation: FieldValidation,
    pub force: bool,
}

impl Write {
    /// A write of a parsed body to the main endpoint, with the server's defaults.
    pub fn new(verb: Verb, manager: &str, body: Value) -> Write {
        Write {
            verb,
            body,
            spelling: Spelling::default(),
            manager: manager.into(),
            subresource: None,
            field_validation: FieldValidation::default(),
            force: false,
        }
    }
}

/// What the server can tell from a body's text, and a parsed value has forgotten.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spelling {
    /// Keys that are given twice.
    pub duplicates: Vec<Duplicate>,
    /// In a JSON patch with a test, the operations whose value is not spelled as Go would spell it.
    pub respelled_tests: Vec<usize>,
    /// Where there is a whole number such as `1.0`, which a custom resource tells from `1` until
    /// it is stored.
    pub whole_floats: Vec<Location>,
}

/// What the server has at hand for one request, besides the request itself and the stored object.
pub(crate) struct Context<'a> {
    pub kind: &'a Kind,
    /// The namespace in the URL; empty for a kind that has none.
    pub namespace: &'a str,
    pub now: Time,
    /// The `resourceVersion` that the object gets if it is written.
    pub revision: u64,
    pub cache: Option<&'a StaleCache>,
    /// What a new object's uid is made from. With none, that is the request.
    pub entropy: Option<u64>,
}

/// An older version of the object, against which the server tries a write first to spare etcd a
/// read.
#[derive(Clone, Debug)]
pub(crate) struct StaleCache {
    pub object: Value,
    /// Whether a write that fails against it is tried again. One that succeeds always is, since
    /// etcd refuses the result.
    pub retries: bool,
}

/// What a write does to its object as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WriteEffect {
    /// It did not exist, and now does.
    Created,
    /// It is stored anew, if only with other owners.
    Updated,
    /// Nothing is stored, and its `resourceVersion` stays.
    Unchanged,
    /// The write took its last finalizer while it was being deleted, so it is gone.
    Deleted,
    /// The write is refused, and the object stays as it was.
    Refused,
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub result: Result<Value, Refusal>,
    pub effect: WriteEffect,
    pub warnings: Vec<Warning>,
    pub caveats: Vec<Caveat>,
    pub trace: Trace,
}

/// The object at each stage that the write reached. In a scale write, all but `validated` are the
/// `Scale`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub apply: ApplyTrace,
    /// What the writer asked for: its body, or the live object once patched, or once merged and
    /// pruned.
    pub requested: Option<Value>,
    /// After normalisation, or pruning by the schema.
    pub decoded: Option<Value>,
    pub defaulted: Option<Value>,
    /// After the kind has reset what the endpoint may not change. This is what validation sees.
    pub validated: Option<Value>,
}

impl Answer {
    /// An answer that comes of no write's stages.
    pub fn plain(result: Result<Value, Refusal>, effect: WriteEffect) -> Answer {
        Answer {
            result,
            effect,
            warnings: Vec::new(),
            caveats: Vec::new(),
            trace: Trace::default(),
        }
    }
}
