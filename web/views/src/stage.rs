//! A document that has been played, seen from one of its steps.

use std::cell::OnceCell;

use fieldlens::inspect::{self, Explained, Finding, Object, Played, Player, TypeSource, Types};
use fieldlens::{InputError, InputName, Scenario, Severity, Str};
use fieldlens_protocol::{Document, Fate, Op, Pane, Problem, Span, StepSummary, Tag, View, Write};

use crate::marks::Sheets;
use crate::pick::Choice;
use crate::rows::Line;
use crate::words::{manager_name, title};
use crate::{advice, convert};

pub(crate) struct Stage {
    pub document: Document,
    pub step: usize,
    pub choice: Choice,
    /// One for each step.
    pub played: Vec<Played>,
    /// The object before each step up to this one, and after it.
    pub states: Vec<Option<Object>>,
    /// The write's and the schema's.
    pub findings: Vec<Finding>,
    pub sheets: Sheets,
    pub lines: OnceCell<Vec<Line>>,
    /// In order of appearance, which gives each its colour.
    managers: Vec<Str>,
}

impl Stage {
    pub fn play(mut document: Document, step: usize, player: &mut Player) -> Stage {
        if document.steps.is_empty() {
            document.steps.push(Write::default());
        }
        let step = step.min(document.steps.len() - 1);
        let choice = Choice::of(&document);
        let narrowed = choice.narrow(&document, true);
        let scenario = convert::scenario(&narrowed);
        let mut played = player.play(&scenario, step);
        for (write, played) in document.steps.iter().zip(&mut played) {
            // A scenario cannot hold a time that is half typed.
            if let Err(error) = inspect::read_time(&write.now)
                && write.op != Op::Schema
            {
                played.result = Err(error);
            }
        }

        let given = scenario.live.as_ref().and_then(|live| Object::read(live, &Types::at(&played[0])));
        let met = |played: &Played| match &played.live {
            live if *live == scenario.live => Some(Object::new(given.as_ref()?.value().clone(), &Types::at(played))),
            live => Object::read(live.as_ref()?, &Types::at(played)),
        };
        let mut states: Vec<_> = played[..=step].iter().map(met).collect();
        let current = &played[step];
        let after = match &current.result {
            Ok(Explained { result: Ok(object), .. }) => Some(object),
            _ => states[step].as_ref().map(Object::value),
        };
        states.push(after.map(|object| Object::new(object.clone(), &Types::at(current))));
        let findings = match (&current.request, &current.result, &current.schema) {
            (Some(_), Ok(outcome), Some(schema)) => with_schema_errors(&outcome.findings, player.lint(schema)),
            (Some(_), Ok(outcome), None) => outcome.findings.clone(),
            (None, Ok(_), Some(schema)) => player.lint(schema),
            _ => Vec::new(),
        };

        let mut managers: Vec<Str> = Vec::new();
        let owners = given.iter().flat_map(Object::managers);
        let writers = document.steps.iter().filter_map(writer);
        for name in owners.chain(writers) {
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

    pub fn types(&self) -> Types {
        Types::at(self.current())
    }

    /// `None` for a step that writes nothing.
    pub fn outcome(&self) -> Option<&Explained> {
        self.current().request.as_ref().and(self.current().result.as_ref().ok())
    }

    pub fn is_refused(&self) -> bool {
        self.outcome().is_some_and(|outcome| outcome.result.is_err())
    }

    pub fn before(&self) -> Option<&Object> {
        self.states[self.step].as_ref()
    }

    pub fn after(&self) -> Option<&Object> {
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
                (Ok(Explained { result: Err(_), .. }), Some(_)) => Fate::Refused,
                (Ok(_), None) if write.op != Op::Schema => Fate::NotRun,
                (Ok(_), _) => Fate::Accepted,
            },
        };
        self.document.steps.iter().zip(&self.played).map(summary).collect()
    }

    pub fn view(&self) -> View {
        let problem = self.problem();
        let (finder, (source, schema_note)) = (self.sheets.finder(), self.type_note());
        let answer = if problem.is_none() { advice::answer(self, &finder) } else { None };
        let subject = self.after().map(title).unwrap_or_default();
        View {
            release: format!("Kubernetes {}", self.current().release),
            steps: self.summaries(),
            objects: self.choice.titles.clone(),
            picked: if self.choice.picked.is_empty() { subject } else { self.choice.picked.clone() },
            schema_note,
            is_built_in: source == Some(TypeSource::BuiltIn),
            live: self.sheets.worked_out_live.clone(),
            marks: crate::marks::marks(self, &finder, problem.as_ref(), answer.as_ref()),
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
    fn type_note(&self) -> (Option<TypeSource>, String) {
        let sent = self.sheets.body.as_ref().map(|body| Object::new(body.value().clone(), &self.types()));
        let has_schema = !self.document.schema_at(self.step).trim().is_empty();
        let Some(object) = self.after().or(sent.as_ref()).filter(|object| !object.key().kind().is_empty()) else {
            return (None, if has_schema { "" } else { "only for custom resources" }.into());
        };
        let key = object.key();
        let name = format!("{} {}", object.api_version(), key.kind());
        let note = match object.type_source() {
            TypeSource::BuiltIn => format!("Built in: {name}"),
            TypeSource::Crd => format!("CRD: {name}"),
            TypeSource::OpenApi => format!("OpenAPI: {name}"),
            TypeSource::Unnamed => format!("Taken to describe {name}"),
            TypeSource::Deduced if has_schema => String::new(),
            TypeSource::Deduced => format!("None for {}: paste its CRD", key.kind()),
        };
        (Some(object.type_source()), note)
    }

    /// The scenario of the picked object, open at this step.
    pub fn export(&self) -> Scenario {
        let mut scenario = convert::scenario(&self.choice.narrow(&self.document, false));
        scenario.open = Some(self.step + 1).filter(|number| *number != self.document.steps.len());
        scenario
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

pub(crate) fn pane(input: InputName) -> Pane {
    match input {
        InputName::Schema => Pane::Schema,
        InputName::Live => Pane::Live,
        _ => Pane::Body,
    }
}

/// The manager's name, given or implied.
fn writer(write: &Write) -> Option<&str> {
    let implied = || inspect::default_manager(write.op.method()?);
    Some(write.manager.as_str()).filter(|name| !name.is_empty() && write.op != Op::Schema).or_else(implied)
}
