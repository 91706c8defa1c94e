//! Knows a Secret by its shape. A miswritten one is as secret as a valid one.

use crate::kinds::decode_base64;
use crate::value::Value;

/// Whether `word` is `expected` but for case and one letter added, dropped, changed or swapped.
/// `expected` has at least four letters.
#[inline]
pub(super) fn resembles(word: &str, expected: &str) -> bool {
    let (word, expected) = (word.as_bytes(), expected.as_bytes());
    // Every key of every object is asked about, and one slip cannot spoil both ends of a word.
    let (&[first, .., last], &[start, .., end]) = (word, expected) else {
        return false;
    };
    word.len().abs_diff(expected.len()) <= 1
        && (first.eq_ignore_ascii_case(&start) || last.eq_ignore_ascii_case(&end))
        && is_one_slip(word, expected)
}

fn is_one_slip(word: &[u8], expected: &[u8]) -> bool {
    let pairs = word.iter().zip(expected);
    let alike = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (word, expected) = (&word[alike..], &expected[alike..]);
    let agree_after = |ours: usize, theirs: usize| {
        let rests = word.get(ours..).zip(expected.get(theirs..));
        rests.is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let is_swapped = match (word, expected) {
        ([a, b, ..], [c, d, ..]) => a.eq_ignore_ascii_case(d) && b.eq_ignore_ascii_case(c),
        _ => false,
    };
    agree_after(0, 0)
        || agree_after(1, 0)
        || agree_after(0, 1)
        || agree_after(1, 1)
        || is_swapped && agree_after(2, 2)
}

/// With no space after its colon, the key runs on into its first member.
#[inline]
pub(super) fn is_string_data(key: &str) -> bool {
    const NAME: &str = "stringData";
    if key.len() < NAME.len() - 1 {
        return false;
    }
    let colon = key
        .bytes()
        .take(NAME.len() + 2)
        .position(|byte| byte == b':');
    resembles(colon.map_or(key, |colon| &key[..colon]), NAME)
}

/// Whether a key is `data` or `stringData`.
pub(super) fn is_payload(key: &str) -> bool {
    resembles(key, "data") || is_string_data(key)
}

pub(super) fn has_payload(object: &Value) -> bool {
    object.entries().iter().any(|(key, _)| is_payload(key))
}

/// Whether this is a `type` that only a Secret has.
pub(super) fn is_secret_type(name: &str) -> bool {
    const PREFIXES: [&str; 3] = [
        "kubernetes.io/",
        "bootstrap.kubernetes.io/",
        "helm.sh/release",
    ];
    name == "Opaque" || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// A line that is indented too far becomes further words of the kind.
fn names_secret(kind: &Value) -> bool {
    let first = kind.text().split_whitespace().next();
    first.is_some_and(|word| resembles(word, "Secret"))
}

pub(super) fn has_kind(object: &Value) -> bool {
    !object["kind"].text().is_empty()
}

/// For a whole document. A group with a dot is a CRD's, and its Secret is another kind unless it
/// has the members of the real one.
pub(super) fn is_secret(object: &Value) -> bool {
    if has_kind(object) {
        let is_custom = object["apiVersion"].text().contains('.');
        return names_secret(&object["kind"]) && (!is_custom || has_payload(object));
    }
    is_secret_type(object["type"].text()) || has_misspelt_kind(object)
}

fn has_misspelt_kind(object: &Value) -> bool {
    object
        .entries()
        .iter()
        .any(|(key, value)| resembles(key, "kind") && names_secret(value))
}

/// For a map inside another object, where `kind: Secret` beside a name is only a reference.
pub(super) fn is_nested_secret(map: &Value) -> bool {
    if map.entries().is_empty() {
        false
    } else if has_kind(map) {
        is_secret(map) && (map.get("metadata").is_some() || has_payload(map))
    } else {
        has_payload(map) && (map["apiVersion"].text() == "v1" || has_misspelt_kind(map))
    }
}

pub(super) fn is_secret_list(object: &Value) -> bool {
    resembles(object["kind"].text(), "SecretList")
}

/// Whether an object is a list of objects, such as a `List` or a Template, with a Secret in it.
pub(super) fn lists_secret(object: &Value) -> bool {
    let mut items = object["items"]
        .items()
        .iter()
        .chain(object["objects"].items());
    is_secret_list(object) || items.any(is_nested_secret)
}

/// With no `---` after it, a Secret leaves its `data` in the next object, whose `kind` wins.
pub(super) fn has_stray_data(object: &Value) -> bool {
    let data = object["data"].entries();
    if data.is_empty() {
        return false;
    }
    if is_secret_type(object["type"].text()) {
        return true;
    }
    let kind = object["kind"].text();
    if resembles(kind, "ConfigMap") || kind == "ControllerRevision" {
        return false;
    }
    // No other built-in kind has `data`. A custom one may, and is judged by what is in it.
    let group = object["apiVersion"]
        .text()
        .split('/')
        .next()
        .unwrap_or_default();
    let is_custom = group.contains('.') && !group.ends_with(".k8s.io");
    !is_custom
        || data
            .iter()
            .all(|(_, value)| decoded_text(value.text()).is_some())
}

/// The printable text that this is the base64 of. An ordinary word seldom decodes to any.
pub(super) fn decoded_text(encoded: &str) -> Option<String> {
    let text = String::from_utf8(decode_base64(encoded).ok()?).ok()?;
    let is_printable = text.chars().all(|c| !c.is_control() || c.is_whitespace());
    (is_printable && !text.is_empty()).then_some(text)
}
