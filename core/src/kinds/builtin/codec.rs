//! A built-in kind passes through its Go struct, which drops, adds and respells values.

use super::Rules;
use super::apiextensions::is_in_copy;
use super::rule::apply;
use crate::fieldset::FieldSet;
use crate::kinds::go::{
    Decoder, MAX_REPORTS, difference, has_fraction, in_memory_differences, normalize, reported,
    with_overwritten, zero,
};
use crate::kinds::{Codec, DecodeError, Kind, Unchanged};
use crate::ownership::Managers;
use crate::schema::GoType;
use crate::text::Duplicate;
use crate::typed::path_of;
use crate::value::{Location, Step, Trail, Value};

pub(in crate::kinds) struct BuiltInCodec<'a> {
    pub kind: &'a Kind,
    pub rules: &'static Rules,
    pub unchanged: Unchanged<'a>,
}

impl BuiltInCodec<'_> {
    fn normalize(
        &self,
        object: &Value,
        decoder: Decoder,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        normalize(
            object,
            self.unchanged,
            self.kind.ty(),
            decoder,
            &Trail::Root,
            unknown,
        )
    }

    /// A Go struct takes each value of a repeated key in turn, so the overwritten one has to fit
    /// too.
    fn check_overwritten(&self, duplicate: &Duplicate) -> Result<(), DecodeError> {
        let value = duplicate.earlier.as_ref().unwrap_or(&Value::Null);
        let ty = self.kind.ty().at(&duplicate.location);
        let decoded = normalize(
            value,
            Unchanged::NOTHING,
            ty,
            Decoder::Json,
            &Trail::Root,
            &mut Vec::new(),
        );
        decoded.map(drop).map_err(|mut error| {
            error
                .location
                .0
                .splice(..0, duplicate.location.iter().cloned());
            error
        })
    }

    /// A Go struct takes its type from the URL, and tells an empty list from none until it is
    /// encoded.
    fn in_memory(&self, mut decoded: Value, sent: &Value) -> Value {
        for (key, name) in [
            ("apiVersion", &self.kind.api_version),
            ("kind", &self.kind.name),
        ] {
            if decoded[key].is_null() {
                decoded.set(key, name.clone());
            }
        }
        if sent["metadata"]["managedFields"] == Value::list([]) {
            decoded.copy_in(&Managers::KEYS, sent);
        }
        decoded
    }

    fn read_from_storage(
        &self,
        object: &Value,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        // CRDs alone are stored as JSON.
        let decoder = match self.kind.group() {
            "apiextensions.k8s.io" => Decoder::Json,
            _ => Decoder::Storage,
        };
        let mut object = self.defaulted(self.normalize(object, decoder, unknown)?);
        apply(self.rules.on_read, &mut object, self.kind.release);
        Ok(object)
    }
}

impl Codec for BuiltInCodec<'_> {
    fn decode(&self, body: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        self.normalize(body, Decoder::Json, unknown)
    }

    fn decode_merged(
        &self,
        merged: &Value,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        self.normalize(merged, Decoder::Unstructured, unknown)
    }

    fn takes_kind(&self, name: &str) -> bool {
        name == self.kind.name.as_str()
    }

    fn defaulted(&self, mut object: Value) -> Value {
        apply(self.rules.defaults, &mut object, self.kind.release);
        object
    }

    fn stored(&self, object: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        let api_version = object["apiVersion"].text();
        let other = (api_version != self.kind.api_version.as_str())
            .then(|| self.kind.in_version(api_version));
        let object = match &other.flatten() {
            Some(kind) => BuiltInCodec {
                kind,
                unchanged: Unchanged::NOTHING,
                ..*self
            }
            .read_from_storage(object, unknown),
            None => self.read_from_storage(object, unknown),
        };
        Ok(self.converted(&object?))
    }

    fn converted(&self, object: &Value) -> Value {
        let api_version = &self.kind.api_version;
        if object["apiVersion"].text() == api_version.as_str() {
            return object.clone();
        }
        let mut object = self.rules.convert.map_or_else(
            || object.clone(),
            |convert| convert(object, api_version, self.kind.release),
        );
        object.set("apiVersion", api_version.clone());
        self.decode_merged(&object, &mut Vec::new())
            .unwrap_or(object)
    }

    fn converts_blindly(&self) -> bool {
        self.rules.convert.is_none()
    }

    fn compared<'v>(&self, _: &'v Value, stored: &'v Value) -> &'v Value {
        stored
    }

    fn with_overwritten(&self, body: &Value, repeated: &[Duplicate]) -> Value {
        with_overwritten(body, repeated)
    }

    fn decode_sent(
        &self,
        sent: &Value,
        repeated: &[Duplicate],
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        let decoded = self.decode(sent, unknown)?;
        repeated
            .iter()
            .try_for_each(|duplicate| self.check_overwritten(duplicate))?;
        unknown.truncate(MAX_REPORTS - reported(repeated).len());
        Ok(self.in_memory(decoded, sent))
    }

    /// It goes straight into the Go struct, and nothing reads the type that it claims.
    fn decode_strategic(
        &self,
        patched: &Value,
        unknown: &mut Vec<Location>,
    ) -> Result<Value, DecodeError> {
        let mut decoded = self.decode_merged(patched, unknown)?;
        unknown.truncate(MAX_REPORTS);
        // On this route the server's paths leave out the keys of maps.
        for Location(steps) in unknown {
            let mut ty = self.kind.ty();
            steps.retain(|step| {
                let is_key = matches!(step, Step::Key(_)) && ty.go == GoType::Plain;
                let is_of_map = is_key && ty.map.as_ref().is_some_and(|map| map.rest.is_some());
                ty = ty.at(std::slice::from_ref(step));
                !is_of_map
            });
        }
        decoded.remove("apiVersion");
        decoded.remove("kind");
        Ok(self.in_memory(decoded, patched))
    }

    fn shown(&self, mut object: Value) -> Value {
        apply(self.rules.hides, &mut object, self.kind.release);
        object
    }

    fn zero(&self) -> Value {
        zero(self.kind.ty())
    }

    fn rewritten_fields(&self, sent: &Value, decoded: &Value) -> FieldSet {
        let mut found = Vec::new();
        in_memory_differences(sent, decoded, self.kind.ty(), &Trail::Root, &mut found);
        if self.kind.group() == "apiextensions.k8s.io" {
            found.retain(|place| !is_in_copy(decoded, place));
        }
        // Only lists are compared in memory, so the difference has to lie in a list that is, or is
        // in, the atomic field.
        let field = |location: &Location| {
            let (mut path, owned) = path_of(decoded, location, self.kind.ty());
            path.0.truncate(owned);
            location[owned..]
                .iter()
                .any(|step| matches!(step, Step::Index(_)))
                .then_some(path)
        };
        found.iter().filter_map(field).collect()
    }

    fn is_equivalent(&self, a: &Value, b: &Value) -> bool {
        difference(a, b, self.kind.ty()).is_none()
    }

    fn has_fine_time(&self, sent: &Value, object: &Value, part: &str) -> bool {
        let (mut found, ty) = (Vec::new(), self.kind.ty().member(part));
        in_memory_differences(
            &sent[part],
            &object[part],
            ty,
            &Trail::Root.key(part),
            &mut found,
        );
        found
            .iter()
            .filter_map(|place| sent.at(place)?.as_str())
            .any(|text| text.contains(':') && has_fraction(text))
    }
}
