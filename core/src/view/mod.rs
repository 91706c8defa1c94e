//! What the playground draws, worked out in its worker. This is no part of the crate's stable interface.
//!
//! `model` is the protocol. A [`Session`] plays a document into a `Stage`, from which each other file makes one view.

mod advice;
mod changes;
mod comparison;
mod convert;
mod dropping;
mod field;
mod fix;
mod marks;
mod model;
mod pick;
mod raw;
mod remarks;
mod report;
mod rows;
mod schemas;
mod stage;
mod subject;
#[cfg(test)]
mod tests;
mod words;

use crate::manifests::Input;
use crate::redact::{Redaction, redact_with};
use crate::scenario::Scenario;
use model::{Document, Query, Saved, Shared};
use schemas::Schemas;
use stage::Stage;

/// One page's conversation with the engine.
#[derive(Default)]
pub struct Session {
    schemas: Schemas,
    /// The last one with an answer, which the page goes on showing while the user's text cannot be read.
    stage: Option<Stage>,
}

fn json<T: serde::Serialize>(reply: Result<T, String>) -> String {
    serde_json::to_string(&reply).unwrap_or_default()
}

impl Session {
    /// Answers a query. Both are JSON.
    pub fn answer(&mut self, query: &str) -> String {
        let stage = self.stage.as_ref().ok_or_else(|| "There is no answer to show yet.".to_owned());
        match serde_json::from_str(query) {
            Ok(Query::Play(document, step)) => {
                let stage = Stage::play(document, step, &mut self.schemas);
                let view = stage.view();
                if view.problem.is_none() {
                    self.stage = Some(stage);
                }
                json(Ok(view))
            }
            Ok(Query::Rows(filter, first)) => json(stage.map(|stage| rows::window(stage, &filter, first))),
            Ok(Query::Changes(limit)) => json(stage.map(|stage| changes::list(stage, limit))),
            Ok(Query::Compare) => json(stage.and_then(comparison::table)),
            Ok(Query::Raw { json: as_json }) => json(stage.map(|stage| raw::text(stage, as_json))),
            Ok(Query::Field(path)) => json(stage.map(|stage| field::details(stage, &path))),
            Ok(Query::Fix(finding, number)) => json(stage.and_then(|stage| fix::apply(stage, finding, number))),
            Ok(Query::Share { document, step, redact }) => json(Ok(self.share(document, step, redact))),
            Ok(Query::Import(text)) => json(import(text)),
            Err(error) => {
                json::<String>(Err(format!("The page and the engine do not match ({error}). Reload the page.")))
            }
        }
    }

    /// All forms are made from the redacted document, so that no value can come back by way of the answer.
    fn share(&mut self, mut document: Document, step: usize, redacts: bool) -> Shared {
        let note = if redacts { redact(&mut document) } else { "Secret values are included as they are.".into() };
        let stage = Stage::play(document, step, &mut self.schemas);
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

/// Takes the Secret values out of a document, and says in words what was done.
fn redact(document: &mut Document) -> String {
    let picked = pick::Choice::of(document).picked;
    let mut texts = vec![&mut document.schema, &mut document.live];
    let mut notes = vec![&mut document.title, &mut document.lesson, &mut document.pick];
    for write in &mut document.steps {
        texts.extend(write.schema.as_mut().into_iter().chain([&mut write.body]));
        notes.push(&mut write.note);
    }
    let inputs: Vec<Input> = texts.iter().map(|text| text.as_str().into()).collect();
    // A title starts with the kind.
    let redaction = redact_with(&inputs, picked.split_whitespace().next(), &mut notes);
    for (text, input) in texts.into_iter().zip(&redaction.inputs) {
        *text = convert::text(input);
    }
    describe(&redaction)
}

fn describe(redaction: &Redaction) -> String {
    let mut note = match redaction.values {
        0 => "No Secret values were found.".into(),
        values => {
            let values = words::count(values, "Secret value");
            format!("{values} replaced, with their copies, equal ones alike.")
        }
    };
    note += " All else is shared as it is, so check it for credentials.";
    if redaction.comments_left_out {
        note += " Comments and commands near a Secret are left out.";
    }
    if redaction.withheld > 0 {
        let texts = words::count(redaction.withheld, "text");
        note += &format!(" Left out, for being unreadable and perhaps secret: {texts}.");
    }
    note
}

fn import(text: String) -> Result<Saved, String> {
    let scenario = Scenario::parse(&text.into()).map_err(|error| match error.line {
        Some(line) => format!("Line {line}: {}", error.message),
        None => error.message,
    })?;
    let step = scenario.open.unwrap_or(scenario.steps.len()).saturating_sub(1);
    Ok(Saved { document: convert::document(&scenario), step, view: String::new() })
}
