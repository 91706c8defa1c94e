//! YAML and JSON in, with source positions kept beside the value; kubectl-style YAML out.
//!
//! `read` cuts a paste into segments (`paste`), turns each into events (`simple`, `yaml`, `json`)
//! and builds values from those (`load`, `scalar`). Whatever adapts a segment for a parser keeps its
//! length in bytes, so an offset means the same in the segment as in the user's text. `outline` follows the
//! same events to learn where each node is, for `source` and for `edit`, which carries out a `plan`
//! with `splice`.

mod adapt;
mod blocks;
mod decode;
mod diagnose;
mod edit;
mod emit;
mod error;
mod event;
mod flow;
pub(crate) mod gzip;
mod json;
mod load;
mod on_demand;
mod outline;
mod paste;
mod plan;
mod position;
mod printout;
mod quote;
mod read;
mod read_back;
mod refuse;
mod scalar;
mod shallow;
mod simple;
mod source;
mod splice;
mod splitter;
#[cfg(test)]
mod tests;
mod yaml;

pub(crate) use decode::decode;
pub(crate) use edit::{Editor, edit};
pub use emit::to_yaml;
pub(crate) use emit::yaml_lines;
pub(crate) use error::{ReadError, ReadErrorKind};
pub(crate) use json::parse_json;
pub(crate) use paste::unwrapped;
pub(crate) use plan::{TextEdit, apply_edits};
pub use position::{Position, Span};
pub(crate) use printout::{Printout, templates};
pub(crate) use read::{Document, Duplicate, Format, Parse, read, through_apply_body};
pub(crate) use source::{Contents, Source};
pub(crate) use splitter::Splitter;

/// The most text that is read.
pub(crate) const MAX_BYTES: usize = 64 << 20;
