//! The kinds that a cluster serves besides the built-in ones.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::ObjectKey;
use crate::kinds::{Kind, Uncovered};
use crate::release::Release;
use crate::schema::{Catalog, SchemaError, group_of, is_crd};
use crate::value::{Str, Value};

/// CRDs, and schema documents that stand in for them.
#[derive(Clone, Default)]
pub(crate) struct Definitions {
    /// By the least key of the kind that each defines.
    crds: HashMap<ObjectKey, Arc<Crd>>,
    /// What describes the built-in kinds, in place of the release's own types.
    built_in: Option<Arc<Catalog>>,
    /// What describes the custom kinds that have no CRD.
    custom: Option<Arc<Catalog>>,
    /// The API version and name of each kind that discovery is known not to list.
    pub unlisted: Vec<(Str, Str)>,
    /// Whether a kind that nothing describes is an error. Otherwise its types are deduced.
    is_closed: bool,
}

/// A CRD is read when an object first needs it: a dump may hold hundreds.
struct Crd {
    document: Value,
    /// Whether it is only known from a manifest that has not been written yet.
    is_expected: bool,
    catalog: OnceLock<Result<Arc<Catalog>, SchemaError>>,
}

/// Why a cluster has no endpoint for an object.
#[derive(Clone, Debug)]
pub(crate) enum Unserved {
    Uncovered(Uncovered),
    /// A built-in API that the server lacks.
    Absent(Box<Kind>),
    /// The kind's CRD cannot be used.
    BrokenCrd(SchemaError),
    /// The kind's CRD is among the manifests, and not in the cluster.
    NotInstalled,
    /// Discovery does not list it, and no CRD is known.
    Unlisted,
}

impl Definitions {
    /// One schema that a caller means for the object at hand, and that therefore has to describe
    /// it.
    pub fn only(catalog: Option<Arc<Catalog>>) -> Definitions {
        Definitions {
            built_in: catalog.clone(),
            custom: catalog,
            is_closed: true,
            ..Definitions::default()
        }
    }

    /// Documents that describe some of many objects.
    pub fn with_documents(
        built_in: Option<Arc<Catalog>>,
        custom: Option<Arc<Catalog>>,
    ) -> Definitions {
        Definitions {
            built_in,
            custom,
            ..Definitions::default()
        }
    }

    /// The least key of the kind that an object defines, if it is a CRD.
    pub fn defined_by(object: &Value) -> Option<ObjectKey> {
        let spec = &object["spec"];
        is_crd(object)
            .then(|| ObjectKey::first_of(spec["group"].text(), spec["names"]["kind"].text()))
    }

    /// Takes note of an object that is a CRD, in place of any earlier one of its kind.
    pub fn learn(&mut self, object: &Value) {
        let Some(key) = Definitions::defined_by(object) else {
            return;
        };
        if self
            .crds
            .get(&key)
            .is_none_or(|known| known.is_expected || known.document["spec"] != object["spec"])
        {
            self.crds.insert(key, Crd::new(object, false));
        }
    }

    /// Takes note of a manifest that is a CRD. It describes its kind unless another does, but is
    /// not installed yet.
    pub fn expect(&mut self, manifest: &Value) {
        if let Some(key) = Definitions::defined_by(manifest) {
            self.crds
                .entry(key)
                .or_insert_with(|| Crd::new(manifest, true));
        }
    }

    /// The key of the CRD of an object's kind.
    pub(super) fn key_of_crd(&self, key: &ObjectKey) -> Option<ObjectKey> {
        let crd = self.crds.get(&ObjectKey::first_of(&key.group, &key.kind))?;
        Some(ObjectKey::of(&crd.document))
    }

    pub(super) fn is_expected(&self, key: &ObjectKey) -> bool {
        self.crds
            .get(&ObjectKey::first_of(&key.group, &key.kind))
            .is_some_and(|crd| crd.is_expected)
    }

    pub fn find(&self, release: Release, api_version: &str, name: &str) -> Result<Kind, Unserved> {
        let group = group_of(api_version);
        let catalog = match self.crds.get(&ObjectKey::first_of(group, name)) {
            Some(crd) => Some(crd.catalog(release)?),
            None if release.built_in().resource(group, name).is_some() => self.built_in.as_ref(),
            // What a built-in group lacks is known anyway, and in more detail.
            None if self
                .unlisted
                .iter()
                .any(|one| one.0 == api_version && one.1 == name)
                && release.absence(api_version, name).is_none() =>
            {
                return Err(Unserved::Unlisted);
            }
            None => self.custom.as_ref(),
        };
        match Kind::find(release, catalog, api_version, name) {
            Err(Uncovered::Kind(_)) if !self.is_closed => {
                Kind::find(release, None, api_version, name)
            }
            found => found,
        }
        .map_err(Unserved::Uncovered)
    }
}

impl Crd {
    fn new(document: &Value, is_expected: bool) -> Arc<Crd> {
        Arc::new(Crd {
            document: document.clone(),
            is_expected,
            catalog: OnceLock::new(),
        })
    }

    fn catalog(&self, release: Release) -> Result<&Arc<Catalog>, Unserved> {
        let read = || {
            let mut catalog = Catalog::new(release.table());
            catalog
                .add(release.table(), &self.document)
                .map(|()| Arc::new(catalog))
        };
        let catalog = self.catalog.get_or_init(read).as_ref();
        catalog.map_err(|error| Unserved::BrokenCrd(error.clone()))
    }
}
