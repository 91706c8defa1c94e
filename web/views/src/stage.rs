//! A document that has been played, seen from one of its steps.

use std::cell::OnceCell;

use fieldlens::inspect::{
    self, Code, Explained, Finding, Object, Played, Player, Retyped, Turn, Types,
};
use fieldlens::{InputName, Scenario, Severity, Str, to_yaml};
use fieldlens_protocol::{Document, Fate, Op, Pane, StepSummary, Tag, Write};

use crate::audit::{self, Audit};
use crate::focus::{Focus, Subject};
use crate::marks::Sheets;
use crate::pick::Choice;
use crate::rows::Line;
use crate::words::manager_name;
use crate::{convert, retyping};

pub(crate) struct Stage {
    pub document: Document,
    pub step: usize,
    pub choice: Choice,
    /// `None` for a document about one object.
    pub focus: Option<Focus>,
    /// `None` unless the document is only a dump.
    pub audit: Option<Audit>,
    /// One for each step.
    pub played: Vec<Played>,
    /// The object before each step up to this one, and after it.
    pub states: Vec<Option<Object>>,
    /// The write's or the audit's, and the schema's.
    pub findings: Vec<Finding>,
    /// The types before any step had changed the schema.
    pub first_types: Types,
    /// What the step does by changing the schema, if it writes nothing.
    pub retyped: Vec<Retyped>,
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
        let mut choice = if document.is_on_cluster() {
            Choice::default()
        } else {
            Choice::of(&document)
        };
        let audit = audit::of(&document, player);
        let is_audited = matches!(audit, Some(Ok(_)));
        let focus = Focus::of(&document, step, is_audited, &mut choice, player);
        let on_cluster = focus
            .as_ref()
            .filter(|focus| !matches!(focus.subject, Subject::Alone));
        let narrowed = choice.narrow(&document, true);
        let mut played = match on_cluster {
            Some(focus) => focus.played(),
            None => player.play(&convert::scenario(&narrowed), step),
        };
        for (write, played) in document.steps.iter().zip(&mut played) {
            // A scenario cannot hold a time that is half typed.
            if let Err(error) = inspect::read_time(&write.now)
                && write.op != Op::Schema
            {
                played.result = Err(error);
            }
        }

        let states = states(&played[..=step]);
        let findings = findings(&played[step], on_cluster, player);
        let managers = managers(&document, &states, focus.as_ref());
        let mut sheets = Sheets::new(&narrowed, step, &choice, states[step].as_ref());
        if let Some(focus) =
            on_cluster.filter(|focus| focus.keys().is_none() && !document.meets_given_live(step))
        {
            sheets.worked_out_live = focus
                .round()
                .dump()
                .as_ref()
                .map(to_yaml)
                .unwrap_or_default();
        }
        let mut stage = Stage {
            first_types: first_types(&document, &played[0], player),
            retyped: Vec::new(),
            document,
            step,
            choice,
            focus,
            audit,
            played,
            states,
            findings,
            sheets,
            lines: OnceCell::new(),
            managers,
        };
        stage.add_schema_change();
        if is_audited {
            let found = audit::findings(&stage);
            stage.findings.extend(found);
            stage.findings.sort_by_key(|one| one.severity);
        }
        stage
    }

    fn add_schema_change(&mut self) {
        if self.write().schema.is_none() || self.outcome().is_some() || self.is_overview() {
            return;
        }
        let (was, is) = (self.types_after(self.step), self.types());
        if let Some(stored) = self.before() {
            let read = self.after().unwrap_or(stored).value();
            let new = Object::as_read(read, &is);
            self.retyped = inspect::retyped(&Object::as_read(stored.value(), &was), &new);
            self.states[self.step + 1] = Some(new);
            let warnings = self.retyped.iter().filter_map(retyping::warning);
            self.findings.extend(warnings);
        }
        if let Some(focus) = &self.focus {
            let (round, in_view) = (focus.round(), self.choice.key.as_ref());
            let others = retyping::of_others(round, in_view, [&was, &is]);
            self.findings.extend(others);
        }
        self.findings.sort_by_key(|one| one.severity);
    }

    /// The types in force after a number of steps.
    pub fn types_after(&self, steps: usize) -> Types {
        let last = steps.checked_sub(1);
        let change = last.and_then(|last| self.document.schema_change(last));
        match change {
            // Only the step in view knows of a CRD that is among the cluster's objects.
            _ if change == self.document.schema_change(self.step) => self.types(),
            Some(change) => Types::at(&self.played[change]),
            None => self.first_types.clone(),
        }
    }

    /// The play on a cluster, if the answer is taken from that.
    pub fn on_cluster(&self) -> Option<&Focus> {
        self.focus
            .as_ref()
            .filter(|focus| !matches!(focus.subject, Subject::Alone))
    }

    /// What a tool did to the object in view.
    pub fn deployed(&self) -> Option<&Turn> {
        self.focus
            .as_ref()?
            .turn()
            .filter(|_| self.write().op.is_deploy())
    }

    /// Whether the answer is about the step as a whole.
    pub fn is_overview(&self) -> bool {
        self.focus
            .as_ref()
            .is_some_and(|focus| matches!(focus.subject, Subject::Run))
    }

    /// Whether the user gave live objects.
    pub fn has_dump(&self) -> bool {
        match &self.focus {
            Some(focus) => focus.has_dump,
            None => self.states[0].is_some(),
        }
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
        let writes = self.current().request.is_some() || self.deployed().is_some();
        self.current().result.as_ref().ok().filter(|_| writes)
    }

    pub fn is_refused(&self) -> bool {
        self.outcome()
            .is_some_and(|outcome| outcome.result.is_err())
    }

    pub fn before(&self) -> Option<&Object> {
        self.states[self.step].as_ref()
    }

    pub fn after(&self) -> Option<&Object> {
        self.states[self.step + 1].as_ref()
    }

    /// A manager that the server made up, such as `before-first-apply`, comes after all the known
    /// ones.
    pub fn tag(&self, name: &str) -> Tag {
        let colour = self
            .managers
            .iter()
            .position(|known| known == name)
            .unwrap_or(self.managers.len());
        Tag {
            name: manager_name(name).into(),
            colour,
        }
    }

    pub fn writer(&self) -> &str {
        self.writer_at(self.step).unwrap_or_default()
    }

    fn writer_at(&self, step: usize) -> Option<&str> {
        writer(&self.document, step, self.focus.as_ref())
    }

    pub fn summaries(&self) -> Vec<StepSummary> {
        let summary = |step| StepSummary {
            writer: self.writer_at(step).map(|name| self.tag(name)),
            fate: self.fate(step),
        };
        (0..self.document.steps.len()).map(summary).collect()
    }

    /// That of the whole step, whichever of its objects is in view.
    fn fate(&self, step: usize) -> Fate {
        let Played {
            result, request, ..
        } = &self.played[step];
        let run = self
            .focus
            .as_ref()
            .and_then(|focus| focus.rounds[step].result.as_ref().ok());
        let least = if self.on_cluster().is_some() { 1 } else { 2 };
        match (result, run.filter(|run| run.turns.len() >= least), request) {
            (Err(_), ..) => Fate::Unreadable,
            (_, Some(run), _) if run.has_failed => Fate::Refused,
            (_, Some(_), _) => Fate::Accepted,
            (Ok(Explained { result: Err(_), .. }), _, Some(_)) => Fate::Refused,
            (_, _, None) if self.document.steps[step].op != Op::Schema => Fate::NotRun,
            _ => Fate::Accepted,
        }
    }

    /// The document as far as the answer is about it.
    pub fn in_view(&self) -> Document {
        match self.on_cluster() {
            Some(_) => self.document.clone(),
            None => self.choice.narrow(&self.document, false),
        }
    }

    /// The scenario for a file, open at this step.
    pub fn export(&self) -> Scenario {
        // Under an overview, `choice` no longer says which object the patches go to.
        let choice = (!self.document.is_on_cluster()).then(|| Choice::of(&self.document));
        let picked = choice.filter(|choice| choice.key.is_some());
        let picked = picked.as_ref().map(|choice| choice.picked.as_str());
        let mut scenario = convert::file(&self.document, picked);
        scenario.open = Some(self.step + 1).filter(|number| *number != self.document.steps.len());
        scenario
    }
}

fn first_types(document: &Document, first: &Played, player: &mut Player) -> Types {
    if document.steps[0].schema.is_none() {
        return Types::at(first);
    }
    let start = Document {
        live: String::new(),
        steps: vec![Write::default()],
        ..document.clone()
    };
    Types::at(&player.play(&convert::scenario(&start), usize::MAX)[0])
}

/// The object before each step, and after the last.
fn states(played: &[Played]) -> Vec<Option<Object>> {
    let mut states: Vec<Option<Object>> = Vec::new();
    for (step, now) in played.iter().enumerate() {
        let types = Types::at(now);
        // A text that no step has replaced is read once.
        states.push(match states.last() {
            Some(Some(last)) if played[step - 1].live == now.live => {
                Some(Object::new(last.value().clone(), &types))
            }
            _ => now
                .live
                .as_ref()
                .and_then(|live| Object::read(live, &types)),
        });
    }
    let Some((current, met)) = played.last().zip(states.last()) else {
        return states;
    };
    let after = match &current.result {
        Ok(Explained {
            result: Ok(object), ..
        }) if !object.is_null() => Some(object),
        _ => met.as_ref().map(Object::value),
    };
    states.push(after.map(|object| Object::new(object.clone(), &Types::at(current))));
    states
}

/// Those of the write and of the schema, with their places in the editors' texts.
fn findings(current: &Played, on_cluster: Option<&Focus>, player: &mut Player) -> Vec<Finding> {
    let Ok(outcome) = &current.result else {
        return Vec::new();
    };
    let own = match on_cluster.map(|focus| (focus, focus.turn())) {
        Some((_, Some(turn))) => outcome
            .findings
            .iter()
            .map(|finding| turn.placed(finding))
            .collect(),
        Some((
            focus @ Focus {
                subject: Subject::Run,
                ..
            },
            _,
        )) => {
            // The verdict counts the refused objects, and the rows name them.
            let is_news = |finding: &&Finding| {
                finding.code != Code::ObjectRefused || !finding.fixes.is_empty()
            };
            let all = focus.round().result.iter().flat_map(|run| &run.findings);
            return all.filter(is_news).cloned().collect();
        }
        _ => outcome.findings.clone(),
    };
    // On a cluster, the schema of an object need not be the one in the editor.
    let lint = match (on_cluster, &current.schema) {
        (Some(focus), _) if focus.turn().is_some() => return own,
        (_, Some(schema)) => player.lint(schema),
        (_, None) => return own,
    };
    if current.request.is_some() {
        with_schema_errors(&own, lint)
    } else {
        lint
    }
}

/// In order of appearance.
fn managers(document: &Document, states: &[Option<Object>], focus: Option<&Focus>) -> Vec<Str> {
    let owners = states.iter().take(1).flatten().flat_map(Object::managers);
    let writers = (0..document.steps.len()).filter_map(|step| writer(document, step, focus));
    // Among several objects, a writer's colour must not depend on which of them is open.
    let names: Vec<&str> = match focus {
        Some(_) => writers.chain(owners).collect(),
        None => owners.chain(writers).collect(),
    };
    let mut managers: Vec<Str> = Vec::new();
    for name in names {
        // Past the number of colours, the order makes no difference.
        if managers.len() < 64 && managers.iter().all(|known| known != name) {
            managers.push(name.into());
        }
    }
    managers
}

/// A broken schema matters even to a write that passes it by: a real server may never have come to
/// serve the kind.
fn with_schema_errors(findings: &[Finding], lint: Vec<Finding>) -> Vec<Finding> {
    let is_news = |error: &Finding| {
        error.severity == Severity::Error && findings.iter().all(|known| known.code != error.code)
    };
    let warnings = lint.into_iter().filter(is_news).map(|error| Finding {
        severity: Severity::Warning,
        ..error
    });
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
fn writer<'a>(document: &'a Document, step: usize, focus: Option<&'a Focus>) -> Option<&'a str> {
    let write = &document.steps[step];
    match write.op {
        Op::Schema => None,
        Op::Deploy(_) => focus?.rounds[step].result.as_ref().ok()?.manager.as_deref(),
        Op::Send(method) if write.manager.is_empty() => inspect::default_manager(method),
        Op::Send(_) => Some(&write.manager),
    }
}
