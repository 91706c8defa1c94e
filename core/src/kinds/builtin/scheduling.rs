//! The `scheduling.k8s.io` group.

use super::Rules;
use super::check::Check::{Frozen, Immutable};
use super::rule::Rule::Text;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "PriorityClass",
    defaults: &[Text("preemptionPolicy", "PreemptLowerPriority")],
    generation: Some(&[]),
    checks: &[
        Frozen("value", "may not be changed in an update."),
        Immutable("preemptionPolicy"),
    ],
    ..Rules::USUAL
}];
