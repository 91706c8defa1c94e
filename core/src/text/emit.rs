//! Values as YAML that looks like `kubectl get -o yaml`.

use std::fmt::Write;

use super::quote::Quoting;
use crate::value::{GoValue, Location, Step, Str, Value};

/// One line of YAML, and the part of the value that it shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct YamlLine {
    /// Without a line break.
    pub text: String,
    /// The deepest node that starts on this line or continues over it.
    pub location: Location,
    /// Whether the line is inside a literal block, where a comment would become part of the
    /// string.
    pub continuation: bool,
}

/// The value as kubectl prints it, long strings folded at column 80. It reads back as the same
/// value.
pub fn to_yaml(value: &Value) -> String {
    Emitter {
        folds: true,
        ..Emitter::default()
    }
    .document(value)
    .out
}

/// The lines of [`to_yaml`], except that long strings are not folded: a folded line could not take
/// a comment.
pub(crate) fn yaml_lines(value: &Value) -> Vec<YamlLine> {
    Emitter {
        lines: Some(Vec::new()),
        ..Emitter::default()
    }
    .document(value)
    .lines
    .unwrap_or_default()
}

/// YAML to put into a user's text: not folded, and without literal blocks unless `literals` allows
/// them.
pub(super) fn fragment(value: &Value, literals: bool) -> String {
    Emitter {
        avoids_literals: !literals,
        ..Emitter::default()
    }
    .document(value)
    .out
}

/// A string folds at the first space after this column.
const WIDTH: usize = 80;
/// A longer key, like one of several lines, is written as `? key`, with the colon on the next line.
const MAX_SIMPLE_KEY: usize = 128;

#[derive(Default)]
struct Emitter {
    out: String,
    line_start: usize,
    folds: bool,
    avoids_literals: bool,
    /// Where finished lines go, if not into `out`.
    lines: Option<Vec<YamlLine>>,
    path: Vec<Step>,
}

impl Emitter {
    fn document(mut self, value: &Value) -> Emitter {
        self.node(value, 0, 2);
        self
    }

    /// Only `lines` need the path.
    fn enter(&mut self, step: impl FnOnce() -> Step) {
        if self.lines.is_some() {
            self.path.push(step());
        }
    }

    fn end_line(&mut self, continuation: bool) {
        match &mut self.lines {
            Some(lines) => {
                let location = Location(self.path.clone());
                lines.push(YamlLine {
                    text: std::mem::take(&mut self.out),
                    location,
                    continuation,
                });
            }
            None => self.out.push('\n'),
        }
        self.line_start = self.out.len();
    }

    /// Pads the line, which holds at most indicators so far, up to a column.
    fn indent(&mut self, column: usize) {
        let missing = (self.line_start + column).saturating_sub(self.out.len());
        for _ in 0..missing {
            self.out.push(' ');
        }
    }

    /// Writes a node and ends its last line. A block's entries start at `column`, a string's
    /// further lines at `inner`.
    fn node(&mut self, value: &Value, column: usize, inner: usize) {
        match value {
            Value::Map(map) if !map.is_empty() => {
                for (key, member) in natural_order(map.entries()) {
                    self.enter(|| Step::Key(key.clone()));
                    self.member(key, member, column);
                    self.path.pop();
                }
            }
            Value::List(list) if !list.is_empty() => {
                for (index, item) in list.iter().enumerate() {
                    self.enter(|| Step::Index(index));
                    self.indent(column);
                    self.out.push_str("- ");
                    self.node(item, column + 2, column + 2);
                    self.path.pop();
                }
            }
            Value::String(text) => self.string(text, Quoting::of(text), inner),
            other => {
                write_atom(&mut self.out, other);
                self.end_line(false);
            }
        }
    }

    fn member(&mut self, key: &str, value: &Value, column: usize) {
        self.indent(column);
        let quoting = Quoting::of_key(key);
        let has_break = quoting == Quoting::Double && key.contains(['\n', '\r', '\u{85}']);
        if key.len() > MAX_SIMPLE_KEY || has_break {
            self.out.push_str("? ");
            self.string(key, Quoting::of(key), column + 2);
            self.indent(column);
            self.out.push_str(": ");
            return self.node(value, column + 2, column + 2);
        }
        quoting.write(&mut self.out, key);
        self.out.push(':');
        if is_block(value) {
            self.end_line(false);
        } else {
            self.out.push(' ');
        }
        self.node(
            value,
            if value.as_list().is_some() {
                column
            } else {
                column + 2
            },
            column + 2,
        );
    }

    fn string(&mut self, text: &str, quoting: Quoting, inner: usize) {
        if quoting == Quoting::Literal && !self.avoids_literals {
            return self.literal(text, inner);
        }
        let start = self.out.len();
        quoting.write(&mut self.out, text);
        if self.folds && self.out.len() - self.line_start > WIDTH {
            let spelled = self.out.split_off(start);
            self.fold(&spelled, quoting, inner);
        }
        self.end_line(false);
    }

    /// Writes a spelled string, with a line break for each lone space that is past the width.
    fn fold(&mut self, spelled: &str, quoting: Quoting, inner: usize) {
        let quote = usize::from(quoting != Quoting::Plain);
        let mut column = self.out[self.line_start..].chars().count();
        for (at, character) in spelled.char_indices() {
            let is_inner_space = character == ' ' && at > quote && at + 1 + quote < spelled.len();
            if is_inner_space && column > WIDTH && !spelled[..at].ends_with(' ') {
                let more_spaces = spelled[at + 1..].starts_with(' ');
                if !more_spaces || quoting == Quoting::Double {
                    self.end_line(true);
                    self.indent(inner);
                    self.out.extend(more_spaces.then_some('\\'));
                    column = inner + usize::from(more_spaces);
                    continue;
                }
            }
            self.out.push(character);
            column += 1;
        }
    }

    fn literal(&mut self, text: &str, inner: usize) {
        self.out.push('|');
        if text.starts_with([' ', '\n']) {
            self.out.push('2');
        }
        match text.strip_suffix('\n') {
            None => self.out.push('-'),
            Some(rest) if rest.is_empty() || rest.ends_with('\n') => self.out.push('+'),
            Some(_) => {}
        }
        self.end_line(false);
        for line in text.split_terminator('\n') {
            if !line.is_empty() {
                self.indent(inner);
                self.out.push_str(line);
            }
            self.end_line(true);
        }
    }
}

/// Whether the value is written on lines of its own.
pub(super) fn is_block(value: &Value) -> bool {
    !value.entries().is_empty() || !value.items().is_empty()
}

/// Appends a value that is neither a string nor a block.
pub(super) fn write_atom(out: &mut String, value: &Value) {
    let _ = match value {
        // On its way from JSON, go-yaml takes these for unsigned integers.
        Value::Float(number) if (i64::MAX as f64..u64::MAX as f64).contains(number) => {
            write!(out, "{value}")
        }
        Value::Float(_) => write!(out, "{}", GoValue(value)),
        _ => write!(out, "{value}"),
    };
}

/// The members in go-yaml's order. That order is not transitive, which the standard sorts may
/// answer with a panic.
fn natural_order(entries: &[(Str, Value)]) -> Vec<&(Str, Value)> {
    if entries.is_sorted_by(|a, b| !comes_before(&b.0, &a.0)) {
        return entries.iter().collect();
    }
    let (left, right) = entries.split_at(entries.len() / 2);
    let mut right = natural_order(right).into_iter().peekable();
    let mut merged = Vec::with_capacity(entries.len());
    for entry in natural_order(left) {
        merged.extend(std::iter::from_fn(|| {
            right.next_if(|other| comes_before(&other.0, &entry.0))
        }));
        merged.push(entry);
    }
    merged.extend(right);
    merged
}

/// At the first difference, letters come after everything else, and runs of digits compare as
/// numbers.
fn comes_before(a: &str, b: &str) -> bool {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    if x.is_alphabetic() || y.is_alphabetic() {
        return (x.is_alphabetic(), x) < (y.is_alphabetic(), y);
    }
    // Zeros count when the shared part has begun the number.
    let has_begun = (x == '0' || y == '0')
        && a[..at]
            .bytes()
            .rev()
            .take_while(u8::is_ascii_digit)
            .any(|digit| digit != b'0');
    let number = |text: &str| {
        text[at..].bytes().take_while(u8::is_ascii_digit).fold(
            (i64::from(has_begun), 0),
            |(number, length), digit| {
                (
                    number
                        .wrapping_mul(10)
                        .wrapping_add(i64::from(digit - b'0')),
                    length + 1,
                )
            },
        )
    };
    (number(a), x) < (number(b), y)
}
