//! What a call returns.

use std::fmt::Write;

use fieldlens::{Change, Finding, InputError, Outcome, Status, to_yaml};
use serde::Serialize;

use crate::options::Options;

/// `{"value": …}` or a failure, on one line, and then any text.
pub struct Reply(pub String);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Failure {
    Input(InputError),
    Options(String),
    /// The schema has left the cache, and must be loaded again.
    Evicted(u64),
}

/// An outcome without its object.
#[derive(Serialize)]
pub struct Head<'a> {
    status: Option<&'a Status>,
    warnings: &'a [String],
    changes: Option<&'a [Change]>,
    findings: Option<&'a [Finding]>,
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Result<Reply, Failure> {
        Ok(Reply(format!("{{\"value\":{}}}\n", serde_json::to_string(value)?)))
    }

    pub fn text(text: &str) -> Reply {
        Reply(format!("{{}}\n{text}"))
    }

    pub fn outcome(outcome: &Outcome, options: &Options) -> Result<Reply, Failure> {
        Reply::outcomes(std::slice::from_ref(outcome), &(), options)
    }

    /// The value is `[heads, rest]`. The text has each accepted write's object, and a NUL, which no object holds, after it.
    pub fn outcomes(outcomes: &[Outcome], rest: &impl Serialize, options: &Options) -> Result<Reply, Failure> {
        let heads = outcomes.iter().map(|outcome| Head {
            status: outcome.result.as_ref().err(),
            warnings: &outcome.warnings,
            changes: options.explain.then_some(&outcome.changes),
            findings: options.explain.then_some(&outcome.findings),
        });
        let Reply(mut text) = Reply::json(&(heads.collect::<Vec<_>>(), rest))?;
        for object in outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok()) {
            let _ = if options.yaml { write!(text, "{}\0", to_yaml(object)) } else { write!(text, "{object}\0") };
        }
        Ok(Reply(text))
    }
}

impl Failure {
    pub fn into_reply(self) -> Reply {
        Reply(serde_json::to_string(&self).unwrap_or_default() + "\n")
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Failure::Input(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Failure {
        Failure::Options(error.to_string())
    }
}
