//! The identity and the order of a list's items in a strategic merge patch.

use super::StrategicFault;
use super::directives::DIRECTIVE;
use crate::value::{Digests, Str, Value};

/// The member that tells a list's items apart. With none, the items are scalars and stand for
/// themselves.
#[derive(Clone, Copy)]
pub(super) struct MergeKey<'a>(pub Option<&'a Str>);

/// Finds the first item of a list that has a given key.
pub(super) struct Positions<'a> {
    keys: Vec<&'a Value>,
    digests: Digests,
    sorted: Vec<usize>,
}

impl Positions<'_> {
    pub fn first(&self, key: &Value) -> Option<usize> {
        let digest = self.digests.of(key);
        let start = self
            .sorted
            .partition_point(|&index| match self.digests.at(index) {
                same if same == digest => self.keys[index] < key,
                other => other < digest,
            });
        self.sorted
            .get(start)
            .copied()
            .filter(|&index| self.keys[index] == key)
    }
}

pub(super) fn is_deletion(item: &Value) -> bool {
    item[DIRECTIVE].text() == "delete"
}

/// Whether the items of both lists are maps rather than scalars. All must be of one type.
pub(super) fn holds_maps(first: &[Value], second: &[Value]) -> Result<bool, StrategicFault> {
    let mut items = first.iter().chain(second);
    match items.next().ok_or(StrategicFault::NothingToOrder)? {
        Value::List(_) => Err(StrategicFault::ListOfLists),
        model if !model.is_null() && items.all(|item| item.type_name() == model.type_name()) => {
            Ok(model.as_map().is_some())
        }
        _ => Err(StrategicFault::MixedItems(Value::list(
            [first, second].map(|list| list.to_vec().into()),
        ))),
    }
}

impl MergeKey<'_> {
    pub fn of(self, item: &Value) -> &Value {
        self.0.map_or(item, |name| {
            item.as_map()
                .and_then(|map| map.find(name.into()))
                .unwrap_or(&Value::Null)
        })
    }

    pub fn require(self, item: &Value) -> Result<&Value, StrategicFault> {
        match (self.0, item) {
            (None, _) => Ok(item),
            (Some(name), Value::Map(map)) => map
                .get(name)
                .ok_or_else(|| StrategicFault::NoMergeKey(item.clone(), name.clone())),
            _ => Err(StrategicFault::NotAMap(item.clone())),
        }
    }

    pub fn require_all(self, items: &[Value]) -> Result<(), StrategicFault> {
        items
            .iter()
            .try_for_each(|item| self.require(item).map(drop))
    }

    pub fn positions(self, items: &[Value]) -> Positions<'_> {
        let keys: Vec<&Value> = items.iter().map(|item| self.of(item)).collect();
        let mut sorted: Vec<usize> = (0..keys.len()).collect();
        let digests = Digests::new(&keys);
        digests.sort(&mut sorted, &|a, b| keys[a].cmp(keys[b]));
        Positions {
            keys,
            digests,
            sorted,
        }
    }

    /// Sorts by where each key first comes in another list, which draws items of one key together.
    /// Deletions go last.
    ///
    /// To the server, an item that the other list lacks is less than any other, and any other less
    /// than it. Its sort inserts one item at a time into a short list, which is followed here. In a
    /// longer list, such items come last and in reverse.
    pub fn sorted(self, items: Vec<Value>, model: &Positions) -> Vec<Value> {
        const SHORT: usize = 20;
        if items.len() <= SHORT && !items.iter().any(is_deletion) {
            let mut ranked: Vec<(Option<usize>, Value)> = Vec::new();
            for item in items {
                let rank = model.first(self.of(&item));
                let stops = |other: Option<usize>| other.is_some() && other <= rank;
                let after = ranked.iter().rposition(|(other, _)| stops(*other));
                ranked.insert(after.map_or(0, |index| index + 1), (rank, item));
            }
            return ranked.into_iter().map(|(_, item)| item).collect();
        }
        let rank = |index: usize, item: &Value| match is_deletion(item) {
            true => usize::MAX,
            false => model.first(self.of(item)).unwrap_or(usize::MAX - 1 - index),
        };
        let mut ranked: Vec<(usize, Value)> = items
            .into_iter()
            .enumerate()
            .map(|(index, item)| (rank(index, &item), item))
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, item)| item).collect()
    }

    /// Puts the items that `wanted` names in its order, and the rest in the order of `live`. One of
    /// the rest goes ahead of a named item only if `live` has both, that way round.
    pub fn arrange(
        self,
        items: Vec<Value>,
        wanted: &[Value],
        live: &[Value],
    ) -> Result<Vec<Value>, StrategicFault> {
        self.require_all(&items)?;
        if let Some(index) = wanted
            .iter()
            .position(|item| self.0.is_some() && item.as_map().is_none())
        {
            return Err(StrategicFault::OrderItemNotAMap(index));
        }
        self.require_all(wanted)?;
        let mut arranged = Vec::with_capacity(items.len());
        let (wanted, live) = (self.positions(wanted), self.positions(live));
        let (named, rest) = items
            .into_iter()
            .partition(|item| wanted.first(self.of(item)).is_some());
        let mut rest = self.sorted(rest, &live).into_iter().peekable();
        for item in self.sorted(named, &wanted) {
            if let Some(position) = live.first(self.of(&item)) {
                let is_ahead = |other: &Value| {
                    live.first(self.of(other))
                        .is_some_and(|other| other < position)
                };
                arranged.extend(std::iter::from_fn(|| rest.next_if(is_ahead)));
            }
            arranged.push(item);
        }
        arranged.extend(rest);
        Ok(arranged)
    }

    /// Checks that a patch's items are a subsequence of its `$setElementOrder`.
    pub fn check_order(self, patch: &[Value], order: &[Value]) -> Result<(), StrategicFault> {
        let mut remaining = order.iter();
        'items: for item in patch
            .iter()
            .filter(|item| !order.is_empty() && !is_deletion(item))
        {
            if item.get(DIRECTIVE).is_some() && remaining.len() > 0 {
                continue;
            }
            for candidate in remaining.by_ref() {
                if self.require(item)? == self.require(candidate)? {
                    continue 'items;
                }
            }
            return Err(StrategicFault::OrderMismatch(
                patch.to_vec().into(),
                order.to_vec().into(),
            ));
        }
        Ok(())
    }
}
