//! The forms that names take. Each check returns the server's complaints, and none for a good name.

use crate::release::Release;

const LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const QUALIFIED: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ENDS: &str = "and must start and end with an alphanumeric character";

pub(crate) type NameCheck = fn(&str) -> Vec<String>;

/// What a name may hold between letters and digits.
#[derive(Clone, Copy)]
enum Form {
    /// Hyphens, and letters are lower case.
    Label,
    /// The same, and dots that have a letter or digit on each side.
    Subdomain,
    /// Hyphens, underscores and dots.
    Qualified,
}

/// Every label and annotation of every write passes through here, so it is one plain loop.
fn has_form(text: &str, form: Form) -> bool {
    // Whether the last byte was a letter or digit, and whether a word is yet to start.
    let (mut is_plain, mut is_start) = (false, true);
    for &byte in text.as_bytes() {
        (is_plain, is_start) = match (byte, form) {
            (b'a'..=b'z' | b'0'..=b'9', _) | (b'A'..=b'Z', Form::Qualified) => (true, false),
            (b'-', _) | (b'_' | b'.', Form::Qualified) if !is_start => (false, false),
            (b'.', Form::Subdomain) if is_plain => (false, true),
            _ => return false,
        };
    }
    is_plain
}

fn complaints(text: &str, max: usize, well_formed: bool, form: &dyn Fn() -> String) -> Vec<String> {
    complaints_in("characters", text, max, well_formed, form)
}

/// Lengths are in bytes, whatever `unit` calls them.
fn complaints_in(
    unit: &str,
    text: &str,
    max: usize,
    well_formed: bool,
    form: &dyn Fn() -> String,
) -> Vec<String> {
    let mut complaints = Vec::new();
    if text.len() > max {
        complaints.push(format!("must be no more than {max} {unit}"));
    }
    if !well_formed {
        complaints.push(form());
    }
    complaints
}

/// What the checks of a label's key and value call a byte.
fn label_unit(release: Release) -> &'static str {
    if release.since(35) {
        "bytes"
    } else {
        "characters"
    }
}

/// The end of a complaint about a form.
pub(crate) fn hint(examples: &[&str], regex: &str) -> String {
    let examples: Vec<String> = examples
        .iter()
        .map(|example| format!("'{example}', "))
        .collect();
    format!(
        "(e.g. {}regex used for validation is '{regex}')",
        examples.join(" or ")
    )
}

pub(crate) fn dns_subdomain(text: &str) -> Vec<String> {
    subdomain_in("characters", text)
}

fn subdomain_in(unit: &str, text: &str) -> Vec<String> {
    complaints_in(unit, text, 253, has_form(text, Form::Subdomain), &|| {
        let hint = hint(&["example.com"], &format!("{LABEL}(\\.{LABEL})*"));
        format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
             '-' or '.', {ENDS} {hint}"
        )
    })
}

/// A subdomain, as a tag on a type words it.
pub(crate) fn long_name(text: &str) -> Vec<String> {
    subdomain_in("bytes", text)
}

/// A label, as a tag on a type words it.
pub(crate) fn short_name(text: &str) -> Vec<String> {
    label_in("bytes", text)
}

pub(crate) fn dns_label(text: &str) -> Vec<String> {
    label_in("characters", text)
}

fn label_in(unit: &str, text: &str) -> Vec<String> {
    complaints_in(unit, text, 63, has_form(text, Form::Label), &|| {
        if has_form(text, Form::Subdomain) {
            return "must not contain dots".into();
        }
        let hint = hint(&["my-name", "123-abc"], LABEL);
        format!(
            "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or \
             '-', {ENDS} {hint}"
        )
    })
}

pub(crate) fn dns_1035_label(text: &str) -> Vec<String> {
    complaints(
        text,
        63,
        has_form(text, Form::Label) && !text.starts_with(|first: char| first.is_ascii_digit()),
        &|| {
            format!(
                "a DNS-1035 label must consist of lower case alphanumeric characters or '-', \
                 start with an alphabetic character, and end with an alphanumeric character {}",
                hint(&["my-name", "abc-123"], "[a-z]([-a-z0-9]*[a-z0-9])?")
            )
        },
    )
}

/// The least that any object's name must be: a segment of a URL.
pub(crate) fn path_segment(text: &str) -> Vec<String> {
    match text {
        "." | ".." => vec![format!("may not be '{text}'")],
        _ => ['/', '%']
            .iter()
            .filter(|&&bad| text.contains(bad))
            .map(|bad| format!("may not contain '{bad}'"))
            .collect(),
    }
}

/// A `generateName`, for a kind whose names have this check.
pub(crate) fn prefix(text: &str, check: NameCheck) -> Vec<String> {
    let stem = match text.as_bytes() {
        // Only the check for a path segment allows `_`. There, whatever may start a name will do.
        _ if check("_").is_empty() => text,
        // The server puts one letter in place of a last hyphen and of what comes before it.
        [.., ..=0x7f, b'-'] => &text[..text.len() - 2],
        _ => return check(text),
    };
    check(&format!("{stem}a"))
}

pub(crate) fn is_qualified_name(text: &str) -> bool {
    let is_name = |name: &str| name.len() <= 63 && has_form(name, Form::Qualified);
    match text.bytes().position(|byte| byte == b'/') {
        None => is_name(text),
        Some(slash) => {
            slash <= 253 && has_form(&text[..slash], Form::Subdomain) && is_name(&text[slash + 1..])
        }
    }
}

/// A label's or annotation's key, or a finalizer.
pub(crate) fn qualified_name(text: &str, release: Release) -> Vec<String> {
    if is_qualified_name(text) {
        return Vec::new();
    }
    let unit = label_unit(release);
    let form = || {
        let hint = hint(&["MyName", "my.name", "123-abc"], QUALIFIED);
        format!("must consist of alphanumeric characters, '-', '_' or '.', {ENDS} {hint}")
    };
    const EMPTY: &str = "must be non-empty";
    let (of_prefix, name) = match text.split_once('/') {
        None => (Vec::new(), text),
        Some((_, name)) if name.contains('/') => {
            let subject = if release.since(35) {
                "a valid label key"
            } else {
                "a qualified name"
            };
            return vec![format!(
                "{subject} {} with an optional DNS subdomain prefix and '/' (e.g. \
                 'example.com/MyName')",
                form()
            )];
        }
        Some(("", name)) => (vec![EMPTY.into()], name),
        Some((prefix, name)) => (subdomain_in(unit, prefix), name),
    };
    let mut of_name = complaints_in(unit, name, 63, has_form(name, Form::Qualified), &form);
    if name.is_empty() {
        of_name.insert(0, EMPTY.into());
    }
    let of_prefix = of_prefix
        .iter()
        .map(|complaint| format!("prefix part {complaint}"));
    of_prefix
        .chain(
            of_name
                .iter()
                .map(|complaint| format!("name part {complaint}")),
        )
        .collect()
}

pub(crate) fn is_label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= 63 && has_form(text, Form::Qualified)
}

pub(crate) fn label_value(text: &str, release: Release) -> Vec<String> {
    complaints_in(
        label_unit(release),
        text,
        63,
        text.is_empty() || has_form(text, Form::Qualified),
        &|| {
            let hint = hint(
                &["MyValue", "my_value", "12345"],
                &format!("({QUALIFIED})?"),
            );
            format!(
                "a valid label must be an empty string or consist of alphanumeric characters, \
                 '-', '_' or '.', {ENDS} {hint}"
            )
        },
    )
}

/// A domain in a resolver's search list, whose labels may also have underscores.
pub(crate) fn search_domain(text: &str) -> Vec<String> {
    let is_label = |label: &str| {
        let rest = label.strip_prefix('_').unwrap_or(label);
        has_form(rest, Form::Qualified) && !rest.bytes().any(|byte| byte.is_ascii_uppercase())
    };
    complaints(text, 253, text.split('.').all(is_label), &|| {
        const PART: &str = "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
        let hint = hint(&["example.com"], &format!("{PART}(\\.{PART})*"));
        format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
             '_', '-' or '.', {ENDS} {hint}"
        )
    })
}

pub(crate) fn wildcard_subdomain(text: &str) -> Vec<String> {
    let rest = text.strip_prefix("*.").unwrap_or_default();
    complaints(text, 253, has_form(rest, Form::Subdomain), &|| {
        let hint = hint(&["*.example.com"], &format!("\\*\\.{LABEL}(\\.{LABEL})*"));
        format!(
            "a wildcard DNS-1123 subdomain must start with '*.', followed by a valid DNS \
             subdomain, which must consist of lower case alphanumeric characters, '-' or '.' and \
             end with an alphanumeric character {hint}"
        )
    })
}

/// Whether there is any text, and all of it is letters, digits and the bytes of `others`.
pub(crate) fn is_made_of(text: &str, others: &[u8]) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || others.contains(&byte);
    !text.is_empty() && text.bytes().all(is_allowed)
}

/// A key of a ConfigMap or Secret, which may become a file's name.
pub(crate) fn config_key(text: &str) -> Vec<String> {
    let mut complaints = complaints(text, 253, is_made_of(text, b"-._"), &|| {
        let hint = hint(&["key.name", "KEY_NAME", "key-name"], "[-._a-zA-Z0-9]+");
        format!(
            "a valid config key must consist of alphanumeric characters, '-', '_' or '.' {hint}"
        )
    });
    match text {
        "." | ".." => complaints.push(format!("must not be '{text}'")),
        _ if text.starts_with("..") => complaints.push("must not start with '..'".into()),
        _ => {}
    }
    complaints
}

pub(crate) fn port_name(text: &str) -> Vec<String> {
    let is_lower = |byte: u8| byte.is_ascii_lowercase();
    let is_plain = is_made_of(text, b"-") && !text.bytes().any(|byte| byte.is_ascii_uppercase());
    let mut complaints = complaints(text, 15, is_plain, &|| {
        "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)".into()
    });
    if !text.bytes().any(is_lower) {
        complaints.push("must contain at least one letter (a-z)".into());
    }
    if text.contains("--") {
        complaints.push("must not contain consecutive hyphens".into());
    }
    if text.starts_with('-') || text.ends_with('-') {
        complaints.push("must not begin or end with a hyphen".into());
    }
    complaints
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use regex_lite::Regex;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_form_is_the_pattern_that_the_server_names(text in "[a0aZ._é-]{0,5}") {
            let subdomain = format!(r"{LABEL}(\.{LABEL})*");
            for (form, pattern) in [(Form::Label, LABEL), (Form::Subdomain, &subdomain), (Form::Qualified, QUALIFIED)] {
                prop_assert_eq!(has_form(&text, form), Regex::new(&format!("^{pattern}$")).unwrap().is_match(&text));
            }
        }
    }
}
