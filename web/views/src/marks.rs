//! Squiggles, badges and folds for the three editors.

use fieldlens::inspect::{self, About, ManagedFields, Object, Places, Sheet};
use fieldlens::{Method, Severity, to_yaml};
use fieldlens_protocol::{
    Answer, Badge, Document, Fold, Marks, Op, Pane, Problem, Span, Spot, Squiggle, Tone,
};

use crate::pick::Choice;
use crate::stage::{Stage, pane};
use crate::words::{count, merge_badge, merge_rule};

/// Nobody reads more than this many, and each costs the page time while the user types.
const MAX_BADGES: usize = 1000;
const MAX_FAULTS: usize = 200;
/// Folding all of a dump reads it again for each answer, so a longer one has only its object in view
/// folded.
const MAX_FOLDED_BYTES: usize = 1 << 18;

/// The objects in the live and body editors, where their positions are known.
pub(crate) struct Sheets {
    pub live: Option<Sheet>,
    pub body: Option<Sheet>,
    /// The live editor's text, where earlier steps made it.
    pub worked_out_live: String,
}

/// Finds places in the live and body editors. Making one parses both texts.
pub(crate) struct Finder<'a> {
    sheets: Vec<(Pane, &'a Sheet, Places<'a>)>,
}

pub(crate) fn span(span: inspect::Span) -> Span {
    Span {
        line: span.start.line,
        column: span.start.column,
        end_line: span.end.line,
        end_column: span.end.column,
    }
}

impl Sheets {
    pub fn new(narrowed: &Document, step: usize, choice: &Choice, live: Option<&Object>) -> Sheets {
        let read = |text: &str, step| {
            Sheet::all(text)
                .into_iter()
                .next()
                .filter(|_| choice.keeps_positions(step))
        };
        let is_given = narrowed.meets_given_live(step);
        let worked_out_live = live
            .filter(|_| !is_given)
            .map(|live| to_yaml(live.value()))
            .unwrap_or_default();
        let write = &narrowed.steps[step];
        Sheets {
            live: match is_given {
                true => read(&narrowed.live, None),
                false => Sheet::all(&worked_out_live).pop(),
            },
            body: read(&write.body, Some(step))
                .filter(|_| !matches!(write.op, Op::Schema | Op::Send(Method::JsonPatch))),
            worked_out_live,
        }
    }

    pub fn finder(&self) -> Finder<'_> {
        let sheets = [(Pane::Body, &self.body), (Pane::Live, &self.live)];
        let sheets = sheets.into_iter().filter_map(|(pane, object)| {
            object
                .as_ref()
                .map(|object| (pane, object, object.places()))
        });
        Finder {
            sheets: sheets.collect(),
        }
    }
}

impl Finder<'_> {
    pub fn spot(&self, pane: Pane, about: &About, like: &Object) -> Option<Spot> {
        let (_, _, places) = self.sheets.iter().find(|sheet| sheet.0 == pane)?;
        Some(Spot {
            pane,
            span: span(places.of(about, like)?),
        })
    }
}

pub(crate) fn marks(
    stage: &Stage,
    finder: &Finder,
    problem: Option<&Problem>,
    answer: Option<&Answer>,
) -> [Marks; 4] {
    let mut marks: [Marks; 4] = Default::default();
    if let Some(Problem {
        message,
        pane,
        span: Some(span),
        ..
    }) = problem.filter(|problem| problem.step == stage.step)
    {
        marks[*pane as usize].squiggles.push(Squiggle {
            span: *span,
            tone: Tone::Error,
            message: message.clone(),
        });
    }
    for advice in answer.iter().flat_map(|answer| &answer.findings) {
        for Spot { pane, span } in &advice.spots {
            marks[*pane as usize].squiggles.push(Squiggle {
                span: *span,
                tone: advice.tone,
                message: advice.message.clone(),
            });
        }
    }
    if stage.is_overview() {
        for (pane, squiggle) in faults(stage).take(MAX_FAULTS) {
            marks[pane as usize].squiggles.push(squiggle);
        }
    }
    for (pane, sheet, places) in &finder.sheets {
        let marks = &mut marks[*pane as usize];
        marks.folds.extend(places.managed_fields().and_then(fold));
        // The other methods do not merge by these rules.
        if *pane == Pane::Body && stage.write().op.can_force() {
            marks.badges = badges(places, &Object::new(sheet.value().clone(), &stage.types()));
        }
    }
    let live = match stage.document.meets_given_live(stage.step) {
        true => &stage.document.live,
        false => &stage.sheets.worked_out_live,
    };
    let has_several = stage.focus.is_some() || !stage.choice.titles.is_empty();
    if has_several && live.len() <= MAX_FOLDED_BYTES {
        let lists = ManagedFields::all(live).into_iter();
        marks[Pane::Live as usize].folds = lists.filter_map(fold).collect();
    }
    marks
}

/// The errors of all of a step's objects.
fn faults(stage: &Stage) -> impl Iterator<Item = (Pane, Squiggle)> {
    let turns = stage
        .focus
        .iter()
        .flat_map(|focus| &focus.round().result)
        .flat_map(|run| &run.turns);
    let errors = turns.flat_map(|turn| {
        let findings = turn
            .played
            .result
            .iter()
            .flat_map(|answer| &answer.findings);
        findings
            .filter(|finding| finding.severity == Severity::Error)
            .map(|finding| turn.placed(finding))
    });
    errors.filter_map(|finding| {
        let (input, place) = finding.spot?;
        let squiggle = Squiggle {
            span: span(place?),
            tone: Tone::Error,
            message: finding.message,
        };
        Some((pane(input), squiggle)).filter(|(pane, _)| *pane == Pane::Body)
    })
}

fn fold(list: ManagedFields) -> Option<Fold> {
    (list.last_line > list.first_line).then(|| Fold {
        line: list.first_line,
        end_line: list.last_line,
        label: count(list.managers, "manager"),
    })
}

fn badges(places: &Places, object: &Object) -> Vec<Badge> {
    let mut rules = places.merge_rules(object, MAX_BADGES);
    // Of the fields on one line, the outermost has the badge.
    rules.dedup_by_key(|(line, _)| *line);
    let badge = |(line, merging)| Badge {
        line,
        text: merge_badge(&merging),
        hint: merge_rule(&merging),
    };
    rules.into_iter().map(badge).collect()
}
