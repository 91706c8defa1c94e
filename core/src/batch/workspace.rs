//! A dump as a cluster, with the way back from each of its objects and schemas to the text that it
//! came from.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::clients::Client;
use crate::cluster::{Cluster, Definitions, ObjectKey, Unserved};
use crate::kinds::Kind;
use crate::manifests::{ErrorCode, File, InputError, InputName, Manifest, Manifests, Schema};
use crate::release::{Approximation, Release};
use crate::request::{Kubernetes, Parsed, Resolved, WriteOptions, unserved};
use crate::schema::{Origin, is_crd, is_openapi_document, is_schema};
use crate::value::{Str, Time};

pub(crate) struct Workspace {
    pub cluster: Cluster,
    kubernetes: Kubernetes,
    pub approximations: Vec<Approximation>,
    dump: HashMap<ObjectKey, Manifest>,
    /// The key of each live object by its name, for a `Scale`, which does not say of which kind
    /// its parent is.
    by_name: HashMap<Str, Vec<ObjectKey>>,
    /// By the least key of the kind that each defines.
    crds: HashMap<ObjectKey, Manifest>,
    /// The schema of each CRD that has been asked for, since it remembers its fixes.
    of_crds: RefCell<Vec<Schema>>,
    for_built_in: Option<Schema>,
    for_custom: Option<Schema>,
}

/// The objects of some files, of which there must be one. An empty input most often means that the
/// command before the pipe has failed, so it must not pass for success.
pub(crate) fn read_some(files: &[File], name: InputName) -> Result<Manifests, InputError> {
    let manifests = Manifests::read(files, name)?;
    if manifests.is_empty() {
        let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
        let place = if names.is_empty() {
            "the input".into()
        } else {
            names.join(" or ")
        };
        return Err(InputError::new(
            ErrorCode::EmptyInput,
            name,
            format!("There is no object in {place}."),
        ));
    }
    Ok(manifests)
}

/// The schemas among some objects. If there are none, the error says what the first is instead.
pub(super) fn schemas_among(
    release: Release,
    objects: &[Manifest],
) -> Result<Vec<&Manifest>, InputError> {
    let schemas: Vec<&Manifest> = objects
        .iter()
        .filter(|object| is_schema(&object.value))
        .collect();
    match objects.first() {
        Some(first) if schemas.is_empty() => {
            Schema::of_documents(release, &[first]).map(|_| schemas)
        }
        _ => Ok(schemas),
    }
}

impl Workspace {
    /// A cluster with no objects, which knows the schemas in `files`. Their CRDs are returned, to
    /// be defined in turn.
    pub fn new(
        kubernetes: &Kubernetes,
        now: Time,
        files: &[File],
    ) -> Result<(Workspace, Manifests), InputError> {
        let (release, approximations) = kubernetes.configure()?;
        let given = if files.is_empty() {
            Manifests::default()
        } else {
            read_some(files, InputName::Schema)?
        };
        let mut documents = schemas_among(release, &given)?;
        documents.retain(|document| !is_crd(&document.value));
        let load = |documents: &[&Manifest]| {
            (!documents.is_empty())
                .then(|| Schema::of_documents(release, documents))
                .transpose()
        };
        let for_custom = load(&documents)?;
        // A schema that names no kind fits any, and is surely not meant for the Deployments of the
        // same chart.
        let count = documents.len();
        documents.retain(|document| is_openapi_document(&document.value));
        let for_built_in = if documents.len() == count {
            for_custom.clone()
        } else {
            load(&documents)?
        };

        let catalog = |schema: &Option<Schema>| schema.as_ref().map(Schema::catalog).cloned();
        let cluster = Cluster::new(
            release,
            Definitions::with_documents(catalog(&for_built_in), catalog(&for_custom)),
            now,
        );
        let (dump, by_name, crds) = Default::default();
        Ok((
            Workspace {
                cluster,
                kubernetes: kubernetes.clone(),
                approximations,
                dump,
                by_name,
                crds,
                of_crds: RefCell::default(),
                for_built_in,
                for_custom,
            },
            given,
        ))
    }

    /// Serves the CRDs among some objects, each in place of any earlier one of its kind.
    pub fn define(&mut self, objects: &[Manifest]) {
        for object in objects {
            if let Some(key) = Definitions::defined_by(&object.value) {
                self.cluster.definitions.learn(&object.value);
                self.crds.insert(key, object.clone());
            }
        }
    }

    /// Learns what the CRDs among some manifests describe. They are served once they have been
    /// written.
    pub fn expect(&mut self, manifests: &[Manifest]) {
        for manifest in manifests {
            if let Some(key) = Definitions::defined_by(&manifest.value) {
                self.cluster.definitions.expect(&manifest.value);
                self.crds.entry(key).or_insert_with(|| manifest.clone());
            }
        }
    }

    /// Puts each live object that was written by hand, and lacks its namespace, into that of its
    /// manifest or else into `namespace`, so that a client finds it there.
    pub fn place_in(&mut self, namespace: &str, manifests: &[Manifest]) {
        let named = manifests
            .iter()
            .map(Manifest::key)
            .filter(|key| !key.namespace.is_empty());
        let named: HashMap<ObjectKey, Str> = named
            .map(|key| (key.in_namespace(""), key.namespace))
            .collect();
        let unplaced: BTreeSet<ObjectKey> = self
            .dump
            .keys()
            .filter(|key| key.namespace.is_empty())
            .cloned()
            .collect();
        for key in unplaced {
            let Some(mut live) = self.dump.get(&key).cloned() else {
                continue;
            };
            let placed = self
                .cluster
                .key_of(&live.value, named.get(&key).map_or(namespace, Str::as_str));
            if placed != key && !self.dump.contains_key(&placed) {
                live.value
                    .set_in(&["metadata", "namespace"], placed.namespace.clone());
                self.cluster.forget(&key);
                self.cluster.insert(live.value.clone());
                self.dump.remove(&key);
                self.dump.insert(placed, live);
            }
        }
    }

    /// The object at a key as the dump has it.
    pub fn given(&self, key: &ObjectKey) -> Option<&Manifest> {
        self.dump.get(key)
    }

    pub fn load(&mut self, dump: &[Manifest]) -> Result<(), InputError> {
        for live in dump {
            live.check_whole()?;
            let key = live.key();
            // Left in, it would match nothing, and its manifest would pass for a new object.
            if live.value["apiVersion"].text().is_empty()
                || key.kind.is_empty()
                || key.name.is_empty()
            {
                let message =
                    "A live object needs `apiVersion`, `kind` and `metadata.name`, each a string.";
                return Err(live.error(ErrorCode::MissingIdentity, &[], message));
            }
            match self.dump.insert(key.clone(), live.clone()) {
                Some(earlier) if earlier.value != live.value => return Err(twice(live, &earlier)),
                Some(_) => continue,
                None => self.by_name.entry(key.name.clone()).or_default().push(key),
            }
            self.cluster.insert(live.value.clone());
        }
        Ok(())
    }

    /// The live objects that a manifest may mean, whatever their namespace.
    fn namesakes<'a>(&'a self, meant: &'a ObjectKey) -> impl Iterator<Item = &'a ObjectKey> {
        let named = self.by_name.get(&meant.name).into_iter().flatten();
        let is_scalable = |key: &ObjectKey| {
            self.dump
                .get(key)
                .is_some_and(|live| !live.value["spec"]["replicas"].is_null())
        };
        let only_scalable = meant.is_scale() && named.clone().any(is_scalable);
        named.filter(move |key| match meant.is_scale() {
            true => !only_scalable || is_scalable(key),
            false => key.is_of(&meant.group, &meant.kind),
        })
    }

    /// The namespace of the manifests that name none. A client would take it from its context,
    /// which is not known here, so the dump has to leave no doubt.
    pub fn implied_namespace(&self, manifests: &[Manifest]) -> Result<String, InputError> {
        let unplaced: BTreeSet<ObjectKey> = manifests
            .iter()
            .map(Manifest::key)
            .filter(|key| key.namespace.is_empty())
            .collect();
        let of_twins = namespaces(unplaced.iter().flat_map(|key| self.namesakes(key)));
        let of_dump =
            Some(namespaces(self.dump.keys())).filter(|all| all.len() == 1 && of_twins.is_empty());
        match of_dump.unwrap_or(of_twins)[..] {
            [] => Ok("default".into()),
            [only] => Ok(only.into()),
            [first, second, ..] => {
                let message = format!(
                    "Some objects name no namespace, and match live ones in both \"{first}\" and \
                     \"{second}\". Choose with --namespace."
                );
                Err(InputError::new(
                    ErrorCode::SeveralObjects,
                    InputName::Request,
                    message,
                ))
            }
        }
    }

    /// The key of the object that a manifest is for, if the cluster has it. One with no namespace
    /// is cluster-scoped or was written by hand, and is meant whichever namespace the manifest
    /// has.
    fn twin(&self, manifest: &Manifest, namespace: &str) -> Result<Option<ObjectKey>, InputError> {
        let key = manifest.key();
        let meant = if key.namespace.is_empty() {
            key.in_namespace(namespace)
        } else {
            key
        };
        if !meant.is_scale() {
            let unscoped = meant.in_namespace("");
            return Ok([meant, unscoped]
                .into_iter()
                .find(|key| self.cluster.stored(key).is_some()));
        }
        match self
            .namesakes(&meant)
            .filter(|key| key.shares_namespace(&meant))
            .collect::<Vec<_>>()[..]
        {
            [] => Ok(None),
            [parent] => Ok(Some(parent.clone())),
            [first, second, ..] => {
                let message = format!(
                    "This Scale could be for {first} or {second}. Keep one of them in the dump."
                );
                Err(manifest.error(ErrorCode::SeveralObjects, &[], message))
            }
        }
    }

    /// The object at a key as it is now, with its text as long as nothing has written to it.
    pub fn live(&self, key: &ObjectKey) -> Option<Manifest> {
        let stored = self.cluster.stored(key)?;
        Some(match self.dump.get(key) {
            Some(given) if given.value.is_same(stored) => given.clone(),
            Some(given) => given.with_value(stored.clone()),
            None => Manifest::of_value(stored.clone(), InputName::Live),
        })
    }

    pub fn kind(&self, object: &Manifest) -> Result<Kind, InputError> {
        let (release, key) = (self.cluster.release, object.key());
        let found =
            self.cluster
                .definitions
                .find(release, object.value["apiVersion"].text(), &key.kind);
        found.map_err(|why| {
            match (
                &why,
                self.crds.get(&ObjectKey::first_of(&key.group, &key.kind)),
            ) {
                (Unserved::BrokenCrd(error), Some(crd)) => Schema::error(crd, error),
                _ => unserved(release, object, &why),
            }
        })
    }

    /// The documents that describe a kind, which findings point into and fixes edit.
    pub fn schema(&self, kind: &Kind) -> Option<Schema> {
        match kind.resource().origin {
            Origin::Deduced => None,
            Origin::Crd => {
                let crd = self
                    .crds
                    .get(&ObjectKey::first_of(kind.group(), &kind.name));
                let is_it = |schema: &&Schema| {
                    let document = schema.documents().first().map(|(_, own)| &own.value);
                    Arc::ptr_eq(schema.catalog(), kind.catalog())
                        && document == crd.map(|crd| &crd.value)
                };
                let mut known = self.of_crds.borrow_mut();
                if let Some(schema) = known.iter().find(is_it) {
                    return Some(schema.clone());
                }
                let catalog = kind.catalog().clone();
                known.push(Schema::of_catalog(kind.release, catalog, crd.as_slice()));
                known.last().cloned()
            }
            _ if kind.is_builtin() => self.for_built_in.clone(),
            _ => self.for_custom.clone(),
        }
    }

    /// A request to send `manifest` to `live`, whose namespace is in the options.
    pub fn request(
        &self,
        client: Client,
        options: &WriteOptions,
        manifest: &Manifest,
        live: Option<Manifest>,
    ) -> Result<Resolved, InputError> {
        let typed = live
            .as_ref()
            .filter(|_| manifest.key().is_scale())
            .unwrap_or(manifest);
        // An object that does not say what it is gets a better error further on.
        let has_type = !typed.kind().is_empty() && !typed.value["apiVersion"].text().is_empty();
        let kind = (has_type && !typed.key().is_scale())
            .then(|| self.kind(typed))
            .transpose()?;
        let mut parsed = Parsed::new(
            client,
            kind.and_then(|kind| self.schema(&kind)),
            options.clone(),
        );
        parsed.kubernetes = self.kubernetes.clone();
        parsed.options.now = Some(self.cluster.now);
        (parsed.lives, parsed.bodies) = (Vec::from_iter(live), vec![manifest.clone()]);
        parsed.resolve()
    }

    /// A request to send `manifest` to its twin, which the cluster has from now on where and as the
    /// request expects it.
    pub fn resolve(
        &mut self,
        client: Client,
        options: &WriteOptions,
        manifest: &Manifest,
    ) -> Result<Resolved, InputError> {
        let twin = self.twin(manifest, options.namespace.as_deref().unwrap_or_default())?;
        let resolved = self.request(
            client,
            options,
            manifest,
            twin.as_ref().and_then(|key| self.live(key)),
        )?;
        if let Some((twin, stored)) = twin.zip(resolved.stored.clone()) {
            self.cluster.forget(&twin);
            self.cluster.insert_as_read(&resolved.address, stored);
        }
        Ok(resolved)
    }
}

fn namespaces<'a>(keys: impl Iterator<Item = &'a ObjectKey>) -> Vec<&'a str> {
    let all: BTreeSet<&str> = keys
        .map(|key| key.namespace.as_str())
        .filter(|name| !name.is_empty())
        .collect();
    all.into_iter().collect()
}

fn twice(live: &Manifest, earlier: &Manifest) -> InputError {
    let place = earlier.origin.as_ref().map(|origin| match origin.start {
        Some(start) => format!(
            " The other is at {}:{}:{}.",
            origin.file, start.line, start.column
        ),
        None => format!(" The other is in {}.", origin.file),
    });
    let message = format!(
        "The live objects have {} twice, and differently.{} Keep one.",
        live.key(),
        place.unwrap_or_default()
    );
    live.error(ErrorCode::SeveralObjects, &[], message)
}
