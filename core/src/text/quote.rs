//! How kubectl spells a string: plain, quoted or as a literal block.

use std::fmt::Write;

use super::scalar::{is_timestamp, resolve_plain};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

/// kubectl escapes everything else, emoji too. It would write U+2028 and U+2029 as line breaks,
/// which YAML 1.2 readers and editors do not take them for, so those are escaped here as well. So
/// are the marks that reorder text, which a terminal must not get and only quotes can spell.
fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}')
        && !matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}'
        )
}

/// Most strings are spelt so, and have nothing in them that YAML takes for syntax or a number.
fn is_name(text: &str) -> bool {
    let is_inner = |byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b'9' | b'_');
    matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', ..]) && text.bytes().all(is_inner)
}

impl Quoting {
    /// The choice for a value or key of a block.
    pub fn of(text: &str) -> Quoting {
        if is_name(text) && resolve_plain(text).is_none() {
            Quoting::Plain
        } else if !text.chars().all(is_printable) {
            Quoting::Double
        } else if text.contains('\n') {
            if text.ends_with(' ') || text.contains(" \n") {
                Quoting::Double
            } else {
                Quoting::Literal
            }
        } else if resolve_plain(text).is_some() || is_timestamp(text) || is_sexagesimal(text) {
            Quoting::Double
        } else if has_indicator(text) {
            Quoting::Single
        } else {
            Quoting::Plain
        }
    }

    /// The choice for a key, which cannot be a block, and must not be the merge key.
    pub fn of_key(text: &str) -> Quoting {
        match Quoting::of(text) {
            quoting if quoting == Quoting::Literal || text == "<<" => Quoting::Double,
            quoting => quoting,
        }
    }

    /// Appends the text on one line. A literal block does not fit one, and is written in double
    /// quotes.
    pub fn write(self, out: &mut String, text: &str) {
        match self {
            Quoting::Plain => out.push_str(text),
            Quoting::Single => out.extend(["'", &text.replace('\'', "''"), "'"]),
            Quoting::Double | Quoting::Literal => {
                out.push('"');
                text.chars()
                    .for_each(|character| write_escaped(out, character));
                out.push('"');
            }
        }
    }
}

pub(super) fn write_escaped(out: &mut String, character: char) {
    let letter = match character {
        '"' | '\\' => character,
        '\0' => '0',
        '\u{7}'..='\r' => char::from(b"abtnvfr"[character as usize - 7]),
        '\u{1b}' => 'e',
        '\u{85}' => 'N',
        '\u{2028}' => 'L',
        '\u{2029}' => 'P',
        _ if is_printable(character) => return out.push(character),
        _ => {
            let _ = match u32::from(character) {
                code @ ..0x100 => write!(out, "\\x{code:02X}"),
                code @ ..0x10000 => write!(out, "\\u{code:04X}"),
                code => write!(out, "\\U{code:08X}"),
            };
            return;
        }
    };
    out.extend(['\\', letter]);
}

/// Whether something in the text would be read as syntax, or as indentation.
fn has_indicator(text: &str) -> bool {
    let is_alone = |rest: &str| rest.is_empty() || rest.starts_with(' ');
    text.starts_with(|first: char| first.is_whitespace() || "#,[]{}&*!|>'\"%@`".contains(first))
        || text.strip_prefix(['-', '?']).is_some_and(is_alone)
        || text.starts_with("---")
        || text.starts_with("...")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
}

/// YAML 1.1's base-60 numbers, such as `1:30`. Kubernetes reads them as strings, but other tools do
/// not.
fn is_sexagesimal(text: &str) -> bool {
    let is_digits = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return false;
    }
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_sixtieth =
        |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    whole.split_once(':').is_some_and(|(first, rest)| {
        is_digits(first) && rest.split(':').all(is_sixtieth) && is_digits(fraction)
    })
}
