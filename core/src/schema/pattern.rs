//! A schema's `pattern`, which is in Go's dialect of regular expressions.

use std::sync::OnceLock;

use regex_lite::Regex;

use super::categories::{category, is_listed};
use crate::value::Str;

/// Beyond this size of a translation, no further Unicode category is spelled out in it.
const MAX_BYTES: usize = 1 << 18;

/// Compiled when a value first meets it: large CRDs hold hundreds that an object never touches.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub source: Str,
    compiled: OnceLock<Option<Regex>>,
}

/// The length of the count, such as `{2,5}`, that the text starts with. To Go, any other brace is
/// itself.
fn count_length(text: &str) -> Option<usize> {
    let length = text
        .bytes()
        .take("{1000,1000}".len())
        .position(|byte| byte == b'}')?;
    let is_number = |digits: &str| {
        digits.bytes().all(|byte| byte.is_ascii_digit())
            && !matches!(digits.as_bytes(), [b'0', _, ..])
    };
    let (least, most) = text[1..length]
        .split_once(',')
        .unwrap_or((&text[1..length], ""));
    (!least.is_empty() && is_number(least) && is_number(most)).then_some(length + 1)
}

/// The length of the text as far as the end of `closer`, which is near if it is there at all.
fn length_through(text: &str, closer: u8) -> Option<usize> {
    text.bytes()
        .take(16)
        .position(|byte| byte == closer)
        .map(|at| at + 1)
}

/// Where the next piece of a pattern stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    ClassStart,
    /// In a class, after a character at which a range could start.
    AfterSingle,
    RangeEnd,
    /// In a class, after a range or a class of its own. In `[\w-.]` the hyphen is itself.
    AfterSet,
}

/// The pattern with a backslash before whatever Go takes as itself, where `regex_lite` would find
/// an operator.
fn from_go(mut source: &str) -> String {
    let (mut out, mut place) = (String::new(), Place::Outside);
    while let Some(first) = source.chars().next() {
        let after_single = match place {
            Place::Outside => place,
            Place::RangeEnd => Place::AfterSet,
            _ => Place::AfterSingle,
        };
        let after_set = if place == Place::Outside {
            place
        } else {
            Place::AfterSet
        };
        if let Some((length, class)) = category(source).filter(|_| out.len() < MAX_BYTES) {
            out += &if place == Place::Outside {
                format!("[{class}]")
            } else {
                class
            };
            (source, place) = (&source[length..], after_set);
            continue;
        }
        // How much of the source to pass over, how much to copy after that, and whether to escape
        // the copy.
        let (skipped, copied, is_literal, next) = match (source.as_bytes(), place) {
            ([b'\\', b'x', b'{', ..], _) => (
                0,
                length_through(source, b'}').unwrap_or(3),
                false,
                after_single,
            ),
            ([b'\\', b'x', ..=0x7f, ..=0x7f, ..], _) => (0, 4, false, after_single),
            ([b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W', ..], _) => (0, 2, false, after_set),
            ([b'\\', letter, ..], _) if letter.is_ascii_alphanumeric() => {
                (0, 2, false, after_single)
            }
            ([b'\\', ..=0x7f, ..], _) => (1, 1, true, after_single),
            ([b'[', b'^', ..], Place::Outside) => (0, 2, false, Place::ClassStart),
            ([b'[', ..], Place::Outside) => (0, 1, false, Place::ClassStart),
            ([b'{', ..], Place::Outside) => {
                count_length(source).map_or((0, 1, true, place), |n| (0, n, false, place))
            }
            (_, Place::Outside) => (0, first.len_utf8(), false, place),
            ([b']', ..], Place::AfterSingle | Place::AfterSet) => (0, 1, false, Place::Outside),
            ([b'-', next, ..], Place::AfterSingle) if *next != b']' => {
                (0, 1, false, Place::RangeEnd)
            }
            ([b'[', b':', ..], _) if place != Place::RangeEnd => match length_through(source, b']')
            {
                Some(length) if length > 3 && source[..length].ends_with(":]") => {
                    (0, length, false, after_set)
                }
                _ => (0, 1, true, after_single),
            },
            _ => (0, first.len_utf8(), true, after_single),
        };
        let piece = &source[skipped..skipped + copied];
        // To `regex_lite`, `\<` and `\>` are the ends of a word.
        let is_operator = piece
            .starts_with(|symbol: char| symbol.is_ascii_punctuation() && !"<>".contains(symbol));
        if is_literal && is_operator {
            out.push('\\');
        }
        out.push_str(piece);
        (source, place) = (&source[skipped + copied..], next);
    }
    out
}

impl Pattern {
    pub fn new(source: Str) -> Pattern {
        Pattern {
            source,
            compiled: OnceLock::new(),
        }
    }

    pub fn matches(&self, text: &str) -> Option<bool> {
        self.regex_for(text).map(|regex| regex.is_match(text))
    }

    /// `None` where Go's answer is unknown: Unicode scripts, the category of a rare character, octal
    /// escapes, `\Q`, case beyond ASCII, and a vertical tab, which is no space to Go.
    pub fn regex_for(&self, text: &str) -> Option<&Regex> {
        let source = self.source.as_str();
        let folds_case = || {
            let flags = |group: &str| {
                group
                    .chars()
                    .take_while(char::is_ascii_alphabetic)
                    .any(|flag| flag == 'i')
            };
            source.split('?').skip(1).any(flags) && source.contains("(?")
        };
        if text.contains('\x0b') || !(text.is_ascii() && source.is_ascii()) && folds_case() {
            return None;
        }
        let has_category = source.contains("\\p") || source.contains("\\P");
        if has_category && (folds_case() || !text.chars().all(is_listed)) {
            return None;
        }
        self.compiled
            .get_or_init(|| Regex::new(&from_go(source)).ok())
            .as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    /// What the server matches is in `core/tests/scenarios/custom.yaml`.
    #[test]
    fn a_pattern_that_go_may_read_otherwise_is_not_checked() {
        for (source, text) in [
            ("(?i)^é$", "É"),
            (r"^\S+$", "a\x0bb"),
            (r"^\p{L}$", "ก"),
            (r"^\p{Greek}$", "a"),
            (r"^\101$", "A"),
            (r"\Q.", "a"),
        ] {
            assert_eq!(Pattern::new(source.into()).matches(text), None, "{source}");
        }
    }

    #[test]
    fn a_pattern_may_stop_anywhere() {
        let source = r"é\é\pé\p{é}\P{^L}\xé\x4é\x{é}[^]é-é[:é:][:word:]\w-]{é}{1,é}\Qé\E\";
        for (end, _) in source.char_indices() {
            for part in [&source[..end], &source[end..]] {
                Pattern::new(part.into()).matches("a");
            }
        }
    }
}
