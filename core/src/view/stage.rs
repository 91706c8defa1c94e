//! A document that has been played, seen from one of its steps.

use std::cell::OnceCell;

use super::marks::Sheets;
use super::model::{Document, Fate, Op, Pane, Problem, Span, StepSummary, Tag, View, Write};
use super::pick::Choice;
use super::rows::Line;
use super::schemas::Schemas;
use super::subject::Subject;
use super::words::manager_name;
use super::{advice, convert};
use crate::explain::{Finding, Severity};
use crate::manifests::{InputError, InputName};
use crate::outcome::Outcome;
use crate::scenario::{Played, Scenario};
use crate::schema::Origin;
use crate::value::Str;

pub(super) struct Stage {
    pub document: Document,
    pub step: usize,
    pub choice: Choice,
    /// One for each step.
    pub played: Vec<Played>,
    /// The object before each step up to this one, and after it.
    pub states: Vec<Option<Subject>>,
    /// The write's and the schema's.
    pub findings: Vec<Finding>,
    pub sheets: Sheets,
    pub lines: OnceCell<Vec<Line>>,
    /// In order of appearance, which gives each its colour.
    managers: Vec<Str>,
}

impl Stage {
    pub fn play(mut document: Document, step: usize, schemas: &mut Schemas) -> Stage {
        if document.steps.is_empty() {
            document.steps.push(Write::default());
        }
        let step = step.min(document.steps.len() - 1);
        let choice = Choice::of(&document);
        let narrowed = choice.narrow(&document, true);
        let scenario = convert::scenario(&narrowed);
        let mut played: Vec<Played> =
            scenario.walk(&mut |inputs| schemas.load(inputs), &|index| index == step).collect();
        for (write, played) in document.steps.iter().zip(&mut played) {
            if let Some(error) = convert::time_error(write) {
                played.result = Err(error);
            }
        }

        let given = scenario.live.as_ref().and_then(|live| Subject::read(live, &None));
        let met = |played: &Played| match &played.live {
            live if *live == scenario.live => given.as_ref().map(|given| Subject::new(&given.value, &played.schema)),
            live => Subject::read(live.as_ref()?, &played.schema),
        };
        let mut states: Vec<_> = played[..=step].iter().map(met).collect();
        let current = &played[step];
        states.push(match &current.result {
            Ok(Outcome { result: Ok(object), .. }) => Some(Subject::new(object, &current.schema)),
            _ => states[step].clone(),
        });
        let findings = match (&current.request, &current.result, &current.schema) {
            (Some(_), Ok(outcome), Some(schema)) => with_schema_errors(&outcome.findings, schemas.lint(schema)),
            (Some(_), Ok(outcome), None) => outcome.findings.clone(),
            (None, Ok(_), Some(schema)) => schemas.lint(schema),
            _ => Vec::new(),
        };

        let mut managers: Vec<Str> = Vec::new();
        let owners = given.iter().flat_map(|given| given.value["metadata"]["managedFields"].items());
        let writers = document.steps.iter().filter_map(writer);
        for name in owners.map(|entry| entry["manager"].text()).chain(writers) {
            // Past the number of colours, the order makes no difference.
            if managers.len() < 64 && managers.iter().all(|known| known != name) {
                managers.push(name.into());
            }
        }
        let sheets = Sheets::new(&narrowed, step, &choice, states[step].as_ref());
        Stage { document, step, choice, played, states, findings, sheets, lines: OnceCell::new(), managers }
    }

    pub fn write(&self) -> &Write {
        &self.document.steps[self.step]
    }

    pub fn current(&self) -> &Played {
        &self.played[self.step]
    }

    /// `None` for a step that writes nothing.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.current().request.as_ref().and(self.current().result.as_ref().ok())
    }

    pub fn is_refused(&self) -> bool {
        self.outcome().is_some_and(|outcome| outcome.result.is_err())
    }

    pub fn before(&self) -> Option<&Subject> {
        self.states[self.step].as_ref()
    }

    pub fn after(&self) -> Option<&Subject> {
        self.states[self.step + 1].as_ref()
    }

    /// A manager that the server made up, such as `before-first-apply`, comes after all the known ones.
    pub fn tag(&self, name: &str) -> Tag {
        let colour = self.managers.iter().position(|known| known == name).unwrap_or(self.managers.len());
        Tag { name: manager_name(name).into(), colour }
    }

    pub fn writer(&self) -> &str {
        writer(self.write()).unwrap_or_default()
    }

    pub fn summaries(&self) -> Vec<StepSummary> {
        let summary = |(write, played): (&Write, &Played)| StepSummary {
            writer: writer(write).map(|name| self.tag(name)),
            fate: match (&played.result, &played.request) {
                (Err(_), _) => Fate::Unreadable,
                (Ok(Outcome { result: Err(_), .. }), Some(_)) => Fate::Refused,
                (Ok(_), None) if write.op != Op::Schema => Fate::NotRun,
                (Ok(_), _) => Fate::Accepted,
            },
        };
        self.document.steps.iter().zip(&self.played).map(summary).collect()
    }

    pub fn view(&self) -> View {
        let problem = self.problem();
        let (finder, (origin, schema_note)) = (self.sheets.finder(), self.types());
        let answer = if problem.is_none() { advice::answer(self, &finder) } else { None };
        let subject = self.after().map(Subject::title).unwrap_or_default();
        View {
            steps: self.summaries(),
            objects: self.choice.titles.clone(),
            picked: if self.choice.picked.is_empty() { subject } else { self.choice.picked.clone() },
            schema_note,
            is_built_in: origin == Some(Origin::BuiltIn),
            live: self.sheets.worked_out_live.clone(),
            marks: super::marks::marks(self, &finder, problem.as_ref(), answer.as_ref()),
            problem,
            answer,
        }
    }

    /// The first fault up to this step. An answer that passed over an earlier step would not be to the user's question.
    fn problem(&self) -> Option<Problem> {
        let faults = self.played[..=self.step].iter().map(|played| played.result.as_ref().err());
        let (failed, InputError { message, input, line, column, .. }) =
            faults.enumerate().find_map(|(index, error)| Some((index, error?)))?;
        let pane = pane(*input);
        let is_in_view = match pane {
            Pane::Schema => self.document.schema_change(failed) == self.document.schema_change(self.step),
            Pane::Live => self.document.meets_given_live(self.step),
            Pane::Body => false,
        };
        let is_placed = pane == Pane::Schema || self.choice.keeps_positions((pane == Pane::Body).then_some(failed));
        let span = line.zip(*column).map(|(line, column)| Span { line, column, end_line: line, end_column: column });
        let step = if is_in_view { self.step } else { failed };
        let is_in_options = *input == InputName::Scenario;
        Some(Problem { message: message.clone(), step, pane, is_in_options, span: span.filter(|_| is_placed) })
    }

    /// Where the object's types come from, and that in words.
    fn types(&self) -> (Option<Origin>, String) {
        let schema = &self.current().schema;
        let sent = self.sheets.body.as_ref().map(|body| Subject::new(&body.value, schema));
        let subject = self.after().or(sent.as_ref()).filter(|subject| !subject.value["kind"].text().is_empty());
        let Some((subject, kind)) = subject.and_then(|subject| Some((&subject.value, subject.kind()?))) else {
            let is_empty = self.document.schema_at(self.step).is_empty();
            return (None, if is_empty { "only for custom resources" } else { "" }.into());
        };
        let name = format!("{} {}", subject["apiVersion"].text(), kind.name);
        let note = match kind.resource().origin {
            Origin::BuiltIn => format!("Built in: {name}"),
            Origin::Crd => format!("CRD: {name}"),
            Origin::OpenApiV2 | Origin::OpenApiV3 => format!("OpenAPI: {name}"),
            Origin::BareSchema | Origin::MergeSchema => format!("Taken to describe {name}"),
            Origin::Deduced if self.document.schema_at(self.step).trim().is_empty() => {
                format!("None for {}: paste its CRD", kind.name)
            }
            Origin::Deduced => String::new(),
        };
        (Some(kind.resource().origin), note)
    }

    /// The scenario of the picked object, open at this step.
    pub fn export(&self) -> Scenario {
        let open = Some(self.step + 1).filter(|number| *number != self.document.steps.len());
        Scenario { open, ..convert::scenario(&self.choice.narrow(&self.document, false)) }
    }
}

/// A broken schema matters even to a write that passes it by: a real server may never have come to serve the kind.
fn with_schema_errors(findings: &[Finding], lint: Vec<Finding>) -> Vec<Finding> {
    let is_news =
        |error: &Finding| error.severity == Severity::Error && findings.iter().all(|known| known.code != error.code);
    let warnings = lint.into_iter().filter(is_news).map(|error| Finding { severity: Severity::Warning, ..error });
    let mut all: Vec<Finding> = findings.iter().cloned().chain(warnings).collect();
    all.sort_by_key(|one| one.severity);
    all
}

pub(super) fn pane(input: InputName) -> Pane {
    match input {
        InputName::Schema => Pane::Schema,
        InputName::Live => Pane::Live,
        _ => Pane::Body,
    }
}

/// The manager's name, given or implied.
fn writer(write: &Write) -> Option<&str> {
    let implied = || convert::method(write.op)?.kubectl_command().map(crate::kubectl::Command::default_manager);
    Some(write.manager.as_str()).filter(|name| !name.is_empty() && write.op != Op::Schema).or_else(implied)
}
