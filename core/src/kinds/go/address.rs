//! IP addresses as Go's `netip` reads them, with its words for what it refuses.

use std::net::{IpAddr, Ipv6Addr};

use crate::value::Quoted;

/// What is wrong, and the text from there on, which may be empty.
type Fault<'a> = (&'static str, &'a str);

/// An IPv6 address may have a zone after `%`, which is dropped.
pub(crate) fn parse_address(text: &str) -> Result<IpAddr, String> {
    let parsed = match text.bytes().find(|byte| b".:%".contains(byte)) {
        Some(b'.') => octets(text).map(IpAddr::from),
        Some(b':') => match text.split_once('%') {
            Some((_, "")) => Err(("zone must be a non-empty string", "")),
            zoned => groups(zoned.map_or(text, |(address, _)| address)).map(IpAddr::V6),
        },
        Some(_) => Err(("missing IPv6 address", "")),
        None => Err(("unable to parse IP", "")),
    };
    parsed.map_err(|(words, rest)| match rest {
        "" => format!("ParseAddr({}): {words}", Quoted(text)),
        _ => format!("ParseAddr({}): {words} (at {})", Quoted(text), Quoted(rest)),
    })
}

fn octets(text: &str) -> Result<[u8; 4], Fault<'_>> {
    let (mut octets, mut index, mut has_digit) = ([0u8; 4], 0, false);
    for (at, character) in text.char_indices() {
        let octet = &mut octets[index];
        match character.to_digit(10) {
            Some(_) if has_digit && *octet == 0 => {
                return Err(("IPv4 field has octet with leading zero", ""));
            }
            Some(digit) => {
                let grown = u8::try_from(u32::from(*octet) * 10 + digit);
                (*octet, has_digit) = (grown.or(Err(("IPv4 field has value >255", "")))?, true);
            }
            None if character != '.' => return Err(("unexpected character", &text[at..])),
            None if !has_digit || at + 1 == text.len() => {
                return Err(("IPv4 field must have at least one digit", &text[at..]));
            }
            None if index == 3 => return Err(("IPv4 address too long", "")),
            None => (index, has_digit) = (index + 1, false),
        }
    }
    if index < 3 {
        return Err(("IPv4 address too short", ""));
    }
    Ok(octets)
}

fn groups(text: &str) -> Result<Ipv6Addr, Fault<'_>> {
    let (mut groups, mut count) = ([0u16; 8], 0);
    // How many groups stand before `::`.
    let mut gap = text.starts_with("::").then_some(0);
    let mut rest = text.strip_prefix("::").unwrap_or(text);
    while count < 8 && !rest.is_empty() {
        let length = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
        let (digits, tail) = rest.split_at(length);
        let fault = match (length, tail.starts_with('.')) {
            (0, _) => "each colon-separated field must have at least one digit",
            (5.., _) => "each group must have 4 or less digits",
            (_, true) if gap.is_none() && count != 6 => {
                "embedded IPv4 address must replace the final 2 fields of the address"
            }
            (_, true) if count > 6 => {
                "too many hex fields to fit an embedded IPv4 at the end of the address"
            }
            (_, true) => {
                let [a, b, c, d] = octets(rest)?;
                groups[count] = u16::from_be_bytes([a, b]);
                groups[count + 1] = u16::from_be_bytes([c, d]);
                (count, rest) = (count + 2, "");
                break;
            }
            (_, false) => "",
        };
        if !fault.is_empty() {
            return Err((fault, rest));
        }
        groups[count] = u16::from_str_radix(digits, 16).unwrap_or(0);
        count += 1;
        rest = match tail.as_bytes() {
            [] => tail,
            [b':'] => return Err(("colon must be followed by more characters", tail)),
            [b':', b':', ..] if gap.replace(count).is_some() => {
                return Err(("multiple :: in address", &tail[1..]));
            }
            [b':', b':', ..] => &tail[2..],
            [b':', ..] => &tail[1..],
            _ => return Err(("unexpected character, want colon", tail)),
        };
    }
    match (gap, count) {
        _ if !rest.is_empty() => return Err(("trailing garbage after address", rest)),
        (None, 8) => {}
        (None, _) => return Err(("address string too short", "")),
        (Some(_), 8) => return Err(("the :: must expand to at least one field of zeros", "")),
        (Some(gap), _) => groups[gap..].rotate_right(8 - count),
    }
    Ok(groups.into())
}
