//! Input that cannot be used.

use std::fmt;

use super::excerpt::Excerpt;
use super::input::InputName;
use crate::text::{Position, ReadError};

/// Input that cannot be read, is past a limit, or does not belong with the other inputs. No server
/// is asked about it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(optional_fields, rename = "InputFault")
)]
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
    /// Which of several inputs of that name it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// @internal
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Box<Excerpt>>,
}

/// The causes of an [`InputError`], besides those of a text that cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ErrorCode {
    BadOption,
    DifferentObjects,
    EmptyInput,
    InvalidLiveObject,
    InvalidManagedFields,
    InvalidRecord,
    InvalidScenario,
    InvalidSchema,
    KindNotInSchema,
    MissingIdentity,
    NewerVersion,
    NotASchema,
    NotAnObject,
    SeveralObjects,
    TooDeep,
    TooLarge,
    VersionNotInSchema,
    WrongInput,
}

impl InputError {
    pub(crate) fn new(code: ErrorCode, input: InputName, message: impl Into<String>) -> InputError {
        InputError::with_code(code.into(), input, message.into())
    }

    pub(crate) fn unreadable(input: InputName, error: &ReadError) -> InputError {
        InputError::with_code(error.code(), input, error.to_string()).at(error.position)
    }

    fn with_code(code: &str, input: InputName, message: String) -> InputError {
        InputError {
            code: code.into(),
            message,
            input,
            line: None,
            column: None,
            file: None,
            excerpt: None,
        }
    }

    pub(crate) fn at(self, position: Option<Position>) -> InputError {
        let (line, column) = position
            .map(|position| (position.line, position.column))
            .unzip();
        InputError {
            line,
            column,
            ..self
        }
    }

    pub(crate) fn position(&self) -> Option<Position> {
        self.line
            .zip(self.column)
            .map(|(line, column)| Position { line, column })
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.file.as_deref().unwrap_or(self.input.as_str()))?;
        if let Some((line, column)) = self.line.zip(self.column) {
            write!(f, ", line {line}, column {column}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for InputError {}
