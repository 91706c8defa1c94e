//! A file's objects, each with its own text, so that a request about one costs nothing for the thousands around it.

use super::{Input, InputError, InputName, Pasted};
use crate::schema::{builtin, is_schema};
use crate::text;
use crate::value::Value;

/// One object of a file.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    value: Value,
    /// `None` where the text does not stand alone: it uses an anchor outside it, or leaves its kind to its list.
    text: Option<String>,
    /// Where `text` starts in the file, or else where the object does.
    line: usize,
    column: usize,
    is_schema: bool,
    is_built_in: bool,
    has_repeated_keys: bool,
}

/// Serves the command line, and is no part of the public interface.
pub fn split(input: &Input) -> Result<impl serde::Serialize + use<>, InputError> {
    let objects = Pasted::objects(input, InputName::Input)?;
    let locator = objects.first().map(Pasted::locator);
    let pieces = objects.iter().map(|object| {
        let stands_alone =
            |text: &str| matches!(text::read(text).as_deref(), Ok([document]) if document.value == object.value);
        let (text, start) =
            locator.as_ref().and_then(|locator| locator.cut(object)).filter(|(text, _)| stands_alone(text)).unzip();
        let start = start.or_else(|| Some(locator.as_ref()?.nearest(object, &[])?.start));
        Piece {
            value: object.value.clone(),
            text,
            line: start.map_or(1, |start| start.line),
            column: start.map_or(1, |start| start.column),
            is_schema: is_schema(&object.value),
            is_built_in: builtin().catalog.resource(object.group(), object.kind()).is_some(),
            has_repeated_keys: !object.duplicates.is_empty(),
        }
    });
    Ok(pieces.collect::<Vec<_>>())
}
