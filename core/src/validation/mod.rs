//! The server's refusals and warnings for an object that it is about to store.
//!
//! [`validate`] is the one way in. A validator reads the object through [`Field`] and writes to a
//! [`Report`].

pub(crate) mod abridged;
pub(crate) mod advice;
mod builtin;
mod common;
mod custom;
mod definition;
mod field;
mod metadata;
mod report;
mod seen;
#[cfg(test)]
mod tests;

pub(crate) use advice::Advice;
pub(crate) use builtin::validate_scale;
use field::Field;
pub(crate) use metadata::validate_manager;
use report::Report;
use seen::Seen;

use crate::kinds::{FieldError, Kind, Unchecked};
use crate::value::Value;

/// A write as validation sees it: with its defaults, and after the strategy has prepared it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub kind: &'a Kind,
    pub new: &'a Value,
    /// `None` in a create.
    pub old: Option<&'a Value>,
    /// The object as its writer spelled it, or `null`.
    pub sent: &'a Value,
    /// Whether the write is to the status subresource.
    pub is_status: bool,
}

#[derive(Default)]
pub(crate) struct Verdict {
    pub errors: Vec<FieldError>,
    /// [`advice::as_sent`] says which of them the server sends.
    pub warnings: Vec<Advice>,
    /// The CEL rules that unchanged values break. The server sends these whatever else it finds.
    pub ratcheted: Vec<Advice>,
    pub unchecked: Unchecked,
}

pub(crate) fn validate(candidate: Candidate) -> Verdict {
    if candidate.kind.is_builtin() {
        builtin::validator(candidate.kind).run(candidate)
    } else {
        custom::validate(candidate)
    }
}
