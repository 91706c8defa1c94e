//! The `node.k8s.io` group.

use super::Rules;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "RuntimeClass",
    unconditional_update: false,
    create_on_update: true,
    ..Rules::USUAL
}];
