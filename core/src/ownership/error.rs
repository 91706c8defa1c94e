//! Why the field manager could not do its work, in the server's words.

use std::fmt;

use super::{Conflicts, EntryError};
use crate::schema::group_of;
use crate::typed::TypeErrors;
use crate::value::{Str, Value};

#[derive(Clone, Debug)]
pub(crate) enum ManagerError {
    Conflicts(Conflicts),
    /// An object does not fit the schema. `object` is there to be named.
    Untypable {
        role: Role,
        object: Value,
        errors: TypeErrors,
    },
    /// The object could not be put into an owner's version. The text is the server's name for the
    /// step that failed.
    Version(String, VersionError),
    /// Pruning took a list item's key and left the item.
    LostKey(TypeErrors),
    Undecodable(EntryError),
    /// An apply to an untracked object could not hand its fields to `before-first-apply`.
    Untracked(Box<ManagerError>),
    /// An update could not be recorded in the object's managedFields.
    Unrecorded(Value, Box<ManagerError>),
}

/// Which object of which kind of write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Config,
    LiveInApply,
    NewInUpdate,
    LiveInUpdate,
}

#[derive(Clone, Debug)]
pub(crate) enum VersionError {
    /// The CRD no longer has this version.
    Removed(Str),
    Malformed(Str),
    /// Converted to this version, the object does not fit its schema.
    Untypable(Str, TypeErrors),
    /// On the way to this version, a value does not fit its Go type.
    Undecodable(Str),
}

impl ManagerError {
    /// The error under any that only add context.
    pub fn root(&self) -> &ManagerError {
        match self {
            ManagerError::Untracked(inner) | ManagerError::Unrecorded(_, inner) => inner.root(),
            other => other,
        }
    }
}

/// An object as the field manager's messages name it: `default/web; apps/v1, Kind=Deployment`.
pub(crate) struct Named<'a>(pub &'a Value);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (metadata, api_version) = (&self.0["metadata"], self.0["apiVersion"].text());
        let slash = if group_of(api_version).is_empty() {
            "/"
        } else {
            ""
        };
        let (namespace, name, kind) = (
            metadata["namespace"].text(),
            metadata["name"].text(),
            self.0["kind"].text(),
        );
        write!(f, "{namespace}/{name}; {slash}{api_version}, Kind={kind}")
    }
}

impl fmt::Display for ManagerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ManagerError::Conflicts(conflicts) => conflicts.fmt(f),
            ManagerError::Untypable {
                role,
                object,
                errors,
            } => {
                let (before, after) = match role {
                    Role::Config => ("create typed patch object", ""),
                    Role::LiveInApply => ("create typed live object", ""),
                    Role::NewInUpdate => ("convert new object", " to smd typed"),
                    Role::LiveInUpdate => ("convert live object", " to smd typed"),
                };
                write!(f, "failed to {before} ({}){after}: {errors}", Named(object))
            }
            ManagerError::Version(step, error) => write!(f, "{step}{error}"),
            ManagerError::LostKey(errors) => write!(f, "failed to compare objects: {errors}"),
            ManagerError::Undecodable(error) => {
                write!(f, "failed to decode managed fields: {error}")
            }
            ManagerError::Untracked(error) => {
                write!(f, "failed to create manager for existing fields: {error}")
            }
            ManagerError::Unrecorded(object, error) => {
                write!(
                    f,
                    "failed to update ManagedFields ({}): {error}",
                    Named(object)
                )
            }
        }
    }
}

impl fmt::Display for VersionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            VersionError::Removed(version) => write!(
                f,
                "request to convert CR to an invalid group/version: {version}"
            ),
            VersionError::Malformed(version) => {
                write!(f, "unexpected GroupVersion string: {version}")
            }
            VersionError::Untypable(_, errors) => errors.fmt(f),
            VersionError::Undecodable(_) => f.write_str("unable to convert unstructured object"),
        }
    }
}
