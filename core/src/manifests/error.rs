//! Input that cannot be used.

use std::fmt;

use super::InputName;
use crate::text::{Position, ReadError};

/// Input that cannot be read, is past a limit, or does not belong with the other inputs. No server is asked about it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct InputError {
    /// A stable name for the cause, such as `syntax-error`.
    pub code: String,
    /// The cause and the remedy, without the place.
    pub message: String,
    /// The input at fault.
    pub input: InputName,
    /// From 1, if the input was text and the fault has a place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// From 1, in UTF-16 units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
}

impl InputError {
    pub(crate) fn new(
        code: &str,
        input: InputName,
        position: Option<Position>,
        message: impl Into<String>,
    ) -> InputError {
        let (line, column) = position.map(|position| (position.line, position.column)).unzip();
        InputError { code: code.into(), message: message.into(), input, line, column }
    }

    pub(crate) fn unreadable(input: InputName, error: &ReadError) -> InputError {
        InputError::new(error.code(), input, error.position, error.to_string())
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.input.as_str())?;
        if let Some((line, column)) = self.line.zip(self.column) {
            write!(f, ", line {line}, column {column}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for InputError {}
