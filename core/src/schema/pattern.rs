//! A schema's `pattern`, which is in Go's dialect of regular expressions.

use std::sync::OnceLock;

use regex_lite::Regex;

use crate::value::Str;

/// Compiled when a value first meets it: large CRDs hold hundreds that an object never touches.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub source: Str,
    compiled: OnceLock<Option<Regex>>,
}

/// Respells the escapes that Go and `regex_lite` read differently.
fn from_go(source: &str) -> String {
    let mut out = String::new();
    let mut chars = source.chars().peekable();
    while let Some(next) = chars.next() {
        match (next == '\\').then(|| chars.next()).flatten() {
            None => out.push(next),
            Some(literal @ ('<' | '>')) => out.push(literal),
            Some(escaped) => {
                out.extend([next, escaped]);
                // No range starts at a class, so in `[\w-.]` the hyphen is itself.
                if "dDsSwW".contains(escaped) && chars.peek() == Some(&'-') {
                    out.push('\\');
                }
            }
        }
    }
    out
}

impl Pattern {
    pub fn new(source: Str) -> Pattern {
        Pattern { source, compiled: OnceLock::new() }
    }

    /// `None` where Go's answer is unknown: Unicode classes, case beyond ASCII, and a vertical tab, which is no space to Go.
    pub fn matches(&self, text: &str) -> Option<bool> {
        let source = self.source.as_str();
        let folds_case = || {
            let flags = |group: &str| group.chars().take_while(char::is_ascii_alphabetic).any(|flag| flag == 'i');
            source.split('?').skip(1).any(flags) && source.contains("(?")
        };
        if text.contains('\x0b') || !(text.is_ascii() && source.is_ascii()) && folds_case() {
            return None;
        }
        self.compiled.get_or_init(|| Regex::new(&from_go(source)).ok()).as_ref().map(|regex| regex.is_match(text))
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_pattern_matches_as_in_go_or_is_not_checked() {
        let cases = [
            (r"^\<a\>$", "<a>", Some(true)),
            (r"^\\<$", r"\<", Some(true)),
            (r"^[\w-.]+$", "a-b.c", Some(true)),
            (r"^[\w-.]+$", "a,b", Some(false)),
            (r"^\d-\d$", "1-2", Some(true)),
            ("(?i)^a$", "A", Some(true)),
            ("(?i)^é$", "É", None),
            ("^é$", "É", Some(false)),
            (r"^\S+$", "a\x0bb", None),
            (r"^\p{L}$", "a", None),
        ];
        for (source, text, expected) in cases {
            assert_eq!(Pattern::new(source.into()).matches(text), expected, "{source}");
        }
    }
}
