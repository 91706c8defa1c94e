//! The `discovery.k8s.io` group.

use super::Rules;
use super::rule::Rule::{In, Text};
use super::rule::edit;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "EndpointSlice",
    defaults: &[In("ports", &[Text("name", ""), Text("protocol", "TCP")])],
    on_create: |slice, _| drop_topology(slice),
    on_update: |slice, before| {
        if before.differs(slice, "endpoints") {
            // The generation is counted first, so a change that is then dropped still counts.
            let generation = slice["metadata"]["generation"]
                .as_i64()
                .unwrap_or(0)
                .saturating_add(1);
            slice.set_in(&["metadata", "generation"], generation);
            drop_topology(slice);
        }
    },
    generation: Some(&["addressType", "endpoints", "ports", "metadata.labels"]),
    ..Rules::USUAL
}];

fn drop_topology(slice: &mut Value) {
    edit(slice, "endpoints", &|endpoint| {
        drop(endpoint.remove("deprecatedTopology"))
    });
}
