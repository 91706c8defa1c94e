//! What the server does to a custom resource: prune it, default it and validate it against its CRD.

mod ca_bundle;
mod codec;
mod defaults;
mod formats;
mod invariants;
mod prune;
mod ratchet;
mod scale;
mod strategy;
mod validate;

pub(crate) use ca_bundle::is_bad_ca_bundle;
pub(super) use codec::CustomCodec;
pub(super) use strategy::{Custom, CustomStatus};
