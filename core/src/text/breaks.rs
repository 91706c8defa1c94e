//! The line breaks that only YAML 1.1 has: U+0085, U+2028 and U+2029.
//!
//! The parser is given ordinary breaks of the same length in their place. That is all that U+0085 needs. The other two
//! survive in a string, where they are never folded, and are put back here.

use std::borrow::Cow;

use super::error::Fault;
use super::event::{Event, Events, Kind, Style};
use super::yaml::{YamlEvents, syntax};

const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The text with ordinary breaks only, or `None` if it has no others.
pub(super) fn with_ordinary_breaks(text: &str) -> Option<String> {
    let has_others = !text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}']);
    has_others.then(|| text.replace('\u{85}', "\r\n").replace(SEPARATORS, " \r\n"))
}

/// The events of a text from [`with_ordinary_breaks`], with strings as in the original.
pub(super) struct WithSeparators<'a> {
    pub events: YamlEvents<'a>,
    pub original: &'a str,
}

impl<'a> Events<'a> for WithSeparators<'a> {
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        let mut event = self.events.next()?;
        let Kind::Scalar(scalar) = &mut event.kind else { return Ok(event) };
        let start = event.place.start;
        // A block takes in the break that ends its last line.
        let last = event.place.end + usize::from(scalar.style == Style::Block);
        let end = (last..self.original.len()).find(|at| self.original.is_char_boundary(*at));
        let written = self.original.get(start..end.unwrap_or(self.original.len())).unwrap_or_default();
        if let Some(at) = written.find(SEPARATORS) {
            let text = match scalar.style {
                Style::Block => written.starts_with('|').then(|| literal(written, &scalar.text)),
                style => folded(written, style),
            };
            let problem = "a Unicode line separator cannot be read in this string";
            let refusal = || syntax(problem, "Remove it, or write \\L inside double quotes.").at(start + at);
            scalar.text = Cow::Owned(text.ok_or_else(refusal)?);
        }
        Ok(event)
    }
}

/// The breaks of a text, as a string holds them.
fn breaks(text: &str) -> impl Iterator<Item = char> {
    let breaks = text.char_indices().filter(|(at, character)| is_break(*character) && !text[*at..].starts_with("\r\n"));
    breaks.map(|(_, character)| if SEPARATORS.contains(&character) { character } else { '\n' })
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

/// Spells a plain or quoted string in double quotes, with escapes for the breaks that survive, and parses that.
fn folded(written: &str, style: Style) -> Option<String> {
    let escaped = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    let quoted = match written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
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
            let Some(character) = characters.next() else { break };
            line.push(character);
            line.extend(is_escaped.then(|| characters.next()).flatten());
            continue;
        }
        let mut breaks = breaks(blanks).peekable();
        match breaks.next_if(|first| is_escaped || *first == '\n') {
            None if breaks.peek().is_none() => line.push_str(blanks),
            Some(_) if breaks.peek().is_none() && !is_escaped => line.push(' '),
            _ => breaks.for_each(|character| super::quote::write_escaped(&mut line, character)),
        }
        characters = after.chars();
    }
    match YamlEvents::new(&line).next().ok()?.kind {
        Kind::Scalar(scalar) => Some(scalar.text.into_owned()),
        _ => None,
    }
}
