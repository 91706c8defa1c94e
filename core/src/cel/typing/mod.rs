//! The type checker.

mod checker;
mod literals;
mod policy;
mod types;
mod unifier;

pub(super) use checker::{check, check_in_policy};
pub(crate) use policy::{PolicyScope, PolicyVariables};
pub(super) use types::{Tag, Type};

use super::Fault;
use crate::value::Location;

/// What the checker has learnt, by node.
pub(super) struct Checked<'a> {
    pub types: Vec<Type<'a>>,
    /// For a call, the operands' types in each overload that fits.
    pub overloads: Vec<Vec<Vec<Type<'a>>>>,
    pub reads: Vec<Read>,
    /// For a type that the server's checker knows and its interpreter does not.
    pub undefined_type: Option<Fault>,
}

/// A part of `self` or `oldSelf` that an expression names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub is_old: bool,
    pub location: Location,
}
