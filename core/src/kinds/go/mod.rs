//! What passing through a Go struct does to a value. Built-in kinds pass whole; of a custom
//! resource, only its metadata.

mod address;
mod base64;
mod duration;
mod equal;
mod error;
mod in_memory;
mod integer;
mod normalize;
mod quantity;
mod repeats;
mod url;

pub(crate) use address::parse_address;
pub(crate) use base64::{decode_base64, encode_base64};
pub(crate) use duration::parse_duration;
pub(crate) use equal::difference;
pub(crate) use error::{DecodeError, DecodeFault};
pub(crate) use in_memory::{has_fraction, in_memory_differences};
pub(crate) use integer::parse_integer;
pub(crate) use normalize::{Decoder, normalize, to_int64, zero};
pub(crate) use quantity::Quantity;
pub(crate) use repeats::{MAX_REPORTS, reported, with_overwritten};
pub(crate) use url::Url;
