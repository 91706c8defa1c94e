//! Squiggles, badges and folds for the three editors.

use super::model::{Answer, Badge, Document, Fold, Marks, Op, Pane, Problem, Span, Spot, Squiggle, Tone};
use super::pick::Choice;
use super::stage::Stage;
use super::subject::{Subject, find};
use super::words::{count, merging};
use crate::manifests::{InputName, Locator, Manifest};
use crate::ownership::Managers;
use crate::schema::TypeRef;
use crate::text::{self, to_yaml};
use crate::value::{Location, Step, Value};

/// Nobody reads more than this many, and each costs the page time while the user types.
const MAX_BADGES: usize = 1000;

/// The objects in the live and body editors, where their positions are known.
pub(super) struct Sheets {
    pub live: Option<Manifest>,
    pub body: Option<Manifest>,
    /// The live editor's text, where earlier steps made it.
    pub worked_out_live: String,
}

/// Finds places in the live and body editors. Making one parses both texts.
pub(super) struct Finder<'a> {
    sheets: Vec<(Pane, &'a Manifest, Locator<'a>)>,
}

pub(super) fn span(span: text::Span) -> Span {
    Span { line: span.start.line, column: span.start.column, end_line: span.end.line, end_column: span.end.column }
}

impl Sheets {
    pub fn new(narrowed: &Document, step: usize, choice: &Choice, live: Option<&Subject>) -> Sheets {
        let read = |text: &str, step| {
            let objects = Manifest::objects(&text.into(), InputName::Input).ok();
            objects.filter(|_| choice.keeps_positions(step))?.into_iter().next()
        };
        let is_given = narrowed.meets_given_live(step);
        let worked_out_live = live.filter(|_| !is_given).map(|live| to_yaml(&live.value)).unwrap_or_default();
        let write = &narrowed.steps[step];
        Sheets {
            live: match is_given {
                true => read(&narrowed.live, None),
                false => Manifest::objects(&worked_out_live.as_str().into(), InputName::Live).unwrap_or_default().pop(),
            },
            body: read(&write.body, Some(step)).filter(|_| !matches!(write.op, Op::Schema | Op::JsonPatch)),
            worked_out_live,
        }
    }

    pub fn finder(&self) -> Finder<'_> {
        let sheets = [(Pane::Body, &self.body), (Pane::Live, &self.live)];
        let sheets = sheets
            .into_iter()
            .filter_map(|(pane, object)| object.as_ref().map(|object| (pane, object, object.locator())));
        Finder { sheets: sheets.collect() }
    }
}

impl Finder<'_> {
    pub fn spot(&self, pane: Pane, ty: TypeRef, path: &str) -> Option<Spot> {
        let (_, object, locator) = self.sheets.iter().find(|sheet| sheet.0 == pane)?;
        Some(Spot { pane, span: span(locator.nearest(object, &find(&object.value, ty, path)?)?) })
    }
}

pub(super) fn marks(stage: &Stage, finder: &Finder, problem: Option<&Problem>, answer: Option<&Answer>) -> [Marks; 3] {
    let mut marks: [Marks; 3] = Default::default();
    if let Some(Problem { message, pane, span: Some(span), .. }) = problem.filter(|problem| problem.step == stage.step)
    {
        marks[*pane as usize].squiggles.push(Squiggle { span: *span, tone: Tone::Error, message: message.clone() });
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
    for (pane, object, locator) in &finder.sheets {
        let marks = &mut marks[*pane as usize];
        marks.folds.extend(fold(object, locator));
        // The other methods do not merge by these rules.
        if *pane == Pane::Body && stage.write().op.can_force() {
            let subject = Subject::new(&object.value, &stage.current().schema);
            let mut add = |location: &[Step], text, hint| {
                let line = locator.nearest(object, location).map(|span| span.start.line);
                marks.badges.extend(line.map(|line| Badge { line, text, hint }));
                marks.badges.len() < MAX_BADGES
            };
            subject.kind().map(|kind| badges(&object.value, kind.ty(), &Location::default(), &mut add));
            // Of the fields on one line, the outermost has the badge.
            marks.badges.dedup_by_key(|badge| badge.line);
        }
    }
    marks
}

fn fold(object: &Manifest, locator: &Locator) -> Option<Fold> {
    let (entries, at) = (object.value.get_in(&Managers::KEYS)?.items(), Location::of_keys(&Managers::KEYS));
    let (line, end_line) = (locator.nearest(object, &at)?.start.line, locator.last_line(object, &at)?);
    let mut names: Vec<&str> = entries.iter().map(|entry| entry["manager"].text()).collect();
    names.sort();
    names.dedup();
    (end_line > line).then(|| Fold { line, end_line, label: count(names.len(), "manager") })
}

/// Stops when `add` says so, and returns whether it did not.
fn badges(value: &Value, ty: TypeRef, at: &Location, add: &mut dyn FnMut(&[Step], String, String) -> bool) -> bool {
    if value.is_scalar() || value.is_null() || *at == Location::of_keys(&Managers::KEYS) {
        return true;
    }
    let (badge, hint) = merging(value, ty);
    (badge.is_empty() || add(at, badge, hint))
        && (ty.shape(value).is_leaf()
            || value.entries().iter().all(|(key, member)| badges(member, ty.member(key), &at.key(key), add))
                && value.items().iter().enumerate().all(|(index, item)| badges(item, ty.item(), &at.index(index), add)))
}
