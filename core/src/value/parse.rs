//! JSON text to values.
//!
//! This is the hottest code of a write, and the wasm is compiled for size, which inlines next to
//! nothing. So it is plain loops over bytes: a serde-based reader takes twice as long there, and is
//! four times as large.

use super::string::RecentKeys;
use super::{FIELDS_DEPTH, FIELDS_KEY, MAX_DEPTH, Map, Str, Value, find_string_stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JsonProblem {
    Ended,
    TooDeep,
    /// What is wrong at the place.
    Syntax(&'static str),
}

/// Containers are built on two shared stacks, so that each is allocated once, at its final size.
pub(crate) struct JsonParser<'a> {
    text: &'a str,
    /// The next byte to read, or after a failure the place of the problem.
    pub at: usize,
    /// Whether a map has had a key twice. The last value wins.
    pub has_duplicates: bool,
    problem: JsonProblem,
    max_depth: usize,
    items: Vec<Value>,
    entries: Vec<(Str, Value)>,
    unescaped: String,
    keys: RecentKeys,
}

impl<'a> JsonParser<'a> {
    pub fn new(text: &'a str) -> JsonParser<'a> {
        let (items, entries, unescaped) = Default::default();
        JsonParser {
            text,
            at: 0,
            has_duplicates: false,
            problem: JsonProblem::Ended,
            max_depth: MAX_DEPTH,
            items,
            entries,
            unescaped,
            keys: RecentKeys::for_text(text),
        }
    }

    pub fn is_at_end(&mut self) -> bool {
        self.peek();
        self.at >= self.text.len()
    }

    pub fn next_value(&mut self) -> Result<Value, JsonProblem> {
        self.value(0).ok_or(self.problem)
    }

    /// Zero past the end.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        if at < self.text.len() {
            self.text.as_bytes()[at]
        } else {
            0
        }
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> u8 {
        loop {
            match self.byte(self.at) {
                b' ' | b'\n' | b'\t' | b'\r' => self.at += 1,
                byte => return byte,
            }
        }
    }

    fn fail<T>(&mut self, what: &'static str) -> Option<T> {
        self.problem = if self.at < self.text.len() {
            JsonProblem::Syntax(what)
        } else {
            JsonProblem::Ended
        };
        None
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        let (word, value) = match self.peek() {
            b'"' => return Some(Value::String(self.string(false)?)),
            b'{' | b'[' if depth >= self.max_depth => {
                self.problem = JsonProblem::TooDeep;
                return None;
            }
            // Most of FieldsV1 is this.
            b'{' if self.byte(self.at + 1) == b'}' => ("{}", Value::empty_map()),
            b'{' => return self.map(depth + 1),
            b'[' => return self.list(depth + 1),
            b'-' | b'0'..=b'9' => return self.number(),
            b't' => ("true", Value::Bool(true)),
            b'f' => ("false", Value::Bool(false)),
            _ => ("null", Value::Null),
        };
        for (offset, letter) in word.bytes().enumerate() {
            if self.byte(self.at + offset) != letter {
                return self.fail("expected a value");
            }
        }
        self.at += word.len();
        Some(value)
    }

    /// Reads what follows an opening bracket or an element, and tells whether another element
    /// comes.
    #[inline(always)]
    fn continues(&mut self, is_first: bool, close: u8) -> Option<bool> {
        self.at += usize::from(is_first);
        let byte = self.peek();
        if byte != close && !is_first && byte != b',' {
            return self.fail(if close == b'}' {
                "expected `,` or `}`"
            } else {
                "expected `,` or `]`"
            });
        }
        self.at += usize::from(byte == close || !is_first);
        Some(byte != close)
    }

    fn list(&mut self, depth: usize) -> Option<Value> {
        let start = self.items.len();
        while self.continues(self.items.len() == start, b']')? {
            let item = self.value(depth)?;
            self.items.push(item);
        }
        Some(self.items.split_off(start).into())
    }

    fn map(&mut self, depth: usize) -> Option<Value> {
        // In FieldsV1 the items of a list mostly have the same fields, and so come to share one
        // map.
        let (start, mut last_map) = (self.entries.len(), &[][..]);
        while self.continues(self.entries.len() == start, b'}')? {
            if self.peek() != b'"' {
                return self.fail("expected a key in double quotes");
            }
            let key = self.string(true)?;
            if self.peek() != b':' {
                return self.fail("expected `:`");
            }
            self.at += 1;
            let (first, from) = (self.peek(), self.at);
            let value = match first {
                b'"' => Value::String(self.string(false)?),
                b'{' if self.skips(last_map) => self.entries.last()?.1.clone(),
                b'{' if key == FIELDS_KEY => self.fields(depth)?,
                _ => self.value(depth)?,
            };
            last_map = if first == b'{' {
                &self.text.as_bytes()[from..self.at]
            } else {
                &[]
            };
            self.entries.push((key, value));
        }
        Some(Value::Map(Map::from_stack(
            &mut self.entries,
            start,
            &mut |_| self.has_duplicates = true,
        )))
    }

    fn fields(&mut self, depth: usize) -> Option<Value> {
        let outer = std::mem::replace(&mut self.max_depth, MAX_DEPTH + FIELDS_DEPTH);
        let fields = self.value(depth);
        self.max_depth = outer;
        fields
    }

    /// Passes over the text if it repeats an earlier stretch.
    #[inline(always)]
    fn skips(&mut self, earlier: &[u8]) -> bool {
        let mut length = 0;
        while length < earlier.len() && earlier[length] == self.byte(self.at + length) {
            length += 1;
        }
        let repeats = length > 0 && length == earlier.len();
        self.at += if repeats { length } else { 0 };
        repeats
    }

    /// Moves to the next quote, backslash or control character, and returns the text before it.
    #[inline(always)]
    fn plain_run(&mut self) -> &'a str {
        let start = self.at;
        self.at = find_string_stop(self.text.as_bytes(), start);
        self.text.get(start..self.at).unwrap_or_default()
    }

    fn string(&mut self, is_key: bool) -> Option<Str> {
        self.at += 1;
        let mut run = self.plain_run();
        if self.byte(self.at) != b'"' {
            self.unescaped.clear();
            while self.byte(self.at) == b'\\' {
                self.unescaped.push_str(run);
                let character = self.escape()?;
                self.unescaped.push(character);
                run = self.plain_run();
            }
            if self.byte(self.at) != b'"' {
                return self.fail("a string has a line break or another control character");
            }
            self.unescaped.push_str(run);
            run = &self.unescaped;
        }
        self.at += 1;
        Some(if is_key {
            self.keys.get(run)
        } else {
            Str::new(run)
        })
    }

    fn code_unit(&self, at: usize) -> Option<u16> {
        let digits = self.text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16)
            .ok()
            .filter(|_| !digits.starts_with('+'))
    }

    fn escape(&mut self) -> Option<char> {
        let character = match self.byte(self.at + 1) {
            byte @ (b'"' | b'\\' | b'/') => char::from(byte),
            b'n' => '\n',
            b't' => '\t',
            b'r' => '\r',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            _ => {
                let Some(unit) = self.code_unit(self.at) else {
                    return self.fail("invalid escape");
                };
                // Go reads half a surrogate pair as the replacement character.
                let decoded =
                    char::decode_utf16([unit, self.code_unit(self.at + 6).unwrap_or(0)]).next();
                let character = decoded
                    .and_then(Result::ok)
                    .unwrap_or(char::REPLACEMENT_CHARACTER);
                self.at += 6 * character.len_utf16();
                return Some(character);
            }
        };
        self.at += 2;
        Some(character)
    }

    fn digits(&mut self) -> Option<()> {
        let start = self.at;
        while self.byte(self.at).is_ascii_digit() {
            self.at += 1;
        }
        if self.at > start {
            Some(())
        } else {
            self.fail("invalid number")
        }
    }

    fn number(&mut self) -> Option<Value> {
        let start = self.at;
        self.at += usize::from(self.byte(start) == b'-');
        if self.byte(self.at) == b'0' && self.byte(self.at + 1).is_ascii_digit() {
            return self.fail("invalid number");
        }
        self.digits()?;
        if self.byte(self.at) == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.byte(self.at), b'e' | b'E') {
            self.at += 1 + usize::from(matches!(self.byte(self.at + 1), b'+' | b'-'));
            self.digits()?;
        }
        let text = &self.text[start..self.at];
        let float = || {
            text.parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(Value::number)
        };
        text.parse()
            .ok()
            .map(Value::Int)
            .or_else(float)
            .or_else(|| {
                self.at = start;
                self.fail("the number is out of range")
            })
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const TOKENS: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        ",",
        ":",
        " ",
        "\"",
        "\"a\"",
        "\"b\":",
        r#""é\n\u00e9\ud83d\ude00\/""#,
        "\\",
        "0",
        "-",
        "12",
        ".5",
        "e3",
        "9223372036854775808",
        "true",
        "null",
        "nul",
        "\n",
        "[1,2]",
        "{\"a\":{}}",
        r#"{"a":{"c":1},"b":{"c":1"#,
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_serde_json(tokens in vec(select(TOKENS), 1..7)) {
            let text = tokens.concat();
            let mut parser = JsonParser::new(&text);
            let ours = parser.next_value().ok().filter(|_| parser.is_at_end());
            prop_assert_eq!(ours, serde_json::from_str::<Value>(&text).ok(), "{}", text);
        }
    }

    #[test]
    fn a_map_is_shared_only_with_a_neighbour_of_the_same_text() {
        let text = r#"{"a":{"x":1},"b":{"x":1},"c":{"x":12},"d":1,"e":12,"f":{"x":12},"g":{"x":12,"y":{}}}"#;
        let value = JsonParser::new(text).next_value().unwrap();
        assert_eq!(value, serde_json::from_str(text).unwrap());
        assert!(value["a"].is_same(&value["b"]));
    }
}
