//! Why a value does not fit its Go type.

use std::fmt;

use super::quantity::QuantityError;
use crate::value::{Location, Quoted, Step, Str, TimeError, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DecodeError {
    pub location: Location,
    pub fault: DecodeFault,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DecodeFault {
    /// A value, and the Go type of the field that it was meant for.
    Field(Value, &'static str),
    /// The same, inside a type that reads its own JSON, such as a time.
    Custom(Value, &'static str),
    /// A fraction where an apply needs this integer type.
    Fraction(&'static str),
    Quantity(QuantityError),
    Time(TimeError),
    Duration(Str),
    Base64(usize),
    /// A CRD's `additionalProperties` or `additionalItems`.
    NoSchemaOrFlag,
    /// An embedded resource's `apiVersion` or `kind`.
    NotAString(Value),
}

fn json_kind(value: &Value, target: &str) -> String {
    match value {
        Value::Int(_) | Value::Float(_) if target.starts_with("int") => format!("number {value}"),
        Value::Int(_) => "number".into(),
        Value::Bool(_) => "bool".into(),
        _ => value.type_name().into(),
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fault {
            DecodeFault::Field(value, target) => {
                let keys = Location(
                    self.location
                        .iter()
                        .filter(|step| matches!(step, Step::Key(_)))
                        .cloned()
                        .collect(),
                );
                write!(
                    f,
                    "json: cannot unmarshal {} into Go struct field {keys} of type {target}",
                    json_kind(value, target)
                )
            }
            DecodeFault::Custom(value, target) => {
                write!(
                    f,
                    "json: cannot unmarshal {} into Go value of type {target}",
                    json_kind(value, target)
                )
            }
            DecodeFault::Fraction(target) => write!(f, "cannot convert float64 to {target}"),
            DecodeFault::Quantity(error) => error.fmt(f),
            DecodeFault::Time(error) => error.fmt(f),
            DecodeFault::Duration(text) => write!(f, "time: invalid duration {}", Quoted(text)),
            DecodeFault::Base64(at) => write!(f, "illegal base64 data at input byte {at}"),
            DecodeFault::NoSchemaOrFlag => f.write_str("boolean or JSON schema expected"),
            DecodeFault::NotAString(value) => write!(
                f,
                "{}: Invalid value: {value}: must be a string",
                self.location
            ),
        }
    }
}
