//! The forms that names take. Each check returns the server's complaints, and none for a good name.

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
    let mut complaints = Vec::new();
    if text.len() > max {
        complaints.push(format!("must be no more than {max} characters"));
    }
    if !well_formed {
        complaints.push(form());
    }
    complaints
}

fn hint(examples: &[&str], regex: &str) -> String {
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
    complaints(text, 253, has_form(text, Form::Subdomain), &|| {
        let hint = hint(&["example.com"], &format!("{LABEL}(\\.{LABEL})*"));
        format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, \
             '-' or '.', {ENDS} {hint}"
        )
    })
}

pub(crate) fn dns_label(text: &str) -> Vec<String> {
    complaints(text, 63, has_form(text, Form::Label), &|| {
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

/// A label's or annotation's key, or a finalizer.
pub(crate) fn qualified_name(text: &str) -> Vec<String> {
    let form = || {
        let hint = hint(&["MyName", "my.name", "123-abc"], QUALIFIED);
        format!("must consist of alphanumeric characters, '-', '_' or '.', {ENDS} {hint}")
    };
    const EMPTY: &str = "must be non-empty";
    let (of_prefix, name) = match text.split_once('/') {
        None => (Vec::new(), text),
        Some((_, name)) if name.contains('/') => {
            return vec![format!(
                "a qualified name {} with an optional DNS subdomain prefix and '/' (e.g. \
                 'example.com/MyName')",
                form()
            )];
        }
        Some(("", name)) => (vec![EMPTY.into()], name),
        Some((prefix, name)) => (dns_subdomain(prefix), name),
    };
    let mut of_name = complaints(name, 63, has_form(name, Form::Qualified), &form);
    if of_prefix.is_empty() && of_name.is_empty() {
        return of_name;
    }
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

pub(crate) fn label_value(text: &str) -> Vec<String> {
    complaints(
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
