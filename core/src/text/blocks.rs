//! Tells the lines of block scalars from the others, in a text that no parser has accepted.

pub(super) fn indent_of(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Is shown each line in turn.
#[derive(Default)]
pub(super) struct BlockScalars {
    /// The column of the key or dash whose block has not ended yet.
    parent: Option<usize>,
}

impl BlockScalars {
    pub fn contain(&mut self, line: &str) -> bool {
        let is_inside = |parent| indent_of(line) > parent || line.trim_ascii().is_empty();
        if self.parent.is_some_and(is_inside) {
            return true;
        }
        let code = line.split_once(" #").map_or(line, |(code, _)| code);
        let before = code
            .trim_ascii_end()
            .trim_end_matches(|last: char| last.is_ascii_digit() || matches!(last, '+' | '-'))
            .strip_suffix(['|', '>']);
        self.parent = before.and_then(|before| match before.trim_ascii_end() {
            key if key.ends_with(':') => Some(key.len() - key.trim_start_matches([' ', '-']).len()),
            dash if dash.ends_with('-') => Some(dash.len() - 1),
            _ => None,
        });
        false
    }
}
