//! Why a text could not be read.

use std::fmt;

use super::MAX_BYTES;
use super::load::{MAX_ALIAS_BYTES, MAX_ALIAS_NODES};
use super::position::{LineIndex, Position};
use crate::value::{MAX_DEPTH, Quoted, Str};

/// Text that could not be read. `Display` gives the cause and the remedy, without the position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReadError {
    pub kind: ReadErrorKind,
    pub position: Option<Position>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReadErrorKind {
    TooLarge,
    TooDeep,
    AliasBudget,
    /// The name of the encoding that the bytes break.
    BadEncoding(&'static str),
    ControlCharacter(char),
    DescribeOutput,
    TableOutput,
    UnrenderedTemplate,
    /// The character that stands where only spaces may.
    BadIndentation(char),
    Syntax {
        format: &'static str,
        problem: String,
        remedy: &'static str,
    },
    UnknownAnchor(Str),
    RecursiveAnchor(Str),
    /// What the key is, such as `null`.
    BadKey(&'static str),
    BadMerge,
    /// The tag that the scalar does not fit, without `!!`.
    BadTag(&'static str),
    NotFinite(Str),
}

impl ReadError {
    /// A name for the cause that programs may rely on.
    pub fn code(&self) -> &'static str {
        match self.kind {
            ReadErrorKind::TooLarge => "too-large",
            ReadErrorKind::TooDeep => "too-deep",
            ReadErrorKind::AliasBudget => "alias-budget",
            ReadErrorKind::BadEncoding(_) => "bad-encoding",
            ReadErrorKind::ControlCharacter(_) => "control-character",
            ReadErrorKind::DescribeOutput => "describe-output",
            ReadErrorKind::TableOutput => "table-output",
            ReadErrorKind::UnrenderedTemplate => "unrendered-template",
            ReadErrorKind::BadIndentation(_) => "bad-indentation",
            ReadErrorKind::Syntax { .. } => "syntax-error",
            ReadErrorKind::UnknownAnchor(_) | ReadErrorKind::RecursiveAnchor(_) => "bad-alias",
            ReadErrorKind::BadKey(_) => "bad-key",
            ReadErrorKind::BadMerge => "bad-merge",
            ReadErrorKind::BadTag(_) => "bad-tag",
            ReadErrorKind::NotFinite(_) => "bad-number",
        }
    }
}

impl From<ReadErrorKind> for ReadError {
    fn from(kind: ReadErrorKind) -> ReadError {
        ReadError {
            kind,
            position: None,
        }
    }
}

impl std::error::Error for ReadError {}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ReadErrorKind::*;
        const GET: &str =
            "Paste the output of `kubectl get KIND NAME -o yaml --show-managed-fields` instead.";
        match &self.kind {
            TooLarge => write!(
                f,
                "The text is larger than {} MiB. Keep only the objects you need.",
                MAX_BYTES >> 20
            ),
            TooDeep => write!(
                f,
                "Lists and maps are nested more than {MAX_DEPTH} levels deep. Flatten the value."
            ),
            AliasBudget => write!(
                f,
                "YAML aliases expand to too much: the limits are {MAX_ALIAS_NODES} values, {} \
                 MiB, and 99% of a document. Use fewer aliases, above all inside anchored values.",
                MAX_ALIAS_BYTES >> 20
            ),
            BadEncoding(name) => {
                write!(f, "The bytes are not valid {name}. Save the file as UTF-8.")
            }
            ControlCharacter('\u{1b}') => f.write_str(
                "YAML does not allow the control character U+001B, which starts a terminal colour \
                 code. Copy the output again with colours turned off.",
            ),
            ControlCharacter(character) => write!(
                f,
                "YAML does not allow the control character U+{0:04X}. Remove it, or write \
                 \\u{0:04X} inside double quotes.",
                u32::from(*character)
            ),
            DescribeOutput => {
                write!(
                    f,
                    "This is `kubectl describe` output, which is a summary and not the object. \
                     {GET}"
                )
            }
            TableOutput => write!(
                f,
                "This is a `kubectl get` table, which is a summary and not the object. {GET}"
            ),
            UnrenderedTemplate => f.write_str(
                "This is an unrendered template: `{{ … }}` has not been filled in. Render it \
                 first, for example with `helm template`, or put the value in quotes if the \
                 braces are meant as text.",
            ),
            BadIndentation('\t') => f.write_str(
                "A tab is used as indentation, which YAML forbids. Replace tabs with spaces.",
            ),
            BadIndentation(character) => write!(
                f,
                "{} (U+{:04X}) are used as indentation, as happens in text copied from a web page \
                 or a chat. Replace them with ordinary spaces.",
                if matches!(character, '\u{a0}' | '\u{2007}' | '\u{202f}') {
                    "No-break spaces"
                } else {
                    "Typographic spaces"
                },
                u32::from(*character)
            ),
            Syntax {
                format,
                problem,
                remedy,
            } => write!(f, "{format} syntax error: {problem}. {remedy}"),
            UnknownAnchor(name) => write!(
                f,
                "The alias *{name} has no anchor &{name} before it in its document. Add the \
                 anchor, or put the value in quotes if it is text."
            ),
            RecursiveAnchor(name) => write!(
                f,
                "The alias *{name} is inside the value it refers to. Remove the alias."
            ),
            BadKey(what) => write!(f, "A key cannot be {what}. Put it in quotes if it is text."),
            BadMerge => f.write_str(
                "The merge key `<<` takes a map or a list of maps. Give it one, or write \"<<\" \
                 for an ordinary key.",
            ),
            BadTag(tag) => write!(
                f,
                "The value does not fit its tag !!{tag}. Correct the value or remove the tag."
            ),
            NotFinite(text) => write!(
                f,
                "YAML reads {text} as a number that JSON, and so Kubernetes, cannot hold. Write \
                 {} if it is text.",
                Quoted(text)
            ),
        }
    }
}

/// An error at a byte offset, before anybody has counted lines.
pub(super) struct OffsetError {
    pub kind: ReadErrorKind,
    pub offset: usize,
}

impl ReadErrorKind {
    pub(super) fn at(self, offset: usize) -> OffsetError {
        OffsetError { kind: self, offset }
    }

    pub(super) fn is_limit(&self) -> bool {
        matches!(self, ReadErrorKind::TooDeep | ReadErrorKind::AliasBudget)
    }
}

impl OffsetError {
    pub fn in_text(self, text: &str) -> ReadError {
        let before = text.get(..self.offset).unwrap_or(text);
        ReadError {
            kind: self.kind,
            position: Some(LineIndex::new(before).position(self.offset)),
        }
    }
}
