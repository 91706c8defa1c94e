//! Where a caller's inputs may not be what was meant.

use std::fmt;

use crate::release::Approximation;
use crate::value::{Location, Str};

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
