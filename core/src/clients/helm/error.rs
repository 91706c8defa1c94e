//! What Helm refuses by itself. `Display` is its message.

use std::fmt;

use super::metadata::Mismatch;
use crate::cluster::ObjectKey;
use crate::kinds::DecodeError;
use crate::patch::StrategicError;
use crate::text::ReadError;
use crate::value::Str;

/// Why a deploy ends that no one object is to blame for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The last revision is still pending, as it stays when Helm is killed.
    Pending,
    /// No revision is one to upgrade from.
    NoDeployedRelease,
    /// The server refuses the Secret in which Helm records the release.
    RecordTooLarge,
    ForceWithoutApply,
    ReplaceWithApply,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Obstacle::Pending => "another operation (install/upgrade/rollback) is in progress",
            Obstacle::NoDeployedRelease => "has no deployed releases",
            Obstacle::RecordTooLarge => "data: Too long: may not be more than 1048576 bytes",
            Obstacle::ForceWithoutApply => "forceConflicts enabled when serverSideApply disabled",
            Obstacle::ReplaceWithApply => "cannot use server-side apply and force replace together",
        })
    }
}

/// Why Helm gives up on one object.
#[derive(Clone, Debug)]
pub(crate) enum HelmError {
    /// Helm decodes `metadata` itself before it sends anything.
    Metadata(DecodeError),
    /// The last release has the object in this API version, which the cluster does not serve.
    RemovedApi {
        kind: Str,
        version: Str,
    },
    /// It exists, is new to the release, and lacks Helm's metadata for that release.
    NotOwned(Box<ObjectKey>, Vec<Mismatch>),
    /// It has only a `generateName`, and the request needs a name.
    NoName,
    TwoNames,
    /// It came to exist during the run, so Helm 3 has no old manifest to patch from.
    NoOriginal(Box<ObjectKey>),
    /// The three-way patch cannot be worked out.
    NoPatch(StrategicError),
    /// The server cannot read Helm's JSON as YAML.
    UnreadableBody(ReadError),
}

impl fmt::Display for HelmError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HelmError::Metadata(error) => write!(f, "unable to decode: {error}"),
            HelmError::RemovedApi { kind, version } => write!(
                f,
                "unable to build kubernetes objects from current release manifest: no matches for \
                 kind \"{kind}\" in version \"{version}\""
            ),
            HelmError::NotOwned(key, mismatches) => {
                let ObjectKey {
                    kind,
                    name,
                    namespace,
                    ..
                } = key.as_ref();
                write!(
                    f,
                    "{kind} \"{name}\" in namespace \"{namespace}\" exists and cannot be imported "
                )?;
                f.write_str("into the current release: invalid ownership metadata")?;
                mismatches
                    .iter()
                    .try_for_each(|mismatch| write!(f, "; {mismatch}"))
            }
            HelmError::NoName => f.write_str("resource name may not be empty"),
            HelmError::TwoNames => {
                f.write_str("metadata.name and metadata.generateName cannot both be set")
            }
            HelmError::NoOriginal(key) => {
                write!(f, "no {} with the name \"{}\" found", key.kind, key.name)
            }
            HelmError::NoPatch(error) => write!(f, "failed to create patch: {}", error.fault),
            HelmError::UnreadableBody(error) => write!(f, "error decoding YAML: {error}"),
        }
    }
}
