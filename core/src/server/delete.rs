//! A request to delete an object.

use super::{Answer, Context, WriteEffect};
use crate::kinds::next_generation;
use crate::value::Value;

/// An object with finalizers is only marked, and goes with the write that removes the last of them.
/// What the control plane ends by itself, such as a Pod's grace period or a Namespace's own
/// finalizer, is taken to be over.
pub(crate) fn delete(context: &Context, live: &Value) -> Answer {
    let (mut object, metadata) = (live.clone(), &live["metadata"]);
    let effect = if metadata["finalizers"].items().is_empty() {
        WriteEffect::Deleted
    } else if metadata["deletionTimestamp"].is_null() {
        object.set_in(&["metadata", "deletionTimestamp"], context.now.to_string());
        object.set_in(&["metadata", "deletionGracePeriodSeconds"], 0);
        object.set_in(
            &["metadata", "resourceVersion"],
            context.revision.to_string(),
        );
        if !metadata["generation"].is_null() {
            object.set_in(&["metadata", "generation"], next_generation(live));
        }
        WriteEffect::Updated
    } else {
        WriteEffect::Unchanged
    };
    Answer::plain(Ok(object), effect)
}
