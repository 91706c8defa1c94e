//! What a caller hands over.

use std::sync::Arc;

use crate::value::Value;

/// YAML or JSON, as pasted or already parsed.
///
/// ```
/// let input = fieldlens::Input::from("kind: ConfigMap\napiVersion: v1\nmetadata: {name: demo}");
/// assert_eq!(fieldlens::read(&input)?.objects[0]["metadata"]["name"].as_str(), Some("demo"));
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// Text. Errors and findings point into it, and fixes edit it in place.
    Text(Arc<str>),
    /// A parsed value.
    Value(Value),
}

/// Which of a call's inputs something is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// A fix's text is compared with itself each time that it is offered, and may be megabytes long.
impl PartialEq for Input {
    fn eq(&self, other: &Input) -> bool {
        match (self, other) {
            (Input::Text(a), Input::Text(b)) => Arc::ptr_eq(a, b) || a == b,
            (Input::Value(a), Input::Value(b)) => a == b,
            _ => false,
        }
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
        Value::deserialize(deserializer).map(|value| {
            value
                .as_str()
                .map(Input::from)
                .unwrap_or(Input::Value(value))
        })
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
