//! Lays a config over a live value. Nothing is removed here: that is pruning's job.

use super::Items;
use crate::schema::{Shape, TypeRef};
use crate::value::{List, Map, Value, zip_entries};

/// The merged value. It shares every subtree that the config leaves as it is.
pub(crate) fn merge(live: &Value, config: &Value, ty: TypeRef) -> Value {
    overlay(live, config, ty).unwrap_or_else(|| live.clone())
}

/// `None` where the result is `live`.
fn overlay(live: &Value, config: &Value, ty: TypeRef) -> Option<Value> {
    match ty.shape(config) {
        // An empty or null config says nothing about a container's content, so it leaves that
        // alone.
        Shape::Map(map) if !map.atomic && !live.entries().is_empty() => {
            overlay_map(live, config, ty)
        }
        shape @ Shape::List(_) if !shape.is_leaf() && !live.items().is_empty() => {
            overlay_list(live.as_list()?, config.items(), ty)
        }
        _ if live == config => None,
        _ => sharing(live, config, SHARED_LEVELS).or_else(|| Some(config.clone())),
    }
}

/// Each level compares what lies below it once more.
const SHARED_LEVELS: usize = 4;

/// The config's value, made of the live parts that it leaves in place, so that later walks pass over
/// them. `None` if there are none.
fn sharing(live: &Value, config: &Value, levels: usize) -> Option<Value> {
    let levels = levels.checked_sub(1)?;
    let part = |old: &Value, new: &Value| match new {
        Value::List(_) | Value::Map(_) if old == new => Some(old.clone()),
        _ => sharing(old, new, levels),
    };
    match config {
        Value::List(list) => list
            .rewrite(|at, item| part(live.items().get(at)?, item))
            .map(Value::List),
        Value::Map(map) => map
            .rewrite(|key, member| part(&live[key], member).into())
            .map(Value::Map),
        _ => None,
    }
}

fn overlay_map(live: &Value, config: &Value, ty: TypeRef) -> Option<Value> {
    let mut merged: Option<Vec<_>> = None;
    for (at, (name, old, new)) in zip_entries(live.entries(), config.entries()).enumerate() {
        let changed = match (old, new) {
            (Some(old), Some(new)) if old.is_scalar() && new.is_scalar() => {
                (old != new).then(|| new.clone())
            }
            (Some(old), Some(new)) => overlay(old, new, ty.member(name)),
            _ => new.cloned(),
        };
        if changed.is_some() || merged.is_some() {
            let entry = changed
                .or_else(|| old.cloned())
                .map(|value| (name.clone(), value));
            merged
                .get_or_insert_with(|| live.entries()[..at].to_vec())
                .extend(entry);
        }
    }
    merged.map(|entries| Value::Map(Map::from_sorted(entries)))
}

fn overlay_list(live: &List, config: &[Value], ty: TypeRef) -> Option<Value> {
    let (live_items, config_items) = (Items::unsorted(live, ty), Items::unsorted(config, ty));
    if live_items.is_aligned(&config_items) {
        return live
            .rewrite(|at, item| overlay(item, &config[at], ty.item()))
            .map(Value::List);
    }
    // For each live item, the config item that names it; for each config item, the live items that
    // it names.
    let mut named_by = vec![None; live.len()];
    let mut names: Vec<&[usize]> = vec![&[]; config.len()];
    let (live_items, config_items) = (live_items.sorted(), config_items.sorted());
    for (in_live, in_config) in live_items.join(&config_items) {
        if let Some(&at) = in_config.first() {
            names[at] = in_live;
            in_live
                .iter()
                .for_each(|&position| named_by[position] = Some(at));
        }
    }
    let shared: Vec<bool> = names.iter().map(|named| !named.is_empty()).collect();
    let order = interleave(&named_by, &shared);
    let mut changed = order.len() != live.len();
    let items = order.iter().enumerate().map(|(position, &source)| {
        let (from, new) = match source {
            Source::Live(at) => (at, None),
            Source::Config(at) => match names[at] {
                [only] => (*only, overlay(&live[*only], &config[at], ty.item())),
                // A new item. Or one that the live list has twice: the config's replaces both,
                // unmerged.
                _ => (position, Some(config[at].clone())),
            },
        };
        changed |= new.is_some() || from != position;
        new.unwrap_or_else(|| live[from].clone())
    });
    let merged = Value::list(items);
    changed.then_some(merged)
}

#[derive(Clone, Copy)]
enum Source {
    Live(usize),
    Config(usize),
}

/// The order of a merged list. The config's items come in the config's order. An item that only the
/// live list has comes out when a scan of that list reaches it, and the scan waits at the config's
/// next shared item until that one is due.
fn interleave(named_by: &[Option<usize>], shared: &[bool]) -> Vec<Source> {
    let mut order = Vec::with_capacity(named_by.len().max(shared.len()));
    // Config items before `placed` are in the result.
    let mut placed = 0;
    let mut due = shared
        .iter()
        .enumerate()
        .filter(|(_, shared)| **shared)
        .map(|(at, _)| at)
        .peekable();
    for (position, name) in named_by.iter().enumerate() {
        let until = match name {
            None => {
                order.push(Source::Live(position));
                continue;
            }
            Some(at) if due.next_if_eq(at).is_some() => at + 1,
            Some(_) if due.peek().is_some() => continue,
            // A duplicate of an item that is placed already. The server lets one more config item
            // through here.
            Some(_) => shared.len().min(placed + 1),
        };
        order.extend((placed..until).map(Source::Config));
        placed = until;
    }
    order.extend((placed..shared.len()).map(Source::Config));
    order
}
