//! One object out of texts that hold several, such as a rendered chart and a `List`.
//!
//! The engine is given the object's own lines after as many empty ones as came before, so that every position it
//! reports is right for the whole text, and every fix can be put back into it.

use super::model::{Document, Op};
use crate::manifests::{Input, InputName, Manifest};
use crate::text::{TextEdit, to_yaml};
use crate::value::{Location, Value};

/// The objects that a document's texts hold.
#[derive(Default)]
pub(super) struct Choice {
    /// Empty unless some text holds several.
    pub titles: Vec<String>,
    pub picked: String,
    live: Option<Part>,
    bodies: Vec<Option<Part>>,
}

/// What stands in for a text of several objects.
enum Part {
    /// The picked object is not among them.
    Absent,
    /// It has these bytes of the text to itself.
    Lines { before: usize, range: std::ops::Range<usize> },
    /// It shares a line or an anchor with another, so positions in it are not known.
    Tangled(Manifest),
}

fn objects(text: &str) -> Vec<Manifest> {
    Manifest::objects(&text.into(), InputName::Input).unwrap_or_default()
}

/// A manifest may leave its namespace to the command line.
fn is_same(a: &Manifest, b: &Manifest) -> bool {
    let namespaces = [a, b].map(|object| object.metadata("namespace"));
    (a.kind(), a.metadata("name")) == (b.kind(), b.metadata("name"))
        && (namespaces[0] == namespaces[1] || namespaces.contains(&""))
}

impl Part {
    /// `None` for a text that can go to the engine as it is.
    fn of(text: &str, objects: &[Manifest], picked: &Manifest, has_others: bool) -> Option<Part> {
        let mut same = objects.iter().filter(|object| is_same(object, picked));
        match (same.next(), same.next()) {
            (None, _) if has_others && objects.iter().any(|object| object.kind() != "Scale") => Some(Part::Absent),
            (Some(object), None) if objects.len() > 1 => {
                Some(Part::lines(text, object).unwrap_or(Part::Tangled(object.clone())))
            }
            _ => None,
        }
    }

    fn lines(text: &str, object: &Manifest) -> Option<Part> {
        let locator = object.locator();
        let (before, last) = (locator.nearest(object, &[])?.start.line - 1, locator.last_line(object, &[])?);
        let offset = |lines| text.split_inclusive('\n').take(lines).map(str::len).sum::<usize>();
        let (start, mut end) = (offset(before), offset(last));
        // An item of a JSON list ends in a comma.
        if let Some(bare) = text.get(start..end)?.trim_end().strip_suffix("},") {
            end = start + bare.len() + 1;
        }
        matches!(&objects(&text[start..end])[..], [only] if only.value == object.value)
            .then_some(Part::Lines { before, range: start..end })
    }

    fn narrow(&self, text: &str, keeps_positions: bool) -> String {
        match self {
            Part::Absent => String::new(),
            Part::Lines { before, range } => {
                "\n".repeat(if keeps_positions { *before } else { 0 }) + &text[range.clone()]
            }
            Part::Tangled(object) => to_yaml(&object.value),
        }
    }

    /// The whole text, with an edited part in place of the old one.
    fn widen(&self, text: &str, edited: &str) -> Option<String> {
        match self {
            Part::Absent => None,
            Part::Lines { before, range } => {
                let own = edited.strip_prefix(&"\n".repeat(*before))?;
                Some([&text[..range.start], own, &text[range.end..]].concat())
            }
            Part::Tangled(object) => {
                let value: Value = objects(edited).pop()?.value;
                object.edited(&[TextEdit::Set(Location::default(), value)]).map(|input| super::convert::text(&input))
            }
        }
    }
}

impl Choice {
    pub fn of(document: &Document) -> Choice {
        let is_patch = |op| matches!(op, Op::MergePatch | Op::JsonPatch | Op::StrategicPatch | Op::Schema);
        let bodies =
            document.steps.iter().map(|write| if write.edits || is_patch(write.op) { "" } else { &write.body });
        let (bodies, lives): (Vec<_>, _) = (bodies.map(objects).collect(), objects(&document.live));
        let written = || bodies.iter().flatten().filter(|object| object.kind() != "Scale");
        if bodies.iter().chain([&lives]).all(|objects| objects.len() < 2) {
            return Choice::default();
        }
        // With one manifest and many live objects there is nothing to choose: the manifest says which is meant.
        let candidates: Vec<&Manifest> =
            if written().next().is_some() { written().collect() } else { lives.iter().collect() };
        let mut titles: Vec<String> = candidates.iter().map(|object| object.title()).collect();
        titles.sort();
        titles.dedup();
        let named = candidates.iter().find(|object| object.title() == document.pick);
        let matched = || candidates.iter().find(|object| lives.first().is_some_and(|live| is_same(live, object)));
        let Some(picked) = named.or_else(matched).or(candidates.first()) else { return Choice::default() };
        let part = |text: &str, objects: &[Manifest]| Part::of(text, objects, picked, titles.len() > 1);
        Choice {
            picked: picked.title(),
            live: part(&document.live, &lives),
            bodies: document.steps.iter().zip(&bodies).map(|(write, objects)| part(&write.body, objects)).collect(),
            titles,
        }
    }

    /// `None` stands for the live object.
    fn part(&self, step: Option<usize>) -> Option<&Part> {
        step.map_or(Some(&self.live), |step| self.bodies.get(step))?.as_ref()
    }

    /// The document with only the picked object in it.
    pub fn narrow(&self, document: &Document, keeps_positions: bool) -> Document {
        let mut narrowed = document.clone();
        let bodies = narrowed.steps.iter_mut().enumerate().map(|(step, write)| (Some(step), &mut write.body));
        for (step, text) in bodies.chain([(None, &mut narrowed.live)]) {
            if let Some(part) = self.part(step) {
                *text = part.narrow(text, keeps_positions);
            }
        }
        narrowed
    }

    /// Whether positions in the narrowed text are those of the text as typed.
    pub fn keeps_positions(&self, step: Option<usize>) -> bool {
        !matches!(self.part(step), Some(Part::Tangled(_)))
    }

    pub fn widen(&self, step: Option<usize>, text: &str, edited: &Input) -> Option<String> {
        let edited = super::convert::text(edited);
        self.part(step).map_or_else(|| Some(edited.clone()), |part| part.widen(text, &edited))
    }
}
