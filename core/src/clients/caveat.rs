//! What a writer should know about its client's part in a write.

use std::fmt;

use crate::server::Refusal;
use crate::value::Location;

#[derive(Clone, Debug)]
pub(crate) enum ClientCaveat {
    /// A long list in which kubectl pairs the items of one key in the order of Go's unstable sort.
    PairingNotModelled(Location),
    /// Client-side apply found no record of an earlier config.
    NoLastApplied,
    /// A request that kubectl sends after a successful server-side apply was refused.
    MigrationFailed(Box<Refusal>),
}

impl fmt::Display for ClientCaveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ClientCaveat::PairingNotModelled(list) => write!(
                f,
                ".{list} has more than 12 items and a repeated key. The order in which kubectl \
                 pairs them is not modelled: the server may keep other values, or refuse the \
                 patch."
            ),
            ClientCaveat::NoLastApplied => f.write_str(
                "The live object has no kubectl.kubernetes.io/last-applied-configuration \
                 annotation, so kubectl cannot tell which fields earlier configs had, and removes \
                 none. It adds the annotation now.",
            ),
            ClientCaveat::MigrationFailed(refusal) => write!(
                f,
                "The apply succeeded, but kubectl could not finish taking over the fields of \
                 client-side apply: {refusal}"
            ),
        }
    }
}
