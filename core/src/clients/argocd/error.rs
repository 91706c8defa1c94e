//! Why Argo CD gives up on an object, or leaves it alone.

use std::fmt;

use crate::kinds::DecodeError;
use crate::patch::StrategicError;
use crate::value::Str;

#[derive(Clone, Debug)]
pub(crate) enum ArgoCdError {
    /// The key of an annotation whose value is not text, so that the tracking annotation cannot be
    /// added.
    Annotation(Str),
    /// Another application tracks the object, under `FailOnSharedResource=true`.
    Shared(Str),
    /// The live values of the ignored fields cannot be patched into the manifest.
    Ignored(StrategicError),
    /// A role or a binding does not fit its Go type.
    Rbac(DecodeError),
    ForceWithServerSide,
    /// Under `Prune=confirm`, the sync goes no further until someone confirms.
    Unconfirmed,
}

/// Argo CD's own words, as far as they do not name the object.
impl fmt::Display for ArgoCdError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArgoCdError::Annotation(key) => write!(
                f,
                "failed to set app instance tracking info on manifest: .metadata.annotations \
                 contains non-string value in the map under key \"{key}\""
            ),
            ArgoCdError::Shared(other) => write!(
                f,
                "Shared resource found: it is part of application {other} too"
            ),
            ArgoCdError::Ignored(error) => {
                write!(f, "Failed to normalize target resources: {}", error.fault)
            }
            ArgoCdError::Rbac(error) => write!(f, "error running kubectl auth reconcile: {error}"),
            ArgoCdError::Unconfirmed => f.write_str("waiting for pruning confirmation"),
            ArgoCdError::ForceWithServerSide => {
                f.write_str("error validating options: --force cannot be used with --server-side")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArgoCdReason {
    PruneDisabled,
    Untracked,
    /// A later manifest is for the same object.
    Repeated,
    Skip,
    /// A hook that has left the manifests.
    OldHook,
    /// A hook of another time than this sync.
    IdleHook,
}

impl fmt::Display for ArgoCdReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            ArgoCdReason::PruneDisabled => {
                "its sync options, or the application's, have `Prune=false`"
            }
            ArgoCdReason::Untracked => "this application does not track it",
            ArgoCdReason::Repeated => {
                "a later manifest is for the same object, and only the last counts"
            }
            ArgoCdReason::Skip => "it has `argocd.argoproj.io/hook: Skip`",
            ArgoCdReason::OldHook => "hooks are never pruned",
            ArgoCdReason::IdleHook => "it is a hook that this sync does not run",
        })
    }
}
