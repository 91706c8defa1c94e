//! Values, and the evaluation of a checked tree.

mod collections;
mod constants;
mod data;
mod equality;
mod evaluate;
mod value;

pub(super) use collections::{Entries, List, Map};
pub(super) use constants::fold_constants;
pub(super) use data::read;
pub(super) use equality::{compare, concatenate, equal, is_equal};
pub(super) use evaluate::evaluate;
pub(super) use value::Val;

use crate::release::Release;
use crate::value::Str;

/// What one evaluation of an expression may cost.
const MAX_COST: u64 = 1_000_000;

/// The server's costs miss some work, such as comparing nested lists or the output of `replace`, so
/// the engine counts its own. A unit is about one step, or four bytes.
const MAX_WORK: u64 = 50_000_000;

pub(super) type Evaluated<'a> = Result<Val<'a>, Fault>;

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fault {
    /// In the server's words. `&&` and `||` pass over it if their other side decides.
    Error(Str),
    /// A fault of the server's own, which it catches only outside the evaluation.
    Panic(Str),
    CostLimit,
    /// The server has an answer, and this engine cannot tell which.
    Unknown,
}

impl Fault {
    pub(super) fn new(message: &str) -> Fault {
        Fault::Error(message.into())
    }

    pub(super) fn no_overload() -> Fault {
        Fault::new("no such overload")
    }

    /// Whether it ends the evaluation at once.
    pub(super) fn is_final(&self) -> bool {
        !matches!(self, Fault::Error(_))
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Fault {
        Fault::new(&message)
    }
}

/// Counts for all the expressions of one write.
pub(crate) struct Meter {
    pub release: Release,
    /// Of the latest evaluation, as the server counts.
    pub cost: u64,
    work: u64,
}

impl Meter {
    pub fn new(release: Release) -> Meter {
        Meter {
            release,
            cost: 0,
            work: 0,
        }
    }

    fn charge(&mut self, cost: u64) -> Result<(), Fault> {
        self.cost = self.cost.saturating_add(cost);
        if self.cost > MAX_COST {
            return Err(Fault::CostLimit);
        }
        Ok(())
    }

    /// The server charges for a call after it has made it. This spares the work of one whose cost
    /// is sure to be over the limit.
    pub(super) fn afford(&mut self, cost: u64) -> Result<(), Fault> {
        if cost > MAX_COST {
            self.charge(cost)
        } else {
            Ok(())
        }
    }

    pub(super) fn work(&mut self, units: usize) -> Result<(), Fault> {
        self.work = self.work.saturating_add(units as u64);
        if self.work > MAX_WORK {
            return Err(Fault::Unknown);
        }
        Ok(())
    }

    /// Comes before a text of this many bytes is read or made.
    pub(super) fn text(&mut self, bytes: usize) -> Result<(), Fault> {
        self.work(bytes / 4)
    }

    /// Comes before a list of this many items is made.
    pub(super) fn items(&mut self, count: usize) -> Result<(), Fault> {
        self.work(count.saturating_mul(8))
    }
}
