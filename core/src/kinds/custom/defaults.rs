//! Fills in a schema's defaults, for absent fields and for nulls where null is not allowed.

use crate::kinds::Unchanged;
use crate::schema::Structural;
use crate::value::Value;

/// The object with its defaults, or `None` if it had them all.
///
/// A few kilobytes of nested defaults can expand to any size. Past what no server could store, no
/// more are added.
pub(crate) fn default(object: &Value, unchanged: Unchanged, schema: &Structural) -> Option<Value> {
    const MAX_ADDED_BYTES: usize = 3 << 20;
    Defaulter {
        budget: MAX_ADDED_BYTES,
    }
    .value(object, unchanged, schema)
}

struct Defaulter {
    budget: usize,
}

impl Defaulter {
    fn fresh(&mut self, schema: &Structural) -> Option<Value> {
        let default = schema.default.as_ref().filter(|_| self.budget > 0)?;
        self.budget = self.budget.saturating_sub(default.weight() + 8);
        Some(
            self.value(default, Unchanged::NOTHING, schema)
                .unwrap_or_else(|| default.clone()),
        )
    }

    fn value(&mut self, value: &Value, unchanged: Unchanged, schema: &Structural) -> Option<Value> {
        match value {
            Value::Null if !schema.nullable => self.fresh(schema),
            _ if !schema.defaults_below || unchanged.covers(value) => None,
            Value::List(list) => list
                .rewrite(|index, item| {
                    self.value(item, unchanged.item(index), schema.items.as_deref()?)
                })
                .map(Value::List),
            Value::Map(map) => {
                let filled = map.rewrite(|name, member| {
                    schema
                        .member(name)
                        .and_then(|schema| self.value(member, unchanged.member(name), schema))
                        .into()
                });
                let absent = schema.properties.iter().filter(|(name, property)| {
                    property.default.is_some() && map.get(name).is_none()
                });
                let added: Vec<_> = absent
                    .filter_map(|(name, property)| Some((name.clone(), self.fresh(property)?)))
                    .collect();
                if added.is_empty() {
                    return filled.map(Value::Map);
                }
                Some(Value::Map(
                    filled
                        .as_ref()
                        .unwrap_or(map)
                        .entries()
                        .iter()
                        .cloned()
                        .chain(added)
                        .collect(),
                ))
            }
            _ => None,
        }
    }
}
