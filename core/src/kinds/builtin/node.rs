//! The `node.k8s.io` group.

use super::Rules;
use super::check::Check::Immutable;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "RuntimeClass",
    unconditional_update: false,
    create_on_update: true,
    checks: &[Immutable("handler")],
    ..Rules::USUAL
}];
