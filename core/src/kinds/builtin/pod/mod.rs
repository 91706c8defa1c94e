//! Pods, and the pod specs that workloads hold.

mod checks;
mod gated;
mod kind;
mod resources;
mod spec;

pub(super) use checks::{SPEC_CHECKS, check_spec_with_claims};
pub(super) use gated::drop_gated;
pub(super) use kind::POD;
pub(super) use spec::{TEMPLATE, drop_init_annotations};
#[cfg(test)]
pub(super) use {checks::CONTAINERS, gated::GATED};
