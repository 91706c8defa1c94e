//! Lists and maps, whether the object has them or an expression builds them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Evaluated, Fault, Meter, Val, read};
use crate::cel::Declared;
use crate::cel::declared::{escape, unescape};
use crate::schema::Identity;
use crate::value::Value;

#[derive(Clone, Debug)]
pub(in crate::cel) enum List<'a> {
    /// With the list's schema.
    Data(&'a [Value], Declared<'a>),
    /// Adding to a set or a keyed list gives another.
    Built(Arc<Vec<Val<'a>>>, Option<&'a Identity>),
}

#[derive(Clone, Debug)]
pub(in crate::cel) enum Map<'a> {
    Data(&'a Value, Declared<'a>),
    Built(Arc<Entries<'a>>),
}

#[derive(Debug, Default)]
pub(in crate::cel) struct Entries<'a> {
    listed: Vec<(Val<'a>, Val<'a>)>,
    positions: HashMap<Value, usize>,
}

impl<'a> List<'a> {
    pub fn len(&self) -> usize {
        match self {
            List::Data(items, _) => items.len(),
            List::Built(items, _) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Evaluated<'a> {
        let item = match self {
            List::Data(items, node) => {
                let item = items.get(index).zip(node.element());
                item.map(|(item, node)| read(item, node))
            }
            List::Built(items, _) => items.get(index).cloned().map(Ok),
        };
        item.unwrap_or_else(|| Err(format!("index out of bounds: {index}").into()))
    }

    pub fn items(&self) -> impl Iterator<Item = Evaluated<'a>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn to_vec(&self, meter: &mut Meter) -> Result<Vec<Val<'a>>, Fault> {
        meter.items(self.len())?;
        let mut items = Vec::with_capacity(self.len());
        for item in self.items() {
            items.push(item?);
        }
        Ok(items)
    }

    /// Whether the object has it, with a schema.
    pub fn is_declared(&self) -> bool {
        matches!(self, List::Data(_, node) if !node.is_untyped())
    }

    pub fn identity(&self) -> Option<&'a Identity> {
        match self {
            List::Data(_, node) => node.schema.identity.as_ref(),
            List::Built(_, identity) => *identity,
        }
    }
}

impl<'a> Entries<'a> {
    /// Whether the key is new.
    pub fn insert(&mut self, key: Val<'a>, value: Val<'a>) -> Result<bool, Fault> {
        let count = self.listed.len();
        let position = *(self.positions)
            .entry(key.key().ok_or(Fault::Unknown)?)
            .or_insert(count);
        match self.listed.get_mut(position) {
            Some(entry) => entry.1 = value,
            None => self.listed.push((key, value)),
        }
        Ok(position == count)
    }

    pub fn into_map(self) -> Val<'a> {
        Val::Map(Map::Built(Arc::new(self)))
    }
}

impl<'a> Map<'a> {
    pub fn len(&self) -> usize {
        match self {
            Map::Data(value, _) => value.entries().len(),
            Map::Built(entries) => entries.listed.len(),
        }
    }

    pub fn find(&self, key: &Val) -> Option<Evaluated<'a>> {
        match (self, key) {
            (Map::Built(entries), _) => {
                let position = *entries.positions.get(&key.key()?)?;
                Some(Ok(entries.listed[position].1.clone()))
            }
            (Map::Data(value, node), Val::String(key)) if node.has_fields() => {
                let unescaped = match key.contains("__") {
                    true => Some(unescape(key)?),
                    false => None,
                };
                let name = unescaped.as_deref().unwrap_or(key);
                let member = value.get(name).filter(|member| !member.is_null())?;
                Some(read(member, node.property(name)?))
            }
            (Map::Data(value, node), Val::String(key)) => {
                Some(read(value.get(key)?, node.element()?))
            }
            (Map::Data(_, node), _) => (!node.is_untyped()).then(|| Err(Fault::no_overload())),
        }
    }

    /// `None` for a member that the schema does not declare.
    pub fn entry(&self, index: usize) -> Option<(Val<'a>, Evaluated<'a>)> {
        match self {
            Map::Built(entries) => {
                let (key, value) = entries.listed.get(index)?.clone();
                Some((key, Ok(value)))
            }
            Map::Data(value, node) => {
                let (name, member) = value.entries().get(index)?;
                if !node.has_fields() {
                    return Some((Val::String(name.clone()), read(member, node.element()?)));
                }
                let key = escape(name).map_or_else(|| name.clone(), Into::into);
                Some((Val::String(key), read(member, node.property(name)?)))
            }
        }
    }
}
