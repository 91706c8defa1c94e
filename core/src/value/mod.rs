//! The JSON value, with equality and ordering as Kubernetes has them.
//!
//! Containers are immutable and shared, so a clone is a pointer copy and a walk that changes
//! nothing allocates nothing.

mod digests;
mod format;
mod list;
mod location;
mod map;
mod parse;
mod scan;
mod serde;
mod string;
mod time;
mod write;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

pub(crate) use digests::Digests;
pub(crate) use format::{GoValue, Quoted, go_type};
pub use list::List;
pub(crate) use location::{Location, Step, Trail};
pub use map::Map;
pub(crate) use map::{Edit, zip_entries};
pub(crate) use parse::{JsonParser, JsonProblem};
pub(crate) use scan::{HAS_SHORTCUTS, find_line_break, find_string_stop, find_unprintable};
pub(crate) use string::Probe;
pub use string::Str;
pub use time::{Time, TimeError};
pub(crate) use write::{Escaping, JsonWriter};

/// How many levels of lists and maps a value may have. Every walk recurses, so this bounds the
/// stack.
pub(crate) const MAX_DEPTH: usize = 256;
/// How many more levels there may be under [`FIELDS_KEY`]. managedFields repeat an object's
/// nesting from five levels further down, and every result has to read back, also in a `List`.
pub(crate) const FIELDS_DEPTH: usize = 8;
pub(crate) const FIELDS_KEY: &str = "fieldsV1";

/// A JSON value. `1` equals `1.0`, and map keys are kept sorted.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number that fits 64 bits.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text.
    String(Str),
    /// An array.
    List(List),
    /// An object.
    Map(Map),
}

/// What a lookup of a missing field returns.
static NULL: Value = Value::Null;

impl Value {
    /// A number as it is after a trip through the server's JSON, which forgets that `1.0` was a
    /// float.
    pub(crate) fn number(number: f64) -> Value {
        const EXACT: f64 = (1u64 << 53) as f64;
        if number.fract() != 0.0 || !number.is_finite() {
            Value::Float(number)
        } else if number.abs() <= EXACT {
            Value::Int(number as i64)
        } else {
            number
                .to_string()
                .parse()
                .map_or(Value::Float(number), Value::Int)
        }
    }

    /// The member `key`, if this is a map that has it.
    #[cfg_attr(not(feature = "small"), inline(always))]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_map()?.get(key)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if this is a whole one.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The number, whole or not.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// The list, if this is one.
    pub fn as_list(&self) -> Option<&List> {
        match self {
            Value::List(list) => Some(list),
            _ => None,
        }
    }

    /// The map, if this is one.
    pub fn as_map(&self) -> Option<&Map> {
        match self {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    /// Whether both are one list or map, or equal scalars. It never looks inside.
    pub(crate) fn is_same(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Map(a), Value::Map(b)) => a.is_same(b),
            (Value::List(a), Value::List(b)) => a.is_same(b),
            _ => self == other,
        }
    }

    pub(crate) fn is_scalar(&self) -> bool {
        !matches!(self, Value::Null | Value::List(_) | Value::Map(_))
    }

    /// The text, or `""` for anything else, as Go reads an unset string.
    pub(crate) fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    /// The items, or none for anything but a list.
    pub(crate) fn items(&self) -> &[Value] {
        self.as_list().map_or(&[], |list| list)
    }

    /// The members in key order, or none for anything but a map.
    pub(crate) fn entries(&self) -> &[(Str, Value)] {
        self.as_map().map_or(&[], Map::entries)
    }

    /// The value under a chain of keys.
    pub(crate) fn get_in<K: AsRef<str>>(&self, keys: &[K]) -> Option<&Value> {
        keys.iter()
            .try_fold(self, |value, key| value.get(key.as_ref()))
    }

    /// The value at a concrete place.
    pub(crate) fn at(&self, steps: &[Step]) -> Option<&Value> {
        steps.iter().try_fold(self, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.items().get(*index),
        })
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        match self {
            Value::Map(map) => map.get_mut(key),
            _ => None,
        }
    }

    pub(crate) fn items_mut(&mut self) -> &mut [Value] {
        match self {
            Value::List(list) => list.make_mut(),
            _ => &mut [],
        }
    }

    /// Sets a member, first replacing anything but a map by an empty one.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) {
        match self {
            Value::Map(map) => map.insert(key, value.into()),
            _ => *self = Value::map([(key, value.into())]),
        }
    }

    /// Sets the value under a chain of keys, making maps on the way.
    pub(crate) fn set_in<K: AsRef<str>>(&mut self, keys: &[K], value: impl Into<Value>) {
        let Some((key, rest)) = keys.split_first() else {
            *self = value.into();
            return;
        };
        if let Some(child) = self.get_mut(key.as_ref()) {
            child.set_in(rest, value.into());
        } else {
            let mut child = Value::Null;
            child.set_in(rest, value.into());
            self.set(key.as_ref(), child);
        }
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Value> {
        match self {
            Value::Map(map) => map.remove(key),
            _ => None,
        }
    }

    pub(crate) fn remove_in<K: AsRef<str>>(&mut self, keys: &[K]) -> Option<Value> {
        self.get_in(keys)?;
        let (last, parents) = keys.split_last()?;
        parents
            .iter()
            .try_fold(self, |value, key| value.get_mut(key.as_ref()))?
            .remove(last.as_ref())
    }

    /// Makes the value under `keys` what it is in `source`, absent included.
    pub(crate) fn copy_in<K: AsRef<str>>(&mut self, keys: &[K], source: &Value) {
        match source.get_in(keys) {
            Some(value) => self.set_in(keys, value.clone()),
            None => drop(self.remove_in(keys)),
        }
    }

    pub(crate) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        let owned = entries
            .into_iter()
            .map(|(key, value)| (Str::from(key), value));
        Value::Map(owned.collect())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::List(items.into_iter().collect())
    }

    pub(crate) fn empty_map() -> Value {
        Value::Map(Map::default())
    }

    /// Whether lists and maps nest more than `levels` deep. Recurses no deeper than that.
    pub(crate) fn is_deeper_than(&self, levels: usize) -> bool {
        self.exceeds(levels, FIELDS_DEPTH)
    }

    /// `extra` is what is left of [`FIELDS_DEPTH`].
    fn exceeds(&self, levels: usize, extra: usize) -> bool {
        match (self, levels.checked_sub(1)) {
            (Value::List(_) | Value::Map(_), None) => true,
            (Value::List(list), Some(left)) => list.iter().any(|item| item.exceeds(left, extra)),
            (Value::Map(map), Some(left)) => map.entries().iter().any(|(key, value)| {
                let used = if key == FIELDS_KEY { extra } else { 0 };
                value.exceeds(left + used, extra - used)
            }),
            _ => false,
        }
    }

    /// About how many bytes the value takes as compact JSON.
    pub(crate) fn weight(&self) -> usize {
        let mut sum = 1;
        match self {
            Value::String(text) => return text.len() + 2,
            Value::List(list) => list.iter().for_each(|item| sum += item.weight() + 1),
            Value::Map(map) => {
                for (key, value) in map.entries() {
                    sum += key.len() + 4;
                    // Most of an object is strings, which are not worth a call each.
                    sum += match value {
                        Value::String(text) => text.len() + 2,
                        _ => value.weight(),
                    };
                }
            }
            _ => return 3,
        }
        sum
    }

    /// JSON's name for the type.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Int(_) => "integer",
            Value::Float(_) => "number",
            Value::String(_) => "string",
            Value::List(_) => "array",
            Value::Map(_) => "object",
        }
    }

    /// Where the type sorts among the others. The order decides the order of conflicts in the
    /// server's message.
    fn rank(&self) -> u8 {
        match self {
            Value::Int(_) | Value::Float(_) => 0,
            Value::String(_) => 1,
            Value::Bool(_) => 2,
            Value::List(_) => 3,
            Value::Map(_) => 4,
            Value::Null => 5,
        }
    }
}

/// `collect`, as a plain loop. The constructors here take some two hundred types of iterator, and
/// the library's would be compiled anew for each, at several times the size.
pub(crate) fn gather<T>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        all.push(item);
    }
    all
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        // Exact, so that the order stays total beyond 2^53, where several integers share one float.
        fn int_to_float(int: i64, float: f64) -> Ordering {
            (int as f64)
                .total_cmp(&(float + 0.0))
                .then_with(|| i128::from(int).cmp(&(float as i128)))
        }
        match (self, other) {
            (Value::String(a), Value::String(b)) => a.cmp(b),
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Float(a), Value::Float(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Value::Int(a), Value::Float(b)) => int_to_float(*a, *b),
            (Value::Float(a), Value::Int(b)) => int_to_float(*b, *a).reverse(),
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::List(a), Value::List(b)) => a.cmp(b),
            (Value::Map(a), Value::Map(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::String(a), Value::String(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.rank().hash(hasher);
        match self {
            Value::Null => {}
            Value::Bool(flag) => flag.hash(hasher),
            Value::Int(int) => int.hash(hasher),
            // A whole float is equal to its integer.
            Value::Float(float) if *float as i64 as f64 == *float => (*float as i64).hash(hasher),
            Value::Float(float) => float.to_bits().hash(hasher),
            Value::String(text) => text.hash(hasher),
            Value::List(_) => self.items().hash(hasher),
            Value::Map(_) => self.entries().hash(hasher),
        }
    }
}

/// `value["spec"]["replicas"]` is `null` where anything on the way is missing.
impl std::ops::Index<&str> for Value {
    type Output = Value;

    #[cfg_attr(not(feature = "small"), inline(always))]
    fn index(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&NULL)
    }
}

macro_rules! value_from {
    ($($source:ty => $make:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                $make(source.into())
            }
        }
    )*};
}

value_from! {
    bool => Value::Bool,
    i32 => Value::Int,
    i64 => Value::Int,
    &str => Value::String,
    String => Value::String,
    Str => Value::String,
    List => Value::List,
    Vec<Value> => Value::List,
    Map => Value::Map,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_by_value() {
        assert_eq!(Value::Int(1), Value::Float(1.0));
        assert_eq!(Value::Int(0), Value::Float(-0.0));
        assert!(Value::Int(1) < Value::Float(1.5));
        assert!(Value::Int((1 << 53) + 1) > Value::Float((1u64 << 53) as f64));
    }

    #[test]
    fn types_sort_as_numbers_strings_booleans_lists_maps_null() {
        let sorted = [
            9.into(),
            "a".into(),
            false.into(),
            Value::list([]),
            Value::empty_map(),
            Value::Null,
        ];
        assert!(sorted.is_sorted());
    }

    #[test]
    fn editing_a_clone_leaves_the_original_alone() {
        let mut original = Value::Null;
        original.set_in(&["a", "b"], 1);
        let mut copy = original.clone();
        copy.set_in(&["a", "c"], 2);
        copy.remove_in(&["a", "b"]);
        assert_eq!(original.to_string(), r#"{"a":{"b":1}}"#);
        assert_eq!(copy.to_string(), r#"{"a":{"c":2}}"#);
    }
}
