//! Where go-yaml's YAML 1.1 allows what the parser's YAML 1.2 does not, the parser is given a
//! stand-in of the same length, and the strings that it reports are put right afterwards.

use std::borrow::Cow;

use super::error::OffsetError;
use super::event::{Event, Events, Kind, Place, Scalar, Style};
use super::position::{line_end, lines};
use super::quote::write_escaped;
use super::refuse::syntax;
use super::yaml::YamlEvents;

const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The text with ordinary line breaks for U+0085, U+2028 and U+2029, or `None` if it has none of
/// those. The last two survive in a string, where they are never folded.
pub(super) fn with_ordinary_breaks(text: &str) -> Option<String> {
    let has_others = !text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']);
    has_others.then(|| text.replace('\u{85}', "\r\n").replace(SEPARATORS, " \r\n"))
}

/// The text with masks over what only go-yaml takes inside brackets, or `None` if it has nothing to
/// mask: `_` for the last character of the plain scalars in `[cat, -]` and `{host:}`, and spaces
/// for the tabs that start a line.
pub(super) fn with_masks(text: &str) -> Option<String> {
    let mut masked = text.as_bytes().to_vec();
    for (start, line) in lines(text) {
        masked[start..start + line.len() - line.trim_start_matches('\t').len()].fill(b' ');
    }
    for (at, window) in text.as_bytes().windows(3).enumerate() {
        let is_suspect = match window {
            [b' ' | b',' | b'[' | b'{' | b'\n', b'-', _] => true,
            [before, b':', _] => !b" \"']}".contains(before),
            _ => false,
        };
        if is_suspect && b",]}".contains(&window[2]) {
            masked[at + 1] = b'_';
        }
    }
    String::from_utf8(masked)
        .ok()
        .filter(|masked| masked != text)
}

/// The events of an adapted text, with strings as in the original.
pub(super) struct Restored<'a> {
    events: YamlEvents<'a>,
    adapted: &'a str,
    original: &'a str,
}

impl<'a> Restored<'a> {
    pub fn new(events: YamlEvents<'a>, adapted: &'a str, original: &'a str) -> Restored<'a> {
        Restored {
            events,
            adapted,
            original,
        }
    }

    /// Without escapes, each underscore in a string is the next underscore in its stretch of the
    /// adapted text.
    fn unmask(&self, scalar: &mut Scalar, place: &Place) {
        let start = if scalar.style == Style::Block {
            line_end(self.adapted, place.start)
        } else {
            place.start
        };
        let pairs = self.adapted.as_bytes()[start..place.end]
            .iter()
            .zip(&self.original.as_bytes()[start..]);
        let mut originals = pairs
            .filter(|(adapted, _)| **adapted == b'_')
            .map(|(_, original)| char::from(*original));
        if originals.clone().all(|original| original == '_') {
            return;
        }
        let restore = |character| {
            if character == '_' {
                originals.next().unwrap_or('_')
            } else {
                character
            }
        };
        scalar.text = Cow::Owned(match self.original.get(start..place.end) {
            Some(written) if written.starts_with('"') => {
                folded(written, scalar.style).unwrap_or_default()
            }
            _ => scalar.text.chars().map(restore).collect(),
        });
    }
}

impl<'a> Events<'a> for Restored<'a> {
    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        let mut event = self.events.next()?;
        let Kind::Scalar(scalar) = &mut event.kind else {
            return Ok(event);
        };
        self.unmask(scalar, &event.place);
        let start = event.place.start;
        // A block takes in the break that ends its last line.
        let last = event.place.end + usize::from(scalar.style == Style::Block);
        let end = (last..self.original.len()).find(|at| self.original.is_char_boundary(*at));
        let written = self
            .original
            .get(start..end.unwrap_or(self.original.len()))
            .unwrap_or_default();
        if let Some(at) = written.find(SEPARATORS) {
            let text = match scalar.style {
                Style::Block => written
                    .starts_with('|')
                    .then(|| literal(written, &scalar.text)),
                style => folded(written, style),
            };
            let problem = "a Unicode line separator cannot be read in this string";
            let refusal =
                || syntax(problem, "Remove it, or write \\L inside double quotes.").at(start + at);
            scalar.text = Cow::Owned(text.ok_or_else(refusal)?);
        }
        // A block may seem to end inside the stand-in for its last break.
        event.place.end = (start..=event.place.end)
            .rfind(|at| self.original.is_char_boundary(*at))
            .unwrap_or(start);
        Ok(event)
    }
}

/// The breaks of a text, as a string holds them.
fn breaks(text: &str) -> impl Iterator<Item = char> {
    let breaks = text
        .char_indices()
        .filter(|(at, character)| is_break(*character) && !text[*at..].starts_with("\r\n"));
    breaks.map(|(_, character)| {
        if SEPARATORS.contains(&character) {
            character
        } else {
            '\n'
        }
    })
}

/// In a literal block, each line feed that the parser found is the next break of the original.
fn literal(written: &str, parsed: &str) -> String {
    let mut breaks = breaks(written).skip(1);
    let mut text = String::new();
    for line in parsed.split_inclusive('\n') {
        match (line.strip_suffix('\n'), breaks.next()) {
            (Some(line), Some(separator)) if separator != '\n' => {
                text.push_str(line.strip_suffix(' ').unwrap_or(line));
                text.push(separator);
            }
            _ => text.push_str(line),
        }
    }
    text
}

/// Spells a plain or quoted string in double quotes, with escapes for the breaks that survive, and
/// parses that.
fn folded(written: &str, style: Style) -> Option<String> {
    let escaped = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let quoted = match written
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
    {
        Some(inner) => escaped(&inner.replace("''", "'")),
        None if style == Style::Plain => escaped(written),
        None => written.to_owned(),
    };
    let is_blank = |character| matches!(character, ' ' | '\t') || is_break(character);
    let (mut line, mut characters) = (String::new(), quoted.chars());
    loop {
        let is_escaped = characters.as_str().starts_with('\\');
        let rest = &characters.as_str()[usize::from(is_escaped)..];
        let after = rest.trim_start_matches(is_blank);
        let blanks = &rest[..rest.len() - after.len()];
        if is_escaped && !blanks.starts_with(is_break) || blanks.is_empty() {
            let Some(character) = characters.next() else {
                break;
            };
            line.push(character);
            line.extend(is_escaped.then(|| characters.next()).flatten());
            continue;
        }
        let mut breaks = breaks(blanks).peekable();
        match breaks.next_if(|first| is_escaped || *first == '\n') {
            None if breaks.peek().is_none() => line.push_str(blanks),
            Some(_) if breaks.peek().is_none() && !is_escaped => line.push(' '),
            _ => breaks.for_each(|character| write_escaped(&mut line, character)),
        }
        characters = after.chars();
    }
    match YamlEvents::new(&line, &line).next().ok()?.kind {
        Kind::Scalar(scalar) => Some(scalar.text.into_owned()),
        _ => None,
    }
}
