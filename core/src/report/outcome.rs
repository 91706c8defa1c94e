//! The answer to one write.

use serde::{Deserialize, Serialize};

use super::finding::{Change, Finding, word};
use crate::explain::{Code, Explained};
use crate::manifests::InputError;
use crate::release::Release;
use crate::request::Request;
use crate::server::{Status, WriteEffect};
use crate::value::Value;

/// What the API server would do with a [`Request`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The object as the server returns it, or the server's refusal.
    pub result: Result<Value, Status>,
    /// What happens to the object as a whole.
    pub effect: WriteEffect,
    /// The release that this is the answer of.
    pub kubernetes: Release,
    /// The server's own warnings, and then the message of each caveat.
    pub warnings: Vec<String>,
    /// What the server does not say: above all, each point on which this answer may differ from
    /// its own.
    pub caveats: Vec<Caveat>,
    /// What the write changes, or would have changed had it not been refused. Empty unless the
    /// request asks to explain.
    pub changes: Vec<Change>,
    /// What went wrong or may surprise, the gravest first. Empty unless the request asks to
    /// explain.
    pub findings: Vec<Finding>,
}

/// Something to know about an answer that is no warning of the server's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Caveat {
    /// A stable name, which is that of the finding that explains it.
    pub code: String,
    /// In plain words.
    pub message: String,
}

impl Caveat {
    pub(crate) fn new(code: Code, message: String) -> Caveat {
        Caveat {
            code: word(code),
            message,
        }
    }
}

impl Outcome {
    pub(crate) fn of(explained: Explained) -> Outcome {
        let Explained {
            release,
            result,
            effect,
            mut warnings,
            caveats,
            changes,
            findings,
        } = explained;
        warnings.extend(caveats.iter().map(|(_, message)| message.clone()));
        Outcome {
            result,
            effect,
            kubernetes: release,
            warnings,
            caveats: caveats
                .into_iter()
                .map(|(code, message)| Caveat::new(code, message))
                .collect(),
            changes: changes.into_iter().map(Change::of).collect(),
            findings: Finding::all(findings),
        }
    }
}

impl Request {
    /// Works out the server's answer. A refusal is an [`Outcome`] too; only input that cannot be
    /// used is an error.
    ///
    /// ```
    /// use fieldlens::{Method, Request};
    ///
    /// let config = |mode| format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: demo}}, data: {{mode: {mode}}}}}");
    /// let mut request = Request::new(Method::Apply, config("fast"));
    /// request.options.manager = Some("helm".into());
    /// let live = request.run()?.result?;
    ///
    /// let mut request = Request::new(Method::Apply, config("safe"));
    /// request.options.manager = Some("pulumi".into());
    /// request.live = Some(live.into());
    /// let refusal = request.run()?.result.unwrap_err();
    /// assert_eq!(refusal.message, r#"Apply failed with 1 conflict: conflict with "helm": .data.mode"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&self) -> Result<Outcome, InputError> {
        Explained::run(self).map(Outcome::of)
    }
}
