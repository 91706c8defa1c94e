//! Strict JSON.

use serde::de::DeserializeSeed;

use crate::value::{Builder, Value};

/// One JSON value and nothing else, as found in a FieldsV1 key or a last-applied annotation.
pub(crate) fn parse_json(text: &str) -> Result<Value, serde_json::Error> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let value = Builder::default().deserialize(&mut parser)?;
    parser.end()?;
    Ok(value)
}
