//! The `storage.k8s.io` group.

use super::Rules;
use super::check::Check::{Frozen, Immutable, Required, Update};
use super::check::place;
use super::rule::Rule::Text;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "StorageClass",
    defaults: &[Text("reclaimPolicy", "Delete"), Text("volumeBindingMode", "Immediate")],
    checks: &[
        Required("provisioner", ""),
        Update(|report, new, before| {
            if before.differs_in_memory(new, "parameters") {
                report.frozen(place("parameters"), "parameters", "updates to parameters are forbidden.");
            }
        }),
        Frozen("provisioner", "updates to provisioner are forbidden."),
        Frozen("reclaimPolicy", "updates to reclaimPolicy are forbidden."),
        Immutable("volumeBindingMode"),
    ],
    ..Rules::USUAL
}];
