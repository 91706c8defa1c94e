//! What each built-in kind's own code does to an object, a file per API group.

mod core;

use super::{FieldError, names};
use crate::value::Value;

/// One kind's rules. Paths are dotted field names.
pub(crate) struct Rules {
    pub kind: &'static str,
    /// Sets defaults, and rewrites whatever the trip through the server's internal type rewrites.
    pub default: fn(&mut Value),
    /// Converts to another version of the kind, where versions differ in more than their name.
    pub convert: Option<fn(&Value, &str) -> Value>,
    /// What a write to the status subresource neither changes nor owns.
    pub status_resets: &'static [&'static str],
    /// A change to any of these counts as a new generation. Empty for a kind that has no generations.
    pub generation: &'static [&'static str],
    pub on_create: fn(&mut Value),
    /// Takes the new object and the old one.
    pub on_update: fn(&mut Value, &Value),
    /// Whether an update may leave out `resourceVersion`.
    pub unconditional_update: bool,
    /// Whether an update of a missing object creates it.
    pub create_on_update: bool,
    pub name: names::NameCheck,
    /// The refusals that merging tends to cause. Takes the new object and any old one.
    pub validate: fn(&Value, Option<&Value>, &mut Vec<FieldError>),
}

impl Rules {
    /// What is assumed of a kind with no rules, and what the others start from.
    pub const PLAIN: Rules = Rules {
        kind: "",
        default: |_| (),
        convert: None,
        status_resets: &["spec"],
        generation: &[],
        on_create: |_| (),
        on_update: |_, _| (),
        unconditional_update: true,
        create_on_update: false,
        name: names::path_segment,
        validate: |_, _, _| (),
    };
}

pub(super) fn rules(group: &str, kind: &str) -> Option<&'static Rules> {
    let kinds = match group {
        "" => core::KINDS,
        _ => return None,
    };
    kinds.iter().find(|rules| rules.kind == kind)
}
