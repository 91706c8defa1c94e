//! What a Kustomization tells Flux, and what has to be assumed without one.

use std::collections::HashSet;
use std::sync::Arc;

use super::drift::IgnoreRule;
use super::namespace::Relocation;
use super::target::Target;
use super::{Flux, MANAGER, NAME_LABEL, NAMESPACE_LABEL, owner_of};
use crate::clients::deploy::{Deploy, Deployer, Flags, Item, SetupError};
use crate::clients::pointer::Pointer;
use crate::clients::settings::{self, Name, Settings};
use crate::cluster::{Cluster, ObjectKey};
use crate::value::{Str, Value};

/// The name and the namespace that `flux bootstrap` gives its Kustomization.
const BOOTSTRAP: &str = "flux-system";

/// The members of `spec` that change the manifests in ways that are left to whatever renders them.
const RENDERING: [&str; 6] = [
    "components",
    "images",
    "namePrefix",
    "nameSuffix",
    "patches",
    "postBuild",
];

pub(in crate::clients) fn load(
    cluster: &Cluster,
    deploy: &mut Deploy,
) -> Result<Arc<dyn Deployer>, SetupError> {
    check(deploy.flags)?;
    let settings = settings::find(
        cluster,
        deploy,
        ("kustomize.toolkit.fluxcd.io", "Kustomization"),
        owner_of,
    )?;
    deploy.release = settings.name.as_ref().map(|owner| owner.name.clone());
    let Name { name, namespace } = settings.name.clone().unwrap_or_default();
    let [name, namespace] = [name, namespace].map(|part| {
        if part.is_empty() {
            BOOTSTRAP.into()
        } else {
            part
        }
    });
    let owner = Name { name, namespace };
    let mut unknowns = unknowns(&settings, &owner);

    let prunes = settings.member(&["prune"], true.into())?.is_true();
    deploy.flags.prune = deploy.flags.prune.or(Some(prunes));
    let relocation = relocate(&settings, deploy)?;
    let needs_namespaces =
        settings.key.is_some() && relocation.is_none() && !deploy.is_namespace_given;
    deploy.is_namespace_given |= settings.key.is_some();
    if !settings.status.is_null() {
        deploy.previous = Some(inventory(&settings)?);
        let current: HashSet<_> = deploy.manifests.iter().map(|item| &item.key).collect();
        let stale = deploy
            .previous
            .iter()
            .flatten()
            .map(|item| &item.key)
            .filter(|key| !current.contains(key));
        unknowns.extend(settings::unseen(cluster, stale));
    } else if let Some(previous) = &mut deploy.previous {
        previous
            .iter_mut()
            .for_each(|item| place(item, relocation.as_ref(), &deploy.namespace));
    } else {
        let labelled = applied_by(cluster, &owner);
        let guess = "The Kustomization's inventory is not in the dump, so the objects that have \
                     its labels stand for it.";
        unknowns.extend((!labelled.is_empty()).then(|| guess.into()));
        deploy.previous = Some(labelled);
    }

    Ok(Arc::new(Flux {
        owner_labels: Value::map([
            (NAME_LABEL, owner.name.into()),
            (NAMESPACE_LABEL, owner.namespace.into()),
        ]),
        common_metadata: settings
            .member(&["commonMetadata"], Value::empty_map())?
            .clone(),
        forces: settings.member(&["force"], true.into())?.is_true(),
        decrypts: !settings.object["spec"]["decryption"].is_null(),
        needs_namespaces,
        relocation,
        ignore: ignore_rules(&settings, &mut unknowns)?,
        aside: settings.aside(),
        settings: settings.key,
        unknowns,
    }))
}

fn check(flags: Flags) -> Result<(), SetupError> {
    let message = match flags {
        Flags {
            server_side: Some(false),
            ..
        } => "Flux always applies on the server.",
        Flags {
            force_conflicts: Some(false),
            ..
        } => "Flux always forces its applies.",
        Flags {
            take_ownership: Some(true),
            ..
        } => "Taking ownership is an option of Helm's. Flux writes to any object.",
        Flags {
            replace: Some(true),
            ..
        } => {
            "Flux never replaces an object. With spec.force in its Kustomization, it re-creates \
             one that is refused."
        }
        _ => return Ok(()),
    };
    Err(SetupError::Flags(message.into()))
}

fn unknowns(settings: &Settings, Name { name, namespace }: &Name) -> Vec<String> {
    let spec = &settings.object["spec"];
    let mut unknowns = Vec::new();
    if settings.key.is_none() {
        unknowns.push(format!(
            "No Kustomization is among the inputs, so it is taken to be \"{namespace}/{name}\", \
             with no `force` or `ignore`, and to prune only if the rehearsal is told to. Add it \
             to the dump."
        ));
    }
    let rendering: Vec<_> = RENDERING
        .into_iter()
        .filter(|member| !spec[member].is_null())
        .collect();
    if !rendering.is_empty() {
        unknowns.push(format!(
            "The manifests are taken to have the Kustomization's {} in them already, as `flux \
             build kustomization` prints them.",
            rendering.join(", ")
        ));
    }
    if spec["suspend"].is_true() {
        unknowns.push(
            "The Kustomization is suspended, so this happens only once it is resumed.".into(),
        );
    }
    if spec["wait"].is_true() || !spec["healthChecks"].items().is_empty() {
        unknowns.push(
            "Flux goes on to wait for healthy objects, and whether they become so cannot be known."
                .into(),
        );
    }
    unknowns
}

/// The namespace of the rehearsal, if it has one, takes the place of `spec.targetNamespace`.
fn relocate(settings: &Settings, deploy: &mut Deploy) -> Result<Option<Relocation>, SetupError> {
    let target = settings.member(&["targetNamespace"], "".into())?.text();
    if target.is_empty() {
        return Ok(None);
    }
    if !deploy.is_namespace_given {
        deploy.namespace = target.into();
    }
    let relocation = Relocation::new(
        deploy.namespace.clone(),
        deploy.manifests.iter().map(|item| &item.body),
    );
    let aside = settings.aside();
    for item in deploy
        .manifests
        .iter_mut()
        .filter(|item| aside.as_ref() != Some(&item.key))
    {
        place(item, Some(&relocation), &deploy.namespace);
    }
    Ok(Some(relocation))
}

fn place(item: &mut Item, relocation: Option<&Relocation>, target: &Str) {
    if relocation.is_some() && item.key.is_of("", "Namespace") {
        item.key.name = target.clone();
    } else if relocation.is_some() && !item.key.namespace.is_empty() {
        item.key.namespace = target.clone();
    }
}

fn ignore_rules(
    settings: &Settings,
    unknowns: &mut Vec<String>,
) -> Result<Vec<IgnoreRule>, SetupError> {
    let mut rules = Vec::new();
    for (index, rule) in settings
        .member(&["ignore"], Value::list([]))?
        .items()
        .iter()
        .enumerate()
    {
        let paths = rule["paths"]
            .items()
            .iter()
            .map(|path| Pointer::new(path.text()))
            .collect();
        match Target::read(&rule["target"]) {
            Some(target) => rules.push(IgnoreRule { target, paths }),
            None => unknowns.push(format!(
                "The target of spec.ignore[{index}] is not understood, so it is left out."
            )),
        }
    }
    Ok(rules)
}

fn inventory(settings: &Settings) -> Result<Vec<Item>, SetupError> {
    let items: Option<_> = settings.status["inventory"]["entries"]
        .items()
        .iter()
        .map(inventory_item)
        .collect();
    let message = "An id in its status.inventory is not of the form namespace_name_group_kind.";
    items.ok_or_else(|| {
        SetupError::Record(
            Box::new(settings.key.clone().unwrap_or_default()),
            message.into(),
        )
    })
}

/// An entry's id is `namespace_name_group_kind`, with `__` for each colon in the name.
pub(crate) fn inventory_item(entry: &Value) -> Option<Item> {
    let (namespace, rest) = entry["id"].text().split_once('_')?;
    let (rest, kind) = rest.rsplit_once('_')?;
    let (name, group) = rest.rsplit_once('_')?;
    let key = ObjectKey {
        name: name.replace("__", ":").into(),
        ..ObjectKey::first_of(group, kind)
    };
    let api_version = format!("{group}/{}", entry["v"].text());
    Some(listed(
        key.in_namespace(namespace),
        api_version.trim_start_matches('/'),
    ))
}

/// Flux remembers which objects it applied, and not their manifests.
fn listed(key: ObjectKey, api_version: &str) -> Item {
    Item::at(key, Value::map([("apiVersion", api_version.into())]))
}

pub(super) fn inventory_entry(item: &Item) -> Value {
    let ObjectKey {
        group,
        kind,
        name,
        namespace,
    } = &item.key;
    let id = format!("{namespace}_{}_{group}_{kind}", name.replace(':', "__"));
    let version = item.body["apiVersion"]
        .text()
        .rsplit('/')
        .next()
        .unwrap_or_default();
    Value::map([("id", id.into()), ("v", version.into())])
}

/// Controllers copy labels to the objects that they make, so Flux has to be among the managers too.
fn applied_by(cluster: &Cluster, owner: &Name) -> Vec<Item> {
    let is_applied = |live: &Value| {
        let entries = live["metadata"]["managedFields"].items();
        entries.is_empty()
            || entries
                .iter()
                .any(|entry| entry["manager"].text() == MANAGER)
    };
    let own = cluster
        .objects()
        .filter(|(_, live)| owner_of(live).as_ref() == Some(owner) && is_applied(live));
    own.map(|(key, live)| listed(key.clone(), live["apiVersion"].text()))
        .collect()
}
