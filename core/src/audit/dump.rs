//! An audit's inputs: the live objects, their manifests, and the CRDs that are about to change.

use std::collections::HashMap;

use crate::batch::{Workspace, read_some};
use crate::cluster::{Definitions, ObjectKey};
use crate::kinds::Kind;
use crate::manifests::{InputError, InputName, Manifest, Manifests};
use crate::rehearsal::Files;
use crate::request::Kubernetes;
use crate::value::Time;

pub(super) struct Dump {
    pub workspace: Workspace,
    /// Each once, in the order of the input.
    pub objects: Vec<Manifest>,
    /// Later copies of an object that differ from the first.
    pub copies: Vec<Manifest>,
    /// The CRDs that were given and are not the dump's, in the order of the input.
    pub new_crds: Vec<Manifest>,
    /// The first and the last definition of each custom kind, by its least key.
    old_crds: HashMap<ObjectKey, Manifest>,
    crds: HashMap<ObjectKey, Manifest>,
    configs: HashMap<ObjectKey, Manifest>,
}

impl Dump {
    pub fn read(
        files: &Files,
        server: &Kubernetes,
        namespace: Option<&str>,
    ) -> Result<Dump, InputError> {
        let live = read_some(&files.live, InputName::Live)?;
        let manifests = match files.manifests[..] {
            [] => Manifests::default(),
            _ => read_some(&files.manifests, InputName::Config)?,
        };
        let (workspace, given) = Workspace::new(server, Time::from_unix_seconds(0), &files.schema)?;
        let mut dump = Dump {
            workspace,
            objects: Vec::new(),
            copies: Vec::new(),
            new_crds: Vec::new(),
            old_crds: HashMap::new(),
            crds: HashMap::new(),
            configs: HashMap::new(),
        };
        for object in live.iter() {
            match dump.workspace.given(&object.key()) {
                Some(first) if first.value == object.value => {}
                Some(_) => dump.copies.push(object.clone()),
                None => {
                    dump.workspace.load(std::slice::from_ref(object))?;
                    dump.objects.push(object.clone());
                    dump.define(object);
                }
            }
        }
        for object in given.iter().chain(manifests.iter()) {
            dump.define(object);
        }
        for object in given.iter().chain(manifests.iter()) {
            let key = Definitions::defined_by(&object.value);
            let last = key.and_then(|key| dump.crds.get(&key));
            if last.is_some_and(|last| {
                last.name != InputName::Live && last.value.is_same(&object.value)
            }) {
                dump.new_crds.push(object.clone());
            }
        }
        let namespace = match namespace {
            Some(given) => given.to_owned(),
            None => dump.workspace.implied_namespace(&manifests)?,
        };
        for manifest in manifests.iter() {
            let key = dump.workspace.cluster.key_of(&manifest.value, &namespace);
            dump.configs.insert(key, manifest.clone());
        }
        Ok(dump)
    }

    fn define(&mut self, object: &Manifest) {
        let Some(key) = Definitions::defined_by(&object.value) else {
            return;
        };
        self.workspace.define(std::slice::from_ref(object));
        if let Some(earlier) = self.crds.insert(key.clone(), object.clone()) {
            self.old_crds.entry(key).or_insert(earlier);
        }
    }

    /// Takes each given CRD that replaces none for the cluster's own.
    pub fn install_missing_crds(&mut self) {
        for new in std::mem::take(&mut self.new_crds) {
            let installed = Definitions::defined_by(&new.value)
                .filter(|_| self.old_crd(&new).is_none())
                .and_then(|key| self.crds.get_mut(&key));
            match installed {
                Some(crd) => crd.name = InputName::Live,
                None => self.new_crds.push(new),
            }
        }
    }

    pub fn config(&self, key: &ObjectKey) -> Option<&Manifest> {
        let unplaced = || self.configs.get(&key.in_namespace(""));
        self.configs.get(key).or_else(unplaced)
    }

    /// The definition that `new` replaces.
    pub fn old_crd(&self, new: &Manifest) -> Option<&Manifest> {
        self.old_crds.get(&Definitions::defined_by(&new.value)?)
    }

    fn crd(&self, key: &ObjectKey) -> Option<&Manifest> {
        self.crds.get(&ObjectKey::first_of(&key.group, &key.kind))
    }

    /// Whether an object's CRD comes from the caller, and not from the cluster.
    pub fn has_new_crd(&self, key: &ObjectKey) -> bool {
        self.crd(key).is_some_and(|crd| crd.name != InputName::Live)
    }

    /// An object's kind. If its CRD no longer serves its version, it is read in another.
    pub fn kind(&self, object: &Manifest) -> Result<Kind, InputError> {
        self.workspace.kind(object).or_else(|error| {
            let (cluster, key) = (&self.workspace.cluster, object.key());
            let mut found = Err(error);
            let versions = self
                .crd(&key)
                .map(|crd| crd.value["spec"]["versions"].items());
            for version in versions.unwrap_or_default() {
                let name = format!("{}/{}", key.group, version["name"].text());
                if let Ok(kind) = cluster.definitions.find(cluster.release, &name, &key.kind)
                    && (found.is_err() || version["storage"].is_true())
                {
                    found = Ok(kind);
                }
            }
            found
        })
    }
}
