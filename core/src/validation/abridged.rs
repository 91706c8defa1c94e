//! Forgiveness for a live object that was abridged by hand.
//!
//! People paste only the part of an object that they think matters. What they left out would fail
//! validation in every write, though the server has it. This is no rule of the server's, so it is
//! kept apart from them, and whoever uses it says so.

use std::collections::BTreeSet;

use super::{Candidate, validate};
use crate::kinds::{FieldError, Reason};
use crate::typed::path_of;
use crate::value::{Location, Value};

/// Takes out of `errors`, and returns, those that only come of what the live object lacks.
///
/// An error is forgiven if the live object has it too, and shows signs of editing. So a whole
/// object that the server stored under laxer rules is still refused for its bad values.
pub(crate) fn forgive(candidate: Candidate, errors: &mut Vec<FieldError>) -> Vec<FieldError> {
    let live = candidate.old.filter(|_| candidate.kind.is_builtin());
    let Some(live) = live.filter(|_| !errors.is_empty()) else {
        return Vec::new();
    };
    let rewritten = Candidate {
        new: live,
        sent: &Value::Null,
        ..candidate
    };
    let faults = validate(rewritten).errors;
    // A Secret's values are often replaced before it is shown.
    let is_edited = live["metadata"]["uid"].is_null()
        || candidate.kind.name == "Secret"
        || faults.iter().any(|fault| is_gap(fault, live));
    if !is_edited {
        return Vec::new();
    }
    let faults: BTreeSet<String> = (faults.iter())
        .map(|fault| identity(candidate, fault, live))
        .collect();
    let is_known = |error: &FieldError| faults.contains(&identity(candidate, error, candidate.new));
    let (forgiven, rest) = errors.drain(..).partition(is_known);
    *errors = rest;
    forgiven
}

/// Whether cutting something out of a sound object could have caused this error: it is about a
/// field that is missing, a name that leads nowhere, or a list or map as a whole.
pub(super) fn is_gap(error: &FieldError, object: &Value) -> bool {
    let is_of_metadata = error.location.first() == Location::of_keys(&["metadata"]).first();
    match error.reason {
        Reason::Required => true,
        Reason::NotFound => !is_of_metadata,
        Reason::Invalid | Reason::NotSupported => {
            !object.at(&error.location).is_some_and(Value::is_scalar)
        }
        _ => false,
    }
}

/// What tells one fault from another, wherever a write moves the items of a list.
fn identity(candidate: Candidate, error: &FieldError, object: &Value) -> String {
    let (path, _) = path_of(object, &error.location, candidate.kind.ty());
    let value = error.value.as_ref().filter(|value| value.is_scalar());
    let (reason, value) = (error.reason.words().0, value.unwrap_or(&Value::Null));
    format!("{path} {reason} {value} {}", error.detail)
}
