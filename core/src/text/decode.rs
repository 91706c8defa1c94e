//! Bytes to text.

use std::borrow::Cow;

use super::position::BOM;
use super::{MAX_BYTES, ReadError, ReadErrorKind};

/// Decodes UTF-8 or UTF-16 and drops a byte order mark.
///
/// Without a mark, UTF-16 shows by the zero byte of its first character, which in a manifest is
/// ASCII.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadErrorKind::TooLarge.into());
    }
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text.strip_prefix(BOM).unwrap_or(text))),
            Err(error) => Err(invalid(
                "UTF-8",
                str::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default(),
            )),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, ReadError> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(invalid("UTF-16", &text)),
        }
    }
    if odd.is_empty() {
        Ok(Cow::Owned(text))
    } else {
        Err(invalid("UTF-16", &text))
    }
}

fn invalid(encoding: &'static str, before: &str) -> ReadError {
    ReadErrorKind::BadEncoding(encoding)
        .at(before.len())
        .in_text(before)
}
