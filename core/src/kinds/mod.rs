//! What a kind does to an object: its [`Codec`] reads, defaults and stores it, and its [`Strategy`]
//! prepares a write. `builtin` has both for Kubernetes' own kinds, and `custom` for
//! those of a CRD.

mod builtin;
mod codec;
mod converter;
mod custom;
mod find;
pub(crate) mod formats;
mod go;
mod invalid;
mod metadata;
pub(crate) mod names;
mod strategy;
mod unchanged;

use std::fmt;
use std::sync::Arc;

pub(crate) use builtin::container_total;
pub(crate) use codec::Codec;
pub(crate) use custom::ca_bundle_fault;
pub(crate) use find::Uncovered;
pub(crate) use go::{
    DecodeError, DecodeFault, Quantity, Url, decode_base64, difference, encode_base64,
    has_fraction, parse_address, parse_duration, parse_integer, reported, to_int64,
};
pub(crate) use invalid::{BrokenRule, FieldError, Nature, Reading, Reason};
pub(crate) use metadata::{decode_metadata, normalize_metadata};
pub(crate) use strategy::{Allocations, Strategy, Unchecked, UpdateStrategy, next_generation};

use crate::release::{Absence, Gate, Release};
use crate::schema::{Catalog, Resource, TypeRef, Version, group_of};
use crate::value::{Str, Value};
use builtin::{BuiltIn, BuiltInCodec, BuiltInStatus, Rules};
use custom::{Custom, CustomCodec, CustomStatus};
use unchanged::Unchanged;

/// One version of one kind, as one release serves it.
#[derive(Clone)]
pub(crate) struct Kind {
    pub release: Release,
    pub api_version: Str,
    pub name: Str,
    /// Whether there is a status subresource. Where the schema does not say, the caller may know
    /// better.
    pub has_status: bool,
    /// Set for a built-in API that this server does not serve.
    pub absence: Option<Absence>,
    family: Family,
    catalog: Arc<Catalog>,
    /// The positions of the resource in the catalog, and of the version in the resource.
    resource: usize,
    version: usize,
}

#[derive(Clone, Copy)]
enum Family {
    BuiltIn(&'static Rules),
    Custom,
}

impl Kind {
    pub fn codec(&self) -> Box<dyn Codec + '_> {
        self.codec_over(None)
    }

    /// A codec that passes over what an object shares with `live`, which is as [`Codec::stored`]
    /// returned it.
    pub fn codec_over<'a>(&'a self, live: Option<&'a Value>) -> Box<dyn Codec + 'a> {
        // Read from another storage version, an object lacks this version's defaults.
        let unchanged = Unchanged(live.filter(|_| self.other_storage_version().is_none()));
        match self.family {
            Family::BuiltIn(rules) => Box::new(BuiltInCodec {
                kind: self,
                rules,
                unchanged,
            }),
            Family::Custom => Box::new(CustomCodec {
                kind: self,
                unchanged,
            }),
        }
    }

    pub fn strategy(&self) -> Box<dyn Strategy + '_> {
        match self.family {
            Family::BuiltIn(rules) => Box::new(BuiltIn { kind: self, rules }),
            Family::Custom => Box::new(Custom(self)),
        }
    }

    /// The strategy of the status subresource, or else of the main endpoint.
    pub fn update_strategy(&self, is_status: bool) -> Box<dyn UpdateStrategy + '_> {
        match self.family {
            _ if !is_status => self.strategy(),
            Family::BuiltIn(rules) => Box::new(BuiltInStatus(BuiltIn { kind: self, rules })),
            Family::Custom => Box::new(CustomStatus(Custom(self))),
        }
    }

    /// The form that a new object's name must have.
    pub fn name_check(&self) -> names::NameCheck {
        match self.family {
            Family::BuiltIn(rules) => match rules.relaxed_name {
                Some((gate, relaxed)) if self.release.is_on(gate) => relaxed,
                _ => rules.name,
            },
            Family::Custom => names::dns_subdomain,
        }
    }

    /// The gates that are off, and that make the server drop part of `new`. `old` is `null` for a
    /// new object.
    pub fn gates_against(&self, new: &Value, old: &Value) -> Vec<Gate> {
        let Family::BuiltIn(rules) = self.family else {
            return Vec::new();
        };
        let kept = |release| {
            let mut object = new.clone();
            rules.drop_gated(release, &mut object, old);
            object
        };
        let usually = kept(self.release);
        let off = Gate::all().filter(|gate| usually != *new && !self.release.is_on(*gate));
        off.filter(|gate| kept(self.release.with(*gate)) != usually)
            .collect()
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    pub fn resource(&self) -> &Resource {
        &self.catalog.resources[self.resource]
    }

    pub fn version(&self) -> &Version {
        &self.resource().versions[self.version]
    }

    pub fn ty(&self) -> TypeRef<'_> {
        self.catalog.types.get(self.version().root)
    }

    /// The same kind in another version, served or not.
    pub fn in_version(&self, api_version: &str) -> Option<Kind> {
        let version = self.resource().position(api_version)?;
        let has_status = self.resource().versions[version]
            .status
            .unwrap_or(self.has_status);
        Some(Kind {
            version,
            api_version: api_version.into(),
            has_status,
            ..self.clone()
        })
    }

    /// The same kind in the version that is stored, unless that is this one.
    fn other_storage_version(&self) -> Option<Kind> {
        let storage = self
            .resource()
            .versions
            .iter()
            .find(|version| version.storage)?;
        self.in_version(&storage.api_version)
            .filter(|storage| storage.api_version != self.api_version)
    }

    /// Where the schema does not say whether there is a status subresource, an owner that wrote
    /// through one shows it.
    pub fn infer_status(&mut self, live: Option<&Value>) {
        if self.version().status.is_none() {
            let owners = live.map_or(&[][..], |live| live["metadata"]["managedFields"].items());
            self.has_status = owners
                .iter()
                .any(|owner| owner["subresource"].text() == "status");
        }
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// Whether a program that is built on client-go has its Go type. Those of two groups live
    /// elsewhere.
    pub fn is_in_client_go(&self) -> bool {
        self.is_builtin()
            && !matches!(
                self.group(),
                "apiextensions.k8s.io" | "apiregistration.k8s.io"
            )
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.family, Family::BuiltIn(_))
    }

    /// Whether this is a built-in kind whose defaults and other rules are not modelled.
    pub fn is_unmodelled(&self) -> bool {
        matches!(self.family, Family::BuiltIn(rules) if rules.kind.is_empty())
    }

    /// The resource's name in URLs, guessed as kubectl guesses it where the schema does not say.
    pub fn plural(&self) -> String {
        let name = self.name.to_ascii_lowercase();
        match name.strip_suffix('y') {
            _ if !self.resource().plural.is_empty() => self.resource().plural.to_string(),
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ if name.ends_with(['s', 'x']) => name + "es",
            _ => name + "s",
        }
    }

    /// `deployments.apps` or `Deployment.apps`, as the server's messages qualify a name.
    pub fn qualified(&self, name: &str) -> String {
        if self.group().is_empty() {
            name.to_owned()
        } else {
            format!("{name}.{}", self.group())
        }
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.name, self.api_version)
    }
}

/// Two kinds are the same if one schema describes both, so that they read an object alike.
impl PartialEq for Kind {
    fn eq(&self, other: &Kind) -> bool {
        Arc::ptr_eq(&self.catalog, &other.catalog)
            && self.api_version == other.api_version
            && self.name == other.name
    }
}
