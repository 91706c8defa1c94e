//! Whether a value fits a type well enough to be merged and owned: the server's "conversion to a
//! typed object".

use std::fmt;

use super::items::{ItemFault, Items, item_fault};
use crate::fieldset::{Element, Path};
use crate::schema::{Identity, MapType, Scalar, Shape, TypeRef};
use crate::value::{GoValue, Location, Quoted, Step, Value, go_type};

/// Whether list items may share an identity. A config's may not; a stored object's may.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duplicates {
    Allowed,
    Refused,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypeError {
    /// Where the server says the fault is. For an item's fault, that is the list.
    pub path: Path,
    /// The same place, by position.
    pub location: Location,
    pub fault: TypeFault,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TypeFault {
    ExpectedScalar(Scalar, Value),
    ExpectedList(Value),
    ExpectedMap(Value),
    Undeclared,
    Item {
        index: usize,
        fault: ItemFault,
    },
    Duplicate {
        key: Element,
        first: usize,
        index: usize,
    },
}

/// One or more errors.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TypeErrors(pub Vec<TypeError>);

pub(crate) fn check(value: &Value, ty: TypeRef, duplicates: Duplicates) -> Result<(), TypeErrors> {
    let mut checker = Checker {
        duplicates,
        errors: Vec::new(),
    };
    checker.value(value, ty);
    for error in &mut checker.errors {
        error.path.0.reverse();
        error.location.0.reverse();
    }
    if checker.errors.is_empty() {
        Ok(())
    } else {
        Err(TypeErrors(checker.errors))
    }
}

/// Errors get their paths, last step first, as the walk returns, so that a good value pays nothing
/// for them.
struct Checker {
    duplicates: Duplicates,
    errors: Vec<TypeError>,
}

impl Checker {
    fn report(&mut self, fault: TypeFault) {
        self.errors.push(TypeError {
            path: Path::default(),
            location: Location::default(),
            fault,
        });
    }

    fn nest(&mut self, from: usize, element: Element, step: Step) {
        for error in &mut self.errors[from..] {
            error.path.0.push(element.clone());
            error.location.0.push(step.clone());
        }
    }

    fn value(&mut self, value: &Value, ty: TypeRef) {
        match (ty.shape(value), value) {
            (_, Value::Null)
            | (Shape::Scalar(Scalar::String), Value::String(_))
            | (Shape::Scalar(Scalar::Numeric), Value::Int(_) | Value::Float(_))
            | (Shape::Scalar(Scalar::Boolean), Value::Bool(_)) => {}
            (Shape::Scalar(Scalar::Any), _) if value.is_scalar() => {}
            (Shape::Scalar(scalar), _) => {
                self.report(TypeFault::ExpectedScalar(scalar, value.clone()))
            }
            (Shape::List(list), Value::List(items)) => {
                self.list(items, list.identity != Identity::Atomic, ty)
            }
            (Shape::List(_), _) => self.report(TypeFault::ExpectedList(value.clone())),
            (Shape::Map(map), Value::Map(_)) => self.map(value, map, ty),
            (Shape::Map(_), _) => self.report(TypeFault::ExpectedMap(value.clone())),
        }
    }

    fn map(&mut self, value: &Value, map: &MapType, ty: TypeRef) {
        for (name, member) in value.entries() {
            let from = self.errors.len();
            let declared = map.member(name).map(|id| ty.to(id));
            match (declared, member) {
                // Most of an object is this.
                (Some(declared), Value::String(_)) if declared.scalar == Some(Scalar::String) => {
                    continue;
                }
                (Some(declared), _) => self.value(member, declared),
                (None, _) => self.report(TypeFault::Undeclared),
            }
            if self.errors.len() > from {
                self.nest(from, Element::Field(name.clone()), Step::Key(name.clone()));
            }
            // The server leaves a map at its first undeclared field.
            if declared.is_none() {
                return;
            }
        }
    }

    fn list(&mut self, items: &[Value], associative: bool, ty: TypeRef) {
        let element = |at: usize| {
            associative
                .then(|| Items::unsorted(&items[at..=at], ty).element(0))
                .flatten()
        };
        let mut first_of = Vec::new();
        if associative && self.duplicates == Duplicates::Refused && items.len() > 1 {
            for group in Items::new(items, ty)
                .groups()
                .filter(|group| group.len() > 1)
            {
                first_of.resize(items.len(), None);
                group[1..]
                    .iter()
                    .for_each(|&later| first_of[later] = Some(group[0]));
            }
        }
        let item_type = ty.item();
        for (index, item) in items.iter().enumerate() {
            if associative && let Some(fault) = item_fault(item, ty) {
                return self.report(TypeFault::Item { index, fault });
            }
            if let Some(&Some(first)) = first_of.get(index)
                && let Some(key) = element(index)
            {
                self.report(TypeFault::Duplicate { key, first, index });
            }
            let from = self.errors.len();
            self.value(item, item_type);
            if self.errors.len() > from {
                self.nest(
                    from,
                    element(index).unwrap_or(Element::Index(index as i64)),
                    Step::Index(index),
                );
            }
        }
    }
}

/// A value as Go's `%#v` writes it.
fn go_syntax(value: &Value) -> String {
    let parts: Vec<String> = match value {
        Value::Null => return "interface {}(nil)".into(),
        Value::String(text) => return Quoted(text).to_string(),
        Value::List(list) => list.iter().map(go_syntax).collect(),
        Value::Map(map) => map
            .iter()
            .map(|(key, member)| format!("{}:{}", Quoted(key), go_syntax(member)))
            .collect(),
        _ => return GoValue(value).to_string(),
    };
    format!("{}{{{}}}", go_type(value), parts.join(", "))
}

impl fmt::Display for TypeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        let (expected, value) = match &self.fault {
            TypeFault::Undeclared => return f.write_str("field not declared in schema"),
            TypeFault::Item { index, fault } => return write!(f, "element {index}: {fault}"),
            TypeFault::Duplicate { key, .. } => {
                return write!(f, "duplicate entries for key {key}");
            }
            TypeFault::ExpectedScalar(Scalar::Numeric, value) => {
                return write!(f, "expected numeric (int or float), got {}", go_type(value));
            }
            TypeFault::ExpectedScalar(Scalar::String, value) => {
                return write!(
                    f,
                    "expected string, got &value.valueUnstructured{{Value:{}}}",
                    go_syntax(value)
                );
            }
            TypeFault::ExpectedScalar(Scalar::Boolean, value) => ("boolean", value),
            TypeFault::ExpectedScalar(Scalar::Any, value) => ("any scalar", value),
            TypeFault::ExpectedList(value) => ("list", value),
            TypeFault::ExpectedMap(value) => ("map", value),
        };
        write!(f, "expected {expected}, got &{{{}}}", GoValue(value))
    }
}

impl fmt::Display for TypeErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = self.0.as_slice() {
            return only.fmt(f);
        }
        f.write_str("errors:")?;
        self.0.iter().try_for_each(|error| write!(f, "\n  {error}"))
    }
}
