//! The FieldsV1 trees that one piece of work has read.
//!
//! Explaining a write sends it several times and looks at the owners after each, and most entries
//! stay the same throughout.

use std::cell::RefCell;

use super::{FieldSet, FieldsError};
use crate::value::{HAS_SHORTCUTS, Value};

/// Each tree is compared with all that are kept.
const MAX_TREES: usize = 16;

type Decoded = (FieldSet, bool);

thread_local! {
    static RECENT: RefCell<Option<Vec<(Value, Decoded)>>> = const { RefCell::new(None) };
}

/// While one of these lives, a tree that has been read is not read again.
pub(crate) struct RecentTrees {
    is_outermost: bool,
}

impl RecentTrees {
    pub fn keep() -> RecentTrees {
        let start =
            |recent: &mut Option<_>| recent.is_none() && recent.replace(Vec::new()).is_none();
        RecentTrees {
            is_outermost: HAS_SHORTCUTS && RECENT.with_borrow_mut(start),
        }
    }

    pub(super) fn decode(
        tree: &Value,
        decode: fn(&Value) -> Result<Decoded, FieldsError>,
    ) -> Result<Decoded, FieldsError> {
        if !HAS_SHORTCUTS {
            return decode(tree);
        }
        RECENT.with_borrow_mut(|recent| {
            let Some(recent) = recent else {
                return decode(tree);
            };
            if let Some((_, decoded)) = recent.iter().find(|(other, _)| other == tree) {
                return Ok(decoded.clone());
            }
            let decoded = decode(tree)?;
            if recent.len() < MAX_TREES {
                recent.push((tree.clone(), decoded.clone()));
            }
            Ok(decoded)
        })
    }
}

impl Drop for RecentTrees {
    fn drop(&mut self) {
        if HAS_SHORTCUTS && self.is_outermost {
            RECENT.take();
        }
    }
}
