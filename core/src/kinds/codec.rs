//! The forms that an object takes on its way in, through storage and between versions.

use super::custom::{self, Malformed};
use super::go::{DecodeError, Decoder, in_memory_differences, normalize, zero};
use super::{Kind, Unchanged, builtin};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{Converter, VersionError};
use crate::schema::{Origin, Structural};
use crate::typed::{Duplicates, Typed, check, path_of};
use crate::value::{Location, Step, Trail, Value};

impl<'a> Kind<'a> {
    /// The schema that prunes, unless the CRD turns pruning off.
    fn pruning_schema(&self) -> Option<&'a Structural> {
        self.version.structural.as_ref().filter(|_| !self.resource.preserve_unknown_fields)
    }

    fn normalize(&self, object: &Value, decoder: Decoder, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        normalize(object, self.unchanged, self.ty(), decoder, &Trail::Root, unknown)
    }

    /// A request's body as the server reads it, before defaults. The fields that it drops are added to `unknown`.
    pub fn decode(&self, body: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        match self.rules {
            Some(_) => self.normalize(body, Decoder::Json, unknown),
            None => custom::coerce(body, self.unchanged, self.pruning_schema(), Malformed::Refuse, unknown),
        }
    }

    /// Reads a value that a repeated key overwrites. A Go struct takes each in turn, so each has to fit.
    pub fn decode_overwritten(&self, value: &Value, location: &Location) -> Result<(), DecodeError> {
        let ty = location.iter().fold(self.ty(), |ty, step| match step {
            Step::Key(key) => ty.member(key),
            Step::Index(_) => ty.item(),
        });
        let decoded = normalize(value, Unchanged::NOTHING, ty, Decoder::Json, &Trail::Root, &mut Vec::new());
        decoded.map(drop).map_err(|mut error| {
            error.location.0.splice(..0, location.iter().cloned());
            error
        })
    }

    /// The result of a merge as the server reads it, before defaults. A custom resource is not pruned until it is stored.
    pub fn decode_merged(&self, merged: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        if self.is_builtin() { self.normalize(merged, Decoder::Unstructured, unknown) } else { Ok(merged.clone()) }
    }

    pub fn defaulted(&self, mut object: Value) -> Value {
        match (self.rules, &self.version.structural) {
            (Some(rules), _) => builtin::apply(rules.defaults, &mut object),
            (None, Some(schema)) => return custom::default(&object, self.unchanged, schema).unwrap_or(object),
            (None, None) => {}
        }
        object
    }

    /// What the server returns for an object that it has stored, in whichever version that object is.
    /// The fields that storing drops are added to `unknown`.
    pub fn stored(&self, object: &Value, unknown: &mut Vec<Location>) -> Result<Value, DecodeError> {
        let from = self.in_version(object["apiVersion"].text()).unwrap_or_else(|| self.clone());
        if self.is_builtin() {
            let mut object = from.defaulted(from.normalize(object, Decoder::Storage, unknown)?);
            builtin::apply(self.rules.map_or(&[], |rules| rules.on_read), &mut object);
            return Ok(self.converted(&object));
        }
        let storage = self.resource.versions.iter().find(|version| version.storage);
        let storage = storage.and_then(|version| self.in_version(&version.api_version)).unwrap_or_else(|| self.clone());
        let mut coerce = |kind: &Kind, object: &Value| {
            custom::coerce(object, kind.unchanged, kind.pruning_schema(), Malformed::Drop, unknown)
        };
        let object = storage.defaulted(coerce(&storage, object)?);
        Ok(self.converted(&if storage.api_version == self.api_version { object } else { coerce(self, &object)? }))
    }

    /// A stored object as the main endpoint shows it.
    pub fn shown(&self, mut object: Value) -> Value {
        builtin::apply(self.rules.map_or(&[], |rules| rules.hides), &mut object);
        object
    }

    /// The atomic fields that an update takes over even if it leaves them as they are. `sent` is its object as written.
    pub fn rewritten_fields(&self, sent: &Value, decoded: &Value) -> FieldSet {
        let mut found = Vec::new();
        if self.is_builtin() {
            in_memory_differences(sent, decoded, self.ty(), &Trail::Root, &mut found);
        }
        // Only lists are compared in memory, so the difference has to lie in a list that is, or is in, the atomic field.
        let field = |location: &Location| {
            let (mut path, owned) = path_of(decoded, location, self.ty());
            path.0.truncate(owned);
            location[owned..].iter().any(|step| matches!(step, Step::Index(_))).then_some(path)
        };
        found.iter().filter_map(field).collect()
    }

    /// An object of another version in this one. A custom resource only changes its `apiVersion`.
    pub fn converted(&self, object: &Value) -> Value {
        if object["apiVersion"].text() == self.api_version.as_str() {
            return object.clone();
        }
        let convert = self.rules.and_then(|rules| rules.convert);
        let mut object = convert.map_or_else(|| object.clone(), |convert| convert(object, &self.api_version));
        object.set("apiVersion", self.api_version.clone());
        if self.is_builtin() {
            self.normalize(&object, Decoder::Unstructured, &mut Vec::new()).unwrap_or(object)
        } else {
            object
        }
    }
}

impl Converter for Kind<'_> {
    fn convert(&self, object: &Value, api_version: &str) -> Result<Option<Typed<'_>>, VersionError> {
        if api_version.matches('/').count() > 1 {
            return Err(VersionError::Malformed(api_version.into()));
        }
        let target = match self.in_version(api_version) {
            Some(target) => target,
            None if self.resource.origin == Origin::Crd => return Err(VersionError::Removed(api_version.into())),
            // An OpenAPI document may cover one version of several. Its owners are better kept than dropped.
            None if !self.is_builtin() => Kind { api_version: api_version.into(), ..self.clone() },
            None => return Ok(None),
        };
        let (value, ty) = (target.converted(object), target.ty());
        check(&value, ty, Duplicates::Refused).map_err(|errors| VersionError::Untypable(api_version.into(), errors))?;
        Ok(Some(Typed { value, ty }))
    }

    fn reset_fields(&self, api_version: &str, subresource: &str) -> FieldSet {
        let paths = match (subresource, self.rules) {
            (_, None) if api_version != self.api_version.as_str() => &[],
            ("status", Some(rules)) => rules.status_unowned,
            ("status", None) => &["spec"],
            _ if self.has_status => &["status"][..],
            _ => &[],
        };
        paths.iter().map(|path| Path::dotted(path)).collect()
    }

    fn empty(&self) -> Value {
        let mut object = if self.is_builtin() { zero(self.ty()) } else { Value::Null };
        object.set("apiVersion", self.api_version.clone());
        object.set("kind", self.name.clone());
        object
    }
}
