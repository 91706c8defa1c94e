//! Values as text: compact JSON, and the Go spellings that appear in the server's messages.

use std::fmt::{self, Write};

use super::Value;

/// Which characters a JSON string escapes beyond those that it must.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escaping {
    Minimal,
    /// Also `<`, `>`, `&`, U+2028 and U+2029, as Go does. It shows wherever JSON is stored inside a string.
    Html,
    /// As the key of a FieldsV1 tree has it: like `Html`, with `\u0008` for `\b`, `\u000c` for `\f` and `1e-07` for `1e-7`.
    FieldsV1,
}

/// Appends `value` as compact JSON.
pub(crate) fn write_json(out: &mut String, value: &Value, escaping: Escaping) {
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(true) => out.push_str("true"),
        Value::Bool(false) => out.push_str("false"),
        Value::Int(number) => out.push_str(itoa::Buffer::new().format(*number)),
        Value::Float(number) => write_float(out, *number, escaping),
        Value::String(text) => write_string(out, text, escaping),
        Value::List(list) => {
            out.push('[');
            for (index, item) in list.iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                write_json(out, item, escaping);
            }
            out.push(']');
        }
        Value::Map(map) => {
            out.push('{');
            for (index, (key, member)) in map.entries().iter().enumerate() {
                if index > 0 {
                    out.push(',');
                }
                write_string(out, key, escaping);
                out.push(':');
                write_json(out, member, escaping);
            }
            out.push('}');
        }
    }
}

fn write_float(out: &mut String, number: f64, escaping: Escaping) {
    let text = match number.abs() {
        size if !size.is_finite() => "null".to_owned(),
        size if size >= 1e21 => format!("{number:e}").replace('e', "e+"),
        size if size != 0.0 && size < 1e-6 && escaping == Escaping::FieldsV1 => {
            GoValue(&Value::Float(number)).to_string()
        }
        size if size != 0.0 && size < 1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    };
    out.push_str(&text);
}

fn write_string(out: &mut String, text: &str, escaping: Escaping) {
    let html = escaping != Escaping::Minimal;
    let is_special =
        |byte: u8| byte < 0x20 || matches!(byte, b'"' | b'\\') || html && matches!(byte, b'<' | b'>' | b'&' | 0xE2);
    out.push('"');
    let mut rest = text;
    while let Some(at) = rest.bytes().position(is_special) {
        let (plain, tail) = rest.split_at(at);
        out.push_str(plain);
        let mut characters = tail.chars();
        match characters.next().unwrap_or_default() {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\u{8}' if escaping != Escaping::FieldsV1 => out.push_str("\\b"),
            '\u{c}' if escaping != Escaping::FieldsV1 => out.push_str("\\f"),
            other if other.is_ascii() || matches!(other, '\u{2028}' | '\u{2029}') => {
                let _ = write!(out, "\\u{:04x}", u32::from(other));
            }
            other => out.push(other),
        }
        rest = characters.as_str();
    }
    out.push_str(rest);
    out.push('"');
}

impl Value {
    pub(crate) fn to_json(&self, escaping: Escaping) -> String {
        let mut out = String::new();
        write_json(&mut out, self, escaping);
        out
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_json(Escaping::Minimal))
    }
}

/// A string as Go's `%q` writes it.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Quoted<'_> {
    /// Go's idea of a printable character: no control, format, private-use or space character other than U+0020.
    pub fn is_printable(character: char) -> bool {
        let code = u32::from(character);
        let is_format = matches!(code, 0xAD | 0x600..=0x605 | 0x61C | 0x6DD | 0x70F | 0x180E | 0x200B..=0x200F
            | 0x202A..=0x202E | 0x2060..=0x206F | 0xFEFF | 0xFFF0..=0xFFFB | 0xE0000..=0xE00FF);
        let is_private = matches!(code, 0xE000..=0xF8FF | 0xFFFE | 0xFFFF | 0xF0000..);
        character == ' ' || !(character.is_control() || character.is_whitespace() || is_format || is_private)
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match (character, u32::from(character)) {
                ('"' | '\\', _) => write!(f, "\\{character}")?,
                (_, code @ 7..=13) => write!(f, "\\{}", char::from(b"abtnvfr"[code as usize - 7]))?,
                _ if Quoted::is_printable(character) => f.write_char(character)?,
                (_, code @ ..0x80) => write!(f, "\\x{code:02x}")?,
                (_, code @ ..0x10000) => write!(f, "\\u{code:04x}")?,
                (_, code) => write!(f, "\\U{code:08x}")?,
            }
        }
        f.write_char('"')
    }
}

/// A value as Go's `%v` writes it.
pub(crate) struct GoValue<'a>(pub &'a Value);

impl fmt::Display for GoValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = |index| if index > 0 { " " } else { "" };
        match self.0 {
            Value::Null => f.write_str("<nil>"),
            Value::String(text) => f.write_str(text),
            Value::Float(number) => {
                let scientific = format!("{number:e}");
                match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
                {
                    Some((digits, power)) if !(-4..6).contains(&power) => write!(f, "{digits}e{power:+03}"),
                    _ => write!(f, "{number}"),
                }
            }
            Value::List(list) => {
                f.write_char('[')?;
                list.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{}", space(index), GoValue(item)))?;
                f.write_char(']')
            }
            Value::Map(map) => {
                f.write_str("map[")?;
                for (index, (key, member)) in map.iter().enumerate() {
                    write!(f, "{}{key}:{}", space(index), GoValue(member))?;
                }
                f.write_char(']')
            }
            other => other.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_spelled_as_go_spells_them() {
        for (number, json, verb) in [
            (1.5, "1.5", "1.5"),
            (1e21, "1e+21", "1e+21"),
            (1e-7, "1e-7", "1e-07"),
            (1234567.5, "1234567.5", "1.2345675e+06"),
        ] {
            assert_eq!(Value::Float(number).to_string(), json);
            assert_eq!(GoValue(&Value::Float(number)).to_string(), verb);
        }
    }

    #[test]
    fn strings_are_escaped_as_go_escapes_them() {
        let text = "<é\u{2028}€\"\n\u{1}\u{a0}";
        assert_eq!(Value::from(text).to_json(Escaping::Html), "\"\\u003cé\\u2028€\\\"\\n\\u0001\u{a0}\"");
        assert_eq!(Quoted(text).to_string(), r#""<é\u2028€\"\n\x01\u00a0""#);
    }
}
