//! The answers that hold whole objects, in the shape in which JavaScript gets them.
//!
//! An object crosses as text, which is twice as fast as building it member by member.

use serde::{Deserialize, Serialize};

use super::comparison::{Comparison, Difference};
use super::finding::{Change, Finding};
use super::outcome::{Caveat, Outcome};
use crate::release::Release;
use crate::request::Method;
use crate::server::{Status, WriteEffect};
use crate::text::to_yaml;
use crate::value::{Escaping, Value};

/// How an object is written as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TextFormat"))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// On one line.
    Json,
    /// As kubectl prints it.
    Yaml,
}

impl Format {
    /// The text of a value.
    pub fn write(self, value: &Value) -> String {
        match self {
            Format::Json => value.to_json(Escaping::Minimal),
            Format::Yaml => to_yaml(value),
        }
    }
}

/// An [`Outcome`], which has either `text` or `status`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct OutcomeReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    /// What happens to the object as a whole.
    effect: WriteEffect,
    /// The minor release that this is the answer of, such as `1.34`.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    kubernetes: Release,
    /// The server's own warnings, and then the message of each caveat.
    warnings: Vec<String>,
    /// What the server does not say: above all, each point on which this answer may differ from
    /// its own.
    caveats: Vec<Caveat>,
    /// With `explain`: what the write changes, or would have changed had it not been refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Change>>,
    /// The `before` and `after` of each change, as a JSON list of pairs. The changes themselves
    /// have `null` for those that there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<String>,
    /// With `explain`: what went wrong or may surprise, the gravest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
}

impl OutcomeReport {
    /// It has changes and findings, even if none, only if the request was `explained`.
    pub fn new(outcome: Outcome, format: Format, explained: bool) -> OutcomeReport {
        let Outcome {
            result,
            effect,
            kubernetes,
            warnings,
            caveats,
            mut changes,
            findings,
        } = outcome;
        let take =
            |value: &mut Option<Value>| value.as_mut().map(std::mem::take).unwrap_or_default();
        let pair = |one: &mut Change| vec![take(&mut one.before), take(&mut one.after)].into();
        let values = Value::list(changes.iter_mut().map(pair));
        OutcomeReport {
            text: result.as_ref().ok().map(|object| format.write(object)),
            status: result.err(),
            effect,
            kubernetes,
            warnings,
            caveats,
            changes: explained.then_some(changes),
            values: explained.then(|| Format::Json.write(&values)),
            findings: explained.then_some(findings),
        }
    }
}

/// A [`Comparison`].
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ComparisonReport {
    outcomes: Vec<(Method, OutcomeReport)>,
    differences: Vec<Difference>,
}

impl ComparisonReport {
    /// See [`OutcomeReport::new`].
    pub fn new(
        Comparison {
            outcomes,
            differences,
        }: Comparison,
        format: Format,
        explained: bool,
    ) -> ComparisonReport {
        let each = outcomes
            .into_iter()
            .map(|(method, outcome)| (method, OutcomeReport::new(outcome, format, explained)));
        ComparisonReport {
            outcomes: each.collect(),
            differences,
        }
    }
}
