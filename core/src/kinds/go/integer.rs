//! Go's `strconv`, for its errors.

use std::num::IntErrorKind;

use crate::value::Quoted;

/// `function` is the one that the error names: `Atoi` or `ParseInt`.
pub(crate) fn parse_integer(text: &str, function: &str) -> Result<i64, String> {
    text.parse::<i64>().map_err(|error| {
        let problem = match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => "value out of range",
            _ => "invalid syntax",
        };
        format!("strconv.{function}: parsing {}: {problem}", Quoted(text))
    })
}
