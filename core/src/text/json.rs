//! Strict JSON, and streams of it.

use std::borrow::Cow;

use super::ReadErrorKind;
use super::error::OffsetError;
use super::event::{Event, Events, Kind, Place, Scalar, Style, Tag};
use crate::value::{JsonParser, JsonProblem, Value, find_string_stop};

/// One JSON value and nothing else, as found in a FieldsV1 key or a last-applied annotation.
pub(crate) fn parse_json(text: &str) -> Result<Value, JsonProblem> {
    let mut parser = JsonParser::new(text);
    let value = parser.next_value()?;
    if parser.is_at_end() {
        Ok(value)
    } else {
        Err(JsonProblem::Syntax("there is more after the value"))
    }
}

/// The values that a text starts with.
pub(super) struct Stream {
    pub values: Vec<Value>,
    pub has_duplicates: bool,
    /// Where the last of them ends.
    pub end: usize,
    /// Why the text after them is not JSON, if there is any.
    pub fault: Option<OffsetError>,
}

pub(super) fn read_stream(text: &str) -> Stream {
    let mut stream = Stream {
        values: Vec::new(),
        has_duplicates: false,
        end: 0,
        fault: None,
    };
    let mut parser = JsonParser::new(text);
    let syntax = |problem: &str, remedy| ReadErrorKind::Syntax {
        format: "JSON",
        problem: problem.into(),
        remedy,
    };
    while stream.fault.is_none() && !parser.is_at_end() {
        stream.fault = match parser.next_value() {
            Ok(value) => {
                stream.values.push(value);
                (stream.has_duplicates, stream.end) = (parser.has_duplicates, parser.at);
                None
            }
            Err(JsonProblem::TooDeep) => Some(ReadErrorKind::TooDeep.at(parser.at)),
            Err(JsonProblem::Syntax(problem)) => {
                Some(syntax(problem, "Check the commas, quotes and brackets here.").at(parser.at))
            }
            Err(JsonProblem::Ended) => Some(
                syntax("the text stops early", "Check that all of it was copied.")
                    .at(text.trim_ascii_end().len()),
            ),
        };
    }
    stream
}

/// The events of a text that [`read_stream`] has accepted. They are only needed for positions.
pub(super) struct JsonEvents<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> JsonEvents<'a> {
    pub fn new(text: &'a str) -> JsonEvents<'a> {
        JsonEvents { text, at: 0 }
    }

    #[inline(always)]
    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Goes past the closing quote of a string, and tells whether it has an escape.
    #[inline(always)]
    fn skip_string(&mut self) -> bool {
        let mut has_escape = false;
        loop {
            self.at = find_string_stop(self.text.as_bytes(), self.at);
            if self.byte() != Some(b'\\') {
                self.at += 1;
                return has_escape;
            }
            (self.at, has_escape) = (self.at + 2, true);
        }
    }

    fn string(&mut self, start: usize) -> Cow<'a, str> {
        if self.skip_string() {
            let value = parse_json(&self.text[start..self.at]).unwrap_or_default();
            return Cow::Owned(value.text().to_owned());
        }
        Cow::Borrowed(self.text.get(start + 1..self.at - 1).unwrap_or_default())
    }
}

impl<'a> Events<'a> for JsonEvents<'a> {
    fn skip_children(&mut self) {
        let mut depth = 0;
        while let Some(byte) = self.byte() {
            match byte {
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth == 0 => return,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
            if byte == b'"' {
                self.skip_string();
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        let mut indicator = None;
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n' | b',' | b':')) = self.byte() {
            indicator = indicator.or((byte == b':').then_some(self.at));
            self.at += 1;
        }
        let (start, first) = (self.at, self.byte());
        self.at += usize::from(first.is_some());
        let scalar = |text, style| {
            Kind::Scalar(Scalar {
                text,
                style,
                tag: Tag::None,
            })
        };
        let kind = match first {
            Some(b'{') => Kind::Map { flow: true },
            Some(b'[') => Kind::List { flow: true },
            Some(b'}' | b']') | None => Kind::End,
            Some(b'"') => scalar(self.string(start), Style::Quoted),
            Some(_) => {
                while self
                    .byte()
                    .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
                {
                    self.at += 1;
                }
                scalar(
                    Cow::Borrowed(self.text.get(start..self.at).unwrap_or_default()),
                    Style::Plain,
                )
            }
        };
        Ok(Event {
            kind,
            anchor: 0,
            place: Place {
                indicator,
                lead: start,
                start,
                end: self.at,
            },
        })
    }
}
