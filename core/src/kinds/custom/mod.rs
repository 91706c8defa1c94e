//! What the server does to a custom resource: prune it and default it by its CRD.

mod ca_bundle;
mod codec;
mod defaults;
mod prune;
mod strategy;

pub(crate) use ca_bundle::ca_bundle_fault;
pub(super) use codec::CustomCodec;
pub(super) use strategy::{Custom, CustomStatus};
