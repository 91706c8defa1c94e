//! How a client cuts a file into documents, before any parser sees them.
//!
//! That decides how the last string of a document ends, and some YAML does not get through.

use std::ops::Range;

use super::ReadError;
use super::position::{BOM, line_end, lines};
use super::read::Reading;
use super::refuse::syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Splitter {
    /// Line by line, each of which gets a line break. Argo CD uses the same reader.
    Kubectl,
    /// Helm cuts each template up as it renders it, and hands the result to kubectl's reader. Helm 3
    /// takes the white space off the end of each document.
    Helm { trims: bool },
}

/// Where a text has a line that the client refuses or passes over, why, and the remedy.
type Obstacle = (usize, &'static str, &'static str);

impl Splitter {
    /// A text that reads as the client reads this one, and has every value on the same line. `None`
    /// if this one does.
    pub fn adapt(self, text: &str) -> Result<Option<String>, ReadError> {
        let mut adapted = None;
        // YAML wants a space before the comment, and no client does.
        if text.contains("\n---#") {
            adapted = Some(text.replace("\n---#", "\n--- #"));
        }
        if self == (Splitter::Helm { trims: true }) {
            adapted = Some(trimmed(adapted.as_deref().unwrap_or(text)));
        }
        if !adapted.as_deref().unwrap_or(text).ends_with('\n') {
            adapted.get_or_insert_with(|| text.into()).push('\n');
        }
        self.check(adapted.as_deref().unwrap_or(text))?;
        Ok(adapted.filter(|adapted| adapted != text))
    }

    fn check(self, text: &str) -> Result<(), ReadError> {
        let obstacles = self.obstacles(text);
        if obstacles.is_empty() {
            return Ok(());
        }
        // Around the manifests of a paste, anything may stand.
        let segments = Reading::of(text)?.segments;
        let ranges: Vec<Range<usize>> = segments.iter().map(|segment| segment.range()).collect();
        let is_read = |at: usize| {
            let before =
                &ranges[..ranges.partition_point(|range| range.start <= at + BOM.len_utf8())];
            before.last().is_some_and(|range| at < range.end)
        };
        match obstacles.into_iter().find(|(at, ..)| is_read(*at)) {
            Some((at, problem, remedy)) => Err(syntax(problem, remedy).at(at).in_text(text)),
            None => Ok(()),
        }
    }

    fn obstacles(self, text: &str) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        // kubectl keeps a `---` that ends no document, as the first line of the next.
        let (mut is_empty, mut follows_separator, mut has_ended) = (true, false, false);
        for (start, line) in lines(text) {
            let separator = line.strip_prefix("---");
            let mut note = |problem, remedy| obstacles.push((start, problem, remedy));
            match separator {
                Some(rest) if self == Splitter::Kubectl && has_content(rest) => note(
                    "kubectl takes only a comment after `---`",
                    "Move the rest to the next line.",
                ),
                Some(_) => has_ended = false,
                None if line.starts_with(BOM)
                    && follows_separator
                    && !(is_empty && self == Splitter::Kubectl) =>
                {
                    note(
                        "the client takes this byte order mark for part of the first key",
                        "Save the file as UTF-8 without one.",
                    )
                }
                None if line.starts_with("%YAML ") || line.starts_with("%TAG ") => note(
                    "the client cuts this directive off from its document",
                    "Remove it.",
                ),
                None if line
                    .strip_prefix("...")
                    .is_some_and(|rest| !has_content(rest)) =>
                {
                    has_ended = true
                }
                None if has_ended && has_content(line) => note(
                    "the client ignores what follows `...`, up to the next `---`",
                    "Put `---` between objects.",
                ),
                None => {}
            }
            follows_separator = separator.is_some();
            is_empty = follows_separator && !is_empty;
        }
        obstacles
    }
}

fn has_content(text: &str) -> bool {
    !matches!(text.trim_ascii_start().bytes().next(), None | Some(b'#'))
}

/// The text without white space at the end of any document. Its empty lines go after the next
/// `---`, so that no later line moves.
fn trimmed(text: &str) -> String {
    let (mut out, mut from) = (String::with_capacity(text.len()), 0);
    for (at, _) in text.match_indices("\n---") {
        let content = text[from..at].trim_end();
        let blanks = &text[from + content.len()..at];
        // A bare carriage return is that of a CRLF, and an object may start on the line of its `---`.
        let end = line_end(text, at + 1);
        if matches!(blanks, "" | "\r") || has_content(&text[at + 4..end]) {
            out.push_str(&text[from..end]);
        } else {
            out.extend([content, &text[at..end]]);
            out.extend(blanks.matches('\n'));
        }
        from = end;
    }
    out + text[from..].trim_end()
}
