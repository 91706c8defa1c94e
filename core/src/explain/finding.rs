//! Something that went wrong or may surprise, and the ways out of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::code::{Code, ConflictCause};
use super::words::listed;
use crate::fieldset::Path;
use crate::manifests::{InputError, InputName};
use crate::ownership::Owner;
use crate::request::{Amendment, Request};
use crate::text::Span;
use crate::value::{Location, Value};

/// `report` turns this into the [`Finding`](crate::Finding) that callers see, where each member is
/// described.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub about: Option<About>,
    /// All the fields, if it is about several. For one that sums up a run, its objects.
    pub covers: Vec<String>,
    pub spot: Option<Spot>,
    pub related: Vec<(&'static str, InputName, Span)>,
    pub owners: Vec<Owner>,
    pub current: Option<Value>,
    pub wanted: Option<Value>,
    pub causes: Vec<ConflictCause>,
    pub fixes: Vec<Fix>,
}

/// An input, and a place in its text if it is text.
pub(crate) type Spot = (InputName, Option<Span>);

/// The part of an input that a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum About {
    /// A field, with list items by their identity.
    Field(Path),
    /// A place, with list items by their position.
    Place(Location),
    /// What names no one place in an object: a JSON patch's pointer, or what a schema describes.
    Pattern(String),
}

impl From<&Path> for About {
    fn from(path: &Path) -> About {
        About::Field(path.clone())
    }
}

impl From<&Location> for About {
    fn from(location: &Location) -> About {
        About::Place(location.clone())
    }
}

impl From<&str> for About {
    fn from(pattern: &str) -> About {
        About::Pattern(pattern.into())
    }
}

impl fmt::Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            About::Field(path) => path.fmt(f),
            About::Place(location) => write!(f, ".{location}"),
            About::Pattern(pattern) => f.write_str(pattern),
        }
    }
}

/// How much a [`Finding`](crate::Finding) matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The write is refused, or the schema cannot work.
    Error,
    /// The write does something that its writer is unlikely to want, or the answer may not be the
    /// server's.
    Warning,
    /// Worth knowing.
    Note,
}

/// A change to a request after which its [`Finding`](crate::Finding) is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Fix {
    /// What the fix does, short enough for a button.
    pub title: String,
    /// What to change in the request.
    #[cfg_attr(feature = "typescript", ts(type = "FixRequest"))]
    pub request: Amendment,
    /// For a repair of the live object, the shell command that makes it on the cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

impl Fix {
    pub(crate) fn new(title: impl Into<String>, request: Amendment) -> Fix {
        Fix {
            title: title.into(),
            request,
            command: None,
        }
    }

    /// The request to retry.
    pub fn amend(&self, request: &Request) -> Result<Request, InputError> {
        request.amended(&self.request)
    }
}

impl Finding {
    pub(crate) fn new(code: Code, severity: Severity, message: impl Into<String>) -> Finding {
        Finding {
            code,
            severity,
            message: message.into(),
            about: None,
            covers: Vec::new(),
            spot: None,
            related: Vec::new(),
            owners: Vec::new(),
            current: None,
            wanted: None,
            causes: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Error, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Warning, message)
    }

    pub(crate) fn note(code: Code, message: impl Into<String>) -> Finding {
        Finding::new(code, Severity::Note, message)
    }

    /// The empty path is the whole object, which a finding need not name.
    pub fn about(self, about: impl Into<About>) -> Finding {
        let is_named = |about: &About| match about {
            About::Field(path) => !path.is_empty(),
            About::Place(_) => true,
            About::Pattern(pattern) => !pattern.is_empty(),
        };
        Finding {
            about: Some(about.into()).filter(is_named),
            ..self
        }
    }

    /// Its path is the first of several fields. To ignore it by path, one has to ignore them all.
    pub(crate) fn about_all<T: Into<About>>(self, all: impl IntoIterator<Item = T>) -> Finding {
        let all: Vec<About> = all.into_iter().map(Into::into).collect();
        let covers = match all.len() {
            0 | 1 => Vec::new(),
            _ => all.iter().map(About::to_string).collect(),
        };
        let first = all.into_iter().next().unwrap_or("".into());
        Finding { covers, ..self }.about(first)
    }

    /// A sentence that ends with the names of some objects, if there are any.
    pub(crate) fn summing_up(
        code: Code,
        severity: Severity,
        lead: &str,
        objects: Vec<String>,
    ) -> Option<Finding> {
        let message = format!("{lead} {}.", listed(objects.iter().cloned()));
        (!objects.is_empty()).then(|| Finding {
            covers: objects,
            ..Finding::new(code, severity, message)
        })
    }

    pub(crate) fn at(self, spot: Spot) -> Finding {
        Finding {
            spot: Some(spot),
            ..self
        }
    }

    /// Adds another place that takes part, if it is in a text.
    pub(crate) fn see(mut self, message: &'static str, (input, span): Spot) -> Finding {
        // Room for four, which a first push takes, would be most of the memory of ten thousand
        // findings.
        self.related.reserve_exact(usize::from(span.is_some()));
        self.related.extend(span.map(|span| (message, input, span)));
        self
    }
}
