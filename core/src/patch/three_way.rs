//! The strategic merge patch that client-side apply sends.

use std::cmp::Ordering;

use super::directives::{DELETE_FROM, DIRECTIVE, ORDER, RETAIN_KEYS};
use super::order::{MergeKey, holds_maps};
use super::strategic::{at, combine, strategy_of};
use super::{StrategicError, StrategicFault};
use crate::schema::{PatchStrategy, TypeRef};
use crate::value::{GoValue, Location, Map, Str, Trail, Value, zip_entries};

/// The patch that takes `live` to `config`, and that removes only what `last` has and `config` has
/// not. `unsure` gets a list for which kubectl's patch may be another: see [`by_key`].
pub(crate) fn three_way_strategic_patch(
    last: &Value,
    config: &Value,
    live: &Value,
    ty: TypeRef,
    unsure: &mut Option<Location>,
) -> Result<Value, StrategicError> {
    let changes = Differ {
        half: Half::Changes,
        unsure,
    }
    .maps(live, config, ty, false, &Trail::Root)?;
    let removals = Differ {
        half: Half::Removals,
        unsure,
    }
    .maps(last, config, ty, false, &Trail::Root)?;
    combine(&removals.into(), &changes.into(), ty)
}

/// Which differences go into a patch.
#[derive(Clone, Copy, PartialEq)]
enum Half {
    /// What the new value adds or changes.
    Changes,
    /// What it no longer has.
    Removals,
}

struct Differ<'a> {
    half: Half,
    unsure: &'a mut Option<Location>,
}

/// Go sorts a list this short by insertion, and a longer one in a way that leaves equal items in no
/// simple order.
const SHORT_LIST: usize = 12;

/// The items' positions with their keys as text, sorted by that. In a short list, kubectl's sort
/// reverses items with equal keys, so that of two lists with a key repeated, the last items are
/// paired first.
fn by_key(items: &[Value], key: MergeKey) -> Vec<(String, usize)> {
    let mut keyed: Vec<(String, usize)> = items
        .iter()
        .map(|item| GoValue(key.of(item)).to_string())
        .zip(0..)
        .collect();
    keyed.reverse();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    keyed
}

/// Each item's position in the old list and in the new, in the order of their keys.
fn paired(old: &[Value], new: &[Value], key: MergeKey) -> Vec<(Option<usize>, Option<usize>)> {
    let [mut old, mut new] = [old, new].map(|items| by_key(items, key).into_iter().peekable());
    let pairs = std::iter::from_fn(|| {
        let order = match (old.peek(), new.peek()) {
            (None, None) => return None,
            (Some(a), Some(b)) => a.0.cmp(&b.0),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        Some((
            old.next_if(|_| order.is_le()).map(|item| item.1),
            new.next_if(|_| order.is_ge()).map(|item| item.1),
        ))
    });
    pairs.collect()
}

/// What a patch says about one merging list.
#[derive(Default)]
struct ListPatch {
    items: Vec<Value>,
    deleted_scalars: Vec<Value>,
    order: Vec<Value>,
}

impl Differ<'_> {
    fn maps(
        &mut self,
        old: &Value,
        new: &Value,
        ty: TypeRef,
        retains: bool,
        trail: &Trail,
    ) -> Result<Map, StrategicError> {
        let mut patch: Vec<(Str, Value)> = Vec::new();
        for (name, old, new) in zip_entries(old.entries(), new.entries()) {
            let (strategy, here) = (strategy_of(ty, name), trail.key(name));
            match (old, new) {
                (Some(old @ Value::Map(_)), Some(new @ Value::Map(_))) if !strategy.replace => {
                    let inner =
                        self.maps(old, new, ty.member(name), strategy.retain_keys, &here)?;
                    patch.extend((!inner.is_empty()).then(|| (name.clone(), inner.into())));
                }
                (Some(Value::List(old)), Some(Value::List(new))) if strategy.merge => {
                    let list = self.lists(old, new, ty.member(name).item(), strategy, &here)?;
                    let parts = [
                        ("", list.items),
                        (DELETE_FROM, list.deleted_scalars),
                        (ORDER, list.order),
                    ];
                    for (directive, items) in
                        parts.into_iter().filter(|(_, items)| !items.is_empty())
                    {
                        let key = if directive.is_empty() {
                            name.clone()
                        } else {
                            format!("{directive}/{name}").into()
                        };
                        patch.push((key, items.into()));
                    }
                }
                // A map that is replaced whole is always sent.
                (_, Some(new))
                    if self.half == Half::Changes
                        && (old != Some(new) || new.as_map().is_some()) =>
                {
                    patch.push((name.clone(), new.clone()));
                }
                (_, None) if self.half == Half::Removals => patch.push((name.clone(), Value::Null)),
                _ => {}
            }
        }
        let has_extra = || {
            old.entries()
                .iter()
                .any(|(name, value)| !value.is_null() && new.get(name).is_none())
        };
        if retains && (!patch.is_empty() || has_extra()) {
            let set = new.entries().iter().filter(|(_, value)| !value.is_null());
            let names: Vec<Value> = set.map(|(name, _)| name.clone().into()).collect();
            patch.extend((!names.is_empty()).then(|| (RETAIN_KEYS.into(), names.into())));
        }
        Ok(patch.into_iter().collect())
    }

    fn lists(
        &mut self,
        old: &[Value],
        new: &[Value],
        ty: TypeRef,
        strategy: &PatchStrategy,
        trail: &Trail,
    ) -> Result<ListPatch, StrategicError> {
        let fail = at(trail);
        if old.is_empty() {
            let items = if self.half == Half::Changes {
                new.to_vec()
            } else {
                Vec::new()
            };
            return Ok(ListPatch {
                items,
                ..ListPatch::default()
            });
        }
        if !holds_maps(old, new).map_err(&fail)? {
            return Ok(self.scalars(old, new));
        }
        let name = strategy
            .merge_key
            .as_ref()
            .ok_or(StrategicFault::UnkeyedList)
            .map_err(&fail)?;
        let key = MergeKey(Some(name));
        key.require_all(old)
            .and(key.require_all(new))
            .map_err(&fail)?;
        for items in [old, new]
            .into_iter()
            .filter(|items| items.len() > SHORT_LIST)
        {
            let positions = key.positions(items);
            if (0..items.len()).any(|index| positions.first(key.of(&items[index])) != Some(index)) {
                *self.unsure = Some(trail.location());
            }
        }
        let identity = |item: &Value| Value::map([(name.as_str(), key.of(item).clone())]);
        let mut items = Vec::new();
        for pair in paired(old, new, key) {
            match pair {
                (Some(before), Some(index)) => {
                    let mut change = self.maps(
                        &old[before],
                        &new[index],
                        ty,
                        strategy.retain_keys,
                        &trail.index(index),
                    )?;
                    if !change.is_empty() {
                        change.insert(name, key.of(&new[index]).clone());
                        items.push(change.into());
                    }
                }
                (None, Some(index)) if self.half == Half::Changes => items.push(new[index].clone()),
                (Some(index), None) if self.half == Half::Removals => {
                    let mut deletion = identity(&old[index]);
                    deletion.set(DIRECTIVE, "delete");
                    items.push(deletion);
                }
                _ => {}
            }
        }
        let is_reordered = || {
            !old.iter()
                .map(|item| key.of(item))
                .eq(new.iter().map(|item| key.of(item)))
        };
        let needs_order = !items.is_empty() || self.half == Half::Changes && is_reordered();
        let order = if needs_order {
            new.iter().map(identity).collect()
        } else {
            Vec::new()
        };
        Ok(ListPatch {
            items: key.sorted(items, &key.positions(new)),
            order,
            ..ListPatch::default()
        })
    }

    fn scalars(&self, old: &[Value], new: &[Value]) -> ListPatch {
        let (key, mut patch) = (MergeKey(None), ListPatch::default());
        let pairs = paired(old, new, key);
        for pair in &pairs {
            match (*pair, self.half) {
                ((None, Some(index)), Half::Changes) => patch.items.push(new[index].clone()),
                ((Some(index), None), Half::Removals) => {
                    patch.deleted_scalars.push(old[index].clone())
                }
                _ => {}
            }
        }
        patch.items = key.sorted(patch.items, &key.positions(new));
        patch.deleted_scalars.dedup();
        // kubectl has sorted the old list by the time that it compares the two.
        let is_reordered = || {
            !pairs
                .iter()
                .filter_map(|pair| pair.0)
                .map(|index| &old[index])
                .eq(new)
        };
        if !patch.deleted_scalars.is_empty() || self.half == Half::Changes && is_reordered() {
            patch.order = new.to_vec();
        }
        patch
    }
}
