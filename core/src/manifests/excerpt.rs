//! A line of a user's text, to be shown under a finding.

use crate::text::Span;

/// A line, cut short if it is long, in three parts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Excerpt {
    /// What comes before the stretch that is meant.
    pub before: String,
    /// That stretch.
    pub meant: String,
    /// What comes after it.
    pub after: String,
}

/// How many UTF-16 units each part may have.
const MAX_PART: usize = 60;

impl Excerpt {
    /// The line on which a span starts. `lines` are those of [`Excerpt::lines`].
    pub(crate) fn of(lines: &[&str], Span { start, end }: Span) -> Option<Excerpt> {
        let line = lines
            .get(start.line.checked_sub(1)?)
            .filter(|line| !line.is_empty())?;
        let from = start.column.saturating_sub(1);
        let length = if end.line == start.line {
            end.column.saturating_sub(start.column)
        } else {
            1
        };
        let (first, to) = (
            from.saturating_sub(MAX_PART),
            from + length.clamp(1, MAX_PART),
        );
        let part = |from: usize, to: usize| {
            String::from_utf16_lossy(&line.encode_utf16().take(to).skip(from).collect::<Vec<_>>())
        };
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        Some(Excerpt {
            before: dots(first > 0).to_owned() + &part(first, from),
            meant: part(from, to),
            after: part(to, to + MAX_PART) + dots(line.encode_utf16().nth(to + MAX_PART).is_some()),
        })
    }

    pub(crate) fn lines(text: &str) -> Vec<&str> {
        text.trim_start_matches('\u{feff}')
            .lines()
            .flat_map(|line| line.split('\r'))
            .collect()
    }
}
