//! A cluster's OpenAPI v2 or v3 document.

use super::definitions::Definitions;
use super::error::{SchemaError, SchemaFault};
use super::keywords::reference;
use super::openapi::{Context, Reader};
use super::resource::{Catalog, Origin, Resource, ScalePaths, Version};
use super::structural::Structural;
use super::table::Table;
use super::types::Type;
use crate::value::{Trail, Value};

const KINDS: &str = "x-kubernetes-group-version-kind";

pub(crate) fn is_document(document: &Value) -> bool {
    !document["kind"].is_scalar()
        && ["swagger", "openapi", "definitions", "components"]
            .iter()
            .any(|key| document.get(key).is_some())
}

fn api_version(kind: &Value) -> String {
    format!("{}/{}", kind["group"].text(), kind["version"].text())
        .trim_start_matches('/')
        .into()
}

/// The table's word for a definition whose published form hides how the server treats it.
fn special(name: &str) -> Option<&'static str> {
    let own = name.starts_with("io.k8s.apimachinery.")
        || name.starts_with("io.k8s.apiextensions-apiserver.");
    Some(match name.rsplit('.').next().filter(|_| own)? {
        "Quantity" => "quantity",
        "IntOrString" => "int-or-string",
        "Time" => "time",
        "MicroTime" => "micro-time",
        "Duration" => "duration",
        "RawExtension" => "raw",
        "FieldsV1" => "any-object",
        "JSON" => "any",
        "JSONSchemaPropsOrArray" | "JSONSchemaPropsOrBool" | "JSONSchemaPropsOrStringArray" => {
            "schema-or"
        }
        _ => return None,
    })
}

/// Whether a definition looks like a CRD's, which refers to nothing but `ObjectMeta`.
fn is_self_contained(schema: &Value) -> bool {
    match reference(schema) {
        Some(name) => name.ends_with(".ObjectMeta"),
        None => {
            let others = ["items", "additionalProperties"]
                .into_iter()
                .filter_map(|key| schema.get(key));
            schema["properties"]
                .entries()
                .iter()
                .map(|(_, property)| property)
                .chain(others)
                .all(is_self_contained)
        }
    }
}

pub(super) fn read_document(
    catalog: &mut Catalog,
    table: &Table,
    document: &Value,
) -> Result<(), SchemaError> {
    let components = Trail::Root.key("components");
    let (origin, schemas, at) = match document.get("definitions") {
        Some(schemas) => (Origin::OpenApiV2, schemas, Trail::Root.key("definitions")),
        None => (
            Origin::OpenApiV3,
            &document["components"]["schemas"],
            components.key("schemas"),
        ),
    };
    if schemas.entries().is_empty() {
        return Err(SchemaFault::Missing("definitions` or `components.schemas").at(&Trail::Root));
    }
    let definitions = Definitions::reserve(
        &mut catalog.types,
        schemas.entries().iter().map(|(name, _)| name.as_str()),
    );
    let mut reader = Reader {
        table,
        types: &mut catalog.types,
        definitions,
    };
    let mut kinds = Vec::new();
    for (name, schema) in schemas.entries() {
        let (Some(id), None) = (reader.definitions.get(name), reference(schema)) else {
            continue;
        };
        let known = name
            .strip_prefix("io.k8s.")
            .and_then(|name| table.definition(name));
        let ty = match special(name) {
            Some(word) => table
                .catalog
                .types
                .get(table.word(word))
                .definition()
                .clone(),
            None => {
                let has_properties = schema.get("properties").is_some();
                let context = Context {
                    builtin: known.map(|id| table.catalog.types.get(id).definition()),
                    // OpenAPI v2 publishes a CRD that keeps unknown fields as a bare `type:
                    // object`.
                    preserve_unknown_fields: schema.get(KINDS).is_some() && !has_properties,
                    resource: schema.get(KINDS).is_some(),
                };
                reader.read(schema, context, &at.key(name))?
            }
        };
        reader.types.replace(
            id,
            Type {
                name: name.clone(),
                ..ty
            },
        );
        kinds.extend(
            schema[KINDS]
                .items()
                .iter()
                .map(|kind| (kind, schema, id, known.is_some())),
        );
    }
    reader.definitions.finish(reader.types);

    for (kind, schema, id, is_builtin) in kinds {
        let (api_version, name) = (api_version(kind), kind["kind"].text());
        let mut resource = Resource::new(origin, &api_version, name, "");
        let mut version = Version::new(&api_version, id);
        if let Some(known) = table.catalog.resource(&resource.group, name) {
            (resource.plural, resource.namespaced) = (known.plural.clone(), known.namespaced);
            if let Some(known) = known.version(&api_version) {
                (version.status, version.scale) = (known.status, known.scale.clone());
            }
        } else if schema["properties"]
            .get("metadata")
            .is_none_or(|meta| reference(meta).is_none_or(|name| name.ends_with("ObjectMeta")))
        {
            read_paths(document, kind, &mut resource, &mut version);
            let has_schema =
                !is_builtin && schema.get("properties").is_some() && is_self_contained(schema);
            // Version 2 drops `nullable` and defaults, so validating against it would refuse what
            // the server accepts.
            version.structural =
                (has_schema && origin == Origin::OpenApiV3).then(|| Structural::parse(schema));
        } else {
            continue;
        }
        catalog.add_version(resource, version);
    }
    Ok(())
}

/// Learns a kind's plural, scope and subresources from the document's URLs, where it has them.
fn read_paths(document: &Value, kind: &Value, resource: &mut Resource, version: &mut Version) {
    let paths = &document["paths"];
    let mut own = paths
        .entries()
        .iter()
        .filter(|(url, item)| url.ends_with("/{name}") && item["patch"][KINDS] == *kind);
    if let Some((url, _)) = own.next() {
        resource.plural = url.rsplit('/').nth(1).unwrap_or_default().into();
        resource.namespaced = Some(url.contains("/{namespace}/"));
        version.status = Some(paths.get(&format!("{url}/status")).is_some());
        version.scale = paths
            .get(&format!("{url}/scale"))
            .map(|_| ScalePaths::conventional());
    }
}
