//! JSON merge patch (RFC 7386), as the server's library has it.

use crate::value::{Edit, Map, Value, zip_entries};

pub(crate) fn merge_patch(target: &Value, patch: &Value) -> Value {
    match (target, patch) {
        (Value::Map(target), Value::Map(patch)) => {
            let members = zip_entries(target.entries(), patch.entries()).filter_map(|(name, old, new)| match new {
                None => Some((name.clone(), old?.clone())),
                Some(Value::Null) => None,
                Some(new) => Some((name.clone(), merge_patch(old.unwrap_or(&Value::Null), new))),
            });
            Value::Map(Map::from_sorted(members.collect()))
        }
        (Value::Map(_), _) => patch.clone(),
        _ => without_null_members(patch).unwrap_or_else(|| patch.clone()),
    }
}

/// Unlike the RFC, the server also drops null members of the objects inside a list.
fn without_null_members(value: &Value) -> Option<Value> {
    match value {
        Value::List(list) => list.rewrite(|_, item| without_null_members(item)).map(Value::List),
        Value::Map(map) => map
            .rewrite(|_, member| if member.is_null() { Edit::Remove } else { without_null_members(member).into() })
            .map(Value::Map),
        _ => None,
    }
}
