//! Paths that name list items by identity instead of position.

use std::{cmp::Ordering, fmt};

use crate::value::{GoValue, Map, Quoted, Str, Value};

/// One step of a path.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Element {
    /// A member of a map.
    Field(Str),
    /// The item of a keyed list that has these values in its key fields.
    Key(Map),
    /// The item of a set that is this value.
    Value(Value),
    /// A position in a list. The server never records one itself.
    Index(i64),
}

/// Orders the values that identify list items. FieldsV1 holds numbers as floats, so they compare as
/// floats.
pub(crate) fn compare_identity(a: &Value, b: &Value) -> Ordering {
    if let (Value::String(a), Value::String(b)) = (a, b) {
        return a.cmp(b);
    }
    match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
        _ => a.cmp(b),
    }
}

impl Element {
    fn rank(&self) -> u8 {
        match self {
            Element::Field(_) => 0,
            Element::Key(_) => 1,
            Element::Value(_) => 2,
            Element::Index(_) => 3,
        }
    }

    pub(crate) fn as_field(&self) -> Option<&Str> {
        match self {
            Element::Field(name) => Some(name),
            _ => None,
        }
    }
}

impl Ord for Element {
    fn cmp(&self, other: &Element) -> Ordering {
        match (self, other) {
            (Element::Field(a), Element::Field(b)) => a.cmp(b),
            (Element::Key(a), Element::Key(b)) => {
                let (mut a, mut b) = (a.entries(), b.entries());
                while let ([ours, a_rest @ ..], [theirs, b_rest @ ..]) = (a, b) {
                    match ours.0.cmp(&theirs.0) {
                        Ordering::Equal => match compare_identity(&ours.1, &theirs.1) {
                            Ordering::Equal => (a, b) = (a_rest, b_rest),
                            order => return order,
                        },
                        order => return order,
                    }
                }
                a.len().cmp(&b.len())
            }
            (Element::Value(a), Element::Value(b)) => compare_identity(a, b),
            (Element::Index(a), Element::Index(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Element {
    fn partial_cmp(&self, other: &Element) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Element) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Element {}

fn write_identity(f: &mut fmt::Formatter<'_>, value: &Value) -> fmt::Result {
    match value {
        Value::Null => f.write_str("null"),
        Value::String(text) => write!(f, "{}", Quoted(text)),
        Value::List(list) => {
            f.write_str("[")?;
            for (index, item) in list.iter().enumerate() {
                f.write_str(if index > 0 { "," } else { "" })?;
                write_identity(f, item)?;
            }
            f.write_str("]")
        }
        Value::Map(map) => write_members(f, map, ""),
        _ => write!(f, "{}", GoValue(value)),
    }
}

fn write_members(f: &mut fmt::Formatter<'_>, map: &Map, separator: &str) -> fmt::Result {
    map.iter()
        .enumerate()
        .try_for_each(|(index, (name, value))| {
            write!(f, "{}{name}=", if index > 0 { separator } else { "" })?;
            write_identity(f, value)
        })
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Element::Field(name) => return write!(f, ".{name}"),
            Element::Key(key) => f.write_str("[").and_then(|()| write_members(f, key, ","))?,
            Element::Value(value) => f.write_str("[=").and_then(|()| write_identity(f, value))?,
            Element::Index(index) => write!(f, "[{index}")?,
        }
        f.write_str("]")
    }
}

/// A field's address. It prints as the server writes it: `.spec.containers[name="web"].image`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Path(pub(crate) Vec<Element>);

impl Path {
    pub fn of_fields<K: AsRef<str>>(names: &[K]) -> Path {
        Path(
            names
                .iter()
                .map(|name| Element::Field(name.as_ref().into()))
                .collect(),
        )
    }

    /// The path written with dots, for constants in rule tables.
    pub(crate) fn dotted(names: &str) -> Path {
        Path(
            names
                .split('.')
                .map(|name| Element::Field(name.into()))
                .collect(),
        )
    }

    pub(crate) fn then(&self, element: Element) -> Path {
        Path(self.0.iter().cloned().chain([element]).collect())
    }
}

impl std::ops::Deref for Path {
    type Target = [Element];

    fn deref(&self) -> &[Element] {
        &self.0
    }
}

impl From<&[Element]> for Path {
    fn from(elements: &[Element]) -> Path {
        Path(elements.to_vec())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|element| element.fmt(f))
    }
}
