//! What a scenario knows about a write that a lone request cannot say.

use crate::clients::Manner;
use crate::server::{PatchType, StaleCache};
use crate::value::{Str, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Whether the live object is an earlier write's result, so that nothing can have been lost in
    /// pasting it.
    pub is_live_exact: bool,
    /// The `resourceVersion` that the writer read. It goes into the parsed body, so places in the
    /// text stay true.
    pub read_version: Option<Str>,
    /// What the server's cache still holds, as it was stored.
    pub stale_cache: Option<StaleCache>,
}

impl History {
    pub(super) fn add_read_version(&self, body: &mut Value, manner: Manner) {
        let Some(version) = self.read_version.clone() else {
            return;
        };
        match body {
            Value::List(operations) if manner == Manner::Patch(PatchType::Json) => {
                let members = [
                    ("op", "replace".into()),
                    ("path", "/metadata/resourceVersion".into()),
                    ("value", version.into()),
                ];
                *body = Value::list(operations.iter().cloned().chain([Value::map(members)]));
            }
            Value::Map(_) => body.set_in(&["metadata", "resourceVersion"], version),
            _ => {}
        }
    }
}
