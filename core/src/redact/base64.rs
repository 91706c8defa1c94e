//! Text inside base64, which may be gzipped too.

use crate::kinds::decode_base64;
use crate::text::gzip::{GzipError, inflate, is_gzip};

pub(super) fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Base64 with or without its padding. Rancher writes none.
pub(super) fn decode_unpadded(text: &str) -> Option<Vec<u8>> {
    let text = text.trim_end_matches(['=', '\r', '\n']);
    if !text
        .bytes()
        .all(|byte| is_base64(byte) || matches!(byte, b'\r' | b'\n'))
    {
        return None;
    }
    let length = text.bytes().filter(|byte| is_base64(*byte)).count();
    decode_base64(&[text, &"==="[..(4 - length % 4) % 4]].concat()).ok()
}

/// The text that a string is the base64 of, gzipped or not. `None` if it is no such thing.
pub(super) fn unpack(text: &str) -> Result<Option<String>, GzipError> {
    match decode_unpadded(text) {
        Some(bytes) if is_gzip(&bytes) => {
            Ok(Some(String::from_utf8_lossy(&inflate(&bytes)?).into()))
        }
        Some(bytes) => Ok(String::from_utf8(bytes).ok()),
        None => Ok(None),
    }
}
