//! What the page shows of a stage: its answer or its fault, and the notes around the editors.

use fieldlens::inspect::{About, Object, Path, TypeSource};
use fieldlens::{InputError, InputName, Rehearsal};
use fieldlens_protocol::{Pane, Problem, Span, Spot, View};

use crate::focus::Focus;
use crate::marks::Finder;
use crate::pick::titled;
use crate::stage::{Stage, pane};
use crate::words::title;
use crate::{advice, tools};

impl Stage {
    pub fn view(&self) -> View {
        let problem = self.problem();
        let (finder, (source, schema_note)) = (self.sheets.finder(), self.type_note());
        let answer = if problem.is_none() {
            advice::answer(self, &finder)
        } else {
            None
        };
        let subject = self.after().map(title).unwrap_or_default();
        View {
            release: self.current().release.to_string(),
            steps: self.summaries(),
            objects: self.choice.titles.clone(),
            picked: if self.choice.picked.is_empty() {
                subject
            } else {
                self.choice.picked.clone()
            },
            schema_note,
            is_built_in: source == Some(TypeSource::BuiltIn),
            is_scale: (self.sheets.body.as_ref()).is_some_and(|body| body.key().is_scale()),
            live: self.sheets.worked_out_live.clone(),
            marks: crate::marks::marks(self, &finder, problem.as_ref(), answer.as_ref()),
            starts: self.starts(&finder),
            flags: tools::flags(self.write()),
            targets: self.targets(),
            suggestion: tools::suggestion(&self.document, self.step)
                .filter(|_| self.audit.is_none()),
            problem,
            answer,
        }
    }

    fn starts(&self, finder: &Finder) -> Vec<Spot> {
        let Some(object) = self.after().filter(|_| self.focus.is_some()) else {
            return Vec::new();
        };
        let whole = About::from(&Path::default());
        [Pane::Body, Pane::Live]
            .into_iter()
            .filter_map(|pane| finder.spot(pane, &whole, object))
            .collect()
    }

    fn targets(&self) -> Vec<String> {
        let needs_one = |focus: &&Focus| {
            focus.scenario.cluster && focus.scenario.steps[self.step].needs_target()
        };
        let keys = self
            .focus
            .iter()
            .filter(needs_one)
            .flat_map(|focus| focus.round().keys());
        titled(keys.cloned()).into_keys().collect()
    }

    /// The first fault up to this step. An answer that passed over an earlier step would not be to
    /// the user's question.
    fn problem(&self) -> Option<Problem> {
        let faults = self.played[..=self.step]
            .iter()
            .map(|played| played.result.as_ref().err());
        let (
            failed,
            InputError {
                message,
                input,
                line,
                column,
                file,
                ..
            },
        ) = faults
            .enumerate()
            .find_map(|(index, error)| Some((index, error?)))?;
        let pane = if file.as_deref() == Some(Rehearsal::PREVIOUS) {
            Pane::Previous
        } else {
            pane(*input)
        };
        let is_in_view = match pane {
            Pane::Schema => {
                self.document.schema_change(failed) == self.document.schema_change(self.step)
            }
            Pane::Live => self.document.meets_given_live(self.step),
            // Every step has the server among its options.
            Pane::Body | Pane::Previous => {
                crate::convert::server(&self.document).release().is_err()
            }
        };
        let is_placed = pane == Pane::Schema
            || self.on_cluster().is_some()
            || self
                .choice
                .keeps_positions((pane == Pane::Body).then_some(failed));
        let span = line.zip(*column).map(|(line, column)| Span {
            line,
            column,
            end_line: line,
            end_column: column,
        });
        let step = if is_in_view { self.step } else { failed };
        let is_in_options = matches!(input, InputName::Scenario | InputName::Request);
        Some(Problem {
            message: message.clone(),
            step,
            pane,
            is_in_options,
            span: span.filter(|_| is_placed),
        })
    }

    /// Where the object's types come from, and that in words.
    fn type_note(&self) -> (Option<TypeSource>, String) {
        let sent = self
            .sheets
            .body
            .as_ref()
            .map(|body| Object::new(body.value().clone(), &self.types()));
        let has_schema = !self.document.schema_at(self.step).trim().is_empty();
        let Some(object) = self
            .after()
            .or(sent.as_ref())
            .filter(|object| !object.key().kind().is_empty() && !object.is_sketch())
        else {
            return (
                None,
                if has_schema {
                    ""
                } else {
                    "only for custom resources"
                }
                .into(),
            );
        };
        let key = object.key();
        let name = format!("{} {}", object.api_version(), key.kind());
        let note = match object.type_source() {
            TypeSource::BuiltIn => format!("Built in: {name}"),
            TypeSource::Crd => format!("CRD: {name}"),
            TypeSource::OpenApi => format!("OpenAPI: {name}"),
            TypeSource::Unnamed => format!("Taken to describe {name}"),
            TypeSource::Deduced if object.is_unserved() => format!("Not served: {name}"),
            TypeSource::Deduced if has_schema => String::new(),
            TypeSource::Deduced => format!("None for {}: paste its CRD", key.kind()),
        };
        (Some(object.type_source()), note)
    }
}
