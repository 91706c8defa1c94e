//! The record of a release, as Helm keeps it in a Secret: JSON, gzipped, in base64.

use std::fmt;

use crate::kinds::{decode_base64, encode_base64};
use crate::text::gzip::{self, GzipError};
use crate::text::parse_json;
use crate::value::{Escaping, Value};

pub(crate) const SECRET_TYPE: &str = "helm.sh/release.v1";

/// The most that a Secret holds.
pub(crate) const MAX_SIZE: usize = 1 << 20;
/// From this size of its manifests, a chart's own files may take a record over the limit. They are
/// in base64, which compresses badly.
pub(crate) const LARGE: usize = MAX_SIZE / 4;

/// Why a Secret yields no release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecodeError {
    /// It has another type, or no `data.release`.
    NoRelease,
    Base64,
    Gzip(GzipError),
    Json,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::NoRelease => f.write_str("it holds no Helm release"),
            DecodeError::Base64 => f.write_str("its release is not base64"),
            DecodeError::Gzip(error) => error.fmt(f),
            DecodeError::Json => f.write_str("its release is not a JSON object"),
        }
    }
}

/// The release that a Secret records.
pub(crate) fn decode(secret: &Value) -> Result<Value, DecodeError> {
    let stored = secret["data"]["release"].as_str();
    let stored = stored.filter(|_| secret["type"].text() == SECRET_TYPE);
    let payload = decode_base64(stored.ok_or(DecodeError::NoRelease)?);
    decode_payload(&payload.map_err(|_| DecodeError::Base64)?)
}

/// `payload` is the Secret's value, without the base64 that `data` adds.
fn decode_payload(payload: &[u8]) -> Result<Value, DecodeError> {
    let text = str::from_utf8(payload).map_err(|_| DecodeError::Base64)?;
    let mut bytes = decode_base64(text).map_err(|_| DecodeError::Base64)?;
    // Helm also reads a record that is not compressed.
    if gzip::is_gzip(&bytes) {
        bytes = gzip::inflate(&bytes).map_err(DecodeError::Gzip)?;
    }
    let release = str::from_utf8(&bytes)
        .ok()
        .and_then(|json| parse_json(json).ok());
    release
        .filter(|release| release.as_map().is_some())
        .ok_or(DecodeError::Json)
}

/// The release in a value of a Secret whose type is not known, as a patch's is not.
pub(crate) fn in_value(value: &[u8]) -> Option<Value> {
    // The base64 of gzip's signature, and of `{"`.
    let is_packed = value.starts_with(b"H4sI") || value.starts_with(b"eyJ");
    let release = is_packed.then(|| decode_payload(value).ok())??;
    (release.get("name").is_some() && release.get("info").is_some()).then_some(release)
}

/// The Secret's value for a release, without the base64 that `data` adds.
pub(crate) fn encode_payload(release: &Value) -> String {
    encode_base64(&gzip::deflate(release.to_json(Escaping::Html).as_bytes()))
}

/// A size that the record of these manifests has at least, or 0 if that is sure not to be
/// [`LARGE`].
pub(super) fn least_size(manifests: Vec<Value>) -> usize {
    let text = Value::from(manifests).to_json(Escaping::Html);
    if text.len() < LARGE {
        return 0;
    }
    // Base64 adds a third. A tenth is allowed for Helm's better compression.
    gzip::deflate(text.as_bytes()).len() / 5 * 6
}

/// What comes before the revision's number in the name of a release's Secret.
pub(super) fn name_prefix(release: &str) -> String {
    format!("sh.helm.release.v1.{release}.v")
}

/// The Secret that records a release. It is not compressed, since it never leaves memory.
pub(super) fn secret(metadata: Value, release: &Value) -> Value {
    let payload = encode_base64(release.to_json(Escaping::Html).as_bytes());
    Value::map([
        ("apiVersion", "v1".into()),
        ("kind", "Secret".into()),
        ("metadata", metadata),
        ("type", SECRET_TYPE.into()),
        (
            "data",
            Value::map([("release", encode_base64(payload.as_bytes()).into())]),
        ),
    ])
}
