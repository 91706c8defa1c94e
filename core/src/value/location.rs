//! Concrete places in a value: keys and list positions, with no schema involved.

use std::fmt;

use super::Str;

/// One move from a container to its child.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Step {
    Key(Str),
    Index(usize),
}

/// A place in a value. It prints as the server's validation writes it: `spec.ports[0].name`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Location(pub(crate) Vec<Step>);

impl Location {
    pub(crate) fn of_keys<K: AsRef<str>>(keys: &[K]) -> Location {
        Location(
            keys.iter()
                .map(|key| Step::Key(key.as_ref().into()))
                .collect(),
        )
    }

    pub(crate) fn key(&self, key: &str) -> Location {
        self.then(Step::Key(key.into()))
    }

    pub(crate) fn index(&self, index: usize) -> Location {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Location {
        Location(self.0.iter().cloned().chain([step]).collect())
    }
}

impl std::ops::Deref for Location {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        &self.0
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(position, step)| match step {
                Step::Key(key) if position == 0 => write!(f, "{key}"),
                Step::Key(key) => write!(f, ".{key}"),
                Step::Index(index) => write!(f, "[{index}]"),
            })
    }
}

/// Where a walk is, kept on the call stack so that it costs nothing until something goes wrong
/// there.
#[derive(Clone, Copy)]
pub(crate) enum Trail<'a> {
    Root,
    Key(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl Trail<'_> {
    pub fn key<'b>(&'b self, key: &'b str) -> Trail<'b> {
        Trail::Key(self, key)
    }

    pub fn index(&self, index: usize) -> Trail<'_> {
        Trail::Index(self, index)
    }

    pub fn location(&self) -> Location {
        let (parent, step) = match self {
            Trail::Root => return Location::default(),
            Trail::Key(parent, key) => (parent, Step::Key((*key).into())),
            Trail::Index(parent, index) => (parent, Step::Index(*index)),
        };
        let mut location = parent.location();
        location.0.push(step);
        location
    }
}
