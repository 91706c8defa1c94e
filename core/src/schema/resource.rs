//! Kinds and their versions: what a schema says besides the types.

use super::structural::Structural;
use super::types::{TypeId, Types};
use crate::value::Str;

/// The types and kinds of one schema.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub types: Types,
    pub resources: Vec<Resource>,
}

/// Where a kind's description came from, which decides how much is known about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    BuiltIn,
    Crd,
    OpenApiV2,
    OpenApiV3,
    /// An `openAPIV3Schema` without its CRD. It fits any kind.
    BareSchema,
    /// A structured-merge-diff schema: merge rules and nothing else. It fits any kind.
    MergeSchema,
    /// No schema at all.
    Deduced,
}

/// A kind, in all its versions.
#[derive(Debug)]
pub(crate) struct Resource {
    pub origin: Origin,
    pub group: Str,
    pub kind: Str,
    pub plural: Str,
    /// `None` where the schema does not say.
    pub namespaced: Option<bool>,
    pub versions: Vec<Version>,
    /// Whether a webhook converts between the versions.
    pub webhook: bool,
    /// That webhook's certificates, in base64.
    pub ca_bundle: Str,
    /// Whether the CRD turns pruning off, as only those from `apiextensions.k8s.io/v1beta1` can.
    pub preserve_unknown_fields: bool,
}

#[derive(Debug)]
pub(crate) struct Version {
    pub api_version: Str,
    pub root: TypeId,
    /// What prunes, defaults and validates a custom resource.
    pub structural: Option<Structural>,
    /// Whether there is a status subresource; `None` where the schema does not say.
    pub status: Option<bool>,
    pub scale: Option<ScalePaths>,
    pub served: bool,
    pub storage: bool,
    /// The warning on each request, for a version that its CRD marks as deprecated.
    pub deprecation: Option<Str>,
}

/// Where the scale subresource finds its values in the parent object.
#[derive(Clone, Debug)]
pub(crate) struct ScalePaths {
    pub spec_replicas: Vec<Str>,
    pub status_replicas: Vec<Str>,
    pub selector: Option<Vec<Str>>,
}

/// The group of an `apiVersion`: empty for the core group.
pub(crate) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

impl ScalePaths {
    pub fn conventional() -> ScalePaths {
        let replicas = |parent: &str| vec![parent.into(), "replicas".into()];
        ScalePaths {
            spec_replicas: replicas("spec"),
            status_replicas: replicas("status"),
            selector: None,
        }
    }
}

impl Version {
    pub fn new(api_version: &str, root: TypeId) -> Version {
        let api_version = api_version.into();
        Version {
            api_version,
            root,
            structural: None,
            status: None,
            scale: None,
            served: true,
            storage: false,
            deprecation: None,
        }
    }
}

impl Resource {
    pub fn new(origin: Origin, api_version: &str, kind: &str, plural: &str) -> Resource {
        Resource {
            origin,
            group: group_of(api_version).into(),
            kind: kind.into(),
            plural: plural.into(),
            namespaced: None,
            versions: Vec::new(),
            webhook: false,
            ca_bundle: Str::default(),
            preserve_unknown_fields: false,
        }
    }

    /// Whether the schema names no kind, and so is taken to describe the one at hand.
    pub fn fits_any_kind(&self) -> bool {
        matches!(
            self.origin,
            Origin::BareSchema | Origin::MergeSchema | Origin::Deduced
        )
    }

    pub fn position(&self, api_version: &str) -> Option<usize> {
        self.versions
            .iter()
            .position(|version| self.fits_any_kind() || version.api_version == api_version)
    }

    pub fn version(&self, api_version: &str) -> Option<&Version> {
        self.versions.get(self.position(api_version)?)
    }
}

impl Catalog {
    /// The position of the resource of this group and kind, or else of one that fits any kind.
    pub fn position(&self, group: &str, kind: &str) -> Option<usize> {
        let is_named = |resource: &Resource| {
            resource.kind == kind && (resource.group == group || resource.fits_any_kind())
        };
        let all = || self.resources.iter();
        all()
            .position(is_named)
            .or_else(|| all().position(Resource::fits_any_kind))
    }

    pub fn resource(&self, group: &str, kind: &str) -> Option<&Resource> {
        self.resources.get(self.position(group, kind)?)
    }

    /// Adds a version to `resource`, or to the one of its group and kind that is already here.
    pub fn add_version(&mut self, mut resource: Resource, version: Version) {
        match self
            .resources
            .iter_mut()
            .rev()
            .find(|known| known.kind == resource.kind && known.group == resource.group)
        {
            Some(known) => known.versions.push(version),
            None => {
                resource.versions.push(version);
                self.resources.push(resource);
            }
        }
    }
}
