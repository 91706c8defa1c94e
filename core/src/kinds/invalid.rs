//! The causes of a 422.

use std::fmt;

use crate::value::{GoValue, Location, Quoted, Str, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldError {
    /// The field as the server names it, which is not always where the value is.
    pub field: String,
    /// Where the value is, or would be, in the object that was validated.
    pub location: Location,
    pub reason: Reason,
    /// The value that the message shows, if it shows one.
    pub value: Option<Value>,
    pub detail: String,
    pub nature: Nature,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Required,
    Invalid,
    TypeInvalid,
    NotSupported,
    NotFound,
    Duplicate,
    Forbidden,
    TooLong,
    TooMany,
    Internal,
}

/// What kind of rule was broken, for explanations. The server does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Nature {
    #[default]
    Plain,
    Immutable,
    /// These values cannot stand together: the members of a union, or list items with one name.
    Clash(Vec<Location>),
    /// The value must be one of these.
    Choice(Vec<Value>),
    Rule(Box<BrokenRule>),
}

/// A CEL rule that does not hold, or has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BrokenRule {
    pub source: Str,
    /// Where `self` is.
    pub subject: Location,
    /// Which of that node's rules it is.
    pub index: usize,
    pub reads: Vec<Reading>,
}

/// A value that a rule names, if it is there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Reading {
    pub is_old: bool,
    /// From `self` or `oldSelf`.
    pub location: Location,
    pub value: Option<Value>,
}

impl FieldError {
    pub fn new(
        reason: Reason,
        location: Location,
        value: Option<Value>,
        detail: impl Into<String>,
    ) -> FieldError {
        let field = if location.is_empty() {
            "<nil>".into()
        } else {
            location.to_string()
        };
        FieldError {
            field,
            location,
            reason,
            value,
            detail: detail.into(),
            nature: Nature::Plain,
        }
    }

    pub fn required(location: Location, detail: impl Into<String>) -> FieldError {
        FieldError::new(Reason::Required, location, None, detail)
    }

    pub fn invalid(
        location: Location,
        value: impl Into<Value>,
        detail: impl Into<String>,
    ) -> FieldError {
        FieldError::new(Reason::Invalid, location, Some(value.into()), detail)
    }

    pub fn forbidden(location: Location, detail: impl Into<String>) -> FieldError {
        FieldError::new(Reason::Forbidden, location, None, detail)
    }

    pub fn duplicate(location: Location, value: Value, first: Location) -> FieldError {
        FieldError::new(Reason::Duplicate, location.clone(), Some(value), "")
            .of(Nature::Clash(vec![first, location]))
    }

    pub fn immutable(location: Location, value: &Value) -> FieldError {
        FieldError::invalid(location, value.clone(), "field is immutable").of(Nature::Immutable)
    }

    pub fn too_long(location: Location, max: i64) -> FieldError {
        FieldError::new(
            Reason::TooLong,
            location,
            None,
            match max {
                ..0 => "value is too long".into(),
                _ => format!("may not be more than {max} byte{}", plural(max)),
            },
        )
    }

    pub fn too_many(location: Location, count: i64, max: i64) -> FieldError {
        FieldError::new(
            Reason::TooMany,
            location,
            Some(count.into()),
            match max {
                ..0 => "has too many items".into(),
                _ => format!("must have at most {max} item{}", plural(max)),
            },
        )
    }

    pub fn not_supported(location: Location, value: &Value, supported: &[Value]) -> FieldError {
        let quoted = supported.iter().map(|one| {
            Quoted(&one.as_str().map_or_else(|| one.to_string(), str::to_owned)).to_string()
        });
        let detail = format!(
            "supported values: {}",
            quoted.collect::<Vec<_>>().join(", ")
        );
        FieldError::new(Reason::NotSupported, location, Some(value.clone()), detail)
            .of(Nature::Choice(supported.to_vec()))
    }

    pub fn of(self, nature: Nature) -> FieldError {
        FieldError { nature, ..self }
    }

    /// For a field that the server names otherwise than by its location.
    pub fn named(self, field: impl Into<String>) -> FieldError {
        FieldError {
            field: field.into(),
            ..self
        }
    }

    /// The message without the field's name.
    pub fn body(&self) -> String {
        let mut parts = vec![self.reason.words().1.to_owned()];
        parts.extend(self.value.iter().map(|value| match value {
            Value::String(text) => Quoted(text).to_string(),
            Value::Float(_) => GoValue(value).to_string(),
            _ => value.to_json(crate::value::Escaping::Html),
        }));
        parts.extend((!self.detail.is_empty()).then(|| self.detail.clone()));
        parts.join(": ")
    }
}

fn plural(count: i64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

impl Reason {
    /// The name in a `Status`, and the words in a message.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Reason::Required => ("FieldValueRequired", "Required value"),
            Reason::Invalid => ("FieldValueInvalid", "Invalid value"),
            Reason::TypeInvalid => ("FieldValueTypeInvalid", "Invalid value"),
            Reason::NotSupported => ("FieldValueNotSupported", "Unsupported value"),
            Reason::NotFound => ("FieldValueNotFound", "Not found"),
            Reason::Duplicate => ("FieldValueDuplicate", "Duplicate value"),
            Reason::Forbidden => ("FieldValueForbidden", "Forbidden"),
            Reason::TooLong => ("FieldValueTooLong", "Too long"),
            Reason::TooMany => ("FieldValueTooMany", "Too many"),
            Reason::Internal => ("InternalError", "Internal error"),
        }
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.field, self.body())
    }
}
