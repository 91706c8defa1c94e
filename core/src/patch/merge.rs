//! JSON merge patch (RFC 7386), as the server's library has it.

use crate::value::{Edit, Map, Value, zip_entries};

pub(crate) fn merge_patch(target: &Value, patch: &Value) -> Value {
    match (target, patch) {
        (Value::Map(target), Value::Map(patch)) => {
            let members =
                zip_entries(target.entries(), patch.entries()).filter_map(|(name, old, new)| {
                    match new {
                        None => Some((name.clone(), old?.clone())),
                        Some(Value::Null) => None,
                        Some(new) => {
                            Some((name.clone(), merge_patch(old.unwrap_or(&Value::Null), new)))
                        }
                    }
                });
            Value::Map(Map::from_sorted(members.collect()))
        }
        (Value::Map(_), _) => patch.clone(),
        _ => without_nulls(patch),
    }
}

/// The value without null members. Unlike the RFC, the server also drops those of the objects
/// inside a list.
pub(crate) fn without_nulls(value: &Value) -> Value {
    without_null_members(value).unwrap_or_else(|| value.clone())
}

fn without_null_members(value: &Value) -> Option<Value> {
    match value {
        Value::List(list) => list
            .rewrite(|_, item| without_null_members(item))
            .map(Value::List),
        Value::Map(map) => map
            .rewrite(|_, member| {
                if member.is_null() {
                    Edit::Remove
                } else {
                    without_null_members(member).into()
                }
            })
            .map(Value::Map),
        _ => None,
    }
}

/// The patch that takes `old` to `new`. It says nothing of what the two have alike.
pub(crate) fn two_way_merge_patch(old: &Value, new: &Value) -> Value {
    let members = zip_entries(old.entries(), new.entries()).filter_map(|(name, old, new)| {
        let change = match (old, new) {
            (_, None) => Some(Value::Null),
            (Some(old @ Value::Map(_)), Some(new @ Value::Map(_))) => {
                Some(two_way_merge_patch(old, new)).filter(|inner| !inner.entries().is_empty())
            }
            (old, Some(new)) => (old != Some(new)).then(|| new.clone()),
        };
        Some((name.clone(), change?))
    });
    Value::Map(Map::from_sorted(members.collect()))
}

/// The patch that takes `live` to `config`, and that removes only what `last` has and `config` has
/// not.
pub(crate) fn three_way_merge_patch(last: &Value, config: &Value, live: &Value) -> Value {
    let [config, live] =
        [config, live].map(|object| through_floats(object).unwrap_or_else(|| object.clone()));
    merge_patch(
        &removals(last, &config).into(),
        &changes(&live, &config).into(),
    )
}

/// kubectl reads every number as a float here, which rounds integers beyond 2^53.
fn through_floats(value: &Value) -> Option<Value> {
    match value {
        Value::Int(number) if number.unsigned_abs() > 1 << 53 => {
            Some(Value::number(*number as f64))
        }
        Value::List(list) => list
            .rewrite(|_, item| through_floats(item))
            .map(Value::List),
        Value::Map(map) => map
            .rewrite(|_, member| through_floats(member).into())
            .map(Value::Map),
        _ => None,
    }
}

fn unless_empty(map: Map) -> Option<Value> {
    (!map.is_empty()).then(|| map.into())
}

fn changes(live: &Value, config: &Value) -> Map {
    let members = zip_entries(live.entries(), config.entries()).filter_map(|(name, old, new)| {
        let change = match (old.unwrap_or(&Value::Null), new?) {
            (_, Value::Null) => None,
            (old, new @ Value::Map(map)) if old.as_map().is_some() || !map.is_empty() => {
                unless_empty(changes(old, new))
            }
            (old, new) => (old != new).then(|| new.clone()),
        };
        Some((name.clone(), change?))
    });
    Map::from_sorted(members.collect())
}

fn removals(last: &Value, config: &Value) -> Map {
    let members = zip_entries(last.entries(), config.entries()).filter_map(|(name, old, new)| {
        let removal = match new {
            Some(new @ Value::Map(_)) => unless_empty(removals(old.unwrap_or(&Value::Null), new)),
            None | Some(Value::Null) if old != new => Some(Value::Null),
            _ => None,
        };
        Some((name.clone(), removal?))
    });
    Map::from_sorted(members.collect())
}
