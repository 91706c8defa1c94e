//! Gzip, in which Helm stores a release and Rancher a copy of an object.

use std::fmt;

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

/// The signature, and the number of the deflate method.
const MAGIC: [u8; 3] = [0x1f, 0x8b, 8];
/// The most that is inflated.
const MAX_BYTES: usize = 32 << 20;
/// The most by which data may grow, so that many small bombs cost no more than a large one.
/// Manifests shrink to a tenth or a fiftieth, and deflate allows a thousandth.
const MAX_RATIO: usize = 250;

/// Why data cannot be inflated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GzipError {
    Damaged,
    TooLarge,
}

impl fmt::Display for GzipError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GzipError::Damaged => "its gzip data is damaged",
            GzipError::TooLarge => "it is too large once decompressed",
        })
    }
}

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

pub(crate) fn inflate(bytes: &[u8]) -> Result<Vec<u8>, GzipError> {
    let stream = after_header(bytes).ok_or(GzipError::Damaged)?;
    let limit = bytes.len().saturating_mul(MAX_RATIO).min(MAX_BYTES);
    decompress_to_vec_with_limit(stream, limit).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => GzipError::TooLarge,
        _ => GzipError::Damaged,
    })
}

/// RFC 1952, section 2.3.
fn after_header(bytes: &[u8]) -> Option<&[u8]> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let (header, mut rest) = bytes.split_at_checked(10)?;
    let has = |flag: u8| header[3] & flag != 0;
    if has(EXTRA) {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in [NAME, COMMENT].into_iter().filter(|flag| has(*flag)) {
        rest = &rest[rest.iter().position(|byte| *byte == 0)? + 1..];
    }
    rest.get(if has(CHECKSUM) { 2 } else { 0 }..)
}

/// The header has no time in it, so equal data gives equal bytes.
pub(crate) fn deflate(data: &[u8]) -> Vec<u8> {
    const NO_FLAGS_OR_TIME: [u8; 7] = [0, 0, 0, 0, 0, 0, 0xff];
    let stream = miniz_oxide::deflate::compress_to_vec(data, 6);
    let (checksum, length) = (crc32(data).to_le_bytes(), (data.len() as u32).to_le_bytes());
    [&MAGIC[..], &NO_FLAGS_OR_TIME, &stream, &checksum, &length].concat()
}

fn crc32(data: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    !data
        .iter()
        .fold(!0, |crc, byte| (0..8).fold(crc ^ u32::from(*byte), shift))
}
