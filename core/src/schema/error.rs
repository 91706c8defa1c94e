//! Why a document cannot be used as a schema.

use std::fmt;

use crate::value::{Location, Quoted, Str, Trail, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SchemaError {
    pub location: Location,
    pub fault: SchemaFault,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SchemaFault {
    NotAnObject,
    Missing(&'static str),
    /// A keyword's value, and what it should be.
    Unsupported(Value, &'static str),
    UnknownType(Str),
}

impl SchemaFault {
    pub(super) fn at(self, trail: &Trail) -> SchemaError {
        SchemaError {
            location: trail.location(),
            fault: self,
        }
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.location.is_empty() {
            f.write_str("the schema")
        } else {
            self.location.fmt(f)
        }?;
        match &self.fault {
            SchemaFault::NotAnObject => f.write_str(" must be an object that describes a type"),
            SchemaFault::Missing(keyword) => write!(f, " needs `{keyword}`"),
            SchemaFault::Unsupported(found, expected) => {
                write!(f, " is {found}, and must be {expected}")
            }
            SchemaFault::UnknownType(name) => write!(
                f,
                " refers to the type {}, which is not defined",
                Quoted(name)
            ),
        }
    }
}
