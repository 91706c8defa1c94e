//! The shared list.

use std::{ops::Deref, sync::Arc};

use super::Value;

/// An immutable, shared list of values. It dereferences to a slice.
#[derive(Clone, Debug, Default, Eq, PartialOrd, Ord)]
pub struct List(Option<Arc<[Value]>>);

impl List {
    /// The items, copied first if they are shared.
    pub(crate) fn make_mut(&mut self) -> &mut [Value] {
        self.0.as_mut().map_or(&mut [], Arc::make_mut)
    }

    /// Whether both are one allocation, and so equal without a look inside.
    pub(crate) fn is_same(&self, other: &List) -> bool {
        std::ptr::eq::<[Value]>(&**self, &**other)
    }

    /// The list with each item for which `change` returns something replaced, or `None` if it never
    /// does.
    pub(crate) fn rewrite(
        &self,
        mut change: impl FnMut(usize, &Value) -> Option<Value>,
    ) -> Option<List> {
        let mut changed: Option<List> = None;
        for (index, item) in self.iter().enumerate() {
            if let Some(new) = change(index, item) {
                changed.get_or_insert_with(|| self.clone()).make_mut()[index] = new;
            }
        }
        changed
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.is_same(other) || **self == **other
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> List {
        List((!items.is_empty()).then(|| items.into()))
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        super::gather(items).into()
    }
}
