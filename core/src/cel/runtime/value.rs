//! The values of CEL.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use super::{List, Map};
use crate::cel::library::{Amount, Cidr, Timestamp, Version};
use crate::cel::typing::Tag;
use crate::kinds::Url;
use crate::value::{GoValue, Str, Value};

/// Lists and maps of the object are borrowed from it, and any other value is cheap to clone.
#[derive(Clone, Debug)]
pub(in crate::cel) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Str),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Arc<Val<'a>>>),
    Type(Tag),
    /// Data that the schema keeps and gives no type. It can only be compared.
    Preserved(&'a Value),
    Ip(IpAddr),
    Cidr(Cidr),
    Url(Arc<Url>),
    Quantity(Arc<Amount>),
    Semver(Arc<Version>),
    /// By its name in `format.named`.
    Format(&'static str),
}

impl<'a> Val<'a> {
    pub fn text(text: &str) -> Val<'a> {
        Val::String(text.into())
    }

    pub fn list(items: Vec<Val<'a>>) -> Val<'a> {
        Val::List(List::Built(Arc::new(items), None))
    }

    pub fn optional(value: Option<Val<'a>>) -> Val<'a> {
        Val::Optional(value.map(Arc::new))
    }

    pub fn tag(&self) -> Tag {
        match self {
            Val::Null => Tag::Null,
            Val::Bool(_) => Tag::Bool,
            Val::Int(_) => Tag::Int,
            Val::Uint(_) => Tag::Uint,
            Val::Double(_) => Tag::Double,
            Val::String(_) => Tag::String,
            Val::Bytes(_) => Tag::Bytes,
            Val::Duration(_) => Tag::Duration,
            Val::Timestamp(_) => Tag::Timestamp,
            Val::List(_) => Tag::List,
            Val::Map(_) => Tag::Map,
            Val::Optional(_) => Tag::Optional,
            Val::Type(_) => Tag::Type,
            Val::Preserved(_) => Tag::Dyn,
            Val::Ip(_) => Tag::Ip,
            Val::Cidr(_) => Tag::Cidr,
            Val::Url(_) => Tag::Url,
            Val::Quantity(_) => Tag::Quantity,
            Val::Semver(_) => Tag::Semver,
            Val::Format(_) => Tag::Format,
        }
    }

    /// What `size` gives and costs go by. A value with no size counts as one.
    pub fn size(&self) -> u64 {
        (match self {
            Val::String(text) => text.chars().count(),
            Val::Bytes(bytes) => bytes.len(),
            Val::List(list) => list.len(),
            Val::Map(map) => map.len(),
            Val::Optional(Some(value)) => return value.size(),
            Val::Ip(IpAddr::V4(_)) => 4,
            Val::Ip(IpAddr::V6(_)) => 16,
            Val::Cidr(range) => range.bits.div_ceil(8).into(),
            _ => 1,
        }) as u64
    }

    /// How many bytes a function may have to read, apart from those in lists and maps.
    pub fn bytes(&self) -> usize {
        match self {
            Val::String(text) => text.len(),
            Val::Bytes(bytes) => bytes.len(),
            Val::Optional(Some(value)) => value.bytes(),
            Val::Url(url) => url.size(),
            Val::Semver(version) => version.prerelease.len(),
            _ => 0,
        }
    }

    /// A number that is whole and fits an `int`.
    pub fn whole(&self) -> Option<i64> {
        match *self {
            Val::Int(number) => Some(number),
            Val::Uint(number) => number.try_into().ok(),
            Val::Double(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    /// A stand-in for a scalar, by which it can be looked up. Those of one type keep their order.
    pub fn key(&self) -> Option<Value> {
        let marked = |rest: &[i64]| {
            let numbers = rest.iter().map(|&number| Value::Int(number));
            Value::list(numbers.chain([self.tag().name().into()]))
        };
        Some(match self {
            Val::Null => Value::Null,
            Val::Bool(flag) => Value::Bool(*flag),
            Val::Int(number) => Value::Int(*number),
            Val::Uint(number) => self
                .whole()
                .map_or_else(|| marked(&[*number as i64]), Value::Int),
            Val::Double(number) => Value::Float(*number),
            Val::String(text) => Value::String(text.clone()),
            Val::Bytes(bytes) => Value::list(bytes.iter().map(|&byte| Value::Int(byte.into()))),
            Val::Duration(nanos) => marked(&[*nanos]),
            Val::Timestamp(time) => marked(&[time.seconds, time.nanos.into()]),
            _ => return None,
        })
    }
}

/// A scalar as `string` converts it, and for anything else its type.
impl fmt::Display for Val<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Val::Null => f.write_str("null"),
            Val::Bool(flag) => flag.fmt(f),
            Val::Int(number) => number.fmt(f),
            Val::Uint(number) => number.fmt(f),
            Val::Double(f64::INFINITY) => f.write_str("+Inf"),
            Val::Double(f64::NEG_INFINITY) => f.write_str("-Inf"),
            Val::Double(number) => GoValue(&Value::Float(*number)).fmt(f),
            Val::String(text) => f.write_str(text),
            Val::Bytes(bytes) => f.write_str(&String::from_utf8_lossy(bytes)),
            Val::Duration(nanos) => {
                let (seconds, nanos) = (nanos / 1_000_000_000, nanos % 1_000_000_000);
                write!(f, "{}s", seconds as f64 + nanos as f64 / 1e9)
            }
            Val::Timestamp(time) => time.fmt(f),
            Val::Type(tag) => f.write_str(tag.name()),
            Val::Ip(address) => address.fmt(f),
            Val::Cidr(Cidr { address, bits }) => write!(f, "{address}/{bits}"),
            other => f.write_str(other.tag().name()),
        }
    }
}
