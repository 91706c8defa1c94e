//! What the playground draws, worked out in its worker.
//!
//! A [`Session`] plays a document into a `Stage`, from which each other file makes one view. They
//! choose words and layout, and ask `fieldlens::inspect` for whatever takes knowledge of
//! Kubernetes.

mod advice;
#[cfg(test)]
mod answer_tests;
mod audit;
#[cfg(test)]
mod audit_tests;
mod changes;
mod comparison;
mod convert;
mod field;
mod fix;
mod focus;
#[cfg(test)]
mod many_tests;
mod marks;
mod overview;
mod pick;
mod raw;
mod redact;
mod releases;
mod remarks;
mod report;
mod retyping;
mod rows;
mod search;
mod stage;
#[cfg(test)]
mod tests;
mod tools;
mod view;
mod words;

use fieldlens::Scenario;
use fieldlens::inspect::Player;
use fieldlens_protocol::{Document, Query, Saved, Shared};

use stage::Stage;

/// One page's conversation with the engine.
#[derive(Default)]
pub struct Session {
    player: Player,
    /// The last one with an answer, which the page goes on showing while the user's text cannot be
    /// read.
    stage: Option<Stage>,
}

fn json<T: serde::Serialize>(reply: Result<T, String>) -> String {
    serde_json::to_string(&reply).unwrap_or_default()
}

impl Session {
    /// Answers a query, or says that it could not be read, in JSON.
    pub fn answer(&mut self, query: Result<Query, String>) -> String {
        let stage = self
            .stage
            .as_ref()
            .ok_or_else(|| "There is no answer to show yet.".to_owned());
        match query {
            Ok(Query::Play(document, step)) => {
                let stage = Stage::play(document, step, &mut self.player);
                let view = stage.view();
                if view.problem.is_none() {
                    self.stage = Some(stage);
                }
                json(Ok(view))
            }
            Ok(Query::Rows(filter, first)) => {
                json(stage.map(|stage| rows::window(stage, &filter, first)))
            }
            Ok(Query::Changes(limit)) => json(stage.map(|stage| changes::list(stage, limit))),
            Ok(Query::Compare) => json(stage.and_then(comparison::table)),
            Ok(Query::Releases) => json(stage.and_then(releases::table)),
            Ok(Query::Managers) => json(stage.map(audit::managers)),
            Ok(Query::Script) => json(stage.and_then(audit::script)),
            Ok(Query::Raw { json: as_json }) => json(stage.map(|stage| raw::text(stage, as_json))),
            Ok(Query::Field(path)) => json(stage.map(|stage| field::details(stage, &path))),
            Ok(Query::Fix(finding, number)) => {
                json(stage.and_then(|stage| fix::apply(stage, finding, number)))
            }
            Ok(Query::Share {
                document,
                step,
                redact,
            }) => json(Ok(self.share(document, step, redact))),
            Ok(Query::Import(text)) => json(import(text)),
            Err(error) => json::<String>(Err(format!(
                "The page and the engine do not match ({error}). Reload the page."
            ))),
        }
    }

    /// All forms are made from the redacted document, so that no value can come back by way of the
    /// answer.
    fn share(&mut self, mut document: Document, step: usize, redacts: bool) -> Shared {
        let note = if redacts {
            redact::redact(&mut document, &mut self.player)
        } else {
            "Secret values are included as they are.".into()
        };
        let stage = Stage::play(document, step, &mut self.player);
        let scenario = stage.export().to_yaml();
        Shared {
            note,
            inline: convert::inline(&scenario),
            scenario,
            report: report::markdown(&stage),
            document: stage.document,
        }
    }
}

fn import(text: String) -> Result<Saved, String> {
    let scenario = Scenario::parse_unfinished(&text.into()).map_err(|error| match error.line {
        Some(line) => format!("Line {line}: {}", error.message),
        None => error.message,
    })?;
    let step = scenario
        .open
        .unwrap_or(scenario.steps.len())
        .saturating_sub(1);
    Ok(Saved {
        document: convert::document(&scenario),
        step,
        view: String::new(),
    })
}
