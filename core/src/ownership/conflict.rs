//! Fields that an apply would change and that others own.

use std::fmt;

use super::Owner;
use crate::fieldset::{FieldSet, Path};

/// Each owner with the fields that it would lose, in the server's order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conflicts(pub Vec<(Owner, FieldSet)>);

impl Conflicts {
    pub(super) fn new(lost: impl Iterator<Item = (Owner, FieldSet)>) -> Conflicts {
        let mut keyed: Vec<_> = lost
            .filter(|(_, fields)| !fields.is_empty())
            .map(|loss| (loss.0.sort_key(), loss))
            .collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        Conflicts(keyed.into_iter().map(|(_, loss)| loss).collect())
    }

    /// The fields of the owners in one API version, or of all.
    pub fn fields(&self, api_version: Option<&str>) -> FieldSet {
        let owned = self
            .0
            .iter()
            .filter(|(owner, _)| api_version.is_none_or(|version| owner.api_version == version));
        FieldSet::union_of(owned.map(|(_, fields)| fields))
    }

    /// Each conflict: an owner and one of its fields.
    pub fn each(&self) -> impl Iterator<Item = (&Owner, Path)> {
        self.0
            .iter()
            .flat_map(|(owner, fields)| fields.paths().into_iter().map(move |path| (owner, path)))
    }
}

impl fmt::Display for Conflicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.each().collect();
        if let [(owner, path)] = all.as_slice() {
            return write!(
                f,
                "Apply failed with 1 conflict: conflict with {owner}: {path}"
            );
        }
        write!(f, "Apply failed with {} conflicts: ", all.len())?;
        for (index, group) in all.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).enumerate() {
            write!(
                f,
                "{}conflicts with {}:",
                if index > 0 { "\n" } else { "" },
                group[0].0
            )?;
            group
                .iter()
                .try_for_each(|(_, path)| write!(f, "\n- {path}"))?;
        }
        Ok(())
    }
}
