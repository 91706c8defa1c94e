//! From an `apiVersion` and a `kind` to the schema that describes them.

use std::sync::Arc;

use super::builtin::{self, Rules};
use super::{Family, Kind};
use crate::fieldset::FieldSet;
use crate::ownership::UNKNOWN;
use crate::release::Release;
use crate::schema::{Catalog, Origin, Resource, Version, group_of};
use crate::typed::implied_type;
use crate::value::Str;

/// Why there is no kind by some names.
#[derive(Clone, Debug)]
pub(crate) enum Uncovered {
    /// The schema describes other kinds.
    Kind(Arc<Catalog>),
    /// The kind is served in other versions.
    Version { served: Vec<Str>, is_builtin: bool },
    /// The names cannot be a custom resource's, and look like those of this built-in kind.
    Misnamed { kind: Str, served: Vec<Str> },
}

fn served(release: Release, resource: &Resource) -> Vec<Str> {
    let is_on = |version: &Version| {
        resource.origin != Origin::BuiltIn
            || release
                .absence(&version.api_version, &resource.kind)
                .is_none()
    };
    let served = resource
        .versions
        .iter()
        .filter(|version| version.served && is_on(version));
    served.map(|version| version.api_version.clone()).collect()
}

impl Kind {
    /// Looks in `schema`, then among the built-in kinds. Only when no schema was given are types
    /// deduced.
    ///
    /// A built-in API that the server lacks is found too, with its [`Kind::absence`], since a write
    /// to it has an answer. Only for a caller who names no release is a near miss an error in the
    /// input, as it has always been.
    pub fn find(
        release: Release,
        schema: Option<&Arc<Catalog>>,
        api_version: &str,
        name: &str,
    ) -> Result<Kind, Uncovered> {
        let absence = || release.absence(api_version, name);
        match Kind::described(release, schema, api_version, name) {
            Ok(kind) if matches!(kind.resource().origin, Origin::BuiltIn | Origin::Deduced) => {
                Ok(Kind {
                    absence: absence(),
                    ..kind
                })
            }
            Err(
                Uncovered::Misnamed { .. }
                | Uncovered::Version {
                    is_builtin: true, ..
                },
            ) if !release.is_implied() && absence().is_some() => Ok(Kind {
                api_version: api_version.into(),
                name: name.into(),
                absence: absence(),
                ..Kind::unknown(release)
            }),
            found => found,
        }
    }

    /// Why the kind cannot be written to, and what is served in its place.
    pub fn why_absent(&self) -> Option<String> {
        let (release, name) = (self.release, self.name.as_str());
        let mut text = format!(
            "Kubernetes {release} does not serve {name} in {}{}.",
            self.api_version, self.absence?
        );
        let mut alike = release
            .served()
            .filter(|api| api.kind.eq_ignore_ascii_case(name))
            .peekable();
        if let Some(kind) = alike.peek().map(|api| api.kind) {
            let versions: Vec<&str> = alike.map(|api| api.api_version).collect();
            text += &format!(" It has {kind} in {}.", versions.join(", "));
        }
        Some(text)
    }

    fn described(
        release: Release,
        schema: Option<&Arc<Catalog>>,
        api_version: &str,
        name: &str,
    ) -> Result<Kind, Uncovered> {
        let group = group_of(api_version);
        let look = |catalog: &Arc<Catalog>| Some((catalog.clone(), catalog.position(group, name)?));
        let built_in = look(release.built_in());
        let (catalog, position) = match (schema.and_then(look), &built_in) {
            // A bare schema names no kind, and is never a built-in one's.
            (Some(bare), Some(built_in))
                if bare.0.resources[bare.1].origin == Origin::BareSchema =>
            {
                built_in.clone()
            }
            (Some(found), _) => found,
            (None, Some(built_in)) => built_in.clone(),
            (None, None) => (deduced(release, schema, group, name)?, 0),
        };
        let resource = &catalog.resources[position];
        let Some(version) = resource
            .position(api_version)
            .filter(|&version| resource.versions[version].served)
        else {
            return Err(Uncovered::Version {
                served: served(release, resource),
                is_builtin: resource.origin == Origin::BuiltIn,
            });
        };
        let family = match resource.origin {
            Origin::BuiltIn | Origin::OpenApiV2 | Origin::OpenApiV3 if built_in.is_some() => {
                Family::BuiltIn(builtin::rules(group, name).unwrap_or(&Rules::PLAIN))
            }
            _ => Family::Custom,
        };
        Ok(Kind {
            release,
            api_version: api_version.into(),
            name: name.into(),
            has_status: resource.versions[version].status.unwrap_or(false),
            absence: None,
            family,
            catalog,
            resource: position,
            version,
        })
    }

    /// The kind of the scale subresource's body.
    pub fn scale(release: Release) -> Kind {
        let scale = Kind::only_one_of(release, release.scale());
        let (api_version, name) = (
            scale.version().api_version.clone(),
            scale.resource().kind.clone(),
        );
        Kind {
            api_version,
            name,
            family: Family::BuiltIn(&Rules::PLAIN),
            ..scale
        }
    }

    /// Stands in where nothing says of which kind an object is. It has deduced types, and no name.
    pub fn unknown(release: Release) -> Kind {
        Kind::only_one_of(release, release.deduced())
    }

    /// A kind with deduced types, with the lists that these fields tell items apart in.
    pub fn implied_by(self, fields: &FieldSet) -> Kind {
        if fields.is_empty() {
            return self;
        }
        let mut catalog = Catalog::deduced(self.release.table());
        let root = implied_type(fields, &mut catalog.types);
        catalog.resources[self.resource].versions[self.version].root = root;
        Kind {
            catalog: Arc::new(catalog),
            ..self
        }
    }

    pub fn is_unknown(&self) -> bool {
        self.name.is_empty()
    }

    fn only_one_of(release: Release, catalog: &Arc<Catalog>) -> Kind {
        Kind {
            release,
            api_version: Str::default(),
            name: Str::default(),
            has_status: false,
            absence: None,
            family: Family::Custom,
            catalog: catalog.clone(),
            resource: 0,
            version: 0,
        }
    }
}

fn deduced(
    release: Release,
    schema: Option<&Arc<Catalog>>,
    group: &str,
    name: &str,
) -> Result<Arc<Catalog>, Uncovered> {
    // A CRD's group has a dot in it.
    let is_meant = |resource: &&Resource| {
        resource.kind.eq_ignore_ascii_case(name)
            && (resource.group.as_str() == group || !group.contains('.'))
    };
    match (release.built_in().resources.iter().find(is_meant), schema) {
        (Some(meant), _) => Err(Uncovered::Misnamed {
            kind: meant.kind.clone(),
            served: served(release, meant),
        }),
        (None, Some(schema)) if name != UNKNOWN => Err(Uncovered::Kind(schema.clone())),
        (None, _) => Ok(release.deduced().clone()),
    }
}
