//! One release's lines of `builtin.table`, which `make release` generates.
//!
//! A line that holds for only some releases ends in a mark, such as ` # 35-36` for 1.35 and 1.36.
//! [`Table`](crate::schema::Table) reads the lines about types, and these are read here:
//!
//! ```text
//! gate <Name> on|off
//! kind <apiVersion> <Kind> <plural> … [off] [gate=<Name>]    `off` if a default server lacks it
//! deprecated <apiVersion> <Kind> <the server's warning>
//! removed <apiVersion> <Kind> <minor>
//! unstored <apiVersion> <Kind>                               served, and never written to
//! ```

const SOURCE: &str = include_str!("builtin.table");

/// Every process reads all lines before its first answer, so a mark is found by its width.
const MARK_WIDTH: usize = " # 35-36".len();

pub(super) fn lines(minor: u32) -> impl Iterator<Item = &'static str> {
    marked_lines(SOURCE, minor)
}

/// The lines of a table that hold for a release, without their marks.
pub(crate) fn marked_lines(table: &'static str, minor: u32) -> impl Iterator<Item = &'static str> {
    // The first line is a comment.
    table.lines().skip(1).filter_map(move |line| {
        let start = line.len().saturating_sub(MARK_WIDTH);
        let [b' ', b'#', b' ', a, b, b'-', c, d] = line.as_bytes()[start..] else {
            return Some(line);
        };
        let number = |tens: u8, ones: u8| u32::from(tens - b'0') * 10 + u32::from(ones - b'0');
        (number(a, b)..=number(c, d))
            .contains(&minor)
            .then(|| &line[..start])
    })
}

/// What follows `word` in each line that starts with it. Such lines come before the types.
pub(super) fn records(minor: u32, word: &str) -> impl Iterator<Item = &'static str> {
    let head = lines(minor).take_while(|line| !line.starts_with("type "));
    head.filter_map(move |line| line.strip_prefix(word)?.strip_prefix(' '))
}

/// Each gate's name, and whether it is on by default.
pub(super) fn gates(minor: u32) -> impl Iterator<Item = (&'static str, bool)> {
    let pairs = records(minor, "gate").filter_map(|record| record.split_once(' '));
    pairs.map(|(name, state)| (name, state == "on"))
}
