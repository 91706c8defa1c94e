//! The rules for types that many kinds have.

pub(super) mod client_config;
pub(super) mod conditions;
pub(super) mod declarative;
pub(super) mod in_memory;
pub(super) mod ip;
pub(super) mod json;
pub(super) mod labels;
pub(super) mod lists;
pub(super) mod node_selector;
pub(super) mod percent;
pub(super) mod resources;
pub(super) mod signer;
