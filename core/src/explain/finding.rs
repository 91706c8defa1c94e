//! What an explanation is made of.

use serde::{Deserialize, Serialize};

use crate::manifests::{Input, InputError, InputName, Schema};
use crate::ownership::Owner;
use crate::request::{Method, Request, WriteOptions};
use crate::text::Span;
use crate::value::Value;

/// Something that went wrong or may surprise, in plain words. `docs/findings.md` lists the codes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `conflict`.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// What happened, why, and what to do.
    pub message: String,
    /// The field, as the server writes paths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The input at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<InputName>,
    /// Where the fault starts, from 1, if the input was text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// From 1, in UTF-16 units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// The line on which the fault ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    /// The column just after the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    /// Other places that take part, such as the first of two duplicates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Place>,
    /// Who holds the field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<Owner>,
    /// The value that the object has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current: Option<Value>,
    /// The value that the write asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wanted: Option<Value>,
    /// Stable names for what is not obvious about a conflict, such as `normalized` or `atomic`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    /// Ways out, each of which has been tried. The likeliest comes first.
    pub fixes: Vec<Fix>,
}

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The write is refused, or the schema cannot work.
    Error,
    /// The write does something that its writer is unlikely to want, or the answer may not be the server's.
    Warning,
    /// Worth knowing.
    Note,
}

/// A stretch of an input's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Place {
    /// What is there.
    pub message: String,
    /// The input.
    pub input: InputName,
    /// From 1.
    pub line: usize,
    /// From 1, in UTF-16 units.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just after it.
    pub end_column: usize,
}

/// A change to a request after which its [`Finding`] is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// What the fix does, short enough for a button.
    pub title: String,
    /// What to change in the request.
    pub request: Amendment,
    /// For a repair of the live object, the shell command that makes it on the cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

/// The members of a [`Request`] that a [`Fix`] replaces. Text inputs are edited in place, and stay text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Amendment {
    /// The body of an apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Input>,
    /// The body of a create, update or replace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Input>,
    /// The body of a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<Input>,
    /// The live object after the fix's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Input>,
    /// All the schema's inputs, one of them mended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Vec<Input>>,
    /// Whether to force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// The manager's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    /// Another type of patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
}

impl Fix {
    /// The request to retry.
    pub fn amend(&self, request: &Request) -> Result<Request, InputError> {
        let Amendment { config, object, patch, live, schema, force, manager, method } = self.request.clone();
        let request = request.clone();
        Ok(Request {
            method: method.unwrap_or(request.method),
            body: config.or(object).or(patch).unwrap_or(request.body),
            live: live.or(request.live),
            schema: schema.map(Schema::load).transpose()?.or(request.schema),
            options: WriteOptions {
                force: force.unwrap_or(request.options.force),
                manager: manager.or(request.options.manager),
                ..request.options
            },
            ..request
        })
    }
}

impl Finding {
    pub(crate) fn new(code: &str, severity: Severity, message: impl Into<String>) -> Finding {
        Finding {
            code: code.into(),
            severity,
            message: message.into(),
            path: None,
            input: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
            related: Vec::new(),
            owners: Vec::new(),
            current: None,
            wanted: None,
            causes: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub(crate) fn error(code: &str, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Error, message)
    }

    pub(crate) fn warning(code: &str, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Warning, message)
    }

    pub(crate) fn note(code: &str, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Note, message)
    }

    pub(crate) fn about(self, path: &dyn std::fmt::Display) -> Finding {
        Finding { path: Some(path.to_string()).filter(|path| !path.is_empty()), ..self }
    }

    pub(crate) fn at(self, (input, span): (InputName, Option<Span>)) -> Finding {
        let (line, column) = span.map(|span| (span.start.line, span.start.column)).unzip();
        let (end_line, end_column) = span.map(|span| (span.end.line, span.end.column)).unzip();
        Finding { input: Some(input), line, column, end_line, end_column, ..self }
    }

    pub(crate) fn see(mut self, message: &str, (input, span): (InputName, Option<Span>)) -> Finding {
        self.related.reserve_exact(usize::from(span.is_some()));
        self.related.extend(span.map(|Span { start, end }| Place {
            message: message.into(),
            input,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }));
        self
    }
}

/// What a write does to one field or its owners, or leaves undone, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// The field, as the server writes paths.
    pub path: String,
    /// What happens.
    pub effect: Effect,
    /// A stable name for why, such as `pruned`. `docs/findings.md` lists them.
    pub reason: String,
    /// Both, in plain words.
    pub message: String,
    /// The value before, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// The value after, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
    /// Who owned the field.
    pub owners_before: Vec<Owner>,
    /// Who owns it now.
    pub owners_after: Vec<Owner>,
}

/// What a write does to a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// It is new.
    Added,
    /// It has another value.
    Changed,
    /// It is gone.
    Removed,
    /// It was removed, and its default took its place.
    Reset,
    /// The writer now owns it, and its earlier owners do not.
    TakenOver,
    /// The writer now owns it too, at the value that it had.
    Shared,
    /// The config no longer has it, and it stays all the same.
    Kept,
}
