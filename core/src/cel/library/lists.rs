//! Functions on lists, and on lists taken as sets.

use std::cmp::Ordering;

use super::operators::arithmetic;
use super::{Answer, Call, Evaluated, F, Fault, Meter, Val};
use crate::cel::runtime::{List, compare, is_equal};
use crate::cel::typing::Tag;

/// The longest list that `lists.range` makes from 1.37. One that long is over the cost limit.
const MAX_RANGE: i64 = 1_000_000;

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    let (list, rest) = match (call.function, operands) {
        (_, [Val::List(list), rest @ ..]) => (list, rest),
        (F::Range, &[Val::Int(length)]) => return range(length, meter).map(Some),
        (F::Includes, [a, b]) => return Ok(Some(Val::Bool(is_equal(a, b, meter)?))),
        _ => return Ok(None),
    };
    // The server picks an overload by a list's first item.
    let first = list.get(0).as_ref().map(Val::tag).ok();
    let starts_with = |tags: &[Tag]| first.is_none_or(|first| tags.contains(&first));
    let is_ordered = starts_with(&ORDERED);
    Ok(Some(match (call.function, rest) {
        (F::IndexOf | F::LastIndexOf, [item]) => {
            let found = position(list, item, call.function == F::LastIndexOf, meter)?;
            Val::Int(found.map_or(-1, |index| index as i64))
        }
        (F::Includes, [item]) => Val::Bool(contains(list, item, meter)?),
        (F::IsSorted, []) if is_ordered => {
            let items = list.to_vec(meter)?;
            let is_descent = |pair: &[Val]| compare(&pair[0], &pair[1]) == Ok(Ordering::Greater);
            Val::Bool(!items.windows(2).any(is_descent))
        }
        (F::Min | F::Max, []) if is_ordered => {
            let is_min = call.function == F::Min;
            let better = Ok(if is_min {
                Ordering::Less
            } else {
                Ordering::Greater
            });
            let items = list.to_vec(meter)?.into_iter();
            let best = items.reduce(|best, item| {
                if compare(&item, &best) == better {
                    item
                } else {
                    best
                }
            });
            best.ok_or_else(|| format!("{} called on empty list", call.name))?
        }
        (F::Sum, []) if starts_with(&ORDERED[..4]) => {
            let mut sum = match first.unwrap_or(call.result) {
                Tag::Uint => Val::Uint(0),
                Tag::Double => Val::Double(0.0),
                Tag::Duration => Val::Duration(0),
                _ => Val::Int(0),
            };
            for item in list.to_vec(meter)? {
                sum = arithmetic(F::Add, &sum, &item).ok_or_else(Fault::no_overload)??;
            }
            sum
        }
        (F::Join, []) if starts_with(&[Tag::String]) => join(list, "", meter)?,
        (F::Join, [Val::String(gap)]) if starts_with(&[Tag::String]) => join(list, gap, meter)?,
        (F::SetsContain, [Val::List(other)]) => Val::Bool(!has_any(other, list, false, meter)?),
        (F::SetsIntersect, [Val::List(other)]) => Val::Bool(has_any(list, other, true, meter)?),
        (F::SetsEquivalent, [Val::List(other)]) => {
            Val::Bool(!has_any(other, list, false, meter)? && !has_any(list, other, false, meter)?)
        }
        (F::Slice, &[Val::Int(start), Val::Int(end)]) => slice(list, start, end, meter)?,
        (F::Reverse, []) => {
            let mut items = list.to_vec(meter)?;
            items.reverse();
            Val::list(items)
        }
        (F::Flatten, [Val::Int(..0)]) => return Err(Fault::new("level must be non-negative")),
        (F::Flatten, [] | [Val::Int(_)]) => {
            let (depth, mut items) = (rest.first().and_then(Val::whole), Vec::new());
            flatten(list, depth.unwrap_or(1), &mut items, meter)?;
            Val::list(items)
        }
        (F::Distinct, []) => distinct(list, meter)?,
        (F::Sort, []) => sort(list, list, meter)?,
        (F::SortByKeys, [Val::List(keys)]) => sort(list, keys, meter)?,
        _ => return Ok(None),
    }))
}

/// The types that have an order, with those that have a sum first.
pub(super) const ORDERED: [Tag; 8] = [
    Tag::Int,
    Tag::Uint,
    Tag::Double,
    Tag::Duration,
    Tag::Bool,
    Tag::Timestamp,
    Tag::String,
    Tag::Bytes,
];

fn position(
    list: &List,
    wanted: &Val,
    is_last: bool,
    meter: &mut Meter,
) -> Result<Option<usize>, Fault> {
    for step in 0..list.len() {
        let index = if is_last { list.len() - 1 - step } else { step };
        if is_equal(&list.get(index)?, wanted, meter)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub(super) fn contains(list: &List, wanted: &Val, meter: &mut Meter) -> Result<bool, Fault> {
    if list.is_declared() {
        return Ok(position(list, wanted, false, meter)?.is_some());
    }
    // In CEL's own lists it is the value sought that decides what equality means.
    for item in list.items() {
        if is_equal(wanted, &item?, meter)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether one of `items` is in `other`, or else whether one is missing from it.
fn has_any(items: &List, other: &List, is_present: bool, meter: &mut Meter) -> Result<bool, Fault> {
    meter.afford((items.len() as u64).saturating_mul(other.len() as u64))?;
    for item in items.items() {
        meter.work(1)?;
        if contains(other, &item?, meter)? == is_present {
            return Ok(true);
        }
    }
    Ok(false)
}

fn range<'a>(length: i64, meter: &mut Meter) -> Evaluated<'a> {
    if meter.release.since(37) && !(0..=MAX_RANGE).contains(&length) {
        return Err(match length {
            ..0 => format!("lists.range: size must be non-negative, got {length}"),
            _ => format!("lists.range: size {length} exceeds maximum allowed ({MAX_RANGE})"),
        }
        .into());
    }
    meter.afford(length.max(0) as u64)?;
    meter.items(length.max(0) as usize)?;
    Ok(Val::list((0..length).map(Val::Int).collect()))
}

fn join<'a>(list: &List, gap: &str, meter: &mut Meter) -> Evaluated<'a> {
    let mut joined = String::new();
    for (index, item) in list.items().enumerate() {
        let text = match item? {
            Val::String(text) => text,
            other => return Err(format!("join: invalid input: {other}").into()),
        };
        meter.text(4 + text.len() + gap.len())?;
        joined += if index > 0 { gap } else { "" };
        joined += &text;
    }
    Ok(Val::text(&joined))
}

fn slice<'a>(list: &List<'a>, start: i64, end: i64, meter: &mut Meter) -> Evaluated<'a> {
    let fault = if start < 0 || end < 0 {
        "negative indexes not supported".into()
    } else if start > end {
        "start index must be less than or equal to end index".into()
    } else if end > list.len() as i64 {
        format!("list is length {}", list.len())
    } else {
        let mut items = list.to_vec(meter)?;
        items.truncate(end as usize);
        return Ok(Val::list(items.split_off(start as usize)));
    };
    Err(format!("cannot slice({start}, {end}), {fault}").into())
}

fn flatten<'a>(
    list: &List<'a>,
    depth: i64,
    out: &mut Vec<Val<'a>>,
    meter: &mut Meter,
) -> Result<(), Fault> {
    for item in list.to_vec(meter)? {
        match item {
            Val::List(inner) if depth > 0 => flatten(&inner, depth - 1, out, meter)?,
            item => out.push(item),
        }
    }
    Ok(())
}

fn distinct<'a>(list: &List<'a>, meter: &mut Meter) -> Evaluated<'a> {
    meter.afford((list.len() as u64).pow(2))?;
    let mut kept = Vec::new();
    'items: for item in list.to_vec(meter)? {
        for earlier in &kept {
            if is_equal(&item, earlier, meter)? {
                continue 'items;
            }
        }
        kept.push(item);
    }
    Ok(Val::list(kept))
}

/// Items of one key keep their order. In Go they do so only in a list of up to twelve.
fn sort<'a>(list: &List<'a>, keys: &List, meter: &mut Meter) -> Evaluated<'a> {
    let (keys, mut order) = (keys.to_vec(meter)?, Vec::new());
    for (index, key) in keys.iter().enumerate() {
        meter.work(key.bytes())?;
        let place = match key.key() {
            _ if !ORDERED.contains(&keys[0].tag()) => Err("list elements must be comparable"),
            Some(place) if key.tag() == keys[0].tag() => Ok(place),
            _ => Err("list elements must have the same type"),
        };
        order.push((place.map_err(Fault::new)?, index));
    }
    order.sort();
    let mut sorted = Vec::new();
    for (_, index) in order {
        sorted.push(list.get(index)?);
    }
    Ok(Val::list(sorted))
}
