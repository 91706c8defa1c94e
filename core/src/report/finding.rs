//! Findings and changes as callers see them, with codes and paths as text.

use serde::{Deserialize, Serialize};

use crate::explain::{self, Effect, Fix, Severity};
use crate::manifests::{Excerpt, InputName};
use crate::ownership::Owner;
use crate::text::Span;
use crate::value::Value;

/// Something that went wrong or may surprise, in plain words. `docs/findings.md` lists the codes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `conflict`.
    pub code: String,
    /// How much it matters.
    pub severity: Severity,
    /// What happened, why, and what to do.
    pub message: String,
    /// In an audit, the object that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub object: Option<Box<ObjectName>>,
    /// The field, as the server writes paths.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The input at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<InputName>,
    /// Which of several inputs of that name it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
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
    /// @internal
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Box<Excerpt>>,
    /// @internal All the fields that it is about, if several. With no path, the objects.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub covers: Vec<String>,
    /// Other places that take part, such as the first of two duplicates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub related: Vec<Place>,
    /// Who holds the field.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub owners: Vec<Owner>,
    /// The value that the object has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub current: Option<Value>,
    /// The value that the write asks for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wanted: Option<Value>,
    /// Stable names for what is not obvious about a conflict, such as `normalized` or `atomic`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub causes: Vec<String>,
    /// Ways out, each of which has been tried. The likeliest comes first.
    pub fixes: Vec<Fix>,
}

/// Which object something is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectName {
    /// As the input has it.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// None for an object that names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
}

impl ObjectName {
    pub(crate) fn of(object: &Value) -> ObjectName {
        ObjectName {
            api_version: object["apiVersion"].text().into(),
            kind: object["kind"].text().into(),
            namespace: object["metadata"]["namespace"].as_str().map(Into::into),
            name: object["metadata"]["name"].text().into(),
        }
    }
}

/// A stretch of an input's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(optional_fields, rename = "Related")
)]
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
    /// Which of several inputs of that name it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// @internal
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Box<Excerpt>>,
}

/// What a write does to one field or its owners, or leaves undone, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    /// The field, as the server writes paths.
    pub path: String,
    /// What happens. Later releases may add more.
    #[cfg_attr(
        feature = "typescript",
        ts(
            type = r#""added" | "changed" | "removed" | "reset" | "taken-over" | "shared" | "kept" | (string & {})"#
        )
    )]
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

pub(super) fn word(name: impl Into<&'static str>) -> String {
    name.into().to_owned()
}

impl Finding {
    pub(crate) fn of(finding: explain::Finding) -> Finding {
        let explain::Finding {
            code,
            severity,
            message,
            about,
            covers: _,
            spot,
            related,
            owners,
            current,
            wanted,
            causes,
            fixes,
        } = finding;
        let span = spot.and_then(|(_, span)| span);
        let (line, column) = span
            .map(|span| (span.start.line, span.start.column))
            .unzip();
        let (end_line, end_column) = span.map(|span| (span.end.line, span.end.column)).unzip();
        Finding {
            path: about.map(|about| about.to_string()),
            input: spot.map(|(input, _)| input),
            line,
            column,
            end_line,
            end_column,
            related: related
                .into_iter()
                .map(|(message, input, span)| Place::new(message, input, span))
                .collect(),
            owners,
            current,
            wanted,
            causes: causes.into_iter().map(word).collect(),
            fixes,
            ..Finding::plain(word(code), severity, message)
        }
    }

    pub(crate) fn plain(code: String, severity: Severity, message: String) -> Finding {
        Finding {
            code,
            severity,
            message,
            object: None,
            path: None,
            input: None,
            file: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
            excerpt: None,
            covers: Vec::new(),
            related: Vec::new(),
            owners: Vec::new(),
            current: None,
            wanted: None,
            causes: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub(crate) fn all(findings: Vec<explain::Finding>) -> Vec<Finding> {
        findings.into_iter().map(Finding::of).collect()
    }
}

impl Place {
    pub(crate) fn new(message: &str, input: InputName, Span { start, end }: Span) -> Place {
        Place {
            message: message.into(),
            input,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            file: None,
            excerpt: None,
        }
    }
}

impl Change {
    pub(crate) fn of(change: explain::Change) -> Change {
        let explain::Change {
            path,
            effect,
            reason,
            message,
            before,
            after,
            owners_before,
            owners_after,
        } = change;
        Change {
            path: path.to_string(),
            effect,
            reason: word(reason),
            message,
            before,
            after,
            owners_before,
            owners_after,
        }
    }
}
