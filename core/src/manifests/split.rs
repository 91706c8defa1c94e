//! A file's objects, each with its own text, so that a request about one costs nothing for the thousands around it.

use super::{InputError, InputName, Manifest};
use crate::schema::{builtin, is_schema};
use crate::value::Value;

/// One object of a file, and where it starts.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Piece {
    value: Value,
    line: usize,
    column: usize,
    /// Its text, and the line and column where that starts. The text reads as `value` unless it leans on what is around
    /// it, such as an anchor. Checking costs a parse, and is left to whoever needs the text.
    cut: Option<(String, usize, usize)>,
    is_schema: bool,
    is_built_in: bool,
    has_repeated_keys: bool,
}

/// Serves the command line, and is no part of the public interface.
pub fn split(text: &str) -> Result<impl serde::Serialize + use<>, InputError> {
    let (objects, locator) = Manifest::located(text, InputName::Input)?;
    let pieces = objects.into_iter().map(|object| {
        let (line, column) = locator.nearest(&object, &[]).map_or((1, 1), |span| (span.start.line, span.start.column));
        Piece {
            line,
            column,
            cut: locator.cut(&object).map(|(text, start)| (text, start.line, start.column)),
            is_schema: is_schema(&object.value),
            is_built_in: builtin().catalog.resource(object.group(), object.kind()).is_some(),
            has_repeated_keys: !object.duplicates.is_empty(),
            value: object.value,
        }
    });
    Ok(pieces.collect::<Vec<_>>())
}
