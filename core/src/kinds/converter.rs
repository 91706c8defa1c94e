//! A kind as the field manager sees it.

use super::Kind;
use crate::fieldset::FieldSet;
use crate::ownership::{Converter, Managers, VersionError};
use crate::schema::Origin;
use crate::typed::{Duplicates, Typed, check, reconcile};
use crate::value::Value;

impl Kind {
    /// An object's owners as the next write will see them: fitted to today's schema.
    pub fn fitted(&self, mut managers: Managers) -> Managers {
        for entry in managers
            .0
            .iter_mut()
            .filter(|entry| entry.owner.api_version == self.api_version)
        {
            if let Some(fields) = reconcile(&entry.fields, self.ty()) {
                entry.fields = fields;
            }
        }
        managers
    }
}

impl Converter for Kind {
    fn convert(
        &self,
        object: &Value,
        api_version: &str,
    ) -> Result<Option<Typed<'_>>, VersionError> {
        if api_version.matches('/').count() > 1 {
            return Err(VersionError::Malformed(api_version.into()));
        }
        let source = object["apiVersion"].text();
        if self.is_builtin()
            && source != api_version
            && let Some(source) = self.in_version(source)
            && (source.codec().decode_merged(object, &mut Vec::new())).is_err()
        {
            return Err(VersionError::Undecodable(api_version.into()));
        }
        let target = match self.in_version(api_version) {
            Some(target) => target,
            None if self.resource().origin == Origin::Crd => {
                return Err(VersionError::Removed(api_version.into()));
            }
            None if self.is_builtin() => return Ok(None),
            // An OpenAPI document may cover one version of several. Its owners are better kept than
            // dropped.
            None => Kind {
                api_version: api_version.into(),
                ..self.clone()
            },
        };
        let (value, ty) = (
            target.codec().converted(object),
            self.catalog.types.get(target.version().root),
        );
        check(&value, ty, Duplicates::Refused)
            .map_err(|errors| VersionError::Untypable(api_version.into(), errors))?;
        Ok(Some(Typed { value, ty }))
    }

    fn reset_fields(&self, api_version: &str, subresource: &str) -> FieldSet {
        self.update_strategy(subresource == "status")
            .reset_fields(api_version)
    }

    /// The way back ends in a Go struct, which the server compares in memory, as after an update.
    fn rewritten_by(&self, api_version: &str, object: &Value) -> FieldSet {
        match api_version != self.api_version.as_str() && self.in_version(api_version).is_some() {
            true => self.codec().rewritten_fields(object, object),
            false => FieldSet::default(),
        }
    }

    fn empty(&self) -> Value {
        let mut object = self.codec().zero();
        object.set("apiVersion", self.api_version.clone());
        object.set("kind", self.name.clone());
        object
    }
}
