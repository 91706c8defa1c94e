//! Why Flux gives up on an object, or leaves it alone.

use std::fmt;

use super::Policy;
use crate::clients::pointer::Pointer;

#[derive(Clone, Debug)]
pub(crate) enum FluxError {
    Unnamed,
    Repeated,
    Encrypted,
    NoNamespace,
    /// A definition or a class that is skipped and does not exist.
    NeverReady,
    /// Flux cleans up the object that it read, although it has just deleted it.
    CleanupOfDeleted,
    /// An ignored field has a live value, and the manifest no place for it.
    IgnoredPathMissing(Pointer),
}

/// Flux's own words, as far as they do not name the object.
impl fmt::Display for FluxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FluxError::Unnamed => {
                f.write_str("kustomize build failed: missing metadata.name in object")
            }
            FluxError::Repeated => f.write_str(
                "kustomize build failed: may not add resource with an already registered id",
            ),
            FluxError::Encrypted => f.write_str(
                "is SOPS encrypted, configuring decryption is required for this secret to be \
                 reconciled",
            ),
            FluxError::NoNamespace => f.write_str(
                "namespace not specified: the server could not find the requested resource",
            ),
            FluxError::NeverReady => {
                f.write_str("timeout waiting for the skipped object: status: 'NotFound'")
            }
            FluxError::CleanupOfDeleted => {
                f.write_str("metadata.managedFields cleanup failed: not found")
            }
            FluxError::IgnoredPathMissing(pointer) => {
                write!(
                    f,
                    "replace operation does not apply: doc is missing key: {pointer}: missing \
                     value"
                )
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FluxReason {
    Policy(Policy),
    /// The inventory has it, and its labels name another Kustomization or none.
    Disowned,
    /// Flux decrypts and applies it, which cannot be rehearsed.
    Encrypted,
}

impl fmt::Display for FluxReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FluxReason::Policy(policy) => write!(f, "it has `{policy}`"),
            FluxReason::Disowned => f.write_str("its labels do not name this Kustomization"),
            FluxReason::Encrypted => {
                f.write_str("it is encrypted with SOPS, so only the real run can")
            }
        }
    }
}
