//! The `coordination.k8s.io` group.

use super::Rules;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "Lease",
    unconditional_update: false,
    create_on_update: true,
    gated: &["spec.strategy", "spec.preferredHolder"],
    ..Rules::USUAL
}];
