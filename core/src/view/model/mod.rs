//! What the page and its worker say to each other.
//!
//! The page compiles these files too, in place of depending on this crate, so that it can never carry a second copy of
//! the engine. They may therefore use nothing but serde.

mod document;
mod reply;

pub(crate) use document::*;
pub(crate) use reply::*;
use serde::{Deserialize, Serialize};

/// What the answers hold for.
pub(crate) const RELEASE: &str = "Kubernetes 1.34";

/// How many rows of the ownership view travel at a time: enough for the tallest screen and a margin.
pub(crate) const WINDOW: usize = 200;

/// Each names the type of its reply, which travels as a `Result` with a message for the user as its error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Query {
    /// [`View`]: runs every step, and looks at one. The queries down to `Fix` are about the last one that had an answer.
    Play(Document, usize),
    /// [`Rows`]: a window of the ownership view, from this row on.
    Rows(Filter, usize),
    /// [`Changes`]: at most this many.
    Changes(usize),
    /// [`Comparison`].
    Compare,
    /// `String`: the object or the refusal, as YAML or else as JSON.
    Raw { json: bool },
    /// [`Field`], if the object has this path.
    Field(String),
    /// `(Document, usize)`: the document after one fix of one finding, and where its step is now.
    Fix(usize, usize),
    /// [`Shared`]: the document in a form to hand on.
    Share { document: Document, step: usize, redact: bool },
    /// [`Saved`]: a scenario file, open at the step that matters most.
    Import(String),
}

/// Which lines of the ownership view to show, with the lines that enclose them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Filter {
    pub holder: Option<Holder>,
    /// Part of a path, in any case.
    pub search: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Holder {
    Manager(String),
    /// More than one owner.
    Shared,
    Nobody,
}
