//! Equality and order. The left side decides how two lists compare, and how they add up: in a set
//! or a keyed list, order does not count.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::Arc;

use super::{Evaluated, Fault, List, Map, Meter, Val};
use crate::cel::declared::escape;
use crate::schema::Identity;
use crate::value::Value;

/// `None` for what cannot be ordered.
fn order(a: &Val, b: &Val) -> Option<Ordering> {
    let whole = |value: &Val| match *value {
        Val::Int(number) => Some(i128::from(number)),
        Val::Uint(number) => Some(number.into()),
        _ => None,
    };
    let real = |value: &Val| match *value {
        Val::Int(number) => Some(number as f64),
        Val::Uint(number) => Some(number as f64),
        Val::Double(number) => Some(number),
        _ => None,
    };
    match (a, b) {
        (Val::String(a), Val::String(b)) => Some(a.cmp(b)),
        (Val::Bool(a), Val::Bool(b)) => Some(a.cmp(b)),
        (Val::Bytes(a), Val::Bytes(b)) => Some(a.cmp(b)),
        (Val::Duration(a), Val::Duration(b)) => Some(a.cmp(b)),
        (Val::Timestamp(a), Val::Timestamp(b)) => {
            Some((a.seconds, a.nanos).cmp(&(b.seconds, b.nanos)))
        }
        (Val::Double(_), _) | (_, Val::Double(_)) => real(a)?.partial_cmp(&real(b)?),
        _ => Some(whole(a)?.cmp(&whole(b)?)),
    }
}

pub(in crate::cel) fn compare(a: &Val, b: &Val) -> Result<Ordering, Fault> {
    let is_nan = |value: &Val| matches!(value, Val::Double(number) if number.is_nan());
    order(a, b).ok_or_else(|| match is_nan(a) || is_nan(b) {
        true => Fault::new("NaN values cannot be ordered"),
        false => Fault::no_overload(),
    })
}

/// Equality where an error counts as a difference.
pub(in crate::cel) fn is_equal(a: &Val, b: &Val, meter: &mut Meter) -> Result<bool, Fault> {
    equal(a, b, meter).or_else(|fault| {
        if fault.is_final() {
            Err(fault)
        } else {
            Ok(false)
        }
    })
}

pub(in crate::cel) fn equal(a: &Val, b: &Val, meter: &mut Meter) -> Result<bool, Fault> {
    meter.work(1 + a.bytes().min(b.bytes()) / 16)?;
    Ok(match (a, b) {
        (Val::Null, Val::Null) => true,
        (Val::Null, _) | (_, Val::Null) => false,
        (Val::List(a), Val::List(b)) => a.len() == b.len() && equal_lists(a, b, meter)?,
        (Val::Map(a), Val::Map(b)) => a.len() == b.len() && equal_maps(a, b, meter)?,
        (Val::Optional(Some(a)), Val::Optional(Some(b))) => equal(a, b, meter)?,
        (Val::Optional(a), Val::Optional(b)) => a.is_none() && b.is_none(),
        (Val::Preserved(a), Val::Preserved(b)) => equal_data(a, b, meter)?,
        (Val::Type(a), Val::Type(b)) => a == b,
        (Val::Ip(a), Val::Ip(b)) => a == b,
        (Val::Cidr(a), Val::Cidr(b)) => a == b,
        (Val::Url(a), Val::Url(b)) => a == b,
        (Val::Quantity(a), Val::Quantity(b)) if !b.is_sum => a.billionths == b.billionths,
        (Val::Semver(a), Val::Semver(b)) => a.compare(b).is_eq(),
        (Val::Format(a), Val::Format(b)) => a == b,
        (Val::List(List::Data(_, node)) | Val::Map(Map::Data(_, node)), _)
            if !node.is_untyped() =>
        {
            return Err(Fault::no_overload());
        }
        (Val::Ip(_) | Val::Cidr(_), _) => return Err(Fault::no_overload()),
        _ if a.tag().is_struct() => return Err(Fault::no_overload()),
        _ => order(a, b) == Some(Ordering::Equal),
    })
}

fn equal_data(a: &Value, b: &Value, meter: &mut Meter) -> Result<bool, Fault> {
    meter.text(a.weight())?;
    Ok(a == b)
}

/// CEL's own lists and maps take an error in a comparison for no difference, and Kubernetes' pass
/// it on.
fn equal_parts(
    a: Evaluated,
    b: Evaluated,
    is_strict: bool,
    meter: &mut Meter,
) -> Result<bool, Fault> {
    let result = a.and_then(|a| equal(&a, &b.unwrap_or(Val::Null), meter));
    match result {
        Err(Fault::Error(_)) if !is_strict => Ok(true),
        result => result,
    }
}

fn equal_lists<'a>(a: &List<'a>, b: &List<'a>, meter: &mut Meter) -> Result<bool, Fault> {
    let Some(identity) = a.identity() else {
        for (one, other) in a.items().zip(b.items()) {
            if !equal_parts(one, other, a.is_declared(), meter)? {
                return Ok(false);
            }
        }
        return Ok(true);
    };
    let positions = positions(a, identity, meter)?;
    let mut is_seen = vec![false; a.len()];
    for item in b.items() {
        let item = item?;
        let Some(&position) = positions.get(&identify(&item, identity, meter)?) else {
            return Ok(false);
        };
        is_seen[position] = true;
        if matches!(identity, Identity::Keys(_)) && !equal(&a.get(position)?, &item, meter)? {
            return Ok(false);
        }
    }
    // Before 1.37, `b` could make up its length with repeats.
    Ok(!meter.release.since(37) || positions.values().all(|&position| is_seen[position]))
}

/// The server stops at the first difference or error, in random order. Here an error always wins,
/// since the server may meet it.
fn equal_maps<'a>(a: &Map<'a>, b: &Map<'a>, meter: &mut Meter) -> Result<bool, Fault> {
    let mut are_same = true;
    for index in 0..a.len() {
        let is_same = match a {
            Map::Data(value, node) if !node.is_untyped() => {
                let (name, member) = &value.entries()[index];
                let key = Val::String(name.clone());
                let is_declared = node.property(name).or(node.element()).is_some();
                match (is_declared, a.find(&key), b.find(&key), b) {
                    (true, Some(one), Some(other), _) => equal_parts(one, other, true, meter)?,
                    (true, one, other, _) => one.is_none() && other.is_none(),
                    (false, .., Map::Data(other, _)) => {
                        equal_data(member, other.get(name).unwrap_or(member), meter)?
                    }
                    (false, ..) => return Err(Fault::no_overload()),
                }
            }
            _ => match a
                .entry(index)
                .and_then(|(key, one)| Some((one, b.find(&key)?)))
            {
                Some((one, other)) => equal_parts(one, other, false, meter)?,
                None => false,
            },
        };
        meter.work(1)?;
        are_same &= is_same;
    }
    Ok(are_same)
}

/// The server looks items up in a Go map, where `1` and `1.0` differ.
fn strict_key(item: &Val) -> Option<Value> {
    match item {
        Val::Double(_) => Some(Value::list(item.key())),
        _ => item.key(),
    }
}

fn identify(item: &Val, identity: &Identity, meter: &mut Meter) -> Result<Value, Fault> {
    meter.work(8 + item.bytes())?;
    let is_newest = meter.release.since(37);
    let Identity::Keys(names) = identity else {
        let unhashable = match item {
            Val::List(_) => "[]interface {}",
            Val::Map(_) => "map[string]interface {}",
            Val::Bytes(_) if !is_newest => return Err(Fault::Unknown),
            _ => return strict_key(item).ok_or(Fault::Unknown),
        };
        return Err(match is_newest {
            true => Fault::new("listSet operations are only supported on lists of scalar values"),
            false => {
                Fault::Panic(format!("runtime error: hash of unhashable type {unhashable}").into())
            }
        });
    };
    let Val::Map(Map::Data(object, _)) = item else {
        return Err(Fault::Unknown);
    };
    // The server looks each key up by its escaped name, so it misses one that needs escaping.
    let key = |name: &str| object[escape(name).as_deref().unwrap_or(name)].clone();
    let keys = Value::list(names.iter().map(|name| key(name)));
    meter.text(keys.weight())?;
    Ok(keys)
}

fn positions(
    list: &List,
    identity: &Identity,
    meter: &mut Meter,
) -> Result<HashMap<Value, usize>, Fault> {
    let mut found = HashMap::new();
    for index in 0..list.len() {
        // Before 1.37, a set's own items were taken as JSON has them, and the other side's by their
        // schema. So a set of times, or of whole numbers of type `number`, differed from itself.
        let item = match list {
            List::Data(items, _) if !meter.release.since(37) && items[index].is_scalar() => {
                super::read(&items[index], crate::cel::Declared::untyped())?
            }
            _ => list.get(index)?,
        };
        *found.entry(identify(&item, identity, meter)?).or_insert(0) = index;
    }
    Ok(found)
}

/// A set gains the items that it lacks. In a keyed list, an item replaces the one of its key.
pub(in crate::cel) fn concatenate<'a>(
    a: &List<'a>,
    b: &List<'a>,
    meter: &mut Meter,
) -> Evaluated<'a> {
    let (mut items, identity) = (a.to_vec(meter)?, a.identity());
    match identity {
        None if items.is_empty() && !a.is_declared() => return Ok(Val::List(b.clone())),
        None => items.append(&mut b.to_vec(meter)?),
        Some(identity) => {
            let is_set = !matches!(identity, Identity::Keys(_));
            let mut positions = positions(a, identity, meter)?;
            for item in b.to_vec(meter)? {
                let key = identify(&item, identity, meter)?;
                match positions.get(&key) {
                    Some(_) if is_set => {}
                    Some(&position) => items[position] = item,
                    None => {
                        if is_set {
                            positions.entry(key).or_insert(0);
                        }
                        items.push(item);
                    }
                }
            }
        }
    }
    Ok(Val::List(List::Built(Arc::new(items), identity)))
}
