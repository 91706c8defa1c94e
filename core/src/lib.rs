//! Kubernetes' apply and merge semantics: what the API server does with a write, and why.
//!
//! Start at [`Request::run`]. The reference is kube-apiserver and kubectl, 1.34 to 1.37, with no admission
//! plugins.

mod audit;
mod batch;
mod cel;
mod clients;
mod cluster;
mod explain;
mod fieldset;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(feature = "http")]
pub mod http;
#[doc(hidden)]
pub mod inspect;
mod kinds;
mod manifests;
mod ownership;
mod patch;
mod redact;
mod rehearsal;
mod release;
mod report;
mod request;
mod scenario;
mod schema;
mod server;
mod text;
mod typed;
mod validation;
mod value;

pub use audit::{Audit, Audited, ManagerRole, ManagerSummary};
pub use clients::Tool;
pub use explain::{Effect, Fix, Severity};
pub use manifests::{Input, InputError, InputName, Schema};
pub use ownership::{Operation, Owner};
pub use redact::{Redaction, redact};
pub use rehearsal::{
    Aspect, DeployEffect, Rehearsal, Rehearsed, RehearsedObject, Upgrade, UpgradeDifference,
};
pub use release::Release;
pub use report::{
    Caveat, Change, Comparison, Difference, Finding, ObjectName, Outcome, OwnedField, Ownership,
    Place, Reading, lint, lint_on, read,
};
pub use request::{Amendment, Kubernetes, Method, Request, WriteOptions};
pub use scenario::{Cache, Deploy, Scenario, Step};
pub use server::{Cause, FieldValidation, Status, StatusDetails, Subresource, WriteEffect};
pub use text::to_yaml;
pub use value::{List, Map, Str, Time, TimeError, Value};

/// What this repository's own bindings and command line need besides. It is not promised to anybody
/// else.
#[doc(hidden)]
pub mod unstable {
    pub use crate::audit::Listener;
    pub use crate::batch::{
        Applied, Apply, Blamed, Blaming, Diff, Identity, Linted, Presentation, Screened, Screening,
        Written, blame, lint_files,
    };
    pub use crate::explain::{ChangeReason, Code, ConflictCause};
    pub use crate::manifests::{Excerpt, File};
    pub use crate::rehearsal::{Files, Lookup};
    pub use crate::report::{ComparisonReport, Format, LintReport, OutcomeReport};
    pub use crate::scenario::{Replayed, ReplayedStep, replay_file};
}

/// Runs the manual's samples.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
#[doc = include_str!("../../docs/secrets.md")]
struct Manual;
