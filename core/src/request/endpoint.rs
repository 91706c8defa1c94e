//! The kind that an object is of, and the live object as that kind's endpoint reads it.

use crate::fieldset::Path;
use crate::kinds::{Kind, Uncovered, is_bad_ca_bundle};
use crate::manifests::{InputError, Manifest, Schema};
use crate::ownership::Managers;
use crate::schema::{Origin, Resource};
use crate::server::Warning;
use crate::value::Value;

#[derive(Clone)]
pub(crate) struct Endpoint<'a> {
    pub kind: Kind<'a>,
    /// Converted to the endpoint's version, pruned and defaulted, as the server reads it from storage.
    pub live: Option<Value>,
    /// What is known before any write about where the answer may differ from the server's.
    pub warnings: Vec<Warning>,
}

/// A member that says which object this is.
pub(super) fn identifying<'a>(object: &'a Manifest, keys: &[&str]) -> Result<&'a str, InputError> {
    let name = keys.join(".");
    let message = match object.value.get_in(keys) {
        Some(Value::String(text)) if !text.is_empty() => return Ok(text),
        None | Some(Value::Null | Value::String(_)) if crate::schema::is_schema(&object.value) => {
            return Err(object.error(
                "wrong-input",
                &[],
                "This is a schema, not the object that is written to. Give it as the schema.",
            ));
        }
        None | Some(Value::Null | Value::String(_)) => {
            format!("The object has no `{name}`. Every object needs `apiVersion`, `kind` and `metadata.name`.")
        }
        Some(other) => format!("`{name}` must be a string, and YAML read it as {other}. Put it in quotes."),
    };
    Err(object.error("missing-identity", keys, message))
}

impl<'a> Endpoint<'a> {
    /// `typed` is the object whose `apiVersion` and `kind` pick the endpoint.
    pub fn new(
        schema: Option<&'a Schema>,
        typed: &Manifest,
        live: Option<&Manifest>,
    ) -> Result<Endpoint<'a>, InputError> {
        let (api_version, name) = (identifying(typed, &["apiVersion"])?, identifying(typed, &["kind"])?);
        let mut kind = Kind::find(schema.map(Schema::catalog), api_version, name)
            .map_err(|uncovered| not_covered(typed, uncovered))?;
        if kind.version.status.is_none() {
            let entries = live.map_or(&[][..], |live| live.value["metadata"]["managedFields"].items());
            kind.has_status = entries.iter().any(|entry| entry["subresource"].text() == "status");
        }
        let mut warnings = Vec::new();
        match kind.resource.origin {
            Origin::Deduced => {
                let crd = kind.group().contains('.').then(|| kind.qualified(&kind.plural()));
                warnings.push(Warning::NoSchema(kind.name.clone(), crd));
                warnings.extend(live.and_then(|live| associative_list(&live.value)).map(Warning::KeyedWithoutSchema));
            }
            Origin::Crd | Origin::BareSchema
                if kind.version.structural.as_ref().is_some_and(|root| root.has_list_fault) =>
            {
                warnings.push(Warning::SchemaRefused);
            }
            Origin::BuiltIn if schema.is_some_and(|schema| !describes_crds(schema, &kind)) => {
                warnings.push(Warning::SchemaUnused(kind.name.clone()));
            }
            origin @ (Origin::BareSchema | Origin::MergeSchema) => warnings.push(Warning::PartialSchema(origin)),
            origin @ (Origin::OpenApiV2 | Origin::OpenApiV3)
                if !kind.is_builtin() && kind.version.structural.is_none() =>
            {
                warnings.push(Warning::PartialSchema(origin));
            }
            _ => {}
        }
        warnings.extend(
            (kind.resource.webhook && is_bad_ca_bundle(&kind.resource.ca_bundle)).then_some(Warning::InvalidCaBundle),
        );
        let live = live.map(|live| read_live(&kind, live, &mut warnings)).transpose()?;
        Ok(Endpoint { kind, live, warnings })
    }
}

/// The first list outside `metadata` whose items the object's managedFields tell apart.
fn associative_list(live: &Value) -> Option<Path> {
    let paths = Managers::of(live).ok()?.0.into_iter().flat_map(|entry| entry.fields.paths());
    paths.filter(|path| !path.starts_with(&Path::of_fields(&["metadata"]))).find_map(|path| {
        path.iter().position(|element| element.as_field().is_none()).map(|length| Path::from(&path[..length]))
    })
}

/// Whether the object is itself a CRD that was also given as the schema, as happens with a whole chart.
fn describes_crds(schema: &Schema, kind: &Kind) -> bool {
    schema.documents().iter().any(|(_, document)| document.kind() == kind.name.as_str())
}

fn read_live(kind: &Kind, live: &Manifest, warnings: &mut Vec<Warning>) -> Result<Value, InputError> {
    identifying(live, &["apiVersion"])?;
    identifying(live, &["kind"])?;
    identifying(live, &["metadata", "name"])?;
    let mut dropped = Vec::new();
    let object = kind.stored(&live.value, &mut dropped).map_err(|error| {
        let message = format!(
            "A server could not have stored this value in {}: {error}. Fetch the object again.",
            error.location
        );
        live.error_at("invalid-live-object", &error.location, message)
    })?;
    if object["metadata"]["managedFields"].items().is_empty() {
        warnings.push(Warning::ManagedFieldsMissing);
    }
    warnings.extend(dropped.into_iter().take(10).map(Warning::DroppedFromLive));
    Ok(object)
}

fn not_covered(object: &Manifest, uncovered: Uncovered) -> InputError {
    let (api_version, kind) = (object.value["apiVersion"].text(), object.kind());
    let listed = |names: Vec<String>| match names.split_at_checked(8) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ if names.is_empty() => "none".into(),
        _ => names.join(", "),
    };
    let served = |resource: &Resource| {
        let served = resource.versions.iter().filter(|version| version.served);
        listed(served.map(|version| version.api_version.to_string()).collect())
    };
    match uncovered {
        Uncovered::Kind(catalog) => {
            let kinds = listed(
                catalog.resources.iter().map(|resource| format!("{} in {}", resource.kind, resource.group)).collect(),
            );
            let message = format!(
                "The schema does not describe {kind} in {api_version}. It describes: {kinds}. Give this kind's CRD, or no \
                 schema to have types deduced."
            );
            object.error("kind-not-in-schema", &["kind"], message)
        }
        Uncovered::Misnamed(meant) => {
            let message =
                format!("Kubernetes 1.34 has no {kind} in {api_version}. It has {} in {}.", meant.kind, served(meant));
            object.error(
                "kind-not-in-schema",
                &[if meant.kind.as_str() == kind { "apiVersion" } else { "kind" }],
                message,
            )
        }
        Uncovered::Version(resource) => {
            let who = if resource.origin == Origin::BuiltIn { "Kubernetes 1.34" } else { "The schema" };
            let message = format!(
                "{who} does not serve {kind} in {api_version}. Use a version that it serves: {}.",
                served(resource)
            );
            object.error("version-not-in-schema", &["apiVersion"], message)
        }
    }
}
