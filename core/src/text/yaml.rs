//! YAML events: granit-parser's, held to go-yaml v2's rules where those are stricter, and with
//! exact places.
//!
//! The parser reports where content is. Dashes, colons, anchors and tags are found here, in the
//! gaps between.

use std::borrow::Cow;

use granit_parser::{Event as Parsed, Marker, Parser, ScalarStyle, StrInput, StructureStyle};

use super::ReadErrorKind;
use super::error::OffsetError;
use super::event::{Event, Events, Kind, Place, Scalar, Style, Tag};
use super::position::{line_end, line_start, next_line};
use super::refuse::{
    check_block_start, check_escapes, check_flow_key, check_flow_plain, check_plain_start,
    check_property, refusal,
};
use crate::value::{FIELDS_DEPTH, MAX_DEPTH};

pub(super) struct YamlEvents<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    /// The end of the last token.
    cursor: usize,
    /// What that token was, which decides where tabs may follow.
    last: Token,
    open: Vec<Container>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Plain,
    /// A dash, or anything else after which a block map could start on the same line.
    Entry,
    Other,
}

#[derive(Clone, Copy)]
struct Container {
    is_map: bool,
    flow: bool,
    /// False for a block, and for the single pair in `[key: value]`.
    bracketed: bool,
    /// The least column that is inside the nearest block.
    inner_column: usize,
    children: usize,
    /// Where the last key starts, unless it has a `?`.
    key: Option<usize>,
}

impl<'a> YamlEvents<'a> {
    /// The parser is given `masked`, which is `text` or comes from [`super::adapt::with_masks`].
    pub fn new(text: &'a str, masked: &'a str) -> YamlEvents<'a> {
        let options = granit_parser::options! {
            bom_inside_document_as_content: true,
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            emit_unresolved_aliases: true,
            flow_nesting_limit: MAX_DEPTH + FIELDS_DEPTH + 1,
            block_nesting_limit: MAX_DEPTH + FIELDS_DEPTH + 1,
        };
        let parser = Parser::new_from_str_with_options(masked, options);
        YamlEvents {
            text,
            parser,
            cursor: 0,
            last: Token::Entry,
            open: Vec::new(),
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    /// Where the next token starts. Refuses the tabs that go-yaml refuses: those before which a
    /// block key could start, unless a plain scalar could still go on there.
    fn skip_gap(&self) -> Result<usize, OffsetError> {
        let parent = self.open.last();
        let (in_flow, inner_column) =
            parent.map_or((false, 0), |parent| (parent.flow, parent.inner_column));
        let (mut in_plain, mut key_may_start) =
            (self.last == Token::Plain, self.last == Token::Entry);
        let (mut at, mut line) = (self.cursor, None);
        while let Some(byte) = self.text.as_bytes().get(at) {
            match byte {
                b' ' => {}
                b'\n' | b'\r' => (line, key_may_start) = (Some(at + 1), true),
                b'\t' if in_plain && line.is_none_or(|line| at - line >= inner_column) => {}
                b'\t' if in_plain || key_may_start && !in_flow => {
                    return Err(ReadErrorKind::BadIndentation('\t').at(at));
                }
                b'\t' => {}
                b'#' => (at, in_plain) = (line_end(self.text, at) - 1, false),
                _ => break,
            }
            at += 1;
        }
        Ok(at)
    }

    /// Moves past the next token if it is `symbol` and starts before `limit`.
    fn take(
        &mut self,
        symbol: u8,
        limit: usize,
        token: Token,
    ) -> Result<Option<usize>, OffsetError> {
        let at = self.skip_gap()?;
        if self.byte(at) != symbol || at >= limit {
            return Ok(None);
        }
        (self.cursor, self.last) = (at + 1, token);
        Ok(Some(at))
    }

    /// Moves past what stands before a node whose content starts at `limit` or earlier. The place
    /// is that of an empty node.
    fn enter(&mut self, limit: usize, properties: usize) -> Result<Place, OffsetError> {
        let mut indicator = None;
        if let Some(parent) = self.open.last_mut() {
            let Container {
                is_map,
                flow,
                bracketed,
                children,
                key,
                ..
            } = *parent;
            parent.children += 1;
            if is_map && children % 2 == 1 {
                indicator = self.take(b':', limit, Token::Other)?;
                if let (true, Some(key), Some(colon)) = (flow, key, indicator) {
                    check_flow_key(self.text, key, colon)?;
                }
            } else {
                if bracketed && children > 0 {
                    self.take(b',', limit, Token::Other)?;
                }
                if is_map || !flow {
                    indicator = self.take(if is_map { b'?' } else { b'-' }, limit, Token::Entry)?;
                }
                let key = (is_map && flow && indicator.is_none())
                    .then(|| self.skip_gap())
                    .transpose()?;
                self.open
                    .last_mut()
                    .into_iter()
                    .for_each(|parent| parent.key = key);
            }
        }
        let mut lead = None;
        for _ in 0..properties {
            let at = self.skip_gap()?;
            let is_verbatim = self.text[at..].starts_with("!<");
            let ends =
                |byte: u8| byte.is_ascii_whitespace() || !is_verbatim && b",[]{}".contains(&byte);
            self.cursor = (at..self.text.len())
                .find(|at| ends(self.byte(*at)))
                .unwrap_or(self.text.len());
            check_property(self.text, at, self.cursor)?;
            (lead, self.last) = (lead.or(Some(at)), Token::Other);
        }
        Ok(Place {
            indicator,
            lead: lead.unwrap_or(self.cursor),
            start: self.cursor,
            end: self.cursor,
        })
    }

    /// Like [`Self::enter`], for a node that has content.
    fn enter_content(&mut self, limit: usize, properties: usize) -> Result<Place, OffsetError> {
        let place = self.enter(limit, properties)?;
        let start = self.skip_gap()?;
        Ok(Place {
            lead: if properties > 0 { place.lead } else { start },
            start,
            end: start,
            ..place
        })
    }

    fn scalar(
        &mut self,
        scalar: &Scalar,
        start: usize,
        end: usize,
        properties: usize,
    ) -> Result<Place, OffsetError> {
        if scalar.style == Style::Plain && scalar.text.is_empty() {
            return self.enter(usize::MAX, properties);
        }
        let mut place = self.enter_content(start, properties)?;
        place.end = end.max(place.start);
        if scalar.style != Style::Quoted
            && self
                .open
                .last()
                .is_some_and(|parent| parent.inner_column > 0)
            && let Some(at) = self.text[place.start..place.end].find("\n\t")
        {
            return Err(ReadErrorKind::BadIndentation('\t').at(place.start + at + 1));
        }
        match scalar.style {
            Style::Block => {
                check_block_start(self.text, &place, &scalar.text)?;
                // The parser's span may go on into the indentation of the next line.
                let content = self.text[place.start..place.end].trim_end_matches([' ', '\n', '\r']);
                place.end = line_end(self.text, place.start + content.len());
                // Blank lines that `|+` keeps are part of the string.
                let last = scalar.text.trim_end_matches([' ', '\n']);
                for _ in scalar.text[last.len()..]
                    .matches('\n')
                    .skip(usize::from(!last.is_empty()))
                {
                    place.end = line_end(self.text, next_line(self.text, place.end));
                }
                self.cursor = end.max(place.end);
                self.last = Token::Entry;
                return Ok(place);
            }
            Style::Quoted if self.byte(place.start) == b'"' => check_escapes(self.text, &place)?,
            Style::Plain => {
                check_plain_start(self.text, place.start)?;
                if self.open.last().is_some_and(|parent| parent.flow) {
                    check_flow_plain(self.text, &place)?;
                }
            }
            Style::Quoted => {}
        }
        (self.cursor, self.last) = (
            place.end,
            if scalar.style == Style::Plain {
                Token::Plain
            } else {
                Token::Other
            },
        );
        Ok(place)
    }

    fn open(
        &mut self,
        is_map: bool,
        flow: bool,
        start: usize,
        properties: usize,
    ) -> Result<Place, OffsetError> {
        let place = self.enter_content(start, properties)?;
        let bracketed = flow
            && self
                .take(if is_map { b'{' } else { b'[' }, usize::MAX, Token::Other)?
                .is_some();
        let inner_column = match self.open.last() {
            _ if !flow => place.start - line_start(self.text, place.start) + 1,
            parent => parent.map_or(0, |parent| parent.inner_column),
        };
        self.open.push(Container {
            is_map,
            flow,
            bracketed,
            inner_column,
            children: 0,
            key: None,
        });
        Ok(place)
    }

    fn close(&mut self) -> Result<Place, OffsetError> {
        if let Some(Container {
            is_map,
            bracketed: true,
            ..
        }) = self.open.last().copied()
        {
            self.take(b',', usize::MAX, Token::Other)?;
            self.take(if is_map { b'}' } else { b']' }, usize::MAX, Token::Other)?;
        }
        self.open.pop();
        Ok(Place {
            indicator: None,
            lead: self.cursor,
            start: self.cursor,
            end: self.cursor,
        })
    }
}

impl<'a> Events<'a> for YamlEvents<'a> {
    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        while let Some(parsed) = self.parser.next_event() {
            let (event, span) = parsed.map_err(|error| refusal(&error))?;
            let (start, end) = (offset(&span.start), offset(&span.end));
            let anchor = event.anchor_id().unwrap_or_default();
            let properties = usize::from(anchor != 0) + usize::from(event.tag().is_some());
            let (kind, place) = match event {
                Parsed::Scalar {
                    value, style, tag, ..
                } => {
                    let style = match style {
                        ScalarStyle::Plain { .. } => Style::Plain,
                        ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => {
                            Style::Quoted
                        }
                        _ => Style::Block,
                    };
                    // The parser spells a missing value as `~`.
                    let is_missing = style == Style::Plain
                        && value == "~"
                        && (start == end || self.byte(start) != b'~');
                    let text = if is_missing { Cow::Borrowed("") } else { value };
                    let scalar = Scalar {
                        text,
                        style,
                        tag: tag.as_deref().map_or(Tag::None, classify),
                    };
                    let place = self.scalar(&scalar, start, end, properties)?;
                    (Kind::Scalar(scalar), place)
                }
                Parsed::Alias { anchor_id, .. } => {
                    let place = Place {
                        end,
                        ..self.enter_content(start, 0)?
                    };
                    (self.cursor, self.last) = (end, Token::Other);
                    (
                        Kind::Alias {
                            anchor: anchor_id,
                            name: self.text.get(start + 1..end).unwrap_or_default(),
                        },
                        place,
                    )
                }
                Parsed::UnresolvedAlias { name, .. } => {
                    return Err(ReadErrorKind::UnknownAnchor((*name).into()).at(start));
                }
                Parsed::SequenceStart { style, .. } => {
                    let flow = style == StructureStyle::Flow;
                    (
                        Kind::List { flow },
                        self.open(false, flow, start, properties)?,
                    )
                }
                Parsed::MappingStart { style, .. } => {
                    let flow = style == StructureStyle::Flow;
                    (
                        Kind::Map { flow },
                        self.open(true, flow, start, properties)?,
                    )
                }
                Parsed::SequenceEnd { .. } | Parsed::MappingEnd { .. } => {
                    (Kind::End, self.close()?)
                }
                Parsed::DocumentStart { explicit: true, .. } => {
                    self.skip_gap()?;
                    (self.cursor, self.last) = (end, Token::Other);
                    continue;
                }
                Parsed::DocumentEnd { .. } => {
                    self.skip_gap()?;
                    continue;
                }
                _ => continue,
            };
            return Ok(Event {
                kind,
                anchor,
                place,
            });
        }
        Ok(Event {
            kind: Kind::End,
            anchor: 0,
            place: Place::default(),
        })
    }
}

fn offset(marker: &Marker) -> usize {
    marker.byte_offset().unwrap_or_default()
}

fn classify(tag: &granit_parser::Tag) -> Tag {
    const KNOWN: [&str; 8] = [
        "str",
        "int",
        "float",
        "bool",
        "null",
        "binary",
        "timestamp",
        "merge",
    ];
    let suffix = tag.suffix_in_namespace("tag:yaml.org,2002:");
    KNOWN
        .into_iter()
        .find(|known| suffix.as_deref() == Some(known))
        .map_or(Tag::Other, Tag::Known)
}
