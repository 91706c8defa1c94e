//! Lets a walk pass over the parts of an object that a write has not touched.

use crate::value::{Str, Value};

/// The same place in the live object, which has been normalised, pruned and defaulted already.
///
/// A merge or patch shares every subtree that it leaves alone, so a walk needs only compare pointers to find them.
#[derive(Clone, Copy)]
pub(crate) struct Settled<'a>(pub Option<&'a Value>);

impl<'a> Settled<'a> {
    pub const NOTHING: Settled<'static> = Settled(None);

    pub fn covers(self, value: &Value) -> bool {
        self.0.is_some_and(|settled| !value.is_null() && settled.is_same(value))
    }

    pub fn member(self, name: &Str) -> Settled<'a> {
        Settled(self.0.and_then(|settled| settled.as_map()?.find(name.into())))
    }

    pub fn item(self, index: usize) -> Settled<'a> {
        Settled(self.0.and_then(|settled| settled.items().get(index)))
    }
}
