//! A custom resource is kept as JSON. Its schema prunes and defaults it, and only its metadata has
//! a Go type.

use super::defaults::default;
use super::prune::{Malformed, coerce};
use crate::kinds::{Codec, DecodeError, Kind, Unchanged};
use crate::value::{Location, Value};

pub(in crate::kinds) struct CustomCodec<'a> {
    pub kind: &'a Kind,
    pub unchanged: Unchanged<'a>,
}

impl CustomCodec<'_> {
    fn coerce(
        &self,
        object: &Value,
        malformed: Malformed,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        let prunes = !self.kind.resource().preserve_unknown_fields;
        let schema = self.kind.version().structural.as_ref().filter(|_| prunes);
        coerce(
            object,
            self.unchanged,
            schema,
            self.kind.release.object_meta(),
            malformed,
            unknown,
        )
    }
}

impl Codec for CustomCodec<'_> {
    fn decode(&self, body: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        self.coerce(body, Malformed::Refuse, unknown)
    }

    /// It is not pruned until it is stored.
    fn decode_merged(&self, merged: &Value, _: &mut Vec<Location>) -> Result<Value, DecodeError> {
        Ok(merged.clone())
    }

    /// Another kind's name gets past the decoder, and is refused by validation.
    fn takes_kind(&self, name: &str) -> bool {
        !name.is_empty()
    }

    fn defaulted(&self, object: Value) -> Value {
        let schema = self.kind.version().structural.as_ref();
        schema
            .and_then(|schema| default(&object, self.unchanged, schema))
            .unwrap_or(object)
    }

    fn stored(&self, object: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        let Some(storage) = self.kind.other_storage_version() else {
            return Ok(self.converted(&self.defaulted(self.coerce(
                object,
                Malformed::Drop,
                unknown,
            )?)));
        };
        let storage = CustomCodec {
            kind: &storage,
            unchanged: Unchanged::NOTHING,
        };
        let object = storage.defaulted(storage.coerce(object, Malformed::Drop, unknown)?);
        Ok(self.converted(&self.coerce(&object, Malformed::Drop, unknown)?))
    }

    /// As `strategy: None` converts.
    fn converted(&self, object: &Value) -> Value {
        let mut object = object.clone();
        if object["apiVersion"].text() != self.kind.api_version.as_str() {
            object.set("apiVersion", self.kind.api_version.clone());
        }
        object
    }

    fn converts_blindly(&self) -> bool {
        self.kind.resource().webhook
    }

    /// It is compared before pruning.
    fn compared<'v>(&self, validated: &'v Value, _: &'v Value) -> &'v Value {
        validated
    }
}
