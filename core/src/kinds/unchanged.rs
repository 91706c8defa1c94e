//! Lets a walk pass over the parts of an object that a write has not touched.

use crate::value::{Str, Value};

/// The same place in the live object, which has been normalised, pruned and defaulted already.
///
/// A merge or patch shares every subtree that it leaves alone, so a walk needs only compare
/// pointers to find them.
#[derive(Clone, Copy)]
pub(crate) struct Unchanged<'a>(pub Option<&'a Value>);

impl<'a> Unchanged<'a> {
    pub const NOTHING: Unchanged<'static> = Unchanged(None);

    pub fn covers(self, value: &Value) -> bool {
        self.0
            .is_some_and(|unchanged| !value.is_null() && unchanged.is_same(value))
    }

    pub fn member(self, name: &Str) -> Unchanged<'a> {
        Unchanged(
            self.0
                .and_then(|unchanged| unchanged.as_map()?.find(name.into())),
        )
    }

    pub fn item(self, index: usize) -> Unchanged<'a> {
        Unchanged(self.0.and_then(|unchanged| unchanged.items().get(index)))
    }
}
