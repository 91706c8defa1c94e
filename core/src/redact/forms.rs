//! The spellings in which a value turns up outside its Secret, and what stands in for it.

use std::collections::BTreeSet;

use crate::kinds::encode_base64;
use crate::value::{Escaping, Quoted, Value};

/// A shorter value, such as `true`, `admin` or a port, matches too much by chance to be sought.
pub(super) const MIN_LENGTH: usize = 6;
/// A longer value is sought under one layer of quoting only, since each spelling is kept.
const MAX_REQUOTED: usize = 1024;

const STAND_IN: &str = "redacted-";

pub(super) fn stand_in(number: usize) -> String {
    format!("{STAND_IN}{number}")
}

/// Whether a value would match the stand-ins themselves, as in a text that is redacted twice.
pub(super) fn is_like_stand_in(value: &[u8]) -> bool {
    let text = str::from_utf8(value).unwrap_or("?");
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    !stem.is_empty() && STAND_IN.contains(stem) && (stem == text || stem.ends_with('-'))
}

/// The value as text. A line break at its end is seldom copied along.
pub(super) fn plain(value: &[u8]) -> Vec<Vec<u8>> {
    let trimmed = value.trim_ascii();
    let Ok(text) = str::from_utf8(trimmed) else {
        return vec![value.to_vec()];
    };
    let mut forms = BTreeSet::from([text.to_owned()]);
    if !text.bytes().all(is_unreserved) {
        // A server's message quotes a patch, which quotes an annotation, which quotes the value.
        let layers = if text.len() > MAX_REQUOTED { 1 } else { 3 };
        for _ in 0..layers {
            let quoted: Vec<String> = forms.iter().flat_map(|form| quotings(form)).collect();
            forms.extend(quoted);
        }
        if text.len() <= MAX_REQUOTED {
            forms.insert(percent_encoded(text));
        }
    }
    forms.extend(
        text.lines()
            .map(str::trim)
            .filter(|line| is_token(line))
            .map(String::from),
    );
    forms.into_iter().map(String::into_bytes).collect()
}

/// Whether a line of a value is worth seeking by itself, as one of a key in PEM is. That finds the
/// value however it has been indented.
fn is_token(line: &str) -> bool {
    line.bytes()
        .all(|byte| is_unreserved(byte) || b"+/=".contains(&byte))
}

/// The value in base64, without the padding.
pub(super) fn encoded(value: &[u8]) -> [Vec<u8>; 2] {
    [value, value.trim_ascii()].map(|bytes| encode_base64(bytes).trim_end_matches('=').into())
}

/// As it stands between the quotes of JSON, Go's JSON, Go's `%q`, YAML and the shell.
fn quotings(text: &str) -> [String; 5] {
    let inside = |quoted: String| quoted[1..quoted.len() - 1].to_owned();
    let value = Value::from(text);
    [
        inside(value.to_json(Escaping::Minimal)),
        inside(value.to_json(Escaping::Html)),
        inside(Quoted(text).to_string()),
        text.replace('\'', "''"),
        text.replace('\'', r"'\''"),
    ]
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

fn percent_encoded(text: &str) -> String {
    let spell = |byte: u8| match is_unreserved(byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(spell).collect()
}
