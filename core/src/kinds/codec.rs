//! The forms that an object takes on its way in, through storage and between versions.

use super::go::DecodeError;
use crate::fieldset::FieldSet;
use crate::text::Duplicate;
use crate::value::{Location, Value};

/// The fields that a step drops are added to `unknown`. The provided methods are right for an
/// object that is kept as JSON, and a built-in kind overrides them with what its Go struct does.
pub(crate) trait Codec {
    /// A whole object as the server reads it, before defaults.
    fn decode(&self, body: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError>;

    /// The result of a merge as the server reads it, before defaults.
    fn decode_merged(
        &self,
        merged: &Value,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError>;

    /// Whether a body with this `kind` gets past the decoder.
    fn takes_kind(&self, name: &str) -> bool;

    fn defaulted(&self, object: Value) -> Value;

    /// What the server returns for an object that it has stored, in whichever version that object
    /// is.
    fn stored(&self, object: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError>;

    /// An object of another version in this one.
    fn converted(&self, object: &Value) -> Value;

    /// Whether converting takes more than this engine knows: a webhook, or a built-in kind's code.
    fn converts_blindly(&self) -> bool;

    /// The form in which the server compares an update with the live object: as validated, or as it
    /// would be stored.
    fn compared<'v>(&self, validated: &'v Value, stored: &'v Value) -> &'v Value;

    /// A body with what is left of the values that its `repeated` keys overwrite.
    fn with_overwritten(&self, body: &Value, _repeated: &[Duplicate]) -> Value {
        body.clone()
    }

    /// The object of a create or an update, whose text has `repeated` keys, or the result of a JSON
    /// or merge patch.
    fn decode_sent(
        &self,
        sent: &Value,
        _repeated: &[Duplicate],
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        self.decode(sent, unknown)
    }

    /// The result of a strategic merge patch.
    fn decode_strategic(
        &self,
        patched: &Value,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        self.decode_merged(patched, unknown)
    }

    /// A stored object as the main endpoint shows it.
    fn shown(&self, object: Value) -> Value {
        object
    }

    /// The object with nothing set, not even its type.
    fn zero(&self) -> Value {
        Value::Null
    }

    /// The atomic fields that an update takes over even if it leaves them as they are. `sent` is
    /// its object as written.
    fn rewritten_fields(&self, _sent: &Value, _decoded: &Value) -> FieldSet {
        FieldSet::default()
    }

    /// Whether two objects mean the same, however their quantities are spelled.
    fn is_equivalent(&self, a: &Value, b: &Value) -> bool {
        a == b
    }

    /// Whether the `part` of `sent` that an endpoint takes has a time finer than the seconds that
    /// are stored.
    fn has_fine_time(&self, _sent: &Value, _object: &Value, _part: &str) -> bool {
        false
    }
}
