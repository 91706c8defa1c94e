//! `metav1.Status`: a refusal as the server sends it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Refusal, Target};
use crate::ownership::ManagerError;
use crate::patch::StrategicFault;

/// The API server's answer to a write that it refuses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Status {
    /// The HTTP status code.
    pub code: u16,
    /// `Conflict`, `Invalid`, `BadRequest` and so on. Empty for a 500.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub reason: String,
    /// The server's words.
    pub message: String,
    /// The object and the fields at fault, where the server names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<StatusDetails>,
}

/// What a [`Status`] is about. A member that the server leaves out is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct StatusDetails {
    /// The object's name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub name: String,
    /// Its API group.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub group: String,
    /// Its kind, or its resource's plural.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub kind: String,
    /// One for each conflict or invalid field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub causes: Vec<Cause>,
}

/// One conflict or invalid field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Cause {
    /// `FieldManagerConflict`, `FieldValueInvalid` and so on.
    pub reason: String,
    /// The server's words.
    pub message: String,
    /// The field, as the server writes it.
    pub field: String,
}

fn details(target: &Target, causes: Vec<Cause>) -> Option<StatusDetails> {
    let Target { name, group, kind } = target.clone();
    Some(StatusDetails {
        name,
        group,
        kind,
        causes,
    })
}

impl Refusal {
    pub fn to_status(&self) -> Status {
        let (code, reason, details) = match self {
            Refusal::FieldManager(ManagerError::Conflicts(conflicts)) => {
                let causes = conflicts.each().map(|(owner, path)| Cause {
                    reason: "FieldManagerConflict".into(),
                    message: format!("conflict with {owner}"),
                    field: path.to_string(),
                });
                (
                    409,
                    "Conflict",
                    details(&Target::default(), causes.collect()),
                )
            }
            Refusal::FieldManager(_)
            | Refusal::Unconvertible(..)
            | Refusal::Unreadable(_)
            | Refusal::MalformedResourceVersion(_)
            | Refusal::Unallocatable(_)
            | Refusal::ResourceVersionOnCreate => (500, "", None),
            Refusal::BadRequest(_) => (400, "BadRequest", None),
            Refusal::Denied(denial) if denial.is_internal() => {
                let cause = Cause {
                    reason: String::new(),
                    message: denial.error().detail.to_string(),
                    field: String::new(),
                };
                (
                    500,
                    "InternalError",
                    details(&Target::default(), vec![cause]),
                )
            }
            Refusal::Invalid(..)
            | Refusal::Denied(_)
            | Refusal::InvalidOptions(..)
            | Refusal::InvalidPatchResult(..)
            | Refusal::MissingResourceVersion(_) => {
                let (target, errors) = self.field_errors().unwrap_or_default();
                let causes = errors.iter().map(|error| Cause {
                    reason: error.reason.words().0.into(),
                    message: error.body(),
                    field: error.field.clone(),
                });
                (422, "Invalid", details(&target, causes.collect()))
            }
            Refusal::StaleResourceVersion(target) | Refusal::UidOfMissingObject(target, _) => {
                (409, "Conflict", details(target, Vec::new()))
            }
            Refusal::UidPrecondition { target, .. } => {
                (409, "Conflict", details(target, Vec::new()))
            }
            Refusal::NotFound(target) | Refusal::NoSuchSubresource(_, Some(target))
                if !target.name.is_empty() =>
            {
                (404, "NotFound", details(target, Vec::new()))
            }
            Refusal::NotFound(_) | Refusal::NoSuchSubresource(..) => {
                (404, "NotFound", Some(StatusDetails::default()))
            }
            Refusal::AlreadyExists { target, .. } => {
                (409, "AlreadyExists", details(target, Vec::new()))
            }
            Refusal::DefinitionTerminating(target) => {
                (403, "Forbidden", details(target, Vec::new()))
            }
            Refusal::StrategicPatchOfCustomResource => (415, "UnsupportedMediaType", None),
            Refusal::JsonPatch(_) => (422, "Invalid", Some(StatusDetails::default())),
            Refusal::TooManyOperations(_) => (413, "RequestEntityTooLarge", None),
            Refusal::StrategicPatch(error) => match error.fault {
                StrategicFault::RetainKeys
                | StrategicFault::MalformedDeletionList
                | StrategicFault::MalformedOrder => (400, "BadRequest", None),
                StrategicFault::ListOfLists => (422, "Invalid", Some(StatusDetails::default())),
                _ => (500, "", None),
            },
        };
        Status {
            code,
            reason: reason.into(),
            message: self.to_string(),
            details,
        }
    }
}

impl Status {
    pub(crate) fn new(code: u16, reason: &str, message: String) -> Status {
        Status {
            code,
            reason: reason.into(),
            message,
            details: None,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Status {}
