//! Walks of a value under a type, one per file.
//!
//! Only [`check`] can fail. The others expect values that passed it, and treat a misfit as a leaf.

mod check;
mod compare;
mod extract;
mod fields;
mod implied;
mod items;
mod locate;
mod merge;
mod order;
mod reconcile;
mod remove;

pub(crate) use check::{Duplicates, TypeError, TypeErrors, TypeFault, check};
pub(crate) use compare::{Comparison, compare, losses};
pub(crate) use extract::extract;
pub(crate) use fields::{fields, with_declared_parents};
pub(crate) use implied::implied_type;
pub(crate) use items::{ItemFault, Items};
pub(crate) use locate::{Found, Located, locate, path_of};
pub(crate) use merge::merge;
pub(crate) use order::reordered;
pub(crate) use reconcile::reconcile;
pub(crate) use remove::remove;

use crate::{schema::TypeRef, value::Value};

/// A value and its type.
#[derive(Clone)]
pub(crate) struct Typed<'a> {
    pub value: Value,
    pub ty: TypeRef<'a>,
}
