//! The forms that names take. Each check returns the server's complaints, and none for a good name.

const LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const QUALIFIED: &str = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ENDS: &str = "and must start and end with an alphanumeric character";

pub(crate) type NameCheck = fn(&str) -> Vec<String>;

/// Whether the text starts and ends with a letter or digit, and has only those and `inner` between.
fn is_word(text: &str, upper_case: bool, inner: &[u8]) -> bool {
    let is_plain =
        |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || upper_case && byte.is_ascii_uppercase();
    let bytes = text.as_bytes();
    bytes.first().is_some_and(is_plain)
        && bytes.last().is_some_and(is_plain)
        && bytes.iter().all(|byte| is_plain(byte) || inner.contains(byte))
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(|label| is_word(label, false, b"-"))
}

fn complaints(text: &str, max: usize, well_formed: bool, form: &dyn Fn() -> String) -> Vec<String> {
    let too_long = (text.len() > max).then(|| format!("must be no more than {max} characters"));
    too_long.into_iter().chain((!well_formed).then(form)).collect()
}

fn hint(examples: &[&str], regex: &str) -> String {
    let examples: Vec<String> = examples.iter().map(|example| format!("'{example}', ")).collect();
    format!("(e.g. {}regex used for validation is '{regex}')", examples.join(" or "))
}

pub(crate) fn dns_subdomain(text: &str) -> Vec<String> {
    complaints(text, 253, is_subdomain(text), &|| {
        let hint = hint(&["example.com"], &format!("{LABEL}(\\.{LABEL})*"));
        format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', {ENDS} {hint}"
        )
    })
}

pub(crate) fn dns_label(text: &str) -> Vec<String> {
    complaints(text, 63, is_word(text, false, b"-"), &|| {
        if is_subdomain(text) {
            return "must not contain dots".into();
        }
        let hint = hint(&["my-name", "123-abc"], LABEL);
        format!("a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', {ENDS} {hint}")
    })
}

pub(crate) fn dns_1035_label(text: &str) -> Vec<String> {
    complaints(text, 63, is_word(text, false, b"-") && !text.starts_with(|first: char| first.is_ascii_digit()), &|| {
        format!(
            "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, \
             and end with an alphanumeric character {}",
            hint(&["my-name", "abc-123"], "[a-z]([-a-z0-9]*[a-z0-9])?")
        )
    })
}

/// The least that any object's name must be: a segment of a URL.
pub(crate) fn path_segment(text: &str) -> Vec<String> {
    match text {
        "." | ".." => vec![format!("may not be '{text}'")],
        _ => {
            ['/', '%'].iter().filter(|&&bad| text.contains(bad)).map(|bad| format!("may not contain '{bad}'")).collect()
        }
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
    let empty = || vec!["must be non-empty".to_owned()];
    let (of_prefix, name) = match text.split_once('/') {
        None => (Vec::new(), text),
        Some((_, name)) if name.contains('/') => {
            return vec![format!(
                "a qualified name {} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')",
                form()
            )];
        }
        Some(("", name)) => (empty(), name),
        Some((prefix, name)) => (dns_subdomain(prefix), name),
    };
    let mut of_name = if name.is_empty() { empty() } else { Vec::new() };
    of_name.extend(complaints(name, 63, is_word(name, true, b"-_."), &form));
    let of_prefix = of_prefix.iter().map(|complaint| format!("prefix part {complaint}"));
    of_prefix.chain(of_name.iter().map(|complaint| format!("name part {complaint}"))).collect()
}

pub(crate) fn label_value(text: &str) -> Vec<String> {
    complaints(text, 63, text.is_empty() || is_word(text, true, b"-_."), &|| {
        let hint = hint(&["MyValue", "my_value", "12345"], &format!("({QUALIFIED})?"));
        format!(
            "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', {ENDS} {hint}"
        )
    })
}
