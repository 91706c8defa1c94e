//! A key that a JSON body gives twice. Go decodes both values into the same field, so two objects add up.

use crate::patch::merge_patch;
use crate::text::Duplicate;
use crate::value::{Step, Value};

/// Each repeat costs as much as the value that won.
const MAX_REPEATS: usize = 100;

/// The object with the members that only the overwritten objects have.
pub(super) fn with_overwritten(object: &Value, repeated: &[Duplicate]) -> Value {
    let mut object = object.clone();
    for duplicate in repeated.iter().take(MAX_REPEATS).rev() {
        let place = duplicate.location.iter().try_fold(&mut object, |value, step| match step {
            Step::Key(key) => value.get_mut(key),
            Step::Index(index) => value.items_mut().get_mut(*index),
        });
        if let Some((later, earlier)) = place.zip(duplicate.earlier.as_ref())
            && earlier.as_map().is_some()
        {
            *later = merge_patch(earlier, later);
        }
    }
    object
}
