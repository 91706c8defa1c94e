//! Values to compact JSON. Like the parser, it is written as plain loops over bytes to be fast when
//! compiled for size.

use std::fmt;

use super::scan::{HAS_SHORTCUTS, string_stops, word_at};
use super::{GoValue, Value};

/// Which characters a JSON string escapes beyond those that it must.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Escaping {
    Minimal,
    /// Also `<`, `>`, `&`, U+2028 and U+2029, as Go does. It shows wherever JSON is stored inside a
    /// string.
    Html,
    /// As the key of a FieldsV1 tree has it: like `Html`, with `\u0008` for `\b`, `\u000c` for `\f`
    /// and `1e-07` for `1e-7`.
    FieldsV1,
}

/// For each byte: 2 if it is always escaped, 1 if it may start a character that only Go escapes,
/// and otherwise 0.
static ESCAPES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < table.len() {
        table[byte] = match byte as u8 {
            ..0x20 | b'"' | b'\\' => 2,
            b'<' | b'>' | b'&' | 0xE2 => 1,
            _ => 0,
        };
        byte += 1;
    }
    table
};

/// A buffer that is filled by index: in WebAssembly, a call to copy a few bytes costs more than a
/// loop does.
pub(crate) struct JsonWriter {
    buffer: Box<[u8]>,
    length: usize,
    escaping: Escaping,
}

impl JsonWriter {
    pub fn new(escaping: Escaping) -> JsonWriter {
        JsonWriter {
            buffer: Box::default(),
            length: 0,
            escaping,
        }
    }

    pub fn clear(&mut self) {
        self.length = 0;
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    /// Only whole characters are ever written, so this is always the text.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    #[inline(always)]
    fn reserve(&mut self, count: usize) {
        if self.buffer.len() - self.length < count {
            self.grow(count);
        }
    }

    fn grow(&mut self, count: usize) {
        let mut buffer = vec![0; (self.length + count).max(2 * self.buffer.len()).max(256)];
        buffer[..self.length].copy_from_slice(self.as_bytes());
        self.buffer = buffer.into();
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) {
        self.reserve(1);
        self.buffer[self.length] = byte;
        self.length += 1;
    }

    pub fn raw(&mut self, text: &str) {
        self.reserve(text.len());
        self.buffer[self.length..self.length + text.len()].copy_from_slice(text.as_bytes());
        self.length += text.len();
    }

    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.raw("null"),
            Value::Bool(flag) => self.raw(if *flag { "true" } else { "false" }),
            Value::Int(number) => self.raw(itoa::Buffer::new().format(*number)),
            Value::Float(number) => self.raw(&float_text(*number, self.escaping)),
            Value::String(text) => self.string(text),
            Value::List(list) => {
                let mut before = b'[';
                for item in list.iter() {
                    self.byte(std::mem::replace(&mut before, b','));
                    self.value(item);
                }
                self.close(before, b']');
            }
            Value::Map(map) => {
                let mut before = b'{';
                for (key, member) in map.entries() {
                    self.byte(std::mem::replace(&mut before, b','));
                    self.string(key);
                    self.byte(b':');
                    self.value(member);
                }
                self.close(before, b'}');
            }
        }
    }

    /// An empty container still has its opening bracket to write.
    fn close(&mut self, pending: u8, bracket: u8) {
        if pending != b',' {
            self.byte(pending);
        }
        self.byte(bracket);
    }

    fn string(&mut self, text: &str) {
        let tolerated = u8::from(self.escaping == Escaping::Minimal);
        let mut rest = text;
        self.byte(b'"');
        loop {
            let (bytes, mut count) = (rest.as_bytes(), 0);
            self.reserve(bytes.len());
            let buffer = &mut self.buffer[self.length..self.length + bytes.len()];
            while HAS_SHORTCUTS
                && self.escaping == Escaping::Minimal
                && let Some(word) = word_at(bytes, count).filter(|word| string_stops(*word) == 0)
            {
                buffer[count..count + 8].copy_from_slice(&word.to_le_bytes());
                count += 8;
            }
            while count < bytes.len() {
                let byte = bytes[count];
                if ESCAPES[usize::from(byte)] > tolerated {
                    break;
                }
                buffer[count] = byte;
                count += 1;
            }
            self.length += count;
            if count == bytes.len() {
                return self.byte(b'"');
            }
            let mut characters = rest[count..].chars();
            self.escape(characters.next().unwrap_or_default());
            rest = characters.as_str();
        }
    }

    fn escape(&mut self, character: char) {
        let letter = match character {
            '"' => b'"',
            '\\' => b'\\',
            '\n' => b'n',
            '\r' => b'r',
            '\t' => b't',
            '\u{8}' if self.escaping != Escaping::FieldsV1 => b'b',
            '\u{c}' if self.escaping != Escaping::FieldsV1 => b'f',
            '\0'..='\u{7f}' | '\u{2028}' | '\u{2029}' => {
                return self.raw(&format!("\\u{:04x}", u32::from(character)));
            }
            _ => return self.raw(character.encode_utf8(&mut [0; 4])),
        };
        self.byte(b'\\');
        self.byte(letter);
    }
}

fn float_text(number: f64, escaping: Escaping) -> String {
    match number.abs() {
        size if !size.is_finite() => "null".to_owned(),
        size if size >= 1e21 => format!("{number:e}").replace('e', "e+"),
        size if size != 0.0 && size < 1e-6 && escaping == Escaping::FieldsV1 => {
            GoValue(&Value::Float(number)).to_string()
        }
        size if size != 0.0 && size < 1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}

impl Value {
    pub(crate) fn to_json(&self, escaping: Escaping) -> String {
        let mut writer = JsonWriter::new(escaping);
        writer.value(self);
        let mut bytes = writer.buffer.into_vec();
        bytes.truncate(writer.length);
        String::from_utf8(bytes).unwrap_or_default()
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = JsonWriter::new(Escaping::Minimal);
        writer.value(self);
        f.write_str(writer.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A long string asks again at each escape for room for all its rest, which is a byte more than
    /// the last time.
    #[test]
    fn the_buffer_doubles_however_little_of_it_is_filled() {
        let mut writer = JsonWriter::new(Escaping::Minimal);
        writer.reserve(1000);
        writer.reserve(1001);
        assert!(writer.buffer.len() >= 2000);
    }
}
