//! The Go spellings of values that appear in the server's messages.

use std::fmt::{self, Write};

use super::Value;

/// A string as Go's `%q` writes it.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Quoted<'_> {
    /// Go's idea of a printable character: no control, format, private-use or space character other
    /// than U+0020.
    pub fn is_printable(character: char) -> bool {
        let code = u32::from(character);
        let is_format = matches!(code, 0xAD | 0x600..=0x605 | 0x61C | 0x6DD | 0x70F | 0x180E | 0x200B..=0x200F
            | 0x202A..=0x202E | 0x2060..=0x206F | 0xFEFF | 0xFFF0..=0xFFFB | 0xE0000..=0xE00FF);
        let is_private = matches!(code, 0xE000..=0xF8FF | 0xFFFE | 0xFFFF | 0xF0000..);
        character == ' '
            || !(character.is_control() || character.is_whitespace() || is_format || is_private)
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

/// Go's name for the type that holds a decoded JSON value.
pub(crate) fn go_type(value: &Value) -> &'static str {
    match value {
        Value::Null => "<nil>",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int64",
        Value::Float(_) => "float64",
        Value::String(_) => "string",
        Value::List(_) => "[]interface {}",
        Value::Map(_) => "map[string]interface {}",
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
                // Of two shortest spellings that are equally near, Go takes the even one.
                let shortest = format!("{number:e}");
                let digits = shortest.bytes().take_while(|byte| *byte != b'e');
                let places = digits.filter(u8::is_ascii_digit).skip(1).count();
                let even = Some(format!("{number:.places$e}"));
                let scientific = even
                    .filter(|even| even.parse() == Ok(*number))
                    .unwrap_or(shortest);
                match scientific
                    .split_once('e')
                    .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
                {
                    Some((digits, power)) if !(-4..6).contains(&power) => {
                        write!(f, "{digits}e{power:+03}")
                    }
                    _ => write!(f, "{number}"),
                }
            }
            Value::List(list) => {
                f.write_char('[')?;
                list.iter()
                    .enumerate()
                    .try_for_each(|(index, item)| write!(f, "{}{}", space(index), GoValue(item)))?;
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
    use crate::value::Escaping;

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
        assert_eq!(
            Value::from(text).to_json(Escaping::Html),
            "\"\\u003cé\\u2028€\\\"\\n\\u0001\u{a0}\""
        );
        assert_eq!(Quoted(text).to_string(), r#""<é\u2028€\"\n\x01\u00a0""#);
    }
}
