//! From what a caller hands over to objects and schemas, each of which remembers where in the text it stands.

mod error;
mod manifest;
mod pair;
mod schema;
mod split;

use std::sync::Arc;

pub use error::InputError;
pub(crate) use manifest::{Locator, Manifest};
pub(crate) use pair::{pair, single};
pub use schema::Schema;
pub use split::split;

use crate::text;
use crate::value::Value;

/// YAML or JSON, as pasted or already parsed.
///
/// ```
/// let input = fieldlens::Input::from("kind: ConfigMap\napiVersion: v1\nmetadata: {name: demo}");
/// assert_eq!(fieldlens::read(&input)?.objects[0]["metadata"]["name"].as_str(), Some("demo"));
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// Text. Errors and findings point into it, and fixes edit it in place.
    Text(Arc<str>),
    /// A parsed value.
    Value(Value),
}

/// Which of a call's inputs something is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputName {
    /// The schema.
    Schema,
    /// The live object.
    Live,
    /// The body of an apply.
    Config,
    /// The body of a create, update or replace.
    Object,
    /// The body of a patch.
    Patch,
    /// A scenario file.
    Scenario,
    /// The only input of a call.
    Input,
    /// An option, such as the time.
    Request,
}

impl Input {
    /// Text from a file's bytes, in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8], name: InputName) -> Result<Input, InputError> {
        text::decode(bytes).map(|text| Input::Text(text.into())).map_err(|error| InputError::unreadable(name, &error))
    }

    /// A parsed value from JSON that a program wrote, so that no position refers to that text.
    pub fn from_json(json: &str, name: InputName) -> Result<Input, InputError> {
        let documents = text::read(json)
            .map_err(|error| InputError::unreadable(name, &text::ReadError { position: None, ..error }))?;
        Ok(Input::Value(documents.into_iter().next().map(|document| document.value).unwrap_or_default()))
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Input {
        Input::Text(text.into())
    }
}

impl From<String> for Input {
    fn from(text: String) -> Input {
        Input::Text(text.into())
    }
}

impl From<Value> for Input {
    fn from(value: Value) -> Input {
        Input::Value(value)
    }
}

/// Text as a string, and a value as itself.
impl serde::Serialize for Input {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Input::Text(text) => serializer.serialize_str(text),
            Input::Value(value) => value.serialize(serializer),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Input {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Input, D::Error> {
        Value::deserialize(deserializer).map(|value| value.as_str().map(Input::from).unwrap_or(Input::Value(value)))
    }
}

impl InputName {
    /// The name as a request spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            InputName::Schema => "schema",
            InputName::Live => "live",
            InputName::Config => "config",
            InputName::Object => "object",
            InputName::Patch => "patch",
            InputName::Scenario => "scenario",
            InputName::Input => "input",
            InputName::Request => "request",
        }
    }
}
