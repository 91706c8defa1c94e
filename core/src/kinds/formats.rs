//! String formats. The server ignores those that it does not know.

use std::net::Ipv6Addr;
use std::sync::OnceLock;

use regex_lite::Regex;

use super::go::{Url, decode_base64, parse_duration};
use super::names;
use crate::release::Release;
use crate::value::Time;

pub(crate) enum Verdict {
    Ignored,
    Valid,
    Invalid,
    /// The server checks it by rules that are not modelled for this text.
    Unknown,
}

/// The formats that are no more than a pattern.
const PATTERNS: [(&str, &str); 9] = [
    ("bsonobjectid", r"^[0-9a-fA-F]{24}$"),
    ("uuid", r"(?i)^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$"),
    (
        "uuid3",
        r"(?i)^[0-9a-f]{8}-?[0-9a-f]{4}-?3[0-9a-f]{3}-?[0-9a-f]{4}-?[0-9a-f]{12}$",
    ),
    (
        "uuid4",
        r"(?i)^[0-9a-f]{8}-?[0-9a-f]{4}-?4[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}$",
    ),
    (
        "uuid5",
        r"(?i)^[0-9a-f]{8}-?[0-9a-f]{4}-?5[0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}$",
    ),
    ("ssn", r"^\d{3}[- ]\d{2}[- ]\d{4}$"),
    ("hexcolor", r"^#?([0-9a-fA-F]{3}){1,2}$"),
    (
        "rgbcolor",
        r"^rgb\((\s*(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*,){2}\s*(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*\)$",
    ),
    (
        "mac",
        r"(?i)^([0-9a-f]{2}((:[0-9a-f]{2}){5}((:[0-9a-f]{2}){2}|(:[0-9a-f]{2}){14})?|(-[0-9a-f]{2}){5}((-[0-9a-f]{2}){2}|(-[0-9a-f]{2}){14})?)|[0-9a-f]{4}(\.[0-9a-f]{4}){2}(\.[0-9a-f]{4}|(\.[0-9a-f]{4}){7})?)$",
    ),
];

pub(crate) fn is_known_format(format: &str, release: Release) -> bool {
    !matches!(check_format(format, "", release), Verdict::Ignored)
}

pub(crate) fn check_format(format: &str, text: &str, release: Release) -> Verdict {
    static COMPILED: [OnceLock<Option<Regex>>; PATTERNS.len()] =
        [const { OnceLock::new() }; PATTERNS.len()];
    if format.is_empty() {
        return Verdict::Ignored;
    }
    let valid = match format.replace('-', "").as_str() {
        "password" => Some(true),
        "byte" => {
            Some(!text.is_empty() && !text.contains(['\r', '\n']) && decode_base64(text).is_ok())
        }
        "date" => Some(is_date(text)),
        "datetime" => Some(is_date_time(&text.to_ascii_lowercase())),
        "duration" => Some(duration(text).is_some()),
        // These came in 1.34, and a server goes by what the release before it knows.
        "k8sshortname" if release.since(35) => Some(names::dns_label(text).is_empty()),
        "k8slongname" if release.since(35) => Some(names::dns_subdomain(text).is_empty()),
        "ipv4" => Some(text.contains('.') && (is_ipv4(text) || text.parse::<Ipv6Addr>().is_ok())),
        "ipv6" => Some(text.parse::<Ipv6Addr>().is_ok()),
        "cidr" => Some(is_cidr(text)),
        "uri" => Some(Url::of_request(text, release).is_ok()),
        "email" => is_email(text),
        "hostname" => text.is_ascii().then(|| is_hostname(text)),
        "isbn" | "isbn10" | "isbn13" | "creditcard" => None,
        name => match PATTERNS.iter().position(|(known, _)| *known == name) {
            Some(index) => COMPILED[index]
                .get_or_init(|| Regex::new(PATTERNS[index].1).ok())
                .as_ref()
                .map(|regex| regex.is_match(text)),
            None => return Verdict::Ignored,
        },
    };
    valid.map_or(Verdict::Unknown, |valid| {
        if valid {
            Verdict::Valid
        } else {
            Verdict::Invalid
        }
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_date(text: &str) -> bool {
    format!("{text}T00:00:00Z").parse::<Time>().is_ok()
}

fn is_date_time(text: &str) -> bool {
    let mut parts = text.split('t');
    let (Some(date), Some((clock, rest))) = (
        parts.next(),
        parts.next().and_then(|time| time.split_at_checked(8)),
    ) else {
        return false;
    };
    let is_offset = |zone: &str| {
        zone.strip_prefix(['+', '-'])
            .and_then(|zone| zone.split_once(':'))
            .is_some_and(|(h, m)| h.len() == 2 && is_digits(h) && is_digits(m))
    };
    let with_offset = || {
        rest.split_at_checked(rest.len().checked_sub(6)?)
            .filter(|(_, zone)| is_offset(zone))
            .map(|(fraction, _)| fraction)
    };
    let is_fraction =
        |fraction: &str| fraction.is_empty() || fraction.get(1..).is_some_and(is_digits);
    format!("{date}T{clock}Z").parse::<Time>().is_ok()
        && rest
            .strip_suffix('z')
            .or_else(with_offset)
            .is_some_and(is_fraction)
}

/// In nanoseconds. Besides Go's form there is `3 days` or `1w`, where it is enough that some number
/// is followed by a known unit.
pub(crate) fn duration(text: &str) -> Option<i64> {
    const SECOND: i64 = 1_000_000_000;
    // Each unit's abbreviations, and the start of its name.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    if let Some(nanos) = parse_duration(text) {
        return Some(nanos);
    }
    let (mut rest, mut total) = (text, None::<i64>);
    while let Some(start) = rest.find(|digit: char| digit.is_ascii_digit()) {
        let after = rest[start..].trim_start_matches(|digit: char| digit.is_ascii_digit());
        let digits = &rest[start..rest.len() - after.len()];
        let word = after.trim_ascii_start();
        rest =
            word.trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || letter == 'µ');
        let unit = word[..word.len() - rest.len()].to_ascii_lowercase();
        let is_named = |(short, long, _): &&(&[&str], &str, i64)| {
            short.contains(&unit.as_str()) || unit.starts_with(long)
        };
        if let Some((.., nanos)) = UNITS.iter().find(is_named) {
            let part = digits.parse::<i64>().ok()?.wrapping_mul(*nanos);
            total = Some(part.wrapping_add(total.unwrap_or(0)));
        }
    }
    total
}

/// Leading zeros are allowed.
fn is_ipv4(text: &str) -> bool {
    text.split('.').count() == 4
        && text
            .split('.')
            .all(|part| is_digits(part) && part.parse::<u8>().is_ok())
}

fn is_cidr(text: &str) -> bool {
    let Some((address, Ok(bits))) = text
        .split_once('/')
        .filter(|(_, bits)| is_digits(bits))
        .map(|(address, bits)| (address, bits.parse::<u8>()))
    else {
        return false;
    };
    is_ipv4(address) && bits <= 32 || address.parse::<Ipv6Addr>().is_ok() && bits <= 128
}

fn is_hostname(text: &str) -> bool {
    // The server's pattern takes Unicode's symbols for letters, and of those these are ASCII.
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || b"$+<=>^`|~".contains(&byte);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
            && label.bytes().all(|byte| is_letter(byte) || byte == b'-')
    };
    match text.rsplit_once('.') {
        // In a name without dots, only the second character may be a hyphen.
        None => {
            (1..=63).contains(&text.len())
                && text
                    .bytes()
                    .enumerate()
                    .all(|(at, byte)| is_letter(byte) || at == 1 && byte == b'-')
        }
        Some((labels, top)) => {
            text.len() <= 255
                && labels.split('.').all(is_label)
                && (2..=63).contains(&top.len())
                && top.bytes().all(|byte| byte.is_ascii_alphabetic())
        }
    }
}

/// Decides bare addresses, and leaves those with display names, quotes or comments open.
fn is_email(text: &str) -> Option<bool> {
    let is_atoms = |part: &str| {
        part.split('.').all(|atom| {
            !atom.is_empty()
                && atom
                    .chars()
                    .all(|c| c != '@' && c != ' ' && !c.is_control())
        })
    };
    match text.trim_matches(' ').split_once('@') {
        None => Some(false),
        Some(_)
            if text.contains(['<', '>', '(', ')', '"', '[', ']', ':', ';', ',', '\\'])
                || text.contains("@ ") =>
        {
            None
        }
        Some((local, domain)) => Some(is_atoms(local) && is_atoms(domain)),
    }
}
