//! Ratcheting: an update may keep a value that no longer validates, as long as it leaves that value
//! alone.

use std::collections::HashMap;

use crate::schema::{Identity, Structural};
use crate::value::Value;

/// An old list's items, findable by key. Only keyed lists have items that can be told to be the
/// same one.
pub(super) struct OldItems<'a> {
    by_key: HashMap<Value, &'a Value>,
    schema: &'a Structural,
}

/// What identifies an item in a set or keyed list.
pub(super) fn identity(item: &Value, list: &Structural) -> Value {
    match &list.identity {
        Some(Identity::Keys(keys)) => Value::map(
            keys.iter()
                .filter_map(|key| Some((key.as_str(), item.get(key)?.clone()))),
        ),
        _ => item.clone(),
    }
}

impl<'a> OldItems<'a> {
    pub fn new(old: Option<&'a Value>, schema: &'a Structural) -> OldItems<'a> {
        let items = old
            .filter(|_| matches!(schema.identity, Some(Identity::Keys(_))))
            .map_or(&[][..], Value::items);
        let mut by_key = HashMap::new();
        for item in items {
            by_key.entry(identity(item, schema)).or_insert(item);
        }
        OldItems { by_key, schema }
    }

    pub fn matching(&self, item: &Value) -> Option<&'a Value> {
        if self.by_key.is_empty() {
            return None;
        }
        if let Some(Identity::Keys(keys)) = &self.schema.identity {
            keys.iter()
                .all(|key| item[key.as_str()].is_scalar())
                .then_some(())?;
        }
        self.by_key.get(&identity(item, self.schema)).copied()
    }
}

/// Equality as ratcheting sees it: keyed lists may be reordered, and a map with an undeclared
/// member never counts.
pub(super) fn is_unchanged(new: &Value, old: &Value, schema: &Structural) -> bool {
    match (new, old, &schema.identity, &schema.items) {
        (Value::Map(members), Value::Map(before), ..) => {
            members.len() == before.len()
                && members.iter().all(|(name, member)| {
                    before
                        .get(name)
                        .zip(schema.member(name))
                        .is_some_and(|(old, schema)| is_unchanged(member, old, schema))
                })
        }
        (Value::List(items), Value::List(before), Some(Identity::Keys(_)), Some(item_schema)) => {
            let old_items = OldItems::new(Some(old), schema);
            items.len() == before.len()
                && items.iter().all(|item| {
                    old_items
                        .matching(item)
                        .is_some_and(|old| is_unchanged(item, old, item_schema))
                })
        }
        _ => new == old,
    }
}
