//! Strict JSON, and streams of it.

use std::borrow::Cow;

use serde::de::{DeserializeSeed, IgnoredAny};

use super::ReadErrorKind;
use super::error::Fault;
use super::event::{Event, Events, Kind, Place, Scalar, Style, Tag};
use crate::value::{Builder, Value};

/// One JSON value and nothing else, as found in a FieldsV1 key or a last-applied annotation.
pub(crate) fn parse_json(text: &str) -> Result<Value, serde_json::Error> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.disable_recursion_limit();
    let value = Builder::default().deserialize(&mut parser)?;
    parser.end()?;
    Ok(value)
}

/// The values that a text starts with.
pub(super) struct Stream {
    pub values: Vec<Value>,
    pub has_duplicates: bool,
    /// Where the last of them ends.
    pub end: usize,
    /// Why the text after them is not JSON, if there is any.
    pub fault: Option<Fault>,
}

pub(super) fn read_stream(text: &str) -> Stream {
    let mut stream = Stream { values: Vec::new(), has_duplicates: false, end: 0, fault: None };
    while !text[stream.end..].trim_ascii_start().is_empty() {
        let rest = &text[stream.end..];
        let mut parser = serde_json::Deserializer::from_str(rest);
        parser.disable_recursion_limit();
        let mut builder = Builder::default();
        match builder.deserialize(&mut parser) {
            Ok(value) => stream.values.push(value),
            Err(error) => {
                let kind = if builder.too_deep { ReadErrorKind::TooDeep } else { syntax(&error) };
                stream.fault = Some(kind.at(stream.end + offset_of(&error, rest)));
                break;
            }
        }
        stream.has_duplicates |= !builder.take_duplicates().is_empty();
        stream.end += parser.into_iter::<IgnoredAny>().byte_offset();
    }
    stream
}

fn syntax(error: &serde_json::Error) -> ReadErrorKind {
    let mut problem = error.to_string();
    problem
        .truncate(problem.len().saturating_sub(format!(" at line {} column {}", error.line(), error.column()).len()));
    let remedy = if error.is_eof() {
        "The text stops early: check that all of it was copied."
    } else {
        "Check the commas, quotes and brackets here."
    };
    ReadErrorKind::Syntax { format: "JSON", problem, remedy }
}

fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = if error.is_eof() { text.trim_ascii_end().len() } else { line + error.column().saturating_sub(1) };
    (0..=offset).rev().find(|at| text.is_char_boundary(*at)).unwrap_or_default()
}

/// The text with `\ufffd` for each escape of half a surrogate pair, as Go reads it, or `None` if it has none.
pub(super) fn mend_surrogates(text: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended: Option<String> = None;
    let mut at = 0;
    while let Some(found) = text.as_bytes().get(at..).and_then(|rest| rest.iter().position(|byte| *byte == b'\\')) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 6,
            (Some(0xD800..0xE000), _) => {
                mended.get_or_insert_with(|| text.to_owned()).replace_range(at..at + 6, "\\ufffd")
            }
            _ => {}
        }
        at += 2;
    }
    mended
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

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn string(&mut self, start: usize) -> Cow<'a, str> {
        while let Some(byte) = self.byte() {
            self.at += 1 + usize::from(byte == b'\\');
            if byte == b'"' {
                break;
            }
        }
        match self.text.get(start + 1..self.at - 1).unwrap_or_default() {
            inner if inner.contains('\\') => {
                Cow::Owned(parse_json(&self.text[start..self.at]).unwrap_or_default().text().to_owned())
            }
            inner => Cow::Borrowed(inner),
        }
    }
}

impl<'a> Events<'a> for JsonEvents<'a> {
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        let mut indicator = None;
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n' | b',' | b':')) = self.byte() {
            indicator = indicator.or((byte == b':').then_some(self.at));
            self.at += 1;
        }
        let (start, first) = (self.at, self.byte());
        self.at += usize::from(first.is_some());
        let scalar = |text, style| Kind::Scalar(Scalar { text, style, tag: Tag::None });
        let kind = match first {
            Some(b'{') => Kind::Map { flow: true },
            Some(b'[') => Kind::List { flow: true },
            Some(b'}' | b']') | None => Kind::End,
            Some(b'"') => scalar(self.string(start), Style::Quoted),
            Some(_) => {
                while self.byte().is_some_and(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte)) {
                    self.at += 1;
                }
                scalar(Cow::Borrowed(self.text.get(start..self.at).unwrap_or_default()), Style::Plain)
            }
        };
        Ok(Event { kind, anchor: 0, place: Place { indicator, lead: start, start, end: self.at } })
    }
}
