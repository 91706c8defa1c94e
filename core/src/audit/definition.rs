//! A new CRD against the one that it replaces: whether the server takes it, and what merges
//! differently.

use crate::cluster::{Address, Cluster, Definitions};
use crate::explain::{Code, Finding, listed};
use crate::kinds::Kind;
use crate::manifests::{InputError, InputName, Manifest, Schema};
use crate::release::Release;
use crate::schema::{Identity, Scalar, TypeRef, Version, version_schemas};
use crate::server::{Verb, Write};
use crate::value::{Location, Quoted, Str, Time, Value};

/// Each finding has a place in `new`.
pub(super) fn findings(
    release: Release,
    old: Option<&Manifest>,
    new: &Manifest,
) -> Result<Vec<(Finding, Location)>, InputError> {
    let after = Schema::of_documents(release, &[new])?;
    let mut changes = Changes::default();
    changes
        .found
        .extend(refusal(release, old, new).map(|finding| (finding, Location::default())));
    let Some(old) = old else {
        return Ok(changes.found);
    };
    let before = Schema::of_documents(release, &[old])?;
    let (before, after) = (before.catalog(), after.catalog());
    let (Some(was), Some(is)) = (before.resources.first(), after.resources.first()) else {
        return Ok(changes.found);
    };
    let (places, versions) = (
        version_schemas(&new.value),
        Location::of_keys(&["spec", "versions"]),
    );
    for version in &was.versions {
        changes.version = version.api_version.clone();
        let Some(index) = is.position(&version.api_version) else {
            let message = "the version is removed. Every apply to an object that still has an owner in it fails.";
            changes.add("", &versions, message);
            continue;
        };
        changes.endpoints(version, &is.versions[index], &versions.index(index));
        let at = places
            .get(index)
            .and_then(|(_, at)| at.clone())
            .unwrap_or_default();
        changes.types(
            before.types.get(version.root),
            after.types.get(is.versions[index].root),
            "",
            &at,
        );
    }
    Ok(changes.found)
}

/// An installed CRD has a say too: some of its members are immutable, and its stored versions must stay.
fn refusal(release: Release, old: Option<&Manifest>, new: &Manifest) -> Option<Finding> {
    let kind = Kind::find(release, None, new.value["apiVersion"].text(), new.kind()).ok()?;
    let address = Address {
        kind,
        key: new.key(),
    };
    let mut cluster = Cluster::new(release, Definitions::default(), Time::from_unix_seconds(0));
    let mut body = new.value.clone();
    let verb = match old.filter(|old| old.name == InputName::Live && old.key() == address.key) {
        Some(old) => {
            let mut installed = old.value.clone();
            installed.set_in(&["metadata", "resourceVersion"], "1");
            body.copy_in(&["metadata"], &installed);
            cluster.insert(installed);
            Verb::Update
        }
        None => {
            body.remove_in(&["metadata", "resourceVersion"]);
            Verb::Create
        }
    };
    let refusal = cluster
        .write(&address, &Write::new(verb, "audit", body))
        .result
        .err()?;
    Some(Finding::error(
        Code::InvalidDefinition,
        format!("The server refuses it: {refusal}"),
    ))
}

#[derive(Default)]
struct Changes {
    /// The version that is being compared.
    version: Str,
    found: Vec<(Finding, Location)>,
}

impl Changes {
    fn add(&mut self, path: &str, at: &Location, what: &str) {
        let gap = if path.is_empty() { "" } else { " " };
        let message = format!("In {}, {path}{gap}{what}", self.version);
        self.found.push((
            Finding::warning(Code::BreakingCrdChange, message).about(path),
            at.clone(),
        ));
    }

    fn endpoints(&mut self, old: &Version, new: &Version, at: &Location) {
        if old.served && !new.served {
            self.add(
                "",
                at,
                "nothing is served any more, so whoever still writes in that version is refused.",
            );
        }
        match (old.status, new.status) {
            (Some(false), Some(true)) => self.add(".status", at, "becomes a subresource, and a write to the object no longer sets it."),
            (Some(true), Some(false)) => self.add(".status", at, "is no longer a subresource. Writes to that are refused, and one to the object replaces it."),
            _ => {}
        }
    }

    fn types(&mut self, old: TypeRef, new: TypeRef, path: &str, at: &Location) {
        // Only the types that all schemas share refer to themselves.
        if std::ptr::eq(old.definition(), new.definition()) {
            return;
        }
        let narrows =
            old.scalar.is_some() && new.scalar != old.scalar && new.scalar != Some(Scalar::Any)
                || old.list.is_some() && new.list.is_none()
                || old.map.is_some() && new.map.is_none();
        if narrows {
            return self.add(
                path,
                at,
                "has another type. Every apply to an object with a value of the old one fails.",
            );
        }
        if let (Some(was), Some(is)) = (&old.list, &new.list) {
            let (was, is) = (
                merging(&was.identity, old.item()),
                merging(&is.identity, new.item()),
            );
            if was != is {
                self.merges(path, at, &was, &is);
            }
            self.types(
                old.item(),
                new.item(),
                &format!("{path}[*]"),
                &at.key("items"),
            );
        }
        let (Some(was), Some(is)) = (&old.map, &new.map) else {
            return;
        };
        if was.atomic != is.atomic {
            let merging = |is_atomic| if is_atomic { WHOLE } else { "key by key" };
            self.merges(path, at, merging(was.atomic), merging(is.atomic));
        }
        for field in was.fields.iter() {
            let (path, at) = (
                format!("{path}.{}", field.name),
                at.key("properties").key(&field.name),
            );
            match is.member(&field.name) {
                Some(id) => self.types(old.to(field.id), new.to(id), &path, &at),
                None => self.add(
                    &path,
                    &at,
                    "is removed. Stored objects lose it, and an apply that has it is refused.",
                ),
            }
        }
        let (path, at) = (format!("{path}.*"), at.key("additionalProperties"));
        match (was.rest, is.rest) {
            (Some(was), Some(is)) => self.types(old.to(was), new.to(is), &path, &at),
            (Some(_), None) => self.add(
                &path,
                &at,
                "is limited to the declared fields. Stored objects lose the others.",
            ),
            _ => {}
        }
    }

    fn merges(&mut self, path: &str, at: &Location, was: &str, is: &str) {
        let sequel = if is == WHOLE {
            "Everyone who owns a part then shares the whole, and an apply replaces all of it."
        } else {
            "What is stored in it then has no owner until it is applied again, and an apply that leaves \
             a part out does not remove it."
        };
        self.add(
            path,
            at,
            &format!("merged {was}, and now merges {is}. {sequel}"),
        );
    }
}

const WHOLE: &str = "as one value";

/// A key's default is part of the identity of each item that leaves the key out.
fn merging(identity: &Identity, item: TypeRef) -> String {
    let key = |name: &Str| match item.field(name).and_then(|field| field.default.as_ref()) {
        Some(default) => format!("{} (default {})", Quoted(name), Value::to_string(default)),
        None => Quoted(name).to_string(),
    };
    match identity {
        Identity::Atomic => WHOLE.into(),
        Identity::Set => "as a set".into(),
        Identity::Keys(keys) => {
            let mut keys: Vec<String> = keys.iter().map(key).collect();
            keys.sort();
            format!("by {}", listed(keys))
        }
    }
}
