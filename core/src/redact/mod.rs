//! The one definition of what may be a Secret and what may be one of its values.
//!
//! `suspect` knows a Secret by its shape, and `signs` by its text. `place` says what each part of
//! an object is, and `walk` takes a `Hider` to each. `copies` finds known values anywhere else.
//!
//! On those rest `secrets`, which masks output, and `share`, which puts placeholders into inputs
//! so that they get the same verdict. Whatever cannot be shown to be safe is hidden.

mod base64;
mod copies;
mod detect;
mod forms;
mod layout;
mod learn;
mod pieces;
mod place;
mod placeholders;
mod secrets;
mod share;
mod signs;
mod suspect;
mod targets;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use detect::{holding_secrets, is_hidden, may_be_secret, may_hold_secret};
pub(crate) use secrets::{MASK, Secrets};
pub use share::{Redaction, redact, redact_with};
