//! Pods, and the pod specs that workloads hold.

mod checks;
mod kind;
mod resources;
mod spec;

pub(super) use checks::{SPEC_CHECKS, check_spec_with_claims};
pub(super) use kind::POD;
pub(super) use spec::{TEMPLATE, drop_gated};
#[cfg(test)]
pub(super) use {checks::CONTAINERS, spec::GATED};
