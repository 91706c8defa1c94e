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

pub(crate) use ca_bundle::ca_bundle_fault;
pub(super) use codec::CustomCodec;
pub(crate) use formats::is_known_format;
pub(crate) use invariants::check as check_invariants;
pub(super) use strategy::{Custom, CustomStatus};
pub(crate) use validate::validate as validate_value;
