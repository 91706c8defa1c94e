//! What a call returns.

use std::io;

use fieldlens::{Change, Finding, InputError, Outcome, Status, to_yaml};
use serde::Serialize;

use crate::options::Options;

/// `{"value": …}` or a failure, as JSON, and any texts.
///
/// The JSON is kept in pieces, which fit the gaps that a write has left in memory. One buffer of megabytes would be new
/// memory, and wasm memory never shrinks.
#[derive(Default)]
pub struct Reply {
    json: Vec<String>,
    texts: Vec<String>,
}

const PIECE: usize = 16 << 10;

#[derive(Serialize)]
struct Success<T> {
    value: T,
}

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
    fn new(json: &impl Serialize) -> Result<Reply, Failure> {
        let mut reply = Reply::default();
        serde_json::to_writer(&mut reply, json)?;
        Ok(reply)
    }

    pub fn json(value: &impl Serialize) -> Result<Reply, Failure> {
        Reply::new(&Success { value })
    }

    pub fn text(text: String) -> Result<Reply, Failure> {
        Ok(Reply { texts: vec![text], ..Reply::json(&())? })
    }

    pub fn outcome(outcome: &Outcome, options: &Options) -> Result<Reply, Failure> {
        Reply::outcomes(std::slice::from_ref(outcome), &(), options)
    }

    /// The value is `[heads, rest]`. The texts are the objects of the writes that were accepted.
    pub fn outcomes(outcomes: &[Outcome], rest: &impl Serialize, options: &Options) -> Result<Reply, Failure> {
        let heads = outcomes.iter().map(|outcome| Head {
            status: outcome.result.as_ref().err(),
            warnings: &outcome.warnings,
            changes: options.explain.then_some(&outcome.changes),
            findings: options.explain.then_some(&outcome.findings),
        });
        let objects = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
        let texts = objects.map(|object| if options.yaml { to_yaml(object) } else { object.to_string() });
        Ok(Reply { texts: texts.collect(), ..Reply::json(&(heads.collect::<Vec<_>>(), rest))? })
    }

    /// The pieces of the JSON, an empty string, and the texts.
    pub fn finish(reply: Result<Reply, Failure>) -> Vec<String> {
        let Reply { mut json, mut texts } = reply.or_else(|failure| Reply::new(&failure)).unwrap_or_default();
        json.push(String::new());
        json.append(&mut texts);
        json
    }
}

/// serde_json writes whole characters only.
impl io::Write for Reply {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = std::str::from_utf8(bytes).map_err(|_| io::ErrorKind::InvalidData)?;
        match self.json.last_mut() {
            Some(piece) if piece.len() + text.len() <= PIECE || text.is_empty() => piece.push_str(text),
            _ => self.json.push(text.into()),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
