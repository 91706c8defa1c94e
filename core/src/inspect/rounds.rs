//! From one object of a step on a cluster back to the cluster, and to the texts that hold many.

use std::collections::{BTreeMap, HashMap};

use super::sheet::Sheet;
use crate::clients::Tool;
use crate::cluster::ObjectKey;
use crate::explain::Finding;
use crate::manifests::{Input, InputName, Manifest};
use crate::redact::may_be_secret;
use crate::request::Amendment;
use crate::scenario::{Played, Round, Scenario, Turn, as_list, look_up};
use crate::server::Status;
use crate::text::Span;
use crate::value::Value;

impl Round {
    /// The objects that the step met, in the order of their keys.
    pub fn keys(&self) -> impl Iterator<Item = &ObjectKey> {
        self.before.keys()
    }

    /// One of them.
    pub fn before(&self, key: &ObjectKey) -> Option<&Value> {
        look_up(&self.before, key)
    }

    /// All of them, as one `List`. `None` if there are none.
    pub fn dump(&self) -> Option<Value> {
        (!self.before.is_empty()).then(|| as_list(self.before.values()))
    }

    /// The step as a mere read of an object that it leaves alone, or of none.
    pub fn read(&self, key: Option<&ObjectKey>) -> Played {
        let object = key.and_then(|key| self.before(key)).cloned();
        let missing = || Status::new(404, "NotFound", "There is no object to read.".into());
        let read = self.server.read(object.clone().ok_or_else(missing));
        Played {
            release: self.server.release,
            schema: self.schema.clone(),
            live: object.map(Input::from),
            request: None,
            result: self.result.as_ref().map(|_| read).map_err(Clone::clone),
        }
    }

    /// Each object that a fix's `live` or `dump` has otherwise than the step met it: its key, what
    /// it was, and what it is to be.
    pub fn repairs(&self, repaired: &Input) -> Vec<(ObjectKey, Value, Value)> {
        let objects = Manifest::objects(repaired, InputName::Live).unwrap_or_default();
        let changed = objects.into_iter().filter_map(|new| {
            let old = self.before(&new.key()).filter(|old| **old != new.value)?;
            Some((new.key(), old.clone(), new.value))
        });
        changed.collect()
    }
}

impl Turn {
    /// One of its findings, with each place in the whole text that the object was taken from.
    pub fn placed(&self, finding: &Finding) -> Finding {
        let place = |input, span: Option<Span>| {
            let Some(origin) = self.source(input).and_then(|source| source.origin.as_ref()) else {
                return (input, span);
            };
            let ends =
                span.and_then(|span| origin.in_file(span.start).zip(origin.in_file(span.end)));
            let start = origin
                .start
                .filter(|_| finding.about.is_none())
                .map(|start| (start, start));
            (
                origin.input(),
                ends.or(start).map(|(start, end)| Span { start, end }),
            )
        };
        let related = finding.related.iter().filter_map(|(message, input, span)| {
            let (input, span) = place(*input, Some(*span));
            Some((*message, input, span?))
        });
        Finding {
            spot: finding.spot.map(|(input, span)| place(input, span)),
            related: related.collect(),
            ..finding.clone()
        }
    }

    /// One of its fixes, with each edited object put back into its whole text: `manifests`, `dump`
    /// or `schema`. `live` stays the one object. This reads those texts, and fails if an edit
    /// cannot be made in one.
    pub fn widened(&self, fix: &Amendment) -> Option<Amendment> {
        let mut whole = fix.clone();
        let schema = fix.schema.iter().flatten().next();
        let edits = [
            (fix.body(), &self.body),
            (fix.live.as_ref(), &self.live),
            (schema, &self.definition),
        ];
        if self
            .definition
            .as_ref()
            .is_some_and(|definition| definition.origin.is_some())
        {
            whole.schema = None;
        }
        for (edited, source) in edits {
            let origin = source.as_ref().and_then(|source| source.origin.as_ref());
            let Some((edited, origin)) = edited.zip(origin) else {
                continue;
            };
            let object = Manifest::objects(edited, InputName::Input).ok()?.pop()?;
            let inputs = match origin.input() {
                InputName::Live => &mut whole.dump,
                InputName::Schema => &mut whole.schema,
                _ => &mut whole.manifests,
            };
            *inputs = Some(vec![origin.file_with(&object.value)?]);
        }
        Some(whole)
    }
}

/// The kind to redact a scenario's patches as: one that may be a Secret if any is for such an
/// object. `None` if the object of one of them is not known.
pub fn patched_kind_in(scenario: &Scenario, rounds: &[Round]) -> Option<String> {
    let patches = scenario
        .steps
        .iter()
        .zip(rounds)
        .filter(|(step, _)| step.needs_target());
    let objects =
        patches.map(|(_, round)| round.before(&round.result.as_ref().ok()?.only_write()?.key));
    let objects: Vec<&Value> = objects.collect::<Option<_>>()?;
    let chosen = objects
        .iter()
        .find(|object| may_be_secret(object))
        .or(objects.first())?;
    Some(
        if may_be_secret(chosen) {
            "Secret"
        } else {
            chosen["kind"].text()
        }
        .into(),
    )
}

/// The tool that most of the live objects plainly belong to, and the name of their release. Those
/// that one of the manifests is for count before all others.
pub fn tool_of(live: &[Sheet], manifests: &[Sheet]) -> Option<(Tool, String)> {
    let named: HashMap<ObjectKey, ObjectKey> = manifests
        .iter()
        .map(Sheet::key)
        .map(|key| (key.in_namespace(""), key))
        .collect();
    let mut votes: BTreeMap<(&str, &str), (Tool, usize, usize)> = BTreeMap::new();
    for object in live {
        let Some((tool, release)) = Tool::of(object.value()) else {
            continue;
        };
        let key = object.key();
        let is_meant = named
            .get(&key.in_namespace(""))
            .is_some_and(|meant| meant.may_be(&key));
        let (_, meant, all) = votes.entry((tool.word(), release)).or_insert((tool, 0, 0));
        *meant += usize::from(is_meant);
        *all += 1;
    }
    let ((_, release), (tool, ..)) = votes
        .into_iter()
        .max_by_key(|(_, (_, meant, all))| (*meant, *all))?;
    Some((tool, release.into()))
}
