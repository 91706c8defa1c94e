//! The `discovery.k8s.io` group.

use super::check::Check::{Immutable, Required, Unique};
use super::rule::Rule::{In, Text};
use super::rule::edit;
use super::{Rules, check::Check};
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "EndpointSlice",
    defaults: &[In("ports", &[Text("name", ""), Text("protocol", "TCP")])],
    on_create: |slice, _| drop_topology(slice),
    on_update: |slice, before| {
        if before.differs(slice, "endpoints") {
            drop_topology(slice);
        }
    },
    generation: Some(&["addressType", "endpoints", "ports", "metadata.labels"]),
    checks: &[
        Required("addressType", ""),
        Check::In("endpoints", &[Required("addresses", "must contain at least 1 address")]),
        Unique("ports", "name"),
        Immutable("addressType"),
    ],
    ..Rules::USUAL
}];

fn drop_topology(slice: &mut Value) {
    edit(slice, "endpoints", &|endpoint| drop(endpoint.remove("deprecatedTopology")));
}
