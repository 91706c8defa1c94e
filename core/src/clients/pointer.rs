//! The JSON pointers by which a deploy tool's settings name the fields to leave alone.

use std::fmt;

use crate::value::{Location, Step, Value};

#[derive(Clone, Debug)]
pub(crate) struct Pointer(String);

impl Pointer {
    pub fn new(text: &str) -> Pointer {
        Pointer(text.into())
    }

    pub fn to(location: &[Step]) -> Pointer {
        let part = |step: &Step| match step {
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => format!("/{index}"),
        };
        Pointer(location.iter().map(part).collect())
    }

    /// Where it leads, if to anything.
    pub fn locate(&self, mut value: &Value) -> Option<Location> {
        let mut steps = Vec::new();
        for part in self.0.strip_prefix('/')?.split('/') {
            let step = match value {
                Value::List(_) => Step::Index(part.parse().ok()?),
                _ => Step::Key(part.replace("~1", "/").replace("~0", "~").into()),
            };
            value = value.at(std::slice::from_ref(&step))?;
            steps.push(step);
        }
        Some(Location(steps))
    }

    pub fn get<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        value.at(&self.locate(value)?)
    }

    pub fn get_mut<'v>(&self, value: &'v mut Value) -> Option<&'v mut Value> {
        let location = self.locate(value)?;
        descend(value, &location)
    }

    /// A pointer that leads nowhere removes nothing.
    pub fn remove_from(&self, value: &mut Value) {
        let Some(location) = self.locate(value) else {
            return;
        };
        let Some((last, parents)) = location.split_last() else {
            return;
        };
        let Some(parent) = descend(value, parents) else {
            return;
        };
        match last {
            Step::Key(key) => drop(parent.remove(key)),
            Step::Index(index) => {
                let others = parent
                    .items()
                    .iter()
                    .enumerate()
                    .filter(|(position, _)| position != index);
                *parent = Value::list(others.map(|(_, item)| item.clone()));
            }
        }
    }
}

fn descend<'v>(value: &'v mut Value, steps: &[Step]) -> Option<&'v mut Value> {
    steps.iter().try_fold(value, |value, step| match step {
        Step::Key(key) => value.get_mut(key),
        Step::Index(index) => value.items_mut().get_mut(*index),
    })
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
