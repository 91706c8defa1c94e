//! `Value` to and from any serde format. JSON text is read through here too, so this is the parser's hot path.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Location, MAX_DEPTH, Map, Step, Str, Time, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Int(number) => serializer.serialize_i64(*number),
            Value::Float(number) => serializer.serialize_f64(*number),
            Value::String(text) => serializer.serialize_str(text),
            Value::List(list) => serializer.collect_seq(list.iter()),
            Value::Map(map) => serializer.collect_map(map.iter()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        Builder::default().deserialize(deserializer)
    }
}

impl Serialize for Str {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Str {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Str, D::Error> {
        Key.deserialize(deserializer)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        Str::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// Builds values on two stacks that all containers share, so that each container is allocated once, at its final size.
#[derive(Default)]
pub(crate) struct Builder {
    items: Vec<Value>,
    entries: Vec<(Str, Value)>,
    depth: usize,
    /// Whether reading stopped at [`MAX_DEPTH`].
    pub too_deep: bool,
    /// Each repeated key. Steps are added as the walk returns, so they run from the key to the root.
    duplicates: Vec<Vec<Step>>,
}

impl Builder {
    /// The keys that were given more than once since the last call.
    pub fn take_duplicates(&mut self) -> Vec<Location> {
        self.duplicates.drain(..).map(|steps| Location(steps.into_iter().rev().collect())).collect()
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        self.too_deep = self.depth > MAX_DEPTH;
        if self.too_deep { Err(E::custom(format_args!("more than {MAX_DEPTH} levels of nesting"))) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or(Value::Float(number as f64), Value::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        self.descend()?;
        let (start, mut seen) = (self.items.len(), self.duplicates.len());
        while let Some(item) = access.next_element_seed(&mut *self)? {
            let index = self.items.len() - start;
            self.duplicates[seen..].iter_mut().for_each(|steps| steps.push(Step::Index(index)));
            seen = self.duplicates.len();
            self.items.push(item);
        }
        self.depth -= 1;
        Ok(Value::list(self.items.drain(start..)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        /// The server stops listing duplicates at this many.
        const MAX_DUPLICATES: usize = 100;
        self.descend()?;
        let start = self.entries.len();
        while let Some(key) = access.next_key_seed(Key)? {
            let seen = self.duplicates.len();
            let value = access.next_value_seed(&mut *self)?;
            self.duplicates[seen..].iter_mut().for_each(|steps| steps.push(Step::Key(key.clone())));
            self.entries.push((key, value));
        }
        self.depth -= 1;
        Ok(Value::Map(Map::from_stack(&mut self.entries, start, &mut |key| {
            if self.duplicates.len() < MAX_DUPLICATES {
                self.duplicates.push(vec![Step::Key(key.clone())]);
            }
        })))
    }
}

struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Str, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Str, E> {
        Ok(text.into())
    }
}
