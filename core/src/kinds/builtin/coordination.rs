//! The `coordination.k8s.io` group.

use super::Rules;
use crate::release::Gate;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "Lease",
    unconditional_update: false,
    create_on_update: true,
    gated: &[
        (Gate::CoordinatedLeaderElection, &["spec.strategy"]),
        (Gate::CoordinatedLeaderElection, &["spec.preferredHolder"]),
    ],
    ..Rules::USUAL
}];
