//! What is wrong with an expression, laid out as the server lays it out.

use crate::cel::Rejection;

const MAX_LISTED: usize = 100;
/// A longer line is not quoted.
const MAX_QUOTED_BYTES: usize = 16_384;

/// Messages, each with the byte that it is about, in the order of the source.
#[derive(Default)]
pub(in crate::cel) struct Issues {
    listed: Vec<(usize, String)>,
    count: usize,
}

impl Issues {
    pub fn add(&mut self, at: usize, message: String) {
        self.count += 1;
        if self.count <= MAX_LISTED {
            let position = self.listed.partition_point(|(other, _)| *other <= at);
            self.listed.insert(position, (at, message));
        }
    }

    /// An error of the expression as a whole.
    pub fn unplaced(message: &str) -> Rejection {
        Rejection::Compilation(format!("ERROR: <input>:-1:0: {message}"))
    }

    pub fn finish(&self, source: &str) -> Result<(), Rejection> {
        if self.count == 0 {
            return Ok(());
        }
        let mut text = String::new();
        for (at, message) in &self.listed {
            let (before, after) = source.split_at_checked(*at).unwrap_or((source, ""));
            let start = before.rsplit('\n').next().unwrap_or_default();
            let end = after.split('\n').next().unwrap_or_default();
            let (line, column) = (before.split('\n').count(), start.chars().count() + 1);
            text += &format!("\nERROR: <input>:{line}:{column}: {message}");
            if start.len() + end.len() <= MAX_QUOTED_BYTES {
                text += &format!("\n | {start}{end}\n | ").replace('\t', " ");
                text.extend(start.chars().map(|c| if c.is_ascii() { '.' } else { '．' }));
                let is_wide = end.starts_with(|c: char| !c.is_ascii());
                text.push(if is_wide { '＾' } else { '^' });
            }
        }
        if self.count > MAX_LISTED {
            text += &format!("\n{} more errors were truncated", self.count - MAX_LISTED);
        }
        Err(Rejection::Compilation(text.split_off(1)))
    }
}
