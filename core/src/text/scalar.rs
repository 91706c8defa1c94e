//! What a YAML scalar means to go-yaml v2: YAML 1.1's booleans, and Go's number literals.

use super::ReadErrorKind;
use super::event::{Scalar, Style, Tag};
use crate::value::{GoValue, Quoted, Str, Value};

/// A scalar with its Go type, which still matters for keys: `1`, `1.0` and `"1"` are three keys
/// until JSON makes them one.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Resolved {
    Null,
    Bool(bool),
    Int(i64),
    /// Too large for `Int`.
    Unsigned(u64),
    Float(f64),
    String(Str),
}

impl Resolved {
    pub fn of(scalar: &Scalar) -> Result<Resolved, ReadErrorKind> {
        let text = &*scalar.text;
        let tag = match scalar.tag {
            Tag::None if scalar.style == Style::Plain => {
                return Ok(resolve_plain(text).unwrap_or_else(|| Resolved::String(text.into())));
            }
            Tag::None | Tag::Other | Tag::Known("str" | "merge") => {
                return Ok(Resolved::String(text.into()));
            }
            Tag::Known(tag) => tag,
        };
        match (tag, resolve_plain(text)) {
            ("binary", _) => {
                base64(text).map(|bytes| Resolved::String(replace_invalid(&bytes).into()))
            }
            ("timestamp", _) => is_timestamp(text).then(|| Resolved::String(text.into())),
            ("float", Some(Resolved::Int(number))) => Some(Resolved::Float(number as f64)),
            ("null", fits @ Some(Resolved::Null))
            | ("bool", fits @ Some(Resolved::Bool(_)))
            | ("int", fits @ Some(Resolved::Int(_) | Resolved::Unsigned(_)))
            | ("float", fits @ Some(Resolved::Float(_))) => fits,
            _ => None,
        }
        .ok_or(ReadErrorKind::BadTag(tag))
    }

    /// The value. It is a float that is not finite for `.inf` and `.nan`, which the caller must
    /// refuse.
    pub fn value(self) -> Value {
        match self {
            Resolved::Null => Value::Null,
            Resolved::Bool(flag) => Value::Bool(flag),
            Resolved::Int(number) => Value::Int(number),
            Resolved::Unsigned(number) => Value::Float(number as f64),
            Resolved::Float(number) => Value::number(number),
            Resolved::String(text) => Value::String(text),
        }
    }

    /// The JSON key that sigs.k8s.io/yaml makes of it.
    pub fn key(&self) -> Result<Str, ReadErrorKind> {
        Ok(match self {
            Resolved::String(text) => text.clone(),
            Resolved::Null => return Err(ReadErrorKind::BadKey("null or missing")),
            Resolved::Unsigned(_) => return Err(ReadErrorKind::BadKey("a number this large")),
            Resolved::Float(number) => match *number as f32 {
                single if single.is_nan() => ".nan".into(),
                f32::INFINITY => ".inf".into(),
                f32::NEG_INFINITY => "-.inf".into(),
                // A float key keeps only the digits of single precision.
                single => Resolved::Float(format!("{single:e}").parse().unwrap_or(*number))
                    .go_syntax()
                    .into(),
            },
            other => other.go_syntax().into(),
        })
    }

    /// As Go's `%#v` writes a key.
    pub fn go_syntax(&self) -> String {
        match self {
            Resolved::String(text) => Quoted(text).to_string(),
            Resolved::Float(f64::INFINITY) => "+Inf".to_owned(),
            Resolved::Float(f64::NEG_INFINITY) => "-Inf".to_owned(),
            Resolved::Float(number) => GoValue(&Value::Float(*number)).to_string(),
            other => other.clone().value().to_string(),
        }
    }
}

/// What an unquoted, untagged scalar is, unless it is a string.
pub(super) fn resolve_plain(text: &str) -> Option<Resolved> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Resolved::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Resolved::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Resolved::Bool(false)
        }
        _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'+' | b'-' | b'.') => return None,
        ".nan" | ".NaN" | ".NAN" => Resolved::Float(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Resolved::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Resolved::Float(f64::NEG_INFINITY),
        _ if !text.contains('_') => return number(text),
        // After a leading dot, an underscore must stand between digits. Elsewhere it may stand
        // anywhere.
        _ if text.starts_with('.') && !has_separators_only(text) => return None,
        _ => return number(&text.replace('_', "")),
    })
}

fn has_separators_only(text: &str) -> bool {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    text.match_indices('_')
        .all(|(at, _)| at > 0 && is_digit(at - 1) && is_digit(at + 1))
}

fn number(text: &str) -> Option<Resolved> {
    integer(text).or_else(|| {
        // Rust's grammar is go-yaml's, plus the words for infinity and not-a-number.
        text.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Resolved::Float)
    })
}

fn integer(text: &str) -> Option<Resolved> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        // go-yaml tries once more on what follows `0b`, and so takes a sign there.
        [b'0', b'b', b'+' | b'-', ..] if unsigned == text => {
            return i64::from_str_radix(&text[2..], 2).ok().map(Resolved::Int);
        }
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let size = u64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| !digits.starts_with('+'))?;
    let signed = if text.starts_with('-') {
        0i64.checked_sub_unsigned(size)
    } else {
        i64::try_from(size).ok()
    };
    signed
        .map(Resolved::Int)
        .or((unsigned == text).then_some(Resolved::Unsigned(size)))
}

/// Whether go-yaml takes the text for a date or a time. Kubernetes keeps those as strings, but
/// kubectl quotes them.
pub(super) fn is_timestamp(text: &str) -> bool {
    /// Takes a number of `digits` and the `separator` before it off the front of `rest`.
    fn field(
        rest: &mut &str,
        separator: &str,
        digits: std::ops::RangeInclusive<usize>,
        most: u32,
    ) -> Option<u32> {
        let text = rest.strip_prefix(separator)?;
        let length = Some(text.bytes().take_while(u8::is_ascii_digit).count())
            .filter(|length| digits.contains(length))?;
        *rest = &text[length..];
        text[..length].parse().ok().filter(|number| *number <= most)
    }
    fn check(mut text: &str) -> Option<bool> {
        let rest = &mut text;
        let (year, month) = (field(rest, "", 4..=4, 9999)?, field(rest, "-", 1..=2, 12)?);
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = [
            0,
            31,
            28 + u32::from(is_leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ][month as usize];
        field(rest, "-", 1..=2, days).filter(|day| *day > 0)?;
        if rest.is_empty() {
            return Some(true);
        }
        let separator = ["T", "t", " "]
            .into_iter()
            .find(|separator| rest.starts_with(separator))?;
        field(rest, separator, 1..=2, 23)?;
        field(rest, ":", 1..=2, 59)?;
        field(rest, ":", 1..=2, 59)?;
        if let Some(fraction) = rest.strip_prefix(['.', ',']) {
            *rest = Some(fraction.trim_start_matches(|c: char| c.is_ascii_digit()))
                .filter(|rest| *rest != fraction)?;
        }
        if separator == " " || *rest == "Z" {
            return Some(rest.is_empty() == (separator == " "));
        }
        *rest = rest.strip_prefix(['+', '-'])?;
        field(rest, "", 2..=2, 24)?;
        field(rest, ":", 2..=2, 60)?;
        Some(rest.is_empty())
    }
    check(text) == Some(true)
}

fn base64(text: &str) -> Option<Vec<u8>> {
    const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let symbols: Vec<u8> = text
        .bytes()
        .filter(|byte| !matches!(byte, b'\n' | b'\r'))
        .collect();
    let data = symbols
        .strip_suffix(b"==")
        .or(symbols.strip_suffix(b"="))
        .unwrap_or(&symbols);
    let mut bytes = Vec::new();
    for group in data.chunks(4) {
        let mut bits = 0;
        for (index, symbol) in group.iter().enumerate() {
            bits |=
                (ALPHABET.iter().position(|letter| letter == symbol)? as u32) << (18 - 6 * index);
        }
        bytes.extend_from_slice(&bits.to_be_bytes()[1..group.len()]);
    }
    symbols.len().is_multiple_of(4).then_some(bytes)
}

/// Go's JSON writes U+FFFD for each byte that is not UTF-8, where Rust would write one for several.
fn replace_invalid(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        chunk
            .invalid()
            .iter()
            .for_each(|_| text.push(char::REPLACEMENT_CHARACTER));
    }
    text
}
