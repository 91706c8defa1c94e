//! Lines and columns, as an editor counts them.

use crate::value::{find_line_break, find_unprintable};

/// A place in the user's text. Both numbers start at 1, and columns count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// A stretch of the user's text. `end` is the place after its last character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

pub(super) const BOM: char = '\u{feff}';
pub(super) const BREAKS: [char; 2] = ['\n', '\r'];

/// Turns byte offsets into positions. It notes the position of every `STRIDE`th byte and not the
/// start of every line, so that a lookup is as quick in one line of many megabytes as anywhere
/// else.
pub(super) struct LineIndex<'a> {
    bytes: &'a [u8],
    marks: Vec<Position>,
}

const STRIDE: usize = 256;

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> LineIndex<'a> {
        let mut index = LineIndex {
            bytes: text.as_bytes(),
            marks: Vec::new(),
        };
        // Editors do not show a byte order mark, so it takes no column.
        let mut position = Position {
            line: 1,
            column: usize::from(!text.starts_with(BOM)),
        };
        for start in (0..=text.len()).step_by(STRIDE) {
            index.marks.push(position);
            position = index.advance(position, start, text.len().min(start + STRIDE));
        }
        index
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.bytes.len());
        let position = self.advance(
            self.marks[offset / STRIDE],
            offset - offset % STRIDE,
            offset,
        );
        Position {
            column: position.column.max(1),
            ..position
        }
    }

    fn advance(&self, mut position: Position, from: usize, to: usize) -> Position {
        let (bytes, mut at) = (&self.bytes[..to], from);
        loop {
            let next = find_unprintable(bytes, at);
            position.column += next - at;
            at = next + 1;
            let Some(byte) = bytes.get(next) else { break };
            match byte {
                b'\r' if self.bytes.get(at) == Some(&b'\n') => {}
                b'\n' | b'\r' => {
                    position = Position {
                        line: position.line + 1,
                        column: 1,
                    }
                }
                0x80..0xC0 => {}
                0xF0.. => position.column += 2,
                _ => position.column += 1,
            }
        }
        position
    }
}

/// Where the line that holds `offset` starts, after any byte order mark.
pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let first = if text.starts_with(BOM) {
        BOM.len_utf8().min(offset)
    } else {
        0
    };
    text.as_bytes()[..offset]
        .iter()
        .rposition(|byte| matches!(byte, b'\n' | b'\r'))
        .map_or(first, |at| at + 1)
}

/// Where the line that holds `offset` ends, before its line break.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    find_line_break(text.as_bytes(), offset)
}

/// Where the line after the one that holds `offset` starts, or the end of the text.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    let end = line_end(text, offset);
    text.len().min(
        end + if text[end..].starts_with("\r\n") {
            2
        } else {
            1
        },
    )
}

/// Each line, without its line break, and where it starts.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = if text.starts_with(BOM) {
        BOM.len_utf8()
    } else {
        0
    };
    std::iter::from_fn(move || {
        let start = Some(next).filter(|start| *start < text.len())?;
        let end = line_end(text, start);
        next = next_line(text, end);
        Some((start, &text[start..end]))
    })
}
