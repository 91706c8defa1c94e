//! Texts parsed once into objects and schemas, each of which knows where in which text it stands.

mod error;
mod excerpt;
mod files;
mod fragment;
mod input;
mod manifest;
mod memo;
mod pair;
mod schema;

pub(crate) use error::ErrorCode;
pub use error::InputError;
pub use excerpt::Excerpt;
pub use files::File;
pub(crate) use files::Manifests;
pub use input::{Input, InputName};
pub(crate) use manifest::{Locator, Manifest};
pub(crate) use pair::{pair, single};
pub use schema::Schema;

use crate::text::{self, Splitter};

impl Input {
    /// The input as a client that splits files in this way reads it, if that differs.
    pub(crate) fn split_by(
        &self,
        splitter: Splitter,
        name: InputName,
    ) -> Result<Option<Input>, InputError> {
        let adapted = match self {
            Input::Text(text) => splitter.adapt(text),
            Input::Value(_) => Ok(None),
        };
        let adapted = adapted.map_err(|error| InputError::unreadable(name, &error))?;
        Ok(adapted.map(Input::from))
    }

    /// Text from a file's bytes, in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8], name: InputName) -> Result<Input, InputError> {
        text::decode(bytes)
            .map(|text| Input::Text(text.into()))
            .map_err(|error| InputError::unreadable(name, &error))
    }

    /// A parsed value from JSON that a program wrote, so that no position refers to that text.
    pub fn from_json(json: &str, name: InputName) -> Result<Input, InputError> {
        let documents = text::read(json).map_err(|error| {
            InputError::unreadable(
                name,
                &text::ReadError {
                    position: None,
                    ..error
                },
            )
        })?;
        Ok(Input::Value(
            documents
                .into_iter()
                .next()
                .map(|document| document.value)
                .unwrap_or_default(),
        ))
    }
}
