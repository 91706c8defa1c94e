//! The objects that a cluster starts with. One that was written by hand gets what a server would
//! have given it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::collector::Graph;
use super::history::History;
use super::resource::{Resource, Resources};
use super::storage::{Journal, RESOURCE_VERSION, Window, shown};
use super::{Cluster, ClusterOptions};
use crate::batch::Workspace;
use crate::cluster::{Address, Cluster as Store, Definitions, ObjectKey};
use crate::manifests::{ErrorCode, File, InputError, InputName, Manifest, Manifests};
use crate::request::Kubernetes;
use crate::schema::{Origin, is_crd};
use crate::server::uid_from;
use crate::value::{Str, Time, Value};

const SYSTEM_NAMESPACES: [&str; 4] = ["default", "kube-node-lease", "kube-public", "kube-system"];

/// `None` for one that no etcd can have given, and after which there might be no room to count.
fn revision_of(object: &Value) -> Option<u64> {
    let revision = object["metadata"]["resourceVersion"].text().parse().ok();
    revision.filter(|revision| (1..1 << 62).contains(revision))
}

impl Cluster {
    /// The same as [`Cluster::new`], with `files` in place of the options' objects.
    #[doc(hidden)]
    pub fn of_files(
        options: &ClusterOptions,
        files: &[File],
        now: Time,
    ) -> Result<Cluster, InputError> {
        let kubernetes = Kubernetes::from("latest").overridden(options.kubernetes.clone());
        let dump = Manifests::read(files, InputName::Live)?;
        // It refuses an object that has no identity, or that is there twice and differently.
        let (mut workspace, _) = Workspace::new(&kubernetes, now, &[])?;
        workspace.load(&dump)?;
        workspace.define(&dump);
        let release = workspace.cluster.release;
        let newest = dump.iter().filter_map(|one| revision_of(&one.value)).max();
        let mut cluster = Cluster {
            store: Store::new(release, Definitions::default(), now),
            kubernetes,
            approximations: workspace.approximations.clone(),
            resources: Resources::built_in(release),
            journal: Journal {
                changes: Window::after(newest.unwrap_or(0)),
                stored_bytes: 0,
            },
            history: History {
                entries: Window::after(0),
                start: 0,
            },
            pools: Default::default(),
            graph: options.garbage_collection.then(Graph::default),
            pending: BTreeSet::new(),
            watches: Arc::default(),
            // So that a dump of an earlier cluster shares no uid with what this one makes.
            nonce: newest.unwrap_or(0) << 1,
        };
        dump.iter().for_each(|one| cluster.pools.learn(&one.value));
        let (crds, others): (Vec<_>, Vec<_>) = dump.iter().partition(|one| is_crd(&one.value));
        for manifest in crds.into_iter().chain(others) {
            if let Err(error) = workspace.kind(manifest)
                && error.input == InputName::Schema
            {
                return Err(error);
            }
            cluster.load(manifest)?;
        }
        let used = cluster
            .store
            .objects()
            .map(|(key, _)| key.namespace.to_string());
        let namespaces: BTreeSet<String> =
            used.chain(SYSTEM_NAMESPACES.map(String::from)).collect();
        for name in namespaces.into_iter().filter(|name| !name.is_empty()) {
            let mut namespace =
                Value::map([("apiVersion", "v1".into()), ("kind", "Namespace".into())]);
            namespace.set_in(&["metadata", "name"], name);
            cluster.load(&Manifest::of_value(namespace, InputName::Live))?;
        }
        cluster.trust_unseen_owners();
        cluster.history.start = cluster.revision();
        Ok(cluster)
    }

    fn load(&mut self, manifest: &Manifest) -> Result<(), InputError> {
        let mut object = manifest.value.clone();
        self.serve_undefined(&object);
        let mut key = ObjectKey::of(&object);
        let Some(resource) = self.resources.of(&object).cloned() else {
            // No URL leads to it, as for the metrics that a dump may hold.
            self.store.insert(object);
            return Ok(());
        };
        if !resource.is_namespaced {
            key.namespace = Str::default();
            object.remove_in(&["metadata", "namespace"]);
        } else if key.namespace.is_empty() {
            key.namespace = "default".into();
            object.set_in(&["metadata", "namespace"], "default");
        }
        if self.store.stored(&key).is_some() {
            return Ok(());
        }
        let unusable = |failure: super::failure::Failure| {
            // The decoder's words may quote a value.
            let why = if key.is_of("", "Secret") {
                "a field has the wrong type"
            } else {
                &failure.0.message
            };
            let message = format!("No server can hold this {key}: {why}.");
            manifest.error(ErrorCode::InvalidLiveObject, &[], message)
        };
        let address = self.address(&resource, &key).map_err(unusable)?;
        let read = address.kind.codec().stored(&object, &mut Vec::new());
        object =
            read.map_err(|error| unusable(crate::server::Refusal::Unreadable(error).into()))?;
        if object["metadata"]["uid"].text().is_empty() {
            object = self.as_created(&address, &object);
            if key.is_of("", "Service") {
                let known = manifest.value.clone();
                self.pools
                    .allocate(&address.kind, &mut object, &known, false)
                    .map_err(unusable)?;
            }
        }
        if object["metadata"]["creationTimestamp"].is_null() {
            object.set_in(
                &["metadata", "creationTimestamp"],
                self.store.now.to_string(),
            );
        }
        if revision_of(&object).is_none() {
            self.journal.changes.forgotten += 1;
            object.set_in(&RESOURCE_VERSION, self.revision().to_string());
        }
        if is_crd(&object) {
            object.set("status", self.crd_status(&object));
            self.serve_crd(&object);
        }
        let object = shown(&address.kind, &address.kind.codec().shown(object)).map_err(unusable)?;
        self.index(&key, None, Some(&object));
        self.place(&address, object);
        Ok(())
    }

    /// A dump may lack a CRD. Its kind is then served with deduced types, as in a rehearsal.
    fn serve_undefined(&mut self, object: &Value) {
        if self.resources.of(object).is_none()
            && let Ok(Address { kind, key }) = self
                .store
                .address(&ObjectKey::of(object), object["apiVersion"].text())
            && kind.resource().origin == Origin::Deduced
            && key.group.contains('.')
        {
            let resource = Resource::of_kind(&kind, !key.namespace.is_empty());
            self.resources.0.push(Arc::new(resource));
        }
    }

    /// A create would reset the status and the generation, which a test may well have set.
    fn as_created(&mut self, address: &Address, given: &Value) -> Value {
        let mut object = given.clone();
        object.set_in(&["metadata", "uid"], uid_from(self.random()));
        let (kind, now) = (&address.kind, self.store.now);
        kind.strategy().prepare_for_create(&mut object, given, now);
        let is_given = |value: &&Value| !value.is_null() && **value != Value::empty_map();
        for keys in [&["status"][..], &["metadata", "generation"]] {
            if given.get_in(keys).filter(is_given).is_some() {
                object.copy_in(keys, given);
            }
        }
        let read = kind.codec().stored(&object, &mut Vec::new());
        read.unwrap_or(object)
    }
}
