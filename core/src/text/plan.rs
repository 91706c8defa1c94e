//! What a list of edits does to a value.

use crate::value::{Location, Map, Step, Str, Value, zip_entries};

/// One change to a document. Its location is a place in the document before any of the edits.
///
/// Of several `Set` and `Remove` at one place the last counts, and edits further down apply to what
/// a `Set` puts there. Removing or renaming what is not there does nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextEdit {
    /// Replaces a value, or adds it with any missing parents. Each `Set` past the end of a list
    /// appends an item.
    Set(Location, Value),
    Remove(Location),
    /// A member that already has the new name gives way.
    RenameKey(Location, Str),
}

impl TextEdit {
    pub(super) fn location(&self) -> &Location {
        let (TextEdit::Set(location, _)
        | TextEdit::Remove(location)
        | TextEdit::RenameKey(location, _)) = self;
        location
    }
}

/// The value after the edits.
pub(crate) fn apply_edits(value: &Value, edits: &[TextEdit]) -> Value {
    Plan::new(value, edits).map_or_else(|| value.clone(), |plan| plan.value)
}

/// A value as it is to become, and how it gets there.
pub(super) struct Plan {
    pub value: Value,
    /// `None` if the old value is replaced as a whole.
    pub inside: Option<Inside>,
}

#[derive(Default)]
pub(super) struct Inside {
    /// Sorted by step.
    pub changes: Vec<(Step, Change)>,
    /// The key is empty for an item.
    pub added: Vec<(Str, Value)>,
}

pub(super) enum Change {
    Remove,
    Keep {
        name: Option<Str>,
        plan: Option<Plan>,
    },
}

impl Inside {
    pub fn change(&self, step: &Step) -> Option<&Change> {
        self.changes
            .binary_search_by(|(other, _)| other.cmp(step))
            .ok()
            .map(|index| &self.changes[index].1)
    }

    fn applied_to(&self, old: &Value) -> Value {
        let after = |step: Step, old: &Value| match self.change(&step) {
            None => Some((None, old.clone())),
            Some(Change::Remove) => None,
            Some(Change::Keep { name, plan }) => Some((
                name.clone(),
                plan.as_ref().map_or(old, |plan| &plan.value).clone(),
            )),
        };
        if let Value::List(list) = old {
            let kept = list
                .iter()
                .enumerate()
                .filter_map(|(index, item)| after(Step::Index(index), item));
            return Value::list(
                kept.map(|(_, item)| item)
                    .chain(self.added.iter().map(|(_, item)| item.clone())),
            );
        }
        let (mut members, mut renamed) = (Vec::with_capacity(old.entries().len()), Vec::new());
        for (key, member) in old.entries() {
            match after(Step::Key(key.clone()), member) {
                Some((Some(name), member)) => renamed.push((name, member)),
                Some((None, member)) => members.push((key.clone(), member)),
                None => {}
            }
        }
        if renamed.is_empty() && self.added.is_empty() {
            return Value::Map(Map::from_sorted(members));
        }
        Value::Map(
            members
                .into_iter()
                .chain(renamed)
                .chain(self.added.iter().cloned())
                .collect(),
        )
    }
}

impl Plan {
    /// `None` if the edits touch nothing.
    pub fn new(value: &Value, edits: &[TextEdit]) -> Option<Plan> {
        let mut edits: Vec<&TextEdit> = edits.iter().collect();
        edits.sort_by(|a, b| a.location().cmp(b.location()));
        Plan::at(value, &edits, 0)
    }

    /// `edits` are sorted and share their first `depth` steps.
    fn at(old: &Value, edits: &[&TextEdit], depth: usize) -> Option<Plan> {
        let (here, below) = split(edits, depth);
        let Some(TextEdit::Set(_, new)) = last_write(here) else {
            return Plan::below(old, below, depth);
        };
        Some(Plan {
            value: Plan::below(new, below, depth).map_or_else(|| new.clone(), |plan| plan.value),
            inside: None,
        })
    }

    fn below(old: &Value, edits: &[&TextEdit], depth: usize) -> Option<Plan> {
        let fits = |step: &Step| {
            matches!(
                (old, step),
                (Value::Map(_), Step::Key(_)) | (Value::List(_), Step::Index(_))
            )
        };
        if !edits.iter().any(|edit| fits(&edit.location()[depth])) {
            // A `Set` turns whatever is in its way into the container that it needs.
            let set = edits
                .iter()
                .find(|edit| matches!(edit, TextEdit::Set(..)))?;
            let empty = if matches!(set.location()[depth], Step::Key(_)) {
                Value::empty_map()
            } else {
                Value::list([])
            };
            return Some(Plan {
                value: Plan::below(&empty, edits, depth)?.value,
                inside: None,
            });
        }
        let mut inside = Inside::default();
        for group in edits.chunk_by(|a, b| a.location()[depth] == b.location()[depth]) {
            let step = &group[0].location()[depth];
            if fits(step) {
                inside.add(old.at(std::slice::from_ref(step)), step, group, depth + 1);
            }
        }
        inside.changes.shrink_to_fit();
        let is_empty = inside.changes.is_empty() && inside.added.is_empty();
        (!is_empty).then(|| Plan {
            value: inside.applied_to(old),
            inside: Some(inside),
        })
    }
}

impl Inside {
    /// Plans the edits at and below one child, which is `depth` steps down.
    fn add(&mut self, child: Option<&Value>, step: &Step, edits: &[&TextEdit], depth: usize) {
        let (here, _) = split(edits, depth);
        let is_removed = matches!(last_write(here), Some(TextEdit::Remove(_)));
        match (child, step) {
            (Some(_), _) if is_removed => self.changes.push((step.clone(), Change::Remove)),
            (Some(child), _) => {
                let name = here.iter().rev().find_map(|edit| match (edit, step) {
                    (TextEdit::RenameKey(_, name), Step::Key(key)) if name != key => {
                        Some(name.clone())
                    }
                    _ => None,
                });
                let plan = Plan::at(child, edits, depth);
                if name.is_some() || plan.is_some() {
                    self.changes
                        .push((step.clone(), Change::Keep { name, plan }));
                }
            }
            (None, _) if is_removed => {}
            (None, Step::Key(key)) => self
                .added
                .extend(Plan::at(&Value::Null, edits, depth).map(|plan| (key.clone(), plan.value))),
            (None, Step::Index(_)) => {
                let sets = here.iter().filter_map(|edit| {
                    if let TextEdit::Set(_, item) = edit {
                        Some(item.clone())
                    } else {
                        None
                    }
                });
                let earlier = sets.rev().skip(1).collect::<Vec<_>>().into_iter().rev();
                let last = Plan::at(&Value::Null, edits, depth).map(|plan| plan.value);
                self.added
                    .extend(earlier.chain(last).map(|item| (Str::default(), item)));
            }
        }
    }
}

/// The edits that end at `depth`, and those that go further.
fn split<'a, 'e>(
    edits: &'a [&'e TextEdit],
    depth: usize,
) -> (&'a [&'e TextEdit], &'a [&'e TextEdit]) {
    edits.split_at(edits.partition_point(|edit| edit.location().len() == depth))
}

fn last_write<'e>(edits: &[&'e TextEdit]) -> Option<&'e TextEdit> {
    edits
        .iter()
        .copied()
        .rfind(|edit| !matches!(edit, TextEdit::RenameKey(..)))
}

impl TextEdit {
    /// The edits that turn one value into another, touching as little as is simple to find.
    pub fn between(old: &Value, new: &Value) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        differences(old, new, &Location::default(), &mut edits);
        edits
    }
}

fn differences(old: &Value, new: &Value, at: &Location, edits: &mut Vec<TextEdit>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Map(old), Value::Map(new)) => {
            for (key, old, new) in zip_entries(old.entries(), new.entries()) {
                match new {
                    Some(new) if old.is_some_and(|old| old.is_same(new)) => {}
                    Some(new) => differences(old.unwrap_or(&Value::Null), new, &at.key(key), edits),
                    None => edits.push(TextEdit::Remove(at.key(key))),
                }
            }
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            old.iter()
                .zip(new.iter())
                .enumerate()
                .for_each(|(index, (old, new))| differences(old, new, &at.index(index), edits));
        }
        _ => edits.push(TextEdit::Set(at.clone(), new.clone())),
    }
}
