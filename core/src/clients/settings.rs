//! Finds the Application or the Kustomization of a release among the inputs.

use std::collections::HashMap;

use super::deploy::{Deploy, SetupError};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::{Str, Value};

/// Its namespace is empty where that is not known.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub namespace: Str,
    pub name: Str,
}

#[derive(Default)]
pub(super) struct Settings {
    /// `None` if nothing names the release.
    pub name: Option<Name>,
    pub key: Option<ObjectKey>,
    /// That of the manifests, or else that of the dump, or else null.
    pub object: Value,
    /// As the dump has it, or null.
    pub status: Value,
    /// Whether it is among the manifests only for its settings. One that has deployed itself does
    /// so again.
    pub is_aside: bool,
}

impl Name {
    /// From `name` or `namespace/name`.
    fn parse(text: &str) -> Name {
        let (namespace, name) = text.split_once('/').unwrap_or(("", text));
        Name {
            namespace: namespace.into(),
            name: name.into(),
        }
    }

    fn fits(&self, key: &ObjectKey) -> bool {
        self.name == key.name && (self.namespace.is_empty() || self.namespace == key.namespace)
    }
}

/// `owner_of` reads the tool's mark on a live object. The marks decide what `release` leaves open.
pub(super) fn find(
    cluster: &Cluster,
    deploy: &Deploy,
    (group, kind): (&str, &str),
    owner_of: fn(&Value) -> Option<Name>,
) -> Result<Settings, SetupError> {
    let owner = |key: &ObjectKey| cluster.stored(key).and_then(owner_of);
    let wanted = deploy.release.as_deref().map(Name::parse);
    let is_wanted = |owner: &Name| {
        wanted
            .as_ref()
            .is_none_or(|wanted| wanted.name == owner.name)
    };
    let owners = deploy.manifests.iter().filter_map(|item| owner(&item.key));
    let mut owners: Vec<Name> = owners.filter(is_wanted).collect();
    owners.sort();
    owners.dedup();

    let manifests = deploy
        .manifests
        .iter()
        .filter(|item| item.key.is_of(group, kind));
    let manifests: HashMap<_, _> = manifests.map(|item| (&item.key, &item.body)).collect();
    let stored = cluster
        .list(group, kind)
        .filter(|(key, _)| !manifests.contains_key(key));
    let mut candidates: Vec<_> = stored.chain(manifests.clone()).collect();
    candidates.sort_by_key(|(key, _)| *key);
    // A release can deploy the settings of other releases.
    let is_child = |key: &ObjectKey| {
        manifests.contains_key(key) && owner(key).is_some_and(|owner| !owner.fits(key))
    };
    candidates.retain(|(key, _)| {
        wanted
            .as_ref()
            .map_or_else(|| !is_child(key), |wanted| wanted.fits(key))
    });
    if candidates.len() > 1 {
        let several = ambiguity(
            kind,
            candidates
                .iter()
                .map(|(key, _)| (&key.namespace, &key.name)),
        );
        let is_owner = |key: &ObjectKey, namespace: &Str| {
            let name = Name {
                namespace: namespace.clone(),
                name: key.name.clone(),
            };
            owners.binary_search(&name).is_ok()
        };
        candidates
            .retain(|(key, _)| is_owner(key, &key.namespace) || is_owner(key, &Str::default()));
        if candidates.len() != 1 {
            return Err(several);
        }
    }

    let Some((key, object)) = candidates.pop() else {
        let is_placed = wanted
            .as_ref()
            .is_some_and(|wanted| !wanted.namespace.is_empty());
        if owners.len() > 1 && !is_placed {
            return Err(ambiguity(
                kind,
                owners.iter().map(|owner| (&owner.namespace, &owner.name)),
            ));
        }
        let name = if is_placed {
            wanted
        } else {
            owners.pop().or(wanted)
        };
        return Ok(Settings {
            name,
            ..Settings::default()
        });
    };
    Ok(Settings {
        name: Some(Name {
            namespace: key.namespace.clone(),
            name: key.name.clone(),
        }),
        key: Some(key.clone()),
        object: object.clone(),
        status: cluster
            .stored(key)
            .map(|live| live["status"].clone())
            .unwrap_or_default(),
        is_aside: manifests.contains_key(key) && owner(key).is_none_or(|owner| !owner.fits(key)),
    })
}

fn ambiguity<'a>(kind: &str, names: impl Iterator<Item = (&'a Str, &'a Str)>) -> SetupError {
    let quoted = |(namespace, name)| {
        format!(
            "\"{}\"",
            format!("{namespace}/{name}").trim_start_matches('/')
        )
    };
    let names: Vec<_> = names.take(2).map(quoted).collect();
    let names = names.join(" and ");
    SetupError::Flags(format!(
        "The release could be more than one {kind}, such as {names}. Name it with --release."
    ))
}

impl Settings {
    /// The key of the manifest that is not to be deployed.
    pub fn aside(&self) -> Option<ObjectKey> {
        self.key.clone().filter(|_| self.is_aside)
    }

    /// A member of `spec`, or null. One of another type than `like` is an error, since it would
    /// pass for a default.
    pub fn member(&self, keys: &[&str], like: Value) -> Result<&Value, SetupError> {
        let value = self.object["spec"].get_in(keys).unwrap_or(&Value::Null);
        if value.is_null() || value.type_name() == like.type_name() {
            return Ok(value);
        }
        let message = format!(
            "Its spec.{} must be of type {}.",
            keys.join("."),
            like.type_name()
        );
        Err(SetupError::Record(
            Box::new(self.key.clone().unwrap_or_default()),
            message,
        ))
    }
}

/// What to say when the tool's own list of the release has objects that the dump lacks.
pub(super) fn unseen<'a>(
    cluster: &Cluster,
    listed: impl Iterator<Item = &'a ObjectKey>,
) -> Option<String> {
    let mut missing = listed.filter(|key| cluster.stored(key).is_none());
    let first = missing.next()?;
    let others = match missing.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    Some(format!(
        "The last deploy had {first}{others}, which neither the manifests nor the dump have. What \
         is still in the cluster may be pruned."
    ))
}
