//! The server's refusals and warnings for an object that it is about to store.
//!
//! [`validate`] is the one way in. A validator reads the object through [`Field`] and writes to a
//! [`Report`].

mod builtin;
mod common;
mod definition;
mod field;
mod report;
mod seen;

use field::Field;
use report::Report;
use seen::Seen;

use crate::kinds::{FieldError, Kind, Unchecked};
use crate::value::{Location, Value};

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
    /// The server sends them only if there is no error.
    pub warnings: Vec<Advice>,
    pub unchecked: Unchecked,
}

/// What a kind says of an object that it accepts, such as a deprecation.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// In the server's words.
    pub text: String,
    /// The value that it is about. Empty for the object as a whole.
    pub location: Location,
}

impl From<String> for Advice {
    fn from(text: String) -> Advice {
        Advice {
            text,
            location: Location::default(),
        }
    }
}

pub(crate) fn validate(candidate: Candidate) -> Verdict {
    let Candidate {
        kind,
        new,
        old,
        sent,
        is_status,
    } = candidate;
    if let Some(validator) = builtin::validator(kind) {
        return validator.run(candidate);
    }
    let found = kind.update_strategy(is_status).validate(new, old, sent);
    Verdict {
        errors: found.errors,
        warnings: Vec::new(),
        unchecked: found.unchecked,
    }
}
