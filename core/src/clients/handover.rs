//! Handing what a manager owns by updating to one that applies.

use crate::ownership::{Managers, Operation, Owner};

/// Owners whose fields a client gave to its own Apply entry, so that its apply prunes what they
/// alone owned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handover {
    pub owners: Vec<Owner>,
    /// The owners from before the hand-over. The trace of the decisive apply has only those after
    /// it.
    pub managers_before: Option<Managers>,
}

/// Folds the chosen Update entries into the Apply entry of `applier` on the same subresource, and
/// returns their owners.
///
/// Where there is no such Apply entry, the first chosen one becomes it. Paths do not carry over
/// between API versions, so a chosen entry in another version than the applier's is dropped.
pub(crate) fn fold_into_applier(
    managers: &mut Managers,
    applier: &str,
    chosen: &dyn Fn(&Owner) -> bool,
) -> Vec<Owner> {
    let folded: Vec<_> = managers
        .0
        .extract_if(.., |entry| {
            entry.owner.operation == Operation::Update && chosen(&entry.owner)
        })
        .collect();
    for entry in &folded {
        let heir = Owner {
            manager: applier.into(),
            operation: Operation::Apply,
            ..entry.owner.clone()
        };
        match managers
            .0
            .iter_mut()
            .find(|other| other.owner.is_same(&heir))
        {
            Some(other) if other.owner.api_version == heir.api_version => {
                other.fields = other.fields.union(&entry.fields)
            }
            Some(_) => {}
            None => managers.put(heir, entry.fields.clone()),
        }
    }
    folded.into_iter().map(|entry| entry.owner).collect()
}
