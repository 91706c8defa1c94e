//! Knows a Secret by its text, where no parser can help.

use super::suspect::{is_payload, is_secret_type, is_string_data, resembles};

/// A run of text between YAML's and JSON's punctuation.
struct Token<'a> {
    text: &'a str,
    /// Whether a colon follows.
    is_key: bool,
    /// All that comes after it.
    rest: &'a str,
}

fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_break = |c: char| {
        let is_bracket = matches!(c, '{' | '}' | '[' | ']');
        is_bracket
            || c.is_whitespace()
            || matches!(c, '"' | '\'' | '\\' | ',' | ':' | '#' | '\u{feff}')
    };
    let mut rest = text;
    std::iter::from_fn(move || {
        let start = rest.trim_start_matches(is_break);
        let (text, after) = start.split_at(start.find(is_break).unwrap_or(start.len()));
        rest = after;
        let is_key = after
            .trim_start_matches(['"', '\'', '\\', ' '])
            .starts_with(':');
        (!text.is_empty()).then_some(Token { text, is_key, rest })
    })
}

/// Whether the text declares a Secret, or has what only a Secret has. The word alone is no sign:
/// prose, volumes and RBAC rules are full of it.
pub(super) fn declares_secret(text: &str) -> bool {
    let mut previous = "";
    tokens(text).any(|token| {
        let key = std::mem::replace(&mut previous, token.text);
        let names_kind = resembles(token.text, "Secret") || resembles(token.text, "SecretList");
        // In a managedFields entry, `f:stringData` holds no value.
        let is_member = token.is_key && key != "f" && is_string_data(token.text);
        is_member
            || resembles(key, "kind") && names_kind
            || key == "type" && is_secret_type(token.text)
            || token.text.starts_with("/stringData")
            || token.text.starts_with("--from-literal") && follows_create_secret(text, &token)
    })
}

/// Whether the text declares a Secret, or may be one that is cut off before it does.
pub(super) fn shows_secret(text: &str) -> bool {
    declares_secret(text) || text.contains("apiVersion") && Keys::of(text).has_data_of_no_kind()
}

/// Whether `create secret` comes shortly before the token.
fn follows_create_secret(text: &str, token: &Token) -> bool {
    const COMMAND: &[u8] = b"create secret";
    const REACH: usize = 500;
    let end = text.len() - token.rest.len() - token.text.len();
    let before = &text.as_bytes()[end.saturating_sub(REACH)..end];
    before
        .windows(COMMAND.len())
        .any(|window| window == COMMAND)
}

/// What the keys of a text say about the objects in it.
#[derive(Default)]
pub(super) struct Keys {
    kinds: usize,
    api_versions: usize,
    has_payload: bool,
    has_metadata: bool,
}

impl Keys {
    pub fn of(text: &str) -> Keys {
        let mut keys = Keys::default();
        for token in tokens(text) {
            // A JSON patch has them in a path.
            let path = token
                .text
                .strip_prefix('/')
                .and_then(|path| path.split('/').next());
            let Some(key) = path.or(token.is_key.then_some(token.text)) else {
                continue;
            };
            // The text may end in the middle of the kind.
            let is_whole = || {
                tokens(token.rest)
                    .next()
                    .is_some_and(|kind| !"Secret".starts_with(kind.text))
            };
            keys.kinds += usize::from(key == "kind" && is_whole());
            keys.api_versions += usize::from(key == "apiVersion");
            keys.has_payload |= is_payload(key);
            keys.has_metadata |= key == "metadata";
        }
        keys
    }

    /// kubectl prints `data` before `kind`, so a Secret that is cut off may not say what it is.
    fn has_data_of_no_kind(&self) -> bool {
        self.has_payload && self.api_versions > self.kinds
    }

    /// Whether the text is a patch that would hold values if it were for a Secret.
    pub fn is_patch_with_values(&self) -> bool {
        self.kinds == 0 && (self.has_payload || self.has_metadata)
    }
}

/// The comments and commands of a text, if they hold a Secret. Such a one is in no object.
pub(super) fn secret_beside_objects(text: &str) -> Option<String> {
    let has_command = text.contains("create secret");
    if !has_command && !text.contains('#') {
        return None;
    }
    let asides = text.split(['\n', '\r']).filter_map(|line| {
        let comment = line.split_once('#').map(|(_, comment)| comment);
        if has_command && line.contains("--from-literal") {
            Some(line)
        } else {
            comment
        }
    });
    let asides = asides.collect::<Vec<_>>().join("\n");
    (has_command || declares_secret(&asides)).then_some(asides)
}

/// Whatever may be a value in a text that may hold a Secret: what follows `data` or `stringData`
/// up to the next object, and the literals of a command.
pub(super) fn possible_values(text: &str) -> Vec<&str> {
    let mut values = Vec::new();
    let mut is_in_payload = false;
    for token in tokens(text) {
        if token.is_key && is_payload(token.text) || token.text.starts_with("/data") {
            is_in_payload = true;
        } else if token.is_key && ["apiVersion", "kind", "metadata", "spec"].contains(&token.text) {
            is_in_payload = false;
        } else if token.text.starts_with("--from-literal") {
            values.extend(literal(&token));
        } else if is_in_payload && token.is_key {
            values.push(scalar_after(token.rest));
        } else if is_in_payload {
            values.push(token.text);
        }
    }
    values
}

/// The longest that a value is taken to be, which keeps a text of one line linear.
const MAX_SCALAR: usize = 256;

fn line_start(text: &str) -> &str {
    let mut ends = text.char_indices().enumerate();
    let end = ends.find(|(count, (_, c))| *count == MAX_SCALAR || matches!(c, '\n' | '\r'));
    &text[..end.map_or(text.len(), |(_, (at, _))| at)]
}

/// The value that follows a key, with the punctuation that would split it into tokens.
fn scalar_after(rest: &str) -> &str {
    let line = line_start(rest)
        .split_once(':')
        .map_or("", |(_, line)| line.trim());
    match line.chars().next() {
        Some(quote @ ('"' | '\'')) => line[1..].split(quote).next().unwrap_or_default(),
        _ => line,
    }
}

/// The value in `--from-literal=key=value`.
fn literal<'a>(flag: &Token<'a>) -> Option<&'a str> {
    let pair = flag
        .text
        .trim_start_matches("--from-literal")
        .trim_start_matches('=');
    match pair.split_once('=') {
        Some((_, value)) if !value.is_empty() => Some(value),
        Some(_) => tokens(flag.rest).next().map(|token| token.text),
        None => Some(tokens(flag.rest).next()?.text.split_once('=')?.1),
    }
}
