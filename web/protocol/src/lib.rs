//! What the page and its worker say to each other.
//!
//! Of the engine, only plain types may be named here. The linker then keeps its code out of the
//! page.

mod document;
mod reply;

pub use document::*;
pub use fieldlens::{InputName, Method, Tool};
pub use reply::*;
use serde::{Deserialize, Serialize};

/// The manager of a new document's write, until its user names one or chooses a tool.
pub const PLACEHOLDER_MANAGER: &str = "me";

/// The releases that can answer, such as `1.34`, oldest first.
pub fn releases() -> Vec<String> {
    let all = fieldlens::inspect::RELEASES.iter();
    all.map(ToString::to_string).collect()
}

/// How many rows of the ownership view travel at a time: enough for the tallest screen and a
/// margin.
pub const WINDOW: usize = 200;

/// Each names the type of its reply, which travels as a `Result` with a message for the user as its
/// error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// [`View`]: runs every step, and looks at one. The queries down to `Fix` are about the last one that had an answer.
    Play(Document, usize),
    /// [`Rows`]: a window of the ownership view, from this row on.
    Rows(Filter, usize),
    /// [`Changes`]: at most this many.
    Changes(usize),
    /// [`Comparison`]: of methods.
    Compare,
    /// [`Comparison`]: of releases.
    Releases,
    /// [`Comparison`]: the managers of an audited dump.
    Managers,
    /// `String`: the repairs of an audited dump.
    Script,
    /// `String`: the object or the refusal, as YAML or else as JSON.
    Raw {
        /// Whether it is JSON.
        json: bool,
    },
    /// [`Field`], if a row has this path.
    Field(String),
    /// `(Document, usize)`: the document after one fix of one finding, and where its step is now.
    Fix(usize, usize),
    /// [`Shared`]: the document in a form to hand on.
    Share {
        /// All of it.
        document: Document,
        /// The index of the step that it opens at.
        step: usize,
        /// Whether Secret values are taken out.
        redact: bool,
    },
    /// [`Saved`]: a scenario file, open at the step that matters most.
    Import(String),
}

/// Which lines of the ownership view to show, with the lines that enclose them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// Whose lines.
    pub holder: Option<Holder>,
    /// Part of a path, in any case.
    pub search: String,
}

/// Whose lines a filter keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holder {
    /// One manager's, by the name of its [`Tag`].
    Manager(String),
    /// More than one owner.
    Shared,
    /// Values that could have an owner, and have none.
    Nobody,
}
