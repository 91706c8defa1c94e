//! Kubernetes' apply and merge semantics: what the API server does with a write, and why.
//!
//! Start at [`Request::run`]. The reference is kube-apiserver and kubectl 1.34.3 with no admission plugins.

mod comparison;
mod explain;
mod fieldset;
#[cfg(fuzzing)]
pub mod fuzzing;
mod kinds;
mod kubectl;
mod manifests;
mod outcome;
mod ownership;
mod patch;
mod redact;
mod request;
mod scenario;
mod schema;
mod server;
mod text;
mod typed;
mod value;
#[doc(hidden)]
pub mod view;

pub use comparison::{Comparison, Difference};
pub use explain::{Amendment, Change, Effect, Finding, Fix, OwnedField, Ownership, Place, Severity, lint};
#[doc(hidden)]
pub use manifests::split;
pub use manifests::{Input, InputError, InputName, Schema};
pub use outcome::{Outcome, Reading, read};
pub use ownership::{Operation, Owner};
pub use redact::{Redaction, redact};
pub use request::{Method, Request, WriteOptions};
pub use scenario::{Cache, Scenario, Step};
pub use server::{Cause, FieldValidation, Status, StatusDetails, Subresource};
pub use text::to_yaml;
pub use value::{List, Map, Str, Time, TimeError, Value};

/// Runs the manual's samples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
