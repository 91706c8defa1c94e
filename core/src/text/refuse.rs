//! YAML that go-yaml refuses, and what to tell the user about it.

use granit_parser::{ErrorKind, ScanError};

use super::ReadErrorKind;
use super::error::OffsetError;
use super::event::Place;
use super::position::{BREAKS, line_end};
use crate::value::find_unprintable;

const QUOTE: &str = "Put the value in quotes if it is text.";

pub(super) fn syntax(problem: &str, remedy: &'static str) -> ReadErrorKind {
    ReadErrorKind::Syntax {
        format: "YAML",
        problem: problem.to_owned(),
        remedy,
    }
}

pub(super) fn unclosed() -> ReadErrorKind {
    syntax("a quoted string is never closed", "Add the closing quote.")
}

/// go-yaml lacks two escapes that YAML 1.2 took from JSON.
pub(super) fn check_escapes(text: &str, place: &Place) -> Result<(), OffsetError> {
    let mut rest = &text[place.start..place.end];
    while let Some((_, escape)) = rest.split_once('\\') {
        let at = place.end - escape.len() - 1;
        match escape.as_bytes() {
            [b'/', ..] => {
                return Err(syntax("Kubernetes' YAML has no escape \\/", "Write / alone.").at(at));
            }
            [b'u', b'd' | b'D', b'8'..=b'f', ..] => {
                let remedy = "Write the character itself, or one \\U escape with eight digits.";
                return Err(syntax("Kubernetes' YAML has no surrogate escapes", remedy).at(at));
            }
            _ => rest = escape.strip_prefix('\\').unwrap_or(escape),
        }
    }
    Ok(())
}

/// A line indented with no-break spaces is often valid YAML, with a key that nobody meant.
pub(super) fn check_plain_start(text: &str, start: usize) -> Result<(), OffsetError> {
    let before = || text[..start].trim_end_matches(' ');
    match text[start..].chars().next() {
        Some(space)
            if space.is_whitespace() && (before().is_empty() || before().ends_with(BREAKS)) =>
        {
            Err(ReadErrorKind::BadIndentation(space).at(start))
        }
        _ => Ok(()),
    }
}

/// Inside brackets, go-yaml takes every `?`, and a `:` that starts a token, for syntax.
pub(super) fn check_flow_plain(text: &str, place: &Place) -> Result<(), OffsetError> {
    let written = &text[place.start..place.end];
    match written.find('?') {
        _ if written.starts_with(':') => {
            Err(syntax("inside brackets, a value cannot start with `:`", QUOTE).at(place.start))
        }
        Some(at) => {
            Err(syntax("inside brackets, a value cannot contain `?`", QUOTE).at(place.start + at))
        }
        None if matches!(text.as_bytes()[place.end..], [b':', b',' | b']' | b'}', ..]) => {
            Err(syntax(
                "inside brackets, a key's colon needs a space after it",
                "Add the space.",
            )
            .at(place.end))
        }
        None => Ok(()),
    }
}

/// A key and its colon share a line, even inside brackets.
pub(super) fn check_flow_key(text: &str, key: usize, colon: usize) -> Result<(), OffsetError> {
    if text.get(key..colon).is_some_and(|key| key.contains(BREAKS)) {
        return Err(syntax(
            "a key goes on over a line break",
            "Check for a missing comma or colon.",
        )
        .at(key));
    }
    Ok(())
}

/// While go-yaml works out how far a block is indented, it takes a tab for more indentation.
pub(super) fn check_block_start(
    text: &str,
    place: &Place,
    string: &str,
) -> Result<(), OffsetError> {
    let has_indicator = || {
        text[place.start..]
            .bytes()
            .take_while(|byte| !byte.is_ascii_whitespace())
            .any(|byte| byte.is_ascii_digit())
    };
    if !string.trim_start_matches('\n').starts_with('\t') || has_indicator() {
        return Ok(());
    }
    let body = line_end(text, place.start);
    Err(ReadErrorKind::BadIndentation('\t').at(body + text[body..].find('\t').unwrap_or_default()))
}

/// Checks the anchor or tag between two offsets.
pub(super) fn check_property(text: &str, start: usize, end: usize) -> Result<(), OffsetError> {
    let is_name = |name: &[u8]| {
        name.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
    };
    match (&text.as_bytes()[start..end], text.as_bytes().get(end)) {
        ([b'&', name @ ..], _) if !is_name(name) => {
            let remedy = "Rename it, or put the value in quotes if it is text.";
            Err(syntax(
                "an anchor's name may have only letters, digits, `-` and `_`",
                remedy,
            )
            .at(start))
        }
        ([b'!', ..], Some(next)) if !next.is_ascii_whitespace() => {
            Err(syntax("a tag needs a space after it", QUOTE).at(start))
        }
        _ => Ok(()),
    }
}

/// Refuses the characters that YAML does not allow anywhere.
pub(super) fn check_characters(text: &str) -> Result<(), OffsetError> {
    let is_allowed = |character| matches!(character, ' '..='~' | '\n' | '\r' | '\t' | '\u{85}' | '\u{a0}'..='\u{fffd}' | '\u{10000}'..);
    // Bytes are quicker to pass than characters.
    let mut from = find_unprintable(text.as_bytes(), 0);
    while text.as_bytes().get(from) == Some(&b'\n') {
        from = find_unprintable(text.as_bytes(), from + 1);
    }
    match text[from..]
        .char_indices()
        .find(|(_, character)| !is_allowed(*character))
    {
        Some((at, character)) => Err(ReadErrorKind::ControlCharacter(character).at(from + at)),
        None => Ok(()),
    }
}

pub(super) fn refusal(error: &ScanError) -> OffsetError {
    use ErrorKind::*;
    const ALIGN: &str = "Check that this line is indented like its siblings, and that the line \
                         before it is complete.";
    let kind = match error.kind() {
        RecursionLimitExceeded => ReadErrorKind::TooDeep,
        TabNotAllowed
        | TabInBlockIndentation
        | TabAtBlockScalarStart
        | TabInIndentation
        | TabInPlainScalar => ReadErrorKind::BadIndentation('\t'),
        MappingValueNotAllowed | InvalidColonPlacement => syntax(
            "a key cannot start here",
            "Put a value that contains \": \" in quotes; otherwise check this line's indentation \
             and the colon on the line before.",
        ),
        SimpleKeyExpected | InvalidSimpleKey => syntax(
            "expected `key: value`",
            "Add the colon and a space after the key, or indent the line if it continues a value.",
        ),
        ExpectedDocumentStart => syntax(
            "the document ends before this",
            "Check that the first line is not indented more than the rest, and put `---` between \
             objects.",
        ),
        CommentNotSeparated => syntax(
            "a comment touches what comes before it",
            "Put a space before the #.",
        ),
        ExpectedBlockMappingKey => syntax("expected a key", ALIGN),
        ExpectedBlockSequenceEntry => syntax("expected a list item", ALIGN),
        UnclosedQuotedScalar | DocumentIndicatorInQuotedScalar => unclosed(),
        other => {
            let remedy = match other {
                UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => {
                    "Double the backslash, or use single quotes."
                }
                UnexpectedCharacter { .. }
                | UndeclaredTagHandle
                | MissingAnchorOrAliasName
                | InvalidBlockScalarHeader => QUOTE,
                ExpectedFlowMappingSeparator
                | ExpectedFlowSequenceSeparator
                | UnclosedFlowCollection { .. }
                | MismatchedFlowCollectionEnd { .. }
                | MisplacedFlowCollectionEnd => "Check the commas and brackets.",
                _ => "Check the indentation, quotes and brackets here and on the line before.",
            };
            syntax(&other.to_string(), remedy)
        }
    };
    kind.at(error.marker().byte_offset().unwrap_or_default())
}
