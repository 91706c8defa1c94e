//! CustomResourceDefinitions, and the `openAPIV3Schema` of one on its own.

use super::definitions::Definitions;
use super::error::{SchemaError, SchemaFault};
use super::openapi::{Context, Reader};
use super::resource::{Catalog, Origin, Resource, ScalePaths, Version};
use super::structural::Structural;
use super::table::Table;
use super::types::Type;
use crate::value::{Location, Str, Trail, Value};

pub(crate) fn is_crd(document: &Value) -> bool {
    document["kind"].text() == "CustomResourceDefinition"
}

/// Where a document that is only a schema object, or one with its wrapping keys, holds it.
pub(crate) fn bare_schema(document: &Value) -> Option<Location> {
    let places: [&[&str]; 3] = [&["schema", "openAPIV3Schema"], &["openAPIV3Schema"], &[]];
    let is_schema = |schema: &Value| {
        !schema["kind"].is_scalar()
            && (schema["type"].text() == "object" || schema["properties"].as_map().is_some())
    };
    places
        .into_iter()
        .find(|keys| document.get_in(keys).is_some_and(is_schema))
        .map(Location::of_keys)
}

/// Each version's name, and where the CRD holds its schema. `apiextensions.k8s.io/v1beta1` had one
/// for all versions.
pub(crate) fn version_schemas(crd: &Value) -> Vec<(&Value, Option<Location>)> {
    let shared = Location::of_keys(&["spec", "validation", "openAPIV3Schema"]);
    let versions = match crd["spec"]["versions"].items() {
        [] if crd["spec"]["version"].as_str().is_some() => std::slice::from_ref(&crd["spec"]),
        versions => versions,
    };
    let place = |index| {
        let own = Location::of_keys(&["spec", "versions"])
            .index(index)
            .key("schema")
            .key("openAPIV3Schema");
        [own, shared.clone()]
            .into_iter()
            .find(|place| crd.at(place).is_some_and(|schema| !schema.is_null()))
    };
    versions
        .iter()
        .enumerate()
        .map(|(index, version)| (version, place(index)))
        .collect()
}

pub(super) fn read_crd(
    catalog: &mut Catalog,
    table: &Table,
    crd: &Value,
) -> Result<(), SchemaError> {
    let spec = &crd["spec"];
    let required = |keys: &[&str], name| {
        let text = crd
            .get_in(keys)
            .and_then(Value::as_str)
            .filter(|text| !text.is_empty());
        text.ok_or_else(|| SchemaFault::Missing(name).at(&Trail::Root))
    };
    let group = required(&["spec", "group"], "spec.group")?;
    let kind = required(&["spec", "names", "kind"], "spec.names.kind")?;
    let mut resource = Resource::new(
        Origin::Crd,
        &format!("{group}/"),
        kind,
        spec["names"]["plural"].text(),
    );
    resource.namespaced = Some(spec["scope"].text() != "Cluster");
    resource.webhook = spec["conversion"]["strategy"].text() == "Webhook";
    let client = spec["conversion"]
        .get("webhookClientConfig")
        .unwrap_or(&spec["conversion"]["webhook"]["clientConfig"]);
    resource.ca_bundle = client["caBundle"].text().into();
    resource.preserve_unknown_fields = match spec.get("preserveUnknownFields") {
        Some(flag) => flag.is_true(),
        None => crd["apiVersion"].text() == "apiextensions.k8s.io/v1beta1",
    };
    for (entry, place) in version_schemas(crd) {
        let name = entry.get("name").unwrap_or(&entry["version"]).text();
        let api_version = format!("{group}/{name}");
        let mut version = match place {
            Some(place) => read_version(
                catalog,
                table,
                &api_version,
                crd,
                &place,
                resource.preserve_unknown_fields,
            )?,
            None => Version::new(&api_version, catalog.types.add(Type::untyped(false))),
        };
        let subresources = entry.get("subresources").unwrap_or(&spec["subresources"]);
        version.status = Some(!subresources["status"].is_null());
        version.scale = scale_paths(&subresources["scale"]);
        version.served = entry.get("served").is_none_or(Value::is_true);
        version.storage = entry["storage"].is_true();
        version.deprecation = entry["deprecated"]
            .is_true()
            .then(|| deprecation(spec, entry));
        resource.versions.push(version);
    }
    if resource.versions.is_empty() {
        return Err(SchemaFault::Missing("spec.versions").at(&Trail::Root));
    }
    // As on a cluster, a later CRD of the same kind replaces the earlier one.
    catalog
        .resources
        .retain(|known| known.kind != resource.kind || known.group != resource.group);
    catalog.resources.push(resource);
    Ok(())
}

/// A version's own warning, or else one that names the best version to move to.
fn deprecation(spec: &Value, version: &Value) -> Str {
    if let Some(warning) = version["deprecationWarning"].as_str() {
        return warning.into();
    }
    let (group, kind) = (spec["group"].text(), spec["names"]["kind"].text());
    let name = version["name"].text();
    let others = spec["versions"].items().iter();
    let others = others.filter(|other| other["served"].is_true() && !other["deprecated"].is_true());
    let best = others
        .map(|other| other["name"].text())
        .max_by_key(|name| priority(name));
    let advice = match best.filter(|best| priority(best) > priority(name)) {
        Some(best) => format!("; use {group}/{best} {kind}"),
        None => String::new(),
    };
    format!("{group}/{name} {kind} is deprecated{advice}").into()
}

/// Stable versions rank above betas and alphas, and those above any other names, of which the first
/// in the alphabet is best.
fn priority(name: &str) -> (Option<[u64; 3]>, std::cmp::Reverse<&str>) {
    let numbers = || {
        let rest = name.strip_prefix('v')?;
        let (level, (major, minor)) = (rest.split_once("alpha").map(|parts| (0, parts)))
            .or(rest.split_once("beta").map(|parts| (1, parts)))
            .unwrap_or((2, (rest, "0")));
        Some([level, major.parse().ok()?, minor.parse().ok()?])
    };
    (numbers(), std::cmp::Reverse(name))
}

pub(super) fn read_bare(
    catalog: &mut Catalog,
    table: &Table,
    document: &Value,
    place: &Location,
) -> Result<(), SchemaError> {
    let mut version = read_version(catalog, table, "", document, place, false)?;
    if document.get("schema").is_some() {
        version.status = Some(!document["subresources"]["status"].is_null());
        version.scale = scale_paths(&document["subresources"]["scale"]);
    }
    catalog.add_version(Resource::new(Origin::BareSchema, "", "", ""), version);
    Ok(())
}

fn read_version(
    catalog: &mut Catalog,
    table: &Table,
    api_version: &str,
    document: &Value,
    place: &Location,
    preserve_unknown_fields: bool,
) -> Result<Version, SchemaError> {
    let schema = document.at(place).unwrap_or(&Value::Null);
    let mut reader = Reader {
        table,
        types: &mut catalog.types,
        definitions: Definitions::default(),
    };
    let context = Context {
        preserve_unknown_fields,
        resource: true,
        builtin: None,
    };
    let root = reader
        .type_id(schema, context, &Trail::Root)
        .map_err(|mut error| {
            error.location.0.splice(..0, place.iter().cloned());
            error
        })?;
    reader.definitions.finish(reader.types);
    Ok(Version {
        structural: Some(Structural::parse(schema)),
        ..Version::new(api_version, root)
    })
}

fn scale_paths(scale: &Value) -> Option<ScalePaths> {
    let path = |name| {
        let keys = scale[name].as_str()?.trim_start_matches('.').split('.');
        Some(keys.take(crate::value::MAX_DEPTH).map(Str::from).collect())
    };
    Some(ScalePaths {
        spec_replicas: path("specReplicasPath")?,
        status_replicas: path("statusReplicasPath")?,
        selector: path("labelSelectorPath"),
    })
}
