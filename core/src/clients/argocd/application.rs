//! What an Application tells Argo CD, and what has to be assumed without one.

use std::collections::HashSet;
use std::sync::Arc;

use super::annotations::{Role, SYNC_OPTIONS, role, wave};
use super::ignore::IgnoreRule;
use super::tracking::TrackingId;
use super::{ArgoCd, MIGRATION_MANAGER, RESPECT_IGNORE_DIFFERENCES, SERVER_SIDE};
use crate::clients::CLIENT_SIDE_APPLY;
use crate::clients::deploy::{Deploy, Deployer, Flags, Item, SetupError};
use crate::clients::settings::{self, Name, Settings};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::{Str, Value};

/// The name of an application that nothing names.
const NAMELESS: &str = "app";

pub(in crate::clients) fn load(
    cluster: &Cluster,
    deploy: &mut Deploy,
) -> Result<Arc<dyn Deployer>, SetupError> {
    let settings = settings::find(cluster, deploy, ("argoproj.io", "Application"), owner_of)?;
    deploy.release = settings.name.as_ref().map(|owner| owner.name.clone());
    let instance = instance_name(cluster, &settings);
    let options = settings.member(&["syncPolicy", "syncOptions"], Value::list([]))?;
    let options: Vec<Str> = options
        .items()
        .iter()
        .map(|option| option.text().into())
        .collect();
    let has = |option: &str| options.iter().any(|own| *own == option);

    let asked = deploy.flags;
    let is_automated = settings.member(&["syncPolicy", "automated", "enabled"], true.into())?
        != &Value::from(false);
    let prunes = is_automated
        && settings
            .member(&["syncPolicy", "automated", "prune"], true.into())?
            .is_true();
    deploy.flags.prune = asked.prune.or(Some(prunes));
    deploy.flags.server_side = asked.server_side.or(Some(has(SERVER_SIDE)));
    deploy.flags.replace = asked.replace.or(Some(has("Replace=true")));
    check(asked, deploy.flags.server_side == Some(true))?;
    place(cluster, &settings, deploy)?;

    let mut unknowns = unknowns(cluster, &settings, deploy, &instance);
    if has("ApplyOutOfSyncOnly=true") {
        let message = "Argo CD's diff is not modelled, so every object is applied here, while \
                       ApplyOutOfSyncOnly=true passes over those that it finds in sync.";
        unknowns.push(message.into());
    }
    let mut unread = Vec::new();
    let rules = settings
        .member(&["ignoreDifferences"], Value::list([]))?
        .items()
        .iter();
    let rules = rules.filter(|_| has(RESPECT_IGNORE_DIFFERENCES));
    let ignore = rules
        .map(|rule| IgnoreRule::read(rule, &mut unread))
        .collect();
    unknowns.extend(unread.iter().map(|query| {
        format!(
            "What the jq expression `{query}` ignores cannot be known, so its fields are written \
             as if it were not there."
        )
    }));

    let migrated = match settings.object["metadata"]["annotations"][MIGRATION_MANAGER].text() {
        "" => CLIENT_SIDE_APPLY,
        manager => manager,
    };
    let creates_namespace = has("CreateNamespace=true");
    Ok(Arc::new(ArgoCd {
        instance,
        migrated: (!has("ClientSideApplyMigration=false")).then(|| migrated.into()),
        namespace: creates_namespace
            .then(|| namespace(cluster, &settings, deploy, &mut unknowns))
            .flatten(),
        options,
        ignore,
        aside: settings.aside(),
        settings: settings.key,
        unknowns,
    }))
}

fn owner_of(live: &Value) -> Option<Name> {
    let instance = TrackingId::of(live)?.application;
    let (namespace, name) = instance.split_once('_').unwrap_or(("", instance));
    Some(Name {
        namespace: namespace.into(),
        name: name.into(),
    })
}

/// An application outside Argo CD's own namespace is tracked as `namespace_name`.
fn instance_name(cluster: &Cluster, settings: &Settings) -> Str {
    let Some(owner @ Name { namespace, name }) = &settings.name else {
        return NAMELESS.into();
    };
    let is_outside = match settings.status["controllerNamespace"].as_str() {
        Some(controller) => *namespace != controller,
        None => cluster
            .objects()
            .any(|(_, live)| owner_of(live).as_ref() == Some(owner)),
    };
    if is_outside && !namespace.is_empty() {
        format!("{namespace}_{name}").into()
    } else {
        name.clone()
    }
}

fn check(asked: Flags, is_server_side: bool) -> Result<(), SetupError> {
    let message = match asked {
        Flags {
            take_ownership: Some(true),
            ..
        } => "Taking ownership is an option of Helm's. Argo CD writes to any object.",
        Flags {
            replace: Some(true),
            server_side: Some(true),
            ..
        } => "Replace=true sends no apply, so it does not go with server-side apply.",
        Flags {
            force_conflicts: Some(false),
            ..
        } if is_server_side => "Argo CD always forces a server-side apply.",
        Flags {
            force_conflicts: Some(true),
            ..
        } if !is_server_side => {
            "Only a server-side apply can be forced, and Argo CD then always forces it."
        }
        _ => return Ok(()),
    };
    Err(SetupError::Flags(message.into()))
}

/// The namespace of the rehearsal, if it has one, takes the place of `spec.destination.namespace`.
fn place(cluster: &Cluster, settings: &Settings, deploy: &mut Deploy) -> Result<(), SetupError> {
    let destination = settings
        .member(&["destination", "namespace"], "".into())?
        .text();
    if !destination.is_empty() && !deploy.is_namespace_given {
        deploy.namespace = destination.into();
        deploy.is_namespace_given = true;
        let items = deploy
            .manifests
            .iter_mut()
            .chain(deploy.previous.iter_mut().flatten());
        for item in items.filter(|item| settings.key.as_ref() != Some(&item.key)) {
            item.key = cluster.key_of(&item.body, destination);
        }
    }
    Ok(())
}

fn unknowns(
    cluster: &Cluster,
    settings: &Settings,
    deploy: &Deploy,
    instance: &str,
) -> Vec<String> {
    let mut unknowns = Vec::new();
    if settings.key.is_none() {
        unknowns.push(format!(
            "No Application is among the inputs, so it is taken to be \"{instance}\", with no \
             sync options or ignored differences but those that the rehearsal is told of. Add it \
             to the dump."
        ));
    }
    let current: HashSet<_> = deploy.manifests.iter().map(|item| &item.key).collect();
    let listed = settings.status["resources"].items().iter().map(|entry| {
        let [group, kind, namespace, name] =
            ["group", "kind", "namespace", "name"].map(|key| entry[key].text().into());
        ObjectKey {
            group,
            kind,
            name,
            namespace,
        }
    });
    let stale: Vec<_> = listed.filter(|key| !current.contains(key)).collect();
    unknowns.extend(settings::unseen(cluster, stale.iter()));

    let waves: HashSet<_> = deploy
        .manifests
        .iter()
        .map(|item| wave(&item.body))
        .collect();
    let is_hook =
        |item: &Item| matches!(role(&item.body), Role::Hook(phases) if !phases.is_empty());
    if waves.len() > 1 || deploy.manifests.iter().any(is_hook) {
        let message = "Argo CD waits for each hook to succeed and for each wave to become \
                       healthy. Whether they do cannot be known, and they are taken to.";
        unknowns.push(message.into());
    }
    if deploy
        .manifests
        .iter()
        .any(|item| is_hook(item) && item.key.name.is_empty())
    {
        unknowns.push(
            "The name of a hook with `generateName` has the commit in it, for which zeros stand \
             here."
                .into(),
        );
    }
    unknowns
}

/// The Namespace that `CreateNamespace=true` writes: one that is missing, or one whose metadata is
/// managed.
fn namespace(
    cluster: &Cluster,
    settings: &Settings,
    deploy: &Deploy,
    unknowns: &mut Vec<String>,
) -> Option<Item> {
    let key = ObjectKey::of_namespace(&deploy.namespace);
    let managed = &settings.object["spec"]["syncPolicy"]["managedNamespaceMetadata"];
    let is_dumped = cluster.stored(&key).is_some();
    let exists = is_dumped
        || cluster
            .objects()
            .any(|(other, _)| other.namespace == key.name);
    if exists && managed.is_null() || deploy.manifests.iter().any(|item| item.key == key) {
        return None;
    }
    if !is_dumped {
        unknowns.push(format!(
            "The dump does not have {key}, so CreateNamespace=true is taken to create it."
        ));
    }
    let mut body = Value::map([("apiVersion", "v1".into()), ("kind", "Namespace".into())]);
    if !managed.is_null() {
        body.set("metadata", managed.clone());
        body.set_in(&["metadata", "annotations", SYNC_OPTIONS], SERVER_SIDE);
    }
    body.set_in(&["metadata", "name"], key.name.clone());
    body.set("spec", Value::empty_map());
    body.set("status", Value::empty_map());
    Some(Item::at(key, body))
}
