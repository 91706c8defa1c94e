//! Where a caller's inputs may not be what was meant.

use std::fmt;

use crate::release::Approximation;
use crate::value::{Location, Str, Value};

#[derive(Clone, Debug)]
pub(crate) enum InputCaveat {
    ManagedFieldsMissing,
    /// A field of the pasted live object that the schema does not have.
    DroppedFromLive(Location),
    /// A schema was given, and the built-in type of this kind was used.
    SchemaUnused(Str),
    /// An apply's text is several JSON values that are all the same object.
    LaterCopiesIgnored,
    InputsSwapped,
    Approximated(Approximation),
}

impl InputCaveat {
    /// An object that a server stored with no field in it has no owners, and lacks none.
    pub fn of_owners(live: &Value) -> Option<InputCaveat> {
        let metadata = &live["metadata"];
        let has = |key| !metadata[key].is_null();
        // Every Namespace is given a spec, a status and one label.
        let (members, labels) = match live["kind"].text() {
            "Namespace" => (5, 1),
            _ => (3, 0),
        };
        let count = |map: &Value| map.as_map().map_or(0, |map| map.len());
        let is_bare = has("uid")
            && count(live) <= members
            && count(&metadata["labels"]) <= labels
            && !["annotations", "finalizers", "ownerReferences"]
                .into_iter()
                .any(has);
        (metadata["managedFields"].items().is_empty() && !is_bare)
            .then_some(InputCaveat::ManagedFieldsMissing)
    }
}

impl fmt::Display for InputCaveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InputCaveat::Approximated(approximation) => approximation.fmt(f),
            InputCaveat::ManagedFieldsMissing => f.write_str(
                "The live object has no metadata.managedFields, so it is treated as having no \
                 owners. kubectl hides them unless asked: fetch the object again with `kubectl \
                 get -o yaml --show-managed-fields`.",
            ),
            InputCaveat::DroppedFromLive(location) => write!(
                f,
                "The live object has {location}, which the schema does not declare, so it was \
                 left out. If your cluster has this field, use the cluster's own CRD or OpenAPI \
                 document as the schema."
            ),
            InputCaveat::SchemaUnused(kind) => write!(
                f,
                "The schema does not describe {kind}, so the built-in type was used."
            ),
            InputCaveat::LaterCopiesIgnored => f.write_str(
                "The config is the same object several times over. The server reads the first and \
                 ignores the rest.",
            ),
            InputCaveat::InputsSwapped => f.write_str(
                "The config has metadata.managedFields and the live object has not: the two may \
                 be in each other's place.",
            ),
        }
    }
}
