//! The shared map: a slice sorted by key.

use std::{cmp::Ordering, sync::Arc};

use super::string::Head;
use super::{Probe, Str, Value};

/// An immutable, shared map from strings to values, sorted by key.
#[derive(Clone, Debug, Default, Eq, PartialOrd, Ord)]
pub struct Map(Option<Arc<[(Str, Value)]>>);

/// What [`Map::rewrite`] does with one member.
pub(crate) enum Edit {
    Keep,
    Replace(Value),
    Remove,
}

impl From<Option<Value>> for Edit {
    fn from(replacement: Option<Value>) -> Edit {
        replacement.map_or(Edit::Keep, Edit::Replace)
    }
}

impl Map {
    /// The value of `key`.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.find(key.into())
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: Probe) -> Option<&Value> {
        self.find_parts(key.head, key.text)
    }

    /// A `Probe` as a whole would be passed through memory.
    #[inline(never)]
    fn find_parts(&self, head: Head, text: &str) -> Option<&Value> {
        let entry = Probe { head, text }.find(self.entries(), |entry| &entry.0);
        entry.map(|entry| &entry.1)
    }

    /// The members, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.entries()
            .iter()
            .map(|(key, value)| (key.as_str(), value))
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[(Str, Value)] {
        self.0.as_deref().unwrap_or_default()
    }

    /// A map of entries whose keys are already ascending and distinct.
    pub(crate) fn from_sorted(entries: Vec<(Str, Value)>) -> Map {
        debug_assert!(entries.is_sorted_by(|a, b| a.0 < b.0));
        Map((!entries.is_empty()).then(|| entries.into()))
    }

    /// Moves `stack[start..]` into a map, so that a parser needs one allocation per map. Of equal
    /// keys the last wins, and `on_duplicate` hears of each loser.
    pub(crate) fn from_stack(
        stack: &mut Vec<(Str, Value)>,
        start: usize,
        on_duplicate: &mut dyn FnMut(&Str),
    ) -> Map {
        if stack.len() == start {
            return Map(None);
        }
        let is_strict = |entries: &[(Str, Value)]| {
            (1..entries.len()).all(|at| entries[at - 1].0.cmp(&entries[at].0).is_lt())
        };
        if !is_strict(&stack[start..]) {
            sort_entries(stack, start);
            if !is_strict(&stack[start..]) {
                let mut entries = stack.split_off(start);
                entries.dedup_by(|later, kept| {
                    let repeated = later.0 == kept.0;
                    if repeated {
                        on_duplicate(&kept.0);
                        std::mem::swap(later, kept);
                    }
                    repeated
                });
                return Map::from_sorted(entries);
            }
        }
        Map(Some(stack.drain(start..).collect()))
    }

    /// Whether both are one allocation, and so equal without a look inside.
    pub(crate) fn is_same(&self, other: &Map) -> bool {
        std::ptr::eq(self.entries(), other.entries())
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        Probe::from(key).search(self.entries(), |entry| &entry.0)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let index = self.position(key).ok()?;
        Some(&mut Arc::make_mut(self.0.as_mut()?)[index].1)
    }

    /// Costs a copy of the map when the key is new: to add many keys, collect a new map instead.
    pub(crate) fn insert(&mut self, key: &str, value: Value) {
        match (self.position(key), &mut self.0) {
            (Ok(index), Some(entries)) => Arc::make_mut(entries)[index].1 = value,
            (Ok(index) | Err(index), _) => {
                let (before, after) = self.entries().split_at(index);
                let mut entries = Vec::with_capacity(self.len() + 1);
                entries.extend_from_slice(before);
                entries.push((key.into(), value));
                entries.extend_from_slice(after);
                *self = Map::from_sorted(entries);
            }
        }
    }

    /// Costs a copy of the map: to remove many keys, use [`Map::rewrite`].
    pub(crate) fn remove(&mut self, key: &str) -> Option<Value> {
        let index = self.position(key).ok()?;
        let mut entries = self.entries().to_vec();
        let (_, removed) = entries.remove(index);
        *self = Map::from_sorted(entries);
        Some(removed)
    }

    /// The map after `edit` has had its say on each member, or `None` if it kept them all.
    pub(crate) fn rewrite(&self, mut edit: impl FnMut(&Str, &Value) -> Edit) -> Option<Map> {
        let entries = self.entries();
        let mut changed: Option<Vec<(Str, Value)>> = None;
        for (index, (key, value)) in entries.iter().enumerate() {
            let new = match edit(key, value) {
                Edit::Keep if changed.is_none() => continue,
                Edit::Keep => Some(value.clone()),
                Edit::Replace(new) => Some(new),
                Edit::Remove => None,
            };
            changed
                .get_or_insert_with(|| entries[..index].to_vec())
                .extend(new.map(|new| (key.clone(), new)));
        }
        changed.map(Map::from_sorted)
    }
}

/// Sorts `stack[start..]` stably. Most maps are small, and for those insertion beats any set-up.
fn sort_entries(stack: &mut Vec<(Str, Value)>, start: usize) {
    if stack.len() - start > 12 {
        let mut entries = stack.split_off(start);
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        return stack.append(&mut entries);
    }
    for mut at in start + 1..stack.len() {
        while at > start && stack[at - 1].0.cmp(&stack[at].0).is_gt() {
            stack.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// Every key of two sorted slices of members, in order, with its value on each side.
pub(crate) fn zip_entries<'a>(
    mut left: &'a [(Str, Value)],
    mut right: &'a [(Str, Value)],
) -> impl Iterator<Item = (&'a Str, Option<&'a Value>, Option<&'a Value>)> {
    std::iter::from_fn(move || {
        let order = match (left.first(), right.first()) {
            (Some(a), Some(b)) => a.0.cmp(&b.0),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        let a = order.is_le().then(|| left.split_off_first()).flatten();
        let b = order.is_ge().then(|| right.split_off_first()).flatten();
        Some((
            &a.or(b)?.0,
            a.map(|entry| &entry.1),
            b.map(|entry| &entry.1),
        ))
    })
}

impl PartialEq for Map {
    fn eq(&self, other: &Map) -> bool {
        self.is_same(other) || self.entries() == other.entries()
    }
}

/// Of equal keys, the last wins.
impl FromIterator<(Str, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Str, Value)>>(entries: I) -> Map {
        Map::from_stack(&mut super::gather(entries), 0, &mut |_| ())
    }
}
