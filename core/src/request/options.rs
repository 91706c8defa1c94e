//! What goes with a body.

use crate::server::{FieldValidation, Subresource};
use crate::value::Time;

/// What goes with a write's body: the parts of its URL, and its time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The field manager's name. An apply needs one, and kubectl's methods default to kubectl's
    /// own.
    pub manager: Option<String>,
    /// Used where neither the live object nor the body names one. It defaults to `default`.
    pub namespace: Option<String>,
    /// Whether that is kubectl's `--namespace`, with which every object has to agree.
    pub(crate) is_namespace_flag: bool,
    /// The endpoint, if it is not the main one.
    pub subresource: Option<Subresource>,
    /// It defaults to the server's `Warn`, or for kubectl's methods to kubectl's `Strict`.
    pub field_validation: Option<FieldValidation>,
    /// Whether an apply takes fields from their owners instead of conflicting.
    pub force: bool,
    /// The time of the write. The engine has no clock, so it defaults to a second after the live
    /// object's last write.
    pub now: Option<Time>,
}
