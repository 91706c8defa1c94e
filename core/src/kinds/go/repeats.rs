//! A key that a JSON body gives twice. Go decodes both values into the same field, so two objects
//! add up.

use crate::patch::merge_patch;
use crate::text::Duplicate;
use crate::value::{Step, Value};

/// Each repeat costs as much as the value that won.
const MAX_REPEATS: usize = 100;

/// The server's decoder lists this many repeated and unknown fields together, and no more.
pub(crate) const MAX_REPORTS: usize = 100;

/// The repeats that the server reports: one for a key, however often it is given.
pub(crate) fn reported(repeated: &[Duplicate]) -> Vec<&Duplicate> {
    let mut firsts: Vec<&Duplicate> = Vec::new();
    for duplicate in repeated {
        if firsts.len() < MAX_REPORTS
            && firsts
                .iter()
                .all(|first| first.location != duplicate.location)
        {
            firsts.push(duplicate);
        }
    }
    firsts
}

/// The object with the members that only the overwritten objects have.
pub(crate) fn with_overwritten(object: &Value, repeated: &[Duplicate]) -> Value {
    let mut object = object.clone();
    for duplicate in repeated.iter().take(MAX_REPEATS).rev() {
        let place = duplicate
            .location
            .iter()
            .try_fold(&mut object, |value, step| match step {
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
