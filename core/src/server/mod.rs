//! One write, from request to stored object or `Status`, with subresources and preconditions.
//!
//! A write has two halves. `handler` turns the request into the object that the writer wants, with its managedFields.
//! `store` checks preconditions, lets the kind have its say and stores the result. `scale` stands between the two.

mod handler;
mod options;
mod refusal;
mod repeats;
mod scale;
mod status;
mod store;
mod warning;

pub use options::{FieldValidation, Subresource};
pub(crate) use options::{PatchType, Verb};
pub(crate) use refusal::{BadRequest, KubectlError, Refusal, Strictness, Target};
pub use status::{Cause, Status, StatusDetails};
pub(crate) use warning::Warning;

use crate::kinds::Kind;
use crate::ownership::{ApplyTrace, Owner};
use crate::schema::Origin;
use crate::text::Duplicate;
use crate::value::{Location, Time, Value};

/// A request as it reaches the server.
#[derive(Clone)]
pub(crate) struct Write<'a> {
    pub verb: Verb,
    pub body: Value,
    /// Keys that the body's text gave twice.
    pub duplicates: &'a [Duplicate],
    /// The positions of a JSON patch's tests whose value is not spelled as Go would spell it.
    pub respelled_tests: &'a [usize],
    /// Where the body's text has a whole number such as `1.0`, which a custom resource tells from `1` until it is stored.
    pub whole_floats: &'a [Location],
    pub manager: &'a str,
    /// The namespace in the URL; empty for a kind that has none.
    pub namespace: &'a str,
    pub subresource: Option<Subresource>,
    pub field_validation: &'a FieldValidation,
    pub force: bool,
    pub now: Time,
    pub cache: Option<StaleCache<'a>>,
}

/// An older version of the object, against which the server tries a write first to spare etcd a read.
#[derive(Clone, Copy)]
pub(crate) struct StaleCache<'a> {
    pub object: &'a Value,
    /// Whether a write that fails against it is tried again. One that succeeds always is, since etcd refuses the result.
    pub retries: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Answer {
    pub result: Result<Value, Refusal>,
    pub warnings: Vec<Warning>,
    pub trace: Trace,
}

/// The object at each stage that the write reached. In a scale write, all but `validated` are the `Scale`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace {
    pub apply: ApplyTrace,
    /// What the writer asked for: its body, or the live object once patched, or once merged and pruned.
    pub requested: Option<Value>,
    /// After normalisation, or pruning by the schema.
    pub decoded: Option<Value>,
    pub defaulted: Option<Value>,
    /// After the kind has reset what the endpoint may not change. This is what validation sees.
    pub validated: Option<Value>,
    pub kubectl: KubectlTrace,
}

/// What kubectl did around the request that the rest of a [`Trace`] is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct KubectlTrace {
    /// The patch of a client-side apply. kubectl sends no request for an empty one, and the trace has nothing else.
    pub patch: Option<Value>,
    /// The config in the live object's annotation, from which that patch's removals come.
    pub last_applied: Option<Value>,
    /// The client-side owners that a server-side apply took over.
    pub migrated: Vec<Owner>,
    /// The apply before that hand-over. The rest of the trace is of the second, which prunes what they alone owned.
    pub first_apply: Option<ApplyTrace>,
}

/// `live` is the object as the server reads it from storage: see [`Kind::stored`].
pub(crate) fn write(kind: &Kind, live: Option<&Value>, write: &Write) -> Answer {
    let mut answer = attempt(kind, live, write);
    let Some(cache) = write.cache.filter(|_| write.verb != Verb::Create) else { return answer };
    let first = attempt(kind, Some(cache.object), write);
    let misleads = first.result.is_err() && answer.result.is_ok();
    if first.result.is_err() && !cache.retries {
        answer = first;
    }
    answer.warnings.extend(misleads.then_some(Warning::LaggingCache { retried: cache.retries }));
    answer
}

fn attempt(kind: &Kind, live: Option<&Value>, write: &Write) -> Answer {
    let mut exchange = Exchange { write, warnings: Vec::new(), trace: Trace::default() };
    let result = exchange.run(&kind.knowing(live), live);
    // A refused write erases nothing.
    exchange.warnings.retain(|warning| result.is_ok() || !matches!(warning, Warning::ManagedFieldsErased(_)));
    if kind.resource.origin == Origin::OpenApiV3 && needs_crd(kind, live, write, &result) {
        exchange.warnings.push(Warning::CrdNeeded);
    }
    Answer { result, warnings: exchange.warnings, trace: exchange.trace }
}

/// Whether the answer may turn on what a CRD says and its published schema does not.
fn needs_crd(kind: &Kind, live: Option<&Value>, write: &Write, result: &Result<Value, Refusal>) -> bool {
    let owners = live.map_or(&[][..], |live| live["metadata"]["managedFields"].items());
    kind.version.structural.is_some()
        && (kind.resource.versions.len() > 1
            || owners.iter().any(|owner| owner["apiVersion"].text() != kind.api_version.as_str())
            || write.subresource == Some(Subresource::Scale)
            || matches!(result, Err(Refusal::Invalid(..))))
}

/// A write in progress.
struct Exchange<'a> {
    write: &'a Write<'a>,
    warnings: Vec<Warning>,
    trace: Trace,
}

impl Exchange<'_> {
    fn run(&mut self, kind: &Kind, live: Option<&Value>) -> Result<Value, Refusal> {
        let write = self.write;
        let served = match write.subresource {
            None => true,
            Some(_) if write.verb == Verb::Create => false,
            Some(Subresource::Status) => kind.has_status,
            Some(Subresource::Scale) => kind.version.scale.is_some() || live.is_none(),
        };
        if let Some(subresource) = write.subresource.filter(|_| !served) {
            let is_named = !kind.is_builtin() && write.verb != Verb::Create;
            let target = is_named.then(|| Target::resource(kind, live.unwrap_or(&write.body)));
            return Err(Refusal::NoSuchSubresource(subresource, target));
        }
        options::validate(write, kind)?;
        let creates = match write.verb {
            Verb::Create | Verb::Apply => true,
            Verb::Update => kind.creates_on_update(),
            Verb::Patch(_) => false,
        };
        match live {
            Some(live) if write.verb != Verb::Create => {
                let wanted = match (write.subresource, &kind.version.scale) {
                    (Some(Subresource::Scale), Some(paths)) => self.scale(kind, live, paths)?,
                    _ => self.wanted(kind, Some(live))?,
                };
                self.update(kind, wanted, live)
            }
            _ if creates && write.subresource.is_none() => {
                let wanted = self.wanted(kind, None)?;
                self.create(kind, wanted, live)
            }
            _ => {
                if write.verb == Verb::Update && write.subresource != Some(Subresource::Scale) {
                    self.decode(kind, &write.body)?;
                }
                Err(Refusal::NotFound(Target::resource(kind, &write.body)))
            }
        }
    }
}
