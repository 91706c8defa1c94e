//! What a kind does to an object. Custom: prune, default, validate. Built-in: normalise, default, reset, count generations.

mod builtin;
mod codec;
mod custom;
mod go;
mod invalid;
mod metadata;
mod names;
mod strategy;
mod unchanged;

pub(crate) use custom::is_bad_ca_bundle;
pub(crate) use go::{DecodeError, DecodeFault, Quantity, decode_base64, encode_base64, parse_duration};
pub(crate) use invalid::{FieldError, Nature, Reason};
pub(crate) use metadata::validate_manager;

use crate::schema::{Catalog, Origin, Resource, TypeRef, Version, group_of};
use crate::value::{Str, Value};
use builtin::Rules;
use unchanged::Unchanged;

/// One version of one kind: the endpoint that a write goes to.
#[derive(Clone)]
pub(crate) struct Kind<'a> {
    catalog: &'a Catalog,
    pub resource: &'a Resource,
    pub version: &'a Version,
    pub api_version: Str,
    pub name: Str,
    /// Whether there is a status subresource. Where the schema does not say, the caller may know better.
    pub has_status: bool,
    /// `None` for a custom resource.
    rules: Option<&'static Rules>,
    unchanged: Unchanged<'a>,
}

/// Why a schema is of no use for an object.
pub(crate) enum Uncovered<'a> {
    Kind(&'a Catalog),
    Version(&'a Resource),
    /// The names cannot be a custom resource's, and look like this built-in kind's.
    Misnamed(&'a Resource),
}

impl<'a> Kind<'a> {
    /// Looks in `schema`, then among the built-in kinds. Only when no schema was given are types deduced.
    pub fn find(schema: Option<&'a Catalog>, api_version: &str, name: &str) -> Result<Kind<'a>, Uncovered<'a>> {
        let group = group_of(api_version);
        let table = &crate::schema::builtin().catalog;
        let look = |catalog: &'a Catalog| Some((catalog, catalog.resource(group, name)?));
        let (catalog, resource) = match schema.and_then(look) {
            // A bare schema names no kind, and is never a built-in one's.
            Some(bare) if bare.1.origin == Origin::BareSchema => look(table).unwrap_or(bare),
            Some(found) => found,
            None => look(table).map_or_else(|| Kind::deduced(schema, group, name), Ok)?,
        };
        let version =
            resource.version(api_version).filter(|version| version.served).ok_or(Uncovered::Version(resource))?;
        let is_builtin = match resource.origin {
            Origin::BuiltIn => true,
            Origin::OpenApiV2 | Origin::OpenApiV3 => table.resource(group, name).is_some(),
            _ => false,
        };
        let rules = is_builtin.then(|| builtin::rules(group, name).unwrap_or(&Rules::PLAIN));
        let has_status = version.status.unwrap_or(false);
        Ok(Kind {
            catalog,
            resource,
            version,
            api_version: api_version.into(),
            name: name.into(),
            has_status,
            rules,
            unchanged: Unchanged::NOTHING,
        })
    }

    fn deduced(
        schema: Option<&'a Catalog>,
        group: &str,
        name: &str,
    ) -> Result<(&'a Catalog, &'a Resource), Uncovered<'a>> {
        // A CRD's group has a dot in it.
        let is_meant = |resource: &&Resource| {
            resource.kind.eq_ignore_ascii_case(name) && (resource.group.as_str() == group || !group.contains('.'))
        };
        if let Some(meant) = crate::schema::builtin().catalog.resources.iter().find(is_meant) {
            return Err(Uncovered::Misnamed(meant));
        }
        let deduced = Catalog::deduced();
        let resource = deduced.resource(group, name).filter(|_| schema.is_none());
        Ok((deduced, resource.ok_or(Uncovered::Kind(schema.unwrap_or(deduced)))?))
    }

    /// The kind of the scale subresource's body.
    pub fn scale() -> Kind<'static> {
        let table = crate::schema::builtin();
        let (resource, version) = table.scale();
        let (api_version, name) = (version.api_version.clone(), resource.kind.clone());
        Kind {
            catalog: &table.catalog,
            resource,
            version,
            api_version,
            name,
            has_status: false,
            rules: Some(&Rules::PLAIN),
            unchanged: Unchanged::NOTHING,
        }
    }

    /// The same kind in another version, served or not.
    pub fn in_version(&self, api_version: &str) -> Option<Kind<'a>> {
        let version = self.resource.version(api_version)?;
        Some(Kind {
            version,
            api_version: api_version.into(),
            has_status: version.status.unwrap_or(self.has_status),
            unchanged: if api_version == self.api_version.as_str() { self.unchanged } else { Unchanged::NOTHING },
            ..self.clone()
        })
    }

    /// The same kind, spared from working again on what an object shares with `live`, as [`Kind::stored`] returned it.
    pub fn knowing(&self, live: Option<&'a Value>) -> Kind<'a> {
        // Read from another storage version, an object lacks this version's defaults.
        let is_stored_elsewhere =
            self.resource.versions.iter().any(|version| version.storage && version.api_version != self.api_version);
        Kind { unchanged: Unchanged(live.filter(|_| !is_stored_elsewhere)), ..self.clone() }
    }

    pub fn ty(&self) -> TypeRef<'a> {
        self.catalog.types.get(self.version.root)
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    pub fn is_builtin(&self) -> bool {
        self.rules.is_some()
    }

    /// Whether this is a built-in kind whose defaults and other rules are not modelled.
    pub fn is_unmodelled(&self) -> bool {
        self.rules.is_some_and(|rules| rules.kind.is_empty())
    }

    /// Whether converting between versions takes more than this engine knows: a webhook, or a built-in kind's code.
    pub fn converts_blindly(&self) -> bool {
        self.rules.map_or(self.resource.webhook, |rules| rules.convert.is_none())
    }

    /// The resource's name in URLs, guessed as kubectl guesses it where the schema does not say.
    pub fn plural(&self) -> String {
        let name = self.name.to_ascii_lowercase();
        match name.strip_suffix('y') {
            _ if !self.resource.plural.is_empty() => self.resource.plural.to_string(),
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ if name.ends_with(['s', 'x']) => name + "es",
            _ => name + "s",
        }
    }

    /// `deployments.apps` or `Deployment.apps`, as the server's messages qualify a name.
    pub fn qualified(&self, name: &str) -> String {
        if self.group().is_empty() { name.to_owned() } else { format!("{name}.{}", self.group()) }
    }
}
