//! One object out of texts that hold several, such as a rendered chart and a `List`.
//!
//! The engine is given the object's own lines after as many empty ones as came before, so that
//! every position it reports is right for the whole text, and every fix can be put back into it.

use std::collections::{BTreeMap, BTreeSet};

use fieldlens::inspect::{ObjectKey, Sheet, Stretch};
use fieldlens::{Input, InputName, to_yaml};
use fieldlens_protocol::{Document, Write};

use crate::convert;

/// The objects that a document's texts hold.
#[derive(Default)]
pub(crate) struct Choice {
    /// Empty unless some text holds several.
    pub titles: Vec<String>,
    pub picked: String,
    pub key: Option<ObjectKey>,
    live: Option<Part>,
    bodies: Vec<Option<Part>>,
}

/// What stands in for a text of several objects.
enum Part {
    /// The picked object is not among them.
    Absent,
    /// It has these lines of the text to itself.
    Lines(Stretch),
    /// It shares a line or an anchor with another, so positions in it are not known.
    Tangled(Sheet),
}

/// The objects of a step's body. A patch or a list of edits holds none.
fn written(write: &Write) -> Vec<Sheet> {
    let is_whole = !write.has_edits()
        && write
            .op
            .body_name()
            .is_some_and(|name| name != InputName::Patch);
    if is_whole || write.op.is_deploy() {
        Sheet::all(&write.body)
    } else {
        Vec::new()
    }
}

/// Each object by its title. Of kinds with one name, all but the first are told by their group.
pub(crate) fn titled(keys: impl IntoIterator<Item = ObjectKey>) -> BTreeMap<String, ObjectKey> {
    let mut titled = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for key in keys.into_iter().filter(|key| seen.insert(key.clone())) {
        let mut title = key.to_string();
        if titled.contains_key(&title) {
            let group = if key.group().is_empty() {
                "core"
            } else {
                key.group()
            };
            title = format!("{title} ({group})");
        }
        titled.insert(title, key);
    }
    titled
}

impl Part {
    /// `None` for a text that can go to the engine as it is.
    fn of(objects: &[Sheet], picked: &ObjectKey, has_others: bool) -> Option<Part> {
        let mut same = objects.iter().filter(|object| object.key().may_be(picked));
        match (same.next(), same.next()) {
            (None, _) if has_others && objects.iter().any(|object| !object.key().is_scale()) => {
                Some(Part::Absent)
            }
            (Some(object), None) if objects.len() > 1 => Some(
                object
                    .stretch()
                    .map_or_else(|| Part::Tangled(object.clone()), Part::Lines),
            ),
            _ => None,
        }
    }

    fn narrow(&self, text: &str, keeps_positions: bool) -> String {
        match self {
            Part::Absent => String::new(),
            Part::Lines(Stretch {
                lines_before,
                bytes,
            }) => {
                "\n".repeat(if keeps_positions { *lines_before } else { 0 }) + &text[bytes.clone()]
            }
            Part::Tangled(object) => to_yaml(object.value()),
        }
    }

    /// The whole text, with an edited part in place of the old one.
    fn widen(&self, text: &str, edited: &str) -> Option<String> {
        match self {
            Part::Absent => None,
            Part::Lines(Stretch {
                lines_before,
                bytes,
            }) => {
                let own = edited.strip_prefix(&"\n".repeat(*lines_before))?;
                Some([&text[..bytes.start], own, &text[bytes.end..]].concat())
            }
            Part::Tangled(object) => {
                let edited = Sheet::all(edited).pop()?;
                object
                    .replaced(edited.value().clone())
                    .as_ref()
                    .map(convert::text)
            }
        }
    }
}

impl Choice {
    pub fn of(document: &Document) -> Choice {
        let bodies: Vec<Vec<Sheet>> = document.steps.iter().map(written).collect();
        let lives = Sheet::all(&document.live);
        if bodies
            .iter()
            .chain([&lives])
            .all(|objects| objects.len() < 2)
        {
            return Choice::default();
        }
        // With one manifest and many live objects, the manifest says which is meant.
        let mut keys: Vec<ObjectKey> = bodies.iter().flatten().map(Sheet::key).collect();
        keys.retain(|key| !key.is_scale());
        if keys.is_empty() {
            keys = lives.iter().map(Sheet::key).collect();
        }
        let titled = titled(keys.iter().cloned());
        let first_live = lives.first().map(Sheet::key);
        let matched = || {
            keys.iter()
                .find(|key| first_live.as_ref().is_some_and(|live| live.may_be(key)))
        };
        let Some(picked) = titled.get(&document.pick).or_else(matched).or(keys.first()) else {
            return Choice::default();
        };
        let part = |objects: &[Sheet]| Part::of(objects, picked, titled.len() > 1);
        let title = titled
            .iter()
            .find(|(_, key)| *key == picked)
            .map(|(title, _)| title.clone());
        Choice {
            titles: titled.keys().cloned().collect(),
            picked: title.unwrap_or_default(),
            key: Some(picked.clone()),
            live: part(&lives),
            bodies: bodies.iter().map(|objects| part(objects)).collect(),
        }
    }

    /// The parts of one step's texts that hold an object, by its key in the cluster and in its
    /// manifest. With no object, both are left out.
    pub fn in_step(
        document: &Document,
        step: usize,
        keys: Option<(&ObjectKey, &ObjectKey)>,
    ) -> Choice {
        let mut choice = Choice {
            key: keys.map(|(key, _)| key.clone()),
            ..Choice::default()
        };
        let (live, body) = match keys {
            Some((key, named)) => (
                Part::of(&Sheet::all(&document.live), key, true),
                Part::of(&written(&document.steps[step]), named, true),
            ),
            None => (Some(Part::Absent), Some(Part::Absent)),
        };
        choice.live = live;
        choice.bodies.resize_with(step, || None);
        choice.bodies.push(body);
        choice
    }

    /// `None` stands for the live object.
    fn part(&self, step: Option<usize>) -> Option<&Part> {
        step.map_or(Some(&self.live), |step| self.bodies.get(step))?
            .as_ref()
    }

    /// The document with only the picked object in it.
    pub fn narrow(&self, document: &Document, keeps_positions: bool) -> Document {
        let mut narrowed = document.clone();
        let bodies = narrowed
            .steps
            .iter_mut()
            .enumerate()
            .map(|(step, write)| (Some(step), &mut write.body));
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
        let edited = convert::text(edited);
        self.part(step)
            .map_or_else(|| Some(edited.clone()), |part| part.widen(text, &edited))
    }
}
