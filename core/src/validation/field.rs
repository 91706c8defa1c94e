//! A value together with where it is.

use crate::value::{Location, Value};

/// A value in the object under validation, or `null` where there is none. It links to its parent
/// on the call stack, so its path costs nothing until something is wrong there.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub value: &'a Value,
    parent: Option<&'a Field<'a>>,
    step: Step<'a>,
    /// What the server's messages call this step, where that is not its name in JSON.
    alias: Option<&'a str>,
    /// The field whose path they give in place of this one's.
    blamed: Option<&'a Field<'a>>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    /// Names of struct fields, joined by dots.
    Names(&'a str),
    Index(usize),
    /// A key of a map, which the server prints in brackets.
    Key(&'a str),
}

impl<'a> Field<'a> {
    /// For an old value where there is none.
    pub const UNSET: Field<'static> = Field {
        value: &Value::Null,
        parent: None,
        step: Step::Root,
        alias: None,
        blamed: None,
    };

    pub fn root(value: &'a Value) -> Field<'a> {
        Field {
            value,
            parent: None,
            step: Step::Root,
            alias: None,
            blamed: None,
        }
    }

    fn child(&'a self, value: &'a Value, step: Step<'a>) -> Field<'a> {
        Field {
            value,
            parent: Some(self),
            step,
            alias: None,
            blamed: None,
        }
    }

    /// A field of this struct, or one further down, as in `template.spec`.
    pub fn at(&'a self, names: &'a str) -> Field<'a> {
        let (mut value, mut rest) = (self.value, names);
        while let Some(dot) = rest.bytes().position(|byte| byte == b'.') {
            (value, rest) = (&value[&rest[..dot]], &rest[dot + 1..]);
        }
        self.child(&value[rest], Step::Names(names))
    }

    /// The same, if it is set.
    pub fn get(&'a self, names: &'a str) -> Option<Field<'a>> {
        Some(self.at(names)).filter(Field::is_set)
    }

    /// A member of this map.
    pub fn key(&'a self, key: &'a str) -> Field<'a> {
        self.child(&self.value[key], Step::Key(key))
    }

    pub fn item(&'a self, index: usize) -> Field<'a> {
        let value = self.value.items().get(index).unwrap_or(&Value::Null);
        self.child(value, Step::Index(index))
    }

    pub fn items(&'a self) -> Items<'a> {
        Items {
            list: self,
            next: 0,
        }
    }

    pub fn entries(&'a self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        let entries = self.value.entries().iter();
        entries.map(|(key, value)| (key.as_str(), self.child(value, Step::Key(key))))
    }

    /// For a step that the server calls something else. An empty name leaves the step out.
    pub fn named(self, alias: &'a str) -> Field<'a> {
        Field {
            alias: Some(alias),
            ..self
        }
    }

    /// For a value whose whole path the server gives as that of `other`.
    pub fn blaming(self, other: &'a Field<'a>) -> Field<'a> {
        Field {
            blamed: Some(other),
            ..self
        }
    }

    /// The same place, with another value to check and to show.
    pub fn with(self, value: &'a Value) -> Field<'a> {
        Field { value, ..self }
    }

    /// Whether Go would see the zero of a type that is no pointer: `""`, 0, false, or no items.
    pub fn is_blank(&self) -> bool {
        match self.value {
            Value::String(text) => text.is_empty(),
            Value::Int(number) => *number == 0,
            Value::Bool(is_true) => !is_true,
            Value::Float(_) => false,
            _ => self.len() == 0,
        }
    }

    /// A field of this struct, unless it is blank.
    pub fn filled(&'a self, names: &'a str) -> Option<Field<'a>> {
        Some(self.at(names)).filter(|field| !field.is_blank())
    }

    pub fn is_true(&self) -> bool {
        self.value.is_true()
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// Empty if unset, as in Go.
    pub fn text(&self) -> &'a str {
        self.value.text()
    }

    /// Zero if unset, as in Go.
    pub fn int(&self) -> i64 {
        self.value.as_i64().unwrap_or(0)
    }

    /// How many items or members there are.
    pub fn len(&self) -> usize {
        self.value.items().len() + self.value.entries().len()
    }

    pub fn location(&self) -> Location {
        let parent = self.parent.map(Field::location).unwrap_or_default();
        match self.step {
            Step::Root => parent,
            Step::Names(names) => names.split('.').fold(parent, |above, name| above.key(name)),
            Step::Index(index) => parent.index(index),
            Step::Key(key) => parent.key(key),
        }
    }

    /// The path as the server's messages have it.
    pub fn name(&self) -> String {
        if let Some(other) = self.blamed {
            return other.name();
        }
        let parent = self.parent.map(Field::name).unwrap_or_default();
        match self.alias.map_or(self.step, Step::Names) {
            Step::Root | Step::Names("") => parent,
            Step::Names(names) if parent.is_empty() => names.into(),
            Step::Names(names) => format!("{parent}.{names}"),
            Step::Index(index) => format!("{parent}[{index}]"),
            Step::Key(key) => format!("{parent}[{key}]"),
        }
    }
}

pub(super) struct Items<'a> {
    list: &'a Field<'a>,
    next: usize,
}

impl<'a> Iterator for Items<'a> {
    type Item = Field<'a>;

    fn next(&mut self) -> Option<Field<'a>> {
        let value = self.list.value.items().get(self.next)?;
        self.next += 1;
        Some(self.list.child(value, Step::Index(self.next - 1)))
    }
}
