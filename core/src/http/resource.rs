//! The resources that a cluster serves: its release's, and those of its CRDs.

use std::sync::Arc;

use super::Cluster;
use super::failure::Failure;
use crate::cluster::{Address, ObjectKey};
use crate::kinds::Kind;
use crate::release::Release;
use crate::schema::group_of;
use crate::server::Target;
use crate::value::{Str, Value};

/// One version of one kind, under its name in URLs.
#[derive(Debug)]
pub(super) struct Resource {
    pub api_version: Str,
    pub kind: Str,
    pub plural: Str,
    pub is_namespaced: bool,
    pub has_status: bool,
    pub has_scale: bool,
    pub is_builtin: bool,
    /// Its CRD. It is null for a built-in kind, and for one that is known only from its objects.
    pub definition: Value,
}

impl Resource {
    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    /// `api/v1` or `apis/apps/v1`.
    #[cfg(feature = "go-clients")]
    pub fn prefix(&self) -> String {
        let root = if self.group().is_empty() {
            "api"
        } else {
            "apis"
        };
        format!("{root}/{}", self.api_version)
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group() == group
    }

    pub fn list_kind(&self) -> String {
        let named = self.definition["spec"]["names"]["listKind"].as_str();
        named.map_or_else(|| format!("{}List", self.kind), str::to_owned)
    }

    /// Its entry among its CRD's versions.
    pub fn defined_version(&self) -> &Value {
        let mut versions = self.definition["spec"]["versions"].items().iter();
        let own = versions.find(|version| version["name"].text() == self.version());
        own.unwrap_or(&Value::Null)
    }

    pub fn key(&self, namespace: &str, name: &str) -> ObjectKey {
        ObjectKey {
            name: name.into(),
            namespace: namespace.into(),
            ..ObjectKey::first_of(self.group(), &self.kind)
        }
    }

    pub fn target(&self, name: &str) -> Target {
        Target {
            group: self.group().into(),
            kind: self.plural.to_string(),
            name: name.into(),
        }
    }

    /// The resource of a kind that no CRD defines.
    pub fn of_kind(kind: &Kind, is_namespaced: bool) -> Resource {
        Resource {
            api_version: kind.api_version.clone(),
            kind: kind.name.clone(),
            plural: kind.plural().into(),
            is_namespaced,
            has_status: kind.version().status.unwrap_or(true),
            has_scale: kind.version().scale.is_some(),
            is_builtin: kind.is_builtin(),
            definition: Value::Null,
        }
    }
}

pub(super) struct Resources(pub Vec<Arc<Resource>>);

impl Resources {
    pub fn built_in(release: Release) -> Resources {
        let kinds = release
            .served()
            .filter_map(|api| Kind::find(release, None, api.api_version, api.kind).ok());
        let of = |kind: Kind| Resource::of_kind(&kind, kind.resource().namespaced == Some(true));
        Resources(kinds.map(of).map(Arc::new).collect())
    }

    pub fn at(&self, api_version: &str, plural: &str) -> Option<&Arc<Resource>> {
        let is_it = |one: &&Arc<Resource>| one.plural == plural && one.api_version == api_version;
        self.0.iter().find(is_it)
    }

    /// The resource of an object's kind, in the object's own version if that is served.
    pub fn of(&self, object: &Value) -> Option<&Arc<Resource>> {
        let (api_version, kind) = (object["apiVersion"].text(), object["kind"].text());
        let all = || {
            self.0
                .iter()
                .filter(|one| one.is(group_of(api_version), kind))
        };
        all()
            .find(|one| one.api_version == api_version)
            .or_else(|| all().next())
    }

    /// Stops serving a custom kind.
    pub fn remove(&mut self, kind: &ObjectKey) {
        self.0.retain(|one| !one.is(&kind.group, &kind.kind));
    }

    /// Serves each version that a CRD serves.
    pub fn define(&mut self, crd: &Value) {
        let (spec, names) = (&crd["spec"], &crd["spec"]["names"]);
        let versions = spec["versions"].items().iter();
        for version in versions.filter(|version| version["served"].is_true()) {
            self.0.push(Arc::new(Resource {
                api_version: format!("{}/{}", spec["group"].text(), version["name"].text()).into(),
                kind: names["kind"].text().into(),
                plural: names["plural"].text().into(),
                is_namespaced: spec["scope"].text() == "Namespaced",
                has_status: !version["subresources"]["status"].is_null(),
                has_scale: !version["subresources"]["scale"].is_null(),
                is_builtin: false,
                definition: crd.clone(),
            }));
        }
    }
}

impl Cluster {
    pub(super) fn address(&self, resource: &Resource, key: &ObjectKey) -> Result<Address, Failure> {
        self.store.address(key, &resource.api_version).map_err(|_| {
            let message = format!("fieldlens cannot use the definition of {}", resource.kind);
            Failure::new(500, "InternalError", message)
        })
    }
}
