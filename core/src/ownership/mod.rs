//! The field manager: who owns what after an apply or an update, what an apply prunes, and what
//! conflicts.
//!
//! Objects reach this module without their `metadata.managedFields`, which travel beside them as
//! [`Managers`].

mod apply;
mod cap;
mod conflict;
mod error;
mod index;
mod last_applied;
mod managers;
mod prune;
mod sketch;
mod transfer;
mod update;

pub(crate) use apply::ApplyTrace;
pub(crate) use cap::ANCIENT_CHANGES;
pub(crate) use conflict::Conflicts;
pub(crate) use error::{ManagerError, Named, Role, VersionError};
pub(crate) use index::{OwnerIndex, missing_from};
pub(crate) use last_applied::{
    KUBECTL, LAST_APPLIED, MAX_ANNOTATION_BYTES, annotation_bytes, as_texts, last_applied_text,
};
pub(crate) use managers::{Entry, EntryError, Managers};
pub use managers::{Operation, Owner};
pub(crate) use sketch::{UNKNOWN, is_sketch, sketch};
pub(crate) use transfer::NEVER_OWNED;

use crate::fieldset::FieldSet;
use crate::typed::Typed;
use crate::value::{Time, Value};

/// The owner of whatever an object held when it was first applied to, if nothing was tracked until
/// then.
pub(crate) const BEFORE_FIRST_APPLY: &str = "before-first-apply";

/// What the field manager needs to know of a kind. Each owner's fields are paths in the version
/// that it wrote in.
pub(crate) trait Converter {
    /// The object in another API version, or `None` if the server has no such version and drops its
    /// owners.
    fn convert(&self, object: &Value, api_version: &str)
    -> Result<Option<Typed<'_>>, VersionError>;

    /// The fields that the endpoint resets, and that its writers therefore never own.
    fn reset_fields(&self, api_version: &str, subresource: &str) -> FieldSet;

    /// The atomic fields that count as changed once the object has been to that version and back.
    fn rewritten_by(&self, api_version: &str, object: &Value) -> FieldSet;

    /// An object of the kind with nothing set.
    fn empty(&self) -> Value;
}

/// The field manager of one endpoint, at one moment.
pub(crate) struct FieldManager<'a> {
    pub converter: &'a dyn Converter,
    pub ty: crate::schema::TypeRef<'a>,
    pub api_version: &'a str,
    /// Empty for the main resource.
    pub subresource: &'a str,
    pub now: Time,
}

impl<'a> FieldManager<'a> {
    fn owner(&self, manager: &str, operation: Operation) -> Owner {
        Owner {
            manager: if manager.is_empty() {
                "unknown"
            } else {
                manager
            }
            .into(),
            operation,
            api_version: self.api_version.into(),
            subresource: self.subresource.into(),
            time: None,
        }
    }

    fn typed(&self, value: &Value) -> Typed<'a> {
        Typed {
            value: value.clone(),
            ty: self.ty,
        }
    }

    /// An object that is in version `from`, in version `to`.
    fn convert(
        &self,
        object: &Typed<'a>,
        from: &str,
        to: &str,
    ) -> Result<Option<Typed<'a>>, VersionError> {
        if from == to {
            Ok(Some(object.clone()))
        } else {
            self.converter.convert(&object.value, to)
        }
    }
}
