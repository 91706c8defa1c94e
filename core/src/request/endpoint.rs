//! The kind that an object is of, and the live object as that kind's endpoint reads it.

use super::caveat::InputCaveat;
use crate::cluster::{Definitions, Unserved};
use crate::kinds::{Kind, Uncovered};
use crate::manifests::{ErrorCode, InputError, Manifest, Schema};
use crate::ownership::is_sketch;
use crate::release::{Absence, Release};
use crate::schema::Origin;
use crate::value::{Str, Value};

#[derive(Clone)]
pub(crate) struct Endpoint {
    pub kind: Kind,
    /// Converted to the endpoint's version, pruned and defaulted, as the server reads it from
    /// storage.
    pub live: Option<Value>,
    pub caveats: Vec<InputCaveat>,
}

/// A member that says which object this is.
pub(crate) fn identifying<'a>(object: &'a Manifest, keys: &[&str]) -> Result<&'a str, InputError> {
    let name = keys.join(".");
    let message = match object.value.get_in(keys) {
        Some(Value::String(text)) if !text.is_empty() => return Ok(text),
        None | Some(Value::Null | Value::String(_)) if crate::schema::is_schema(&object.value) => {
            return Err(object.error(
                ErrorCode::WrongInput,
                &[],
                "This is a schema, not the object that is written to. Give it as the schema.",
            ));
        }
        None | Some(Value::Null | Value::String(_)) => {
            format!(
                "The object has no `{name}`. Every object needs `apiVersion`, `kind` and \
                 `metadata.name`."
            )
        }
        Some(other) => {
            format!("`{name}` must be a string, and YAML read it as {other}. Put it in quotes.")
        }
    };
    Err(object.error(ErrorCode::MissingIdentity, keys, message))
}

impl Endpoint {
    /// `typed` is the object whose `apiVersion` and `kind` pick the endpoint.
    pub fn new(
        release: Release,
        schema: Option<&Schema>,
        typed: &Manifest,
    ) -> Result<Endpoint, InputError> {
        let (api_version, name) = (
            identifying(typed, &["apiVersion"])?,
            identifying(typed, &["kind"])?,
        );
        let definitions =
            Definitions::only(schema.map(|schema| schema.on(release).catalog().clone()));
        let kind = definitions
            .find(release, api_version, name)
            .map_err(|why| unserved(release, typed, &why))?;
        // A CRD that is itself given as the schema comes of giving a whole chart, and is no
        // mistake.
        let is_unused = |schema: &Schema| {
            schema
                .documents()
                .iter()
                .all(|(_, document)| document.kind() != name)
        };
        let is_unused = kind.resource().origin == Origin::BuiltIn && schema.is_some_and(is_unused);
        let caveats = Vec::from_iter(is_unused.then(|| InputCaveat::SchemaUnused(name.into())));
        Ok(Endpoint {
            kind,
            live: None,
            caveats,
        })
    }

    /// Reads the live object. One that `is_exact` is an earlier write's result, so nothing was lost
    /// in pasting it.
    pub fn read(&mut self, live: &Manifest, is_exact: bool) -> Result<(), InputError> {
        for keys in [&["apiVersion"][..], &["kind"], &["metadata", "name"]] {
            identifying(live, keys)?;
        }
        if is_sketch(&live.value) {
            self.live = Some(live.value.clone());
            return Ok(());
        }
        self.kind.infer_status(Some(&live.value));
        let mut dropped = Vec::new();
        let object = self
            .kind
            .codec()
            .stored(&live.value, &mut dropped)
            .map_err(|error| {
                let at = &error.location;
                let message = format!(
                    "A server could not have stored this value in {at}: {error}. Fetch the object \
                     again."
                );
                live.error_at(ErrorCode::InvalidLiveObject, at, message)
            })?;
        if !is_exact {
            self.caveats.extend(InputCaveat::of_owners(&object));
            self.caveats.extend(
                dropped
                    .into_iter()
                    .take(10)
                    .map(InputCaveat::DroppedFromLive),
            );
        }
        self.live = Some(object);
        Ok(())
    }
}

fn listed(names: &[Str]) -> String {
    match names.split_at_checked(8) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ if names.is_empty() => "none".into(),
        _ => names.join(", "),
    }
}

/// The error for an object that has no endpoint.
pub(crate) fn unserved(release: Release, object: &Manifest, why: &Unserved) -> InputError {
    let (api_version, kind) = (object.value["apiVersion"].text(), object.kind());
    let since = match release.absence(api_version, kind) {
        Some(absence @ (Absence::Removed(_) | Absence::Later(_))) => absence.to_string(),
        _ => String::new(),
    };
    match why {
        Unserved::Uncovered(Uncovered::Kind(catalog)) => {
            let kinds = catalog
                .resources
                .iter()
                .map(|resource| format!("{} in {}", resource.kind, resource.group).into());
            let message = format!(
                "The schema does not describe {kind} in {api_version}. It describes: {}. Give \
                 this kind's CRD, or no schema to have types deduced.",
                listed(&kinds.collect::<Vec<_>>())
            );
            object.error(ErrorCode::KindNotInSchema, &["kind"], message)
        }
        Unserved::Uncovered(Uncovered::Misnamed {
            kind: meant,
            served,
        }) => {
            let message = format!(
                "Kubernetes {release} has no {kind} in {api_version}{since}. It has {meant} in {}.",
                listed(served)
            );
            object.error(
                ErrorCode::KindNotInSchema,
                &[if meant == kind { "apiVersion" } else { "kind" }],
                message,
            )
        }
        Unserved::Uncovered(Uncovered::Version { served, is_builtin }) => {
            let who = if *is_builtin {
                format!("Kubernetes {release}")
            } else {
                "The schema".into()
            };
            let message = format!(
                "{who} does not serve {kind} in {api_version}{since}. Use a version that it serves: {}.",
                listed(served)
            );
            object.error(ErrorCode::VersionNotInSchema, &["apiVersion"], message)
        }
        Unserved::Absent(kind) => object.error(
            ErrorCode::VersionNotInSchema,
            &["apiVersion"],
            kind.why_absent().unwrap_or_default(),
        ),
        Unserved::NotInstalled => {
            let message = format!(
                "The cluster does not serve {kind} when the client looks it up: its CRD is among \
                 the manifests, and not in the dump. Install the CRD first. If it is installed, \
                 add it to the dump."
            );
            object.error(ErrorCode::KindNotInSchema, &["kind"], message)
        }
        Unserved::Unlisted => {
            let message = format!(
                "The cluster does not serve {kind} in {api_version}. Check the spelling of both, or \
                 install its CRD first. One in a chart's crds/ is among the manifests only with `helm \
                 template --include-crds`."
            );
            object.error(ErrorCode::KindNotInSchema, &["kind"], message)
        }
        Unserved::BrokenCrd(error) => object.error(
            ErrorCode::InvalidSchema,
            &["kind"],
            format!("The CRD of {kind} cannot be used: {error}."),
        ),
    }
}
