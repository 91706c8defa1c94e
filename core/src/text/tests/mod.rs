//! Expected values of the dialect and of the output are those of sigs.k8s.io/yaml 1.6, which the
//! server and kubectl use.

mod dialect;
mod edits;
mod output;
mod pastes;
mod positions;
mod properties;
mod simple;

use super::read;
use crate::value::{Location, Step, Value};

/// The documents as JSON with spaces between them, or the error as `code line:column`.
fn outcome(text: &str) -> String {
    match read(text) {
        Ok(documents) => documents
            .iter()
            .map(|document| document.value.to_string())
            .collect::<Vec<_>>()
            .join(" "),
        Err(error) => match error.position {
            Some(position) => format!("{} {}:{}", error.code(), position.line, position.column),
            None => error.code().to_owned(),
        },
    }
}

/// Runs every case of name, input and expected text, and reports all that fail.
#[track_caller]
fn check<I: Copy>(run: impl Fn(I) -> String, cases: &[(&str, I, &str)]) {
    let failure = |(name, input, expected): &(&str, I, &str)| {
        Some(run(*input))
            .filter(|got| got != expected)
            .map(|got| format!("{name}:\n  want {expected:?}\n  got  {got:?}\n"))
    };
    let failures: String = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{failures}");
}

fn value(text: &str) -> Value {
    let documents = read(text).unwrap_or_default();
    assert_eq!(documents.len(), 1, "{text:?} gives {}", outcome(text));
    documents[0].value.clone()
}

/// `a.0.b` as a location.
fn at(path: &str) -> Location {
    Location(
        path.split_terminator('.')
            .map(|step| {
                step.parse()
                    .map_or_else(|_| Step::Key(step.into()), Step::Index)
            })
            .collect(),
    )
}
