//! What a rehearsal needs from a real cluster. The tool's records name further objects, so a caller
//! fetches what is asked for, adds it to the dump, and asks again until nothing is new.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::stage::Setup;
use super::{Files, Rehearsal};
use crate::batch::{Presentation, Presenter};
use crate::clients::{Deploy, Item, Tool, inventory_item};
use crate::manifests::InputError;
use crate::schema::group_of;
use crate::value::{Str, Value};

/// One `kubectl get`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Lookup {
    api_version: String,
    kind: String,
    /// Whether a CRD defines the kind, and has to be fetched too.
    is_custom: bool,
    /// Empty for that of kubectl's context, or for a kind that has none.
    namespace: String,
    all_namespaces: bool,
    names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field_selector: Option<String>,
}

impl Rehearsal {
    /// All that is needed as far as the dump in `files` shows, whether or not it is there already.
    #[doc(hidden)]
    pub fn lookups(
        &self,
        files: &Files,
        presentation: Presentation,
    ) -> Result<Vec<Lookup>, InputError> {
        let fail =
            |error| Presenter::new(Some(presentation), files.all()).failure(error, files.all());
        let setup = Setup::read(self, files).map_err(fail)?;
        let namespace = match setup.named_namespace(self) {
            Some(given) => given,
            None if setup.dump.is_empty() => String::new(),
            None => setup.implied_namespace(self, files).map_err(fail)?,
        };
        let cluster = &setup.workspace.cluster;
        // A tool may not load until its records are there. If it never does, the rehearsal says
        // why.
        let deploy = setup
            .load(self, files, &namespace)
            .map(|(deploy, _)| deploy)
            .unwrap_or_else(|_| Deploy {
                release: self.release.as_deref().map(Into::into),
                namespace: namespace.as_str().into(),
                manifests: setup
                    .manifests
                    .iter()
                    .map(|one| Item::new(cluster, &namespace, one.value.clone()))
                    .collect(),
                ..Deploy::default()
            });

        let mut wanted: BTreeMap<(Str, Str, Str), BTreeSet<Str>> = BTreeMap::new();
        let items = deploy
            .manifests
            .iter()
            .chain(deploy.previous.iter().flatten());
        let of_items = items.map(identity);
        let is_own = |live: &&Value| deploy.release.as_deref() == live["metadata"]["name"].as_str();
        let recorded = setup
            .dump
            .iter()
            .map(|live| &live.value)
            .filter(is_own)
            .flat_map(inventory);
        // An object that has changed its API version is fetched once, as its new manifest has it.
        let mut seen = BTreeSet::new();
        let is_new = |[api_version, rest @ ..]: &[Str; 4]| {
            seen.insert((Str::from(group_of(api_version)), rest.clone()))
        };
        for [api_version, kind, namespace, name] in (of_items.chain(recorded))
            .filter(|[.., name]| !name.is_empty())
            .filter(is_new)
        {
            wanted
                .entry((api_version, kind, namespace))
                .or_default()
                .insert(name);
        }
        let objects = wanted
            .into_iter()
            .map(|((api_version, kind, namespace), names)| Lookup {
                is_custom: cluster
                    .release
                    .built_in()
                    .resource(group_of(&api_version), &kind)
                    .is_none(),
                namespace: namespace.to_string(),
                names: names.iter().map(Str::to_string).collect(),
                ..Lookup::of(&api_version, &kind)
            });
        Ok(records(self.tool, &deploy)
            .into_iter()
            .chain(objects)
            .collect())
    }
}

impl Lookup {
    fn of(api_version: &str, kind: &str) -> Lookup {
        Lookup {
            api_version: api_version.into(),
            kind: kind.into(),
            ..Lookup::default()
        }
    }
}

/// Where a tool keeps its settings and its record of the last deploy.
fn records(tool: Tool, deploy: &Deploy) -> Option<Lookup> {
    let release = deploy.release.as_ref()?;
    let anywhere = |api_version, kind| Lookup {
        all_namespaces: true,
        field_selector: Some(format!("metadata.name={release}")),
        ..Lookup::of(api_version, kind)
    };
    Some(match tool {
        Tool::Helm3 | Tool::Helm4 => Lookup {
            namespace: deploy.namespace.to_string(),
            selector: Some(format!("owner=helm,name={release}")),
            ..Lookup::of("v1", "Secret")
        },
        Tool::ArgoCd => anywhere("argoproj.io/v1alpha1", "Application"),
        Tool::Flux => anywhere("kustomize.toolkit.fluxcd.io/v1", "Kustomization"),
        Tool::Kubectl => return None,
    })
}

/// The API version, kind, namespace and name.
fn identity(Item { key, body, .. }: &Item) -> [Str; 4] {
    [
        body["apiVersion"].text().into(),
        key.kind.clone(),
        key.namespace.clone(),
        key.name.clone(),
    ]
}

/// The [`identity`] of each object that an Application or a Kustomization lists as its own.
fn inventory(record: &Value) -> Vec<[Str; 4]> {
    let api_version = |group: &str, version: &str| {
        Str::from(format!("{group}/{version}").trim_start_matches('/'))
    };
    let of_argo_cd = record["status"]["resources"].items().iter().map(|entry| {
        let [group, version, kind, namespace, name] =
            ["group", "version", "kind", "namespace", "name"].map(|key| entry[key].text());
        [
            api_version(group, version),
            kind.into(),
            namespace.into(),
            name.into(),
        ]
    });
    let entries = record["status"]["inventory"]["entries"].items();
    let of_flux = entries
        .iter()
        .filter_map(inventory_item)
        .map(|item| identity(&item));
    match record["kind"].text() {
        "Application" => of_argo_cd.collect(),
        "Kustomization" => of_flux.collect(),
        _ => Vec::new(),
    }
}
