//! YAML and JSON in, with source positions kept beside the value; kubectl-style YAML out.
//!
//! `read` cuts a paste into segments (`paste`), turns each into events (`yaml`, `json`) and builds values from those
//! (`load`, `scalar`). Whatever adapts a segment for a parser keeps its length in bytes, so an offset means the same
//! in the segment as in the user's text.

mod decode;
mod diagnose;
mod emit;
mod error;
mod event;
mod json;
mod load;
mod paste;
mod position;
mod quote;
mod read;
mod scalar;
mod yaml;

pub(crate) use decode::decode;
pub(crate) use emit::{YamlLine, to_yaml, yaml_lines};
pub(crate) use error::{ReadError, ReadErrorKind};
pub(crate) use json::parse_json;
pub(crate) use position::{Position, Span};
pub(crate) use read::{Document, Duplicate, Format, read};

/// The most text that is read.
pub(crate) const MAX_BYTES: usize = 64 << 20;
