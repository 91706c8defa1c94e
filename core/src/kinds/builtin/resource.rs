//! The `resource.k8s.io` group.

use super::Rules;
use crate::release::Gate;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "DeviceClass",
    gated: &[(Gate::DRAExtendedResource, &["spec.extendedResourceName"])],
    ..Rules::COUNTED
}];
