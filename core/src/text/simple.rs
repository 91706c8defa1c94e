//! A quick way to the events of YAML as kubectl and Helm print it.
//!
//! Nearly every line of a dump is dashes, a key and a short value, and the full parser spends most
//! of a command's time on those. This reads such lines by itself, and hands any other member or item
//! to the full parser. It gives that parser's events or gives up, and never says what is wrong: the
//! caller then starts again with the full parser.

use std::collections::VecDeque;

use super::error::OffsetError;
use super::event::{Event, Events, Kind, Place, Scalar, Style, Tag};
use super::position::BOM;
use super::refuse::syntax;
use super::yaml::YamlEvents;

/// YAML allows a key without `?` 1,024 characters.
const MAX_KEY: usize = 1000;
/// The events of what is handed over are held all at once.
const MAX_HANDED_OVER: usize = 2 << 20;

pub(super) struct SimpleEvents<'a> {
    text: &'a str,
    /// The next line to read. At the end of the text it is empty.
    line: Line,
    open: Vec<Block>,
    /// A dash or colon at the end of its line, whose node is yet to come.
    awaited: Option<Entry>,
    has_root: bool,
    ready: VecDeque<Event<'a>>,
}

/// A line that is neither blank nor a comment.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    indent: usize,
}

#[derive(Clone, Copy, PartialEq)]
struct Block {
    column: usize,
    is_map: bool,
}

/// A member or an item of the innermost block, as far as it has been read.
#[derive(Clone, Copy)]
struct Entry {
    line: Line,
    /// Its dash or colon.
    indicator: Option<usize>,
    /// How many lists and maps its line would start if it stood alone.
    depth: usize,
    has_key: bool,
}

/// A scalar on one line that is all printable ASCII, and has no escapes.
#[derive(Clone, Copy)]
struct Word {
    start: usize,
    end: usize,
    style: Style,
    /// The colon after it, if it is a key.
    colon: Option<usize>,
}

impl<'a> SimpleEvents<'a> {
    pub fn new(text: &'a str) -> SimpleEvents<'a> {
        SimpleEvents {
            text,
            line: line_from(text, 0),
            open: Vec::new(),
            awaited: None,
            has_root: false,
            ready: VecDeque::new(),
        }
    }

    fn byte(&self, at: usize) -> u8 {
        byte(self.text, at)
    }

    fn is_dash(&self, at: usize) -> bool {
        self.byte(at) == b'-' && is_blank(self.byte(at + 1))
    }

    fn emit(&mut self, kind: Kind<'a>, indicator: Option<usize>, start: usize, end: usize) {
        self.ready.push_back(Event {
            kind,
            anchor: 0,
            place: Place {
                indicator,
                lead: start,
                start,
                end,
            },
        });
    }

    fn emit_word(&mut self, word: Word, indicator: Option<usize>) {
        let quote = usize::from(word.style == Style::Quoted);
        let scalar = Scalar {
            text: self.text[word.start + quote..word.end - quote].into(),
            style: word.style,
            tag: Tag::None,
        };
        self.emit(Kind::Scalar(scalar), indicator, word.start, word.end);
    }

    fn start_block(&mut self, block: Block, indicator: Option<usize>) {
        let at = self.line.start + block.column;
        let kind = match block.is_map {
            true => Kind::Map { flow: false },
            false => Kind::List { flow: false },
        };
        self.emit(kind, indicator, at, at);
        self.open.push(block);
    }

    /// Ends the awaited node, which is empty, and the blocks that `stays` does not hold for.
    fn end_blocks(&mut self, stays: impl Fn(Block) -> bool) {
        if let Some(at) = self.awaited.take().and_then(|entry| entry.indicator) {
            let nothing = Word {
                start: at + 1,
                end: at + 1,
                style: Style::Plain,
                colon: None,
            };
            self.emit_word(nothing, Some(at));
        }
        while self.open.pop_if(|block| !stays(*block)).is_some() {
            self.emit(Kind::End, None, self.line.start, self.line.start);
        }
    }

    /// Reads a line, or gives up.
    fn read_line(&mut self) -> Option<()> {
        let Line { start, indent } = self.line;
        if start == self.text.len() {
            self.end_blocks(|_| false);
            self.emit(Kind::End, None, 0, 0);
            return Some(());
        }
        if matches!(self.text.as_bytes()[start..], [b'-', b'-', b'-', ..]) {
            self.end_blocks(|_| false);
            (self.line, self.has_root) = (self.line_after(start + 3)?, false);
            return Some(());
        }
        let block = Block {
            column: indent,
            is_map: !self.is_dash(start + indent),
        };
        let key = self.word(start + indent).filter(|key| key.colon.is_some());
        let is_known = !block.is_map || key.is_some();
        // A list may stand in the column of its key.
        let is_inside = |outer: &Block| {
            indent > outer.column || indent == outer.column && outer.is_map && !block.is_map
        };
        match self.awaited {
            Some(entry) if self.open.last().is_some_and(is_inside) => {
                self.awaited = None;
                if !is_known {
                    return self.hand_over(entry);
                }
                self.start_block(block, entry.indicator);
            }
            None if !self.has_root && is_known => {
                self.has_root = true;
                self.start_block(block, None);
            }
            _ => {
                self.end_blocks(|outer| outer.column < indent || outer == block);
                (self.open.last() == Some(&block)).then_some(())?;
            }
        }
        match key {
            Some(key) => self.member(key, 1),
            // Where a missing key stands depends on the line before.
            None if self.byte(start + indent) == b':' && self.byte(start + indent + 1) <= b' ' => {
                None
            }
            None if block.is_map => self.hand_over(Entry {
                line: self.line,
                indicator: None,
                depth: 1,
                has_key: false,
            }),
            None => self.item(start + indent),
        }
    }

    fn member(&mut self, key: Word, depth: usize) -> Option<()> {
        self.emit_word(key, None);
        let entry = Entry {
            line: self.line,
            indicator: key.colon,
            depth,
            has_key: true,
        };
        let at = after_spaces(self.text, key.colon? + 1);
        self.value(entry, at, self.word(at))
    }

    fn item(&mut self, dash: usize) -> Option<()> {
        let at = after_spaces(self.text, dash + 1);
        let word = self.word(at);
        if let Some(key) = word.filter(|word| word.colon.is_some()) {
            let block = Block {
                column: at - self.line.start,
                is_map: true,
            };
            self.start_block(block, Some(dash));
            return self.member(key, 2);
        }
        let entry = Entry {
            line: self.line,
            indicator: Some(dash),
            depth: 1,
            has_key: false,
        };
        self.value(entry, at, word)
    }

    /// Reads the rest of an entry's line, which starts at `at`, perhaps with a word.
    fn value(&mut self, entry: Entry, at: usize, word: Option<Word>) -> Option<()> {
        if matches!(self.byte(at), b'\n' | b'#') {
            self.line = self.line_after(entry.indicator? + 1)?;
            self.awaited = Some(entry);
            return Some(());
        }
        let empty = match [self.byte(at), self.byte(at + 1)] {
            [b'{', b'}'] => Some(Kind::Map { flow: true }),
            [b'[', b']'] => Some(Kind::List { flow: true }),
            _ => None,
        };
        let end = word.map_or(at + 2, |word| word.end);
        let column = self.open.last()?.column;
        let next = (word.is_some() || empty.is_some())
            .then(|| self.line_after(end))
            .flatten();
        // On a deeper line, the value goes on.
        let Some(next) = next.filter(|next| next.indent <= column) else {
            return self.hand_over(entry);
        };
        if let Some(word) = word {
            self.emit_word(word, entry.indicator);
        } else {
            self.emit(empty?, entry.indicator, at, at);
            self.emit(Kind::End, None, end, end);
        }
        self.line = next;
        Some(())
    }

    /// The next line, if this one has at most a comment from `at` on.
    fn line_after(&self, at: usize) -> Option<Line> {
        let rest = after_spaces(self.text, at);
        let end = match self.byte(rest) {
            b'\n' => rest,
            b'#' if rest > at => comment_end(self.text, rest)?,
            _ => return None,
        };
        Some(line_from(self.text, end + 1))
    }

    fn word(&self, start: usize) -> Option<Word> {
        let rest = self.text.as_bytes().get(start..)?;
        let (length, style) = match rest {
            [quote @ (b'"' | b'\''), inner @ ..] => {
                let is_special =
                    |byte: &u8| byte == quote || *byte == b'\\' || !matches!(byte, b' '..=b'~');
                let length = inner.iter().position(is_special)?;
                (inner[length] == *quote).then_some((length + 2, Style::Quoted))?
            }
            [b'.', b'.', b'.', ..] => return None,
            [b'-', b'-' | b'0'..=b'9' | b'a'..=b'z', ..]
            | [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..]
            | [b'.' | b'/' | b'_' | b'$', ..] => (plain_length(rest), Style::Plain),
            _ => return None,
        };
        let end = start + length;
        let is_key = self.byte(end) == b':' && is_blank(self.byte(end + 1)) && length <= MAX_KEY;
        Some(Word {
            start,
            end,
            style,
            colon: is_key.then_some(end),
        })
    }

    /// Has the full parser read an entry's lines as a document, and takes the events that are still
    /// due.
    fn hand_over(&mut self, entry: Entry) -> Option<()> {
        let (start, Block { column, is_map }) = (entry.line.start, *self.open.last()?);
        // A list, or the value of a `?` key, may start in the key's own column.
        let is_value = |line: Line| {
            let at = line.start + column;
            line.indent == column && (self.byte(at) == b':' || is_map && self.is_dash(at))
        };
        let mut next = self.line;
        loop {
            let length = self.text[next.start..].find('\n');
            let end = length.map_or(self.text.len(), |length| next.start + length);
            next = line_from(self.text, end + 1);
            if next.indent <= column && !is_value(next) {
                break;
            }
        }
        let lines = &self.text[start..next.start];
        if lines.len() > MAX_HANDED_OVER || lines.contains('\r') || lines.contains(BOM) {
            return None;
        }
        let mut events = YamlEvents::new(lines, lines);
        for _ in 1..entry.depth {
            events.next().ok()?;
        }
        let Event { kind, place, .. } = events.next().ok()?;
        let is_block = matches!(kind, Kind::List { flow: false } | Kind::Map { flow: false });
        if !is_block || place.start != column {
            return None;
        }
        if entry.has_key {
            events.next().ok()?;
        }
        let mut depth = 0;
        loop {
            let mut event = events.next().ok()?;
            match event.kind {
                // Its number would mean nothing to the rest of the document.
                _ if event.anchor != 0 => return None,
                Kind::End if depth == 0 => break,
                Kind::End => depth -= 1,
                Kind::List { .. } | Kind::Map { .. } => depth += 1,
                _ => {}
            }
            event.place.shift(start);
            self.ready.push_back(event);
        }
        // The last of these ends the stream.
        for _ in 0..entry.depth {
            matches!(events.next().ok()?.kind, Kind::End).then_some(())?;
        }
        self.line = next;
        Some(())
    }
}

impl<'a> Events<'a> for SimpleEvents<'a> {
    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        loop {
            if let Some(event) = self.ready.pop_front() {
                return Ok(event);
            }
            if self.read_line().is_none() {
                return Err(syntax("this needs the full parser", "").at(self.line.start));
            }
        }
    }
}

/// The text is taken to end with line breaks.
#[inline(always)]
fn byte(text: &str, at: usize) -> u8 {
    let bytes = text.as_bytes();
    if at < bytes.len() { bytes[at] } else { b'\n' }
}

#[inline(always)]
fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n')
}

#[inline(always)]
fn after_spaces(text: &str, mut at: usize) -> usize {
    while byte(text, at) == b' ' {
        at += 1;
    }
    at
}

/// Where a comment ends, unless it holds a character that the full parser has rules for.
fn comment_end(text: &str, start: usize) -> Option<usize> {
    let length = text[start..].find(['\n', '\r', BOM]);
    Some(length.map_or(text.len(), |length| start + length)).filter(|end| byte(text, *end) == b'\n')
}

/// The first line with content from `start` on, which is the start of a line.
fn line_from(text: &str, mut start: usize) -> Line {
    while start < text.len() {
        let at = after_spaces(text, start);
        let end = match byte(text, at) {
            b'\n' => Some(at),
            b'#' => comment_end(text, at),
            _ => None,
        };
        let Some(end) = end else {
            let indent = at - start;
            return Line { start, indent };
        };
        start = end + 1;
    }
    Line {
        start: text.len(),
        indent: 0,
    }
}

/// How far a plain scalar goes before a key's colon, a comment or anything but printable ASCII.
fn plain_length(bytes: &[u8]) -> usize {
    let (mut at, mut length) = (0, 0);
    while at < bytes.len() {
        match bytes[at] {
            b':' if bytes.get(at + 1).is_none_or(|next| *next <= b' ') => break,
            b'#' if length < at => break,
            b'!'..=b'~' => length = at + 1,
            b' ' => {}
            _ => break,
        }
        at += 1;
    }
    length
}
