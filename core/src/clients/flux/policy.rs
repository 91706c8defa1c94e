//! The annotations and labels by which one object departs from its Kustomization's settings.

use std::fmt;

use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    ReconcileDisabled,
    Ignore,
    IfNotPresent,
    Merge,
    Force,
    PruneDisabled,
}

impl Policy {
    pub fn key(self) -> &'static str {
        match self {
            Policy::ReconcileDisabled => "kustomize.toolkit.fluxcd.io/reconcile",
            Policy::Ignore | Policy::IfNotPresent | Policy::Merge => {
                "kustomize.toolkit.fluxcd.io/ssa"
            }
            Policy::Force => "kustomize.toolkit.fluxcd.io/force",
            Policy::PruneDisabled => "kustomize.toolkit.fluxcd.io/prune",
        }
    }

    pub fn value(self) -> &'static str {
        match self {
            Policy::ReconcileDisabled | Policy::PruneDisabled => "disabled",
            Policy::Ignore => "Ignore",
            Policy::IfNotPresent => "IfNotPresent",
            Policy::Merge => "Merge",
            Policy::Force => "enabled",
        }
    }

    /// A label counts as much as an annotation, and the value's case does not matter.
    pub fn is_on(self, object: &Value) -> bool {
        let has = |place: &str| {
            object["metadata"][place][self.key()]
                .text()
                .eq_ignore_ascii_case(self.value())
        };
        has("annotations") || has("labels")
    }

    /// Why an object is not applied. `live` is null if there is none.
    pub fn against_applying(manifest: &Value, live: &Value) -> Option<Policy> {
        let mut exclusions = [Policy::ReconcileDisabled, Policy::Ignore].into_iter();
        let exclusion = exclusions.find(|policy| policy.is_on(manifest) || policy.is_on(live));
        let is_present = !live.is_null() && Policy::IfNotPresent.is_on(manifest);
        exclusion.or(is_present.then_some(Policy::IfNotPresent))
    }

    /// Why an object is not deleted. Only the live object can say so, since it has no manifest any
    /// more.
    pub fn against_pruning(live: &Value) -> Option<Policy> {
        let exclusions = [
            Policy::PruneDisabled,
            Policy::ReconcileDisabled,
            Policy::Ignore,
        ];
        exclusions.into_iter().find(|policy| policy.is_on(live))
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.key(), self.value())
    }
}
