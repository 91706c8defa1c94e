//! The `scheduling.k8s.io` group.

use super::Rules;
use super::rule::Rule::Text;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "PriorityClass",
    defaults: &[Text("preemptionPolicy", "PreemptLowerPriority")],
    generation: Some(&[]),
    ..Rules::USUAL
}];
