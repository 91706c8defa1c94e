//! Pods, and the pod specs that workloads hold.

mod gated;
mod kind;
mod resources;
mod spec;

#[cfg(test)]
pub(super) use gated::GATED;
pub(super) use gated::drop_gated;
pub(super) use kind::POD;
pub(crate) use resources::container_total;
pub(super) use spec::{TEMPLATE, drop_init_annotations};
