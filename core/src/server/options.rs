//! A request's verb and query parameters.

use super::{Refusal, Target, Write};
use crate::kinds::{FieldError, Kind};
use crate::validation::validate_manager;
use crate::value::{Location, Trail, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Apply,
    Create,
    Update,
    Patch(PatchType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PatchType {
    Merge,
    Json,
    Strategic,
}

/// A part of an object that has its own endpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Subresource {
    /// Writes `status` and nothing else.
    Status,
    /// Writes the number of replicas. The body is an `autoscaling/v1` `Scale`.
    Scale,
}

impl Subresource {
    /// `status` or `scale`.
    pub fn as_str(self) -> &'static str {
        match self {
            Subresource::Status => "status",
            Subresource::Scale => "scale",
        }
    }
}

/// What the server does about unknown and duplicate fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldValidation {
    /// Drops them in silence.
    Ignore,
    /// Drops them with a warning.
    #[default]
    Warn,
    /// Refuses the request.
    Strict,
    /// Any other word, which the server refuses.
    Unsupported(String),
}

impl FieldValidation {
    /// The word in the URL.
    pub fn as_str(&self) -> &str {
        match self {
            FieldValidation::Ignore => "Ignore",
            FieldValidation::Warn => "Warn",
            FieldValidation::Strict => "Strict",
            FieldValidation::Unsupported(word) => word,
        }
    }
}

impl From<&str> for FieldValidation {
    fn from(word: &str) -> FieldValidation {
        match word {
            "Ignore" => FieldValidation::Ignore,
            "" | "Warn" => FieldValidation::Warn,
            "Strict" => FieldValidation::Strict,
            other => FieldValidation::Unsupported(other.to_owned()),
        }
    }
}

pub(super) fn validate(write: &Write, kind: &Kind) -> Result<(), Refusal> {
    if write.verb == Verb::Patch(PatchType::Strategic) && !kind.is_builtin() {
        return Err(Refusal::StrategicPatchOfCustomResource);
    }
    let mut errors = Vec::new();
    let at = |name| Location::of_keys(&[name]);
    match write.verb {
        Verb::Apply if write.manager.is_empty() => errors.push(FieldError::required(
            at("fieldManager"),
            "is required for apply patch",
        )),
        Verb::Patch(_) if write.force => errors.push(FieldError::forbidden(
            at("force"),
            "may not be specified for non-apply patch",
        )),
        _ => {}
    }
    validate_manager(
        &write.manager,
        &Trail::Root.key("fieldManager"),
        &mut errors,
    );
    if let FieldValidation::Unsupported(word) = &write.field_validation {
        let supported = ["", "Ignore", "Strict", "Warn"].map(Value::from);
        errors.push(FieldError::not_supported(
            at("fieldValidation"),
            &word.as_str().into(),
            &supported,
        ));
    }
    let options = match write.verb {
        Verb::Create => "CreateOptions",
        Verb::Update => "UpdateOptions",
        Verb::Apply | Verb::Patch(_) => "PatchOptions",
    };
    let target = Target {
        group: "meta.k8s.io".into(),
        kind: options.into(),
        name: String::new(),
    };
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Refusal::InvalidOptions(target, errors))
    }
}
