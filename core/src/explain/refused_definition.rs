//! The server's reasons to refuse a CRD, as findings of lint.

use super::code::Code;
use super::finding::Finding;
use super::schema_edits::{Document, Remedy, SchemaProblem};
use super::words::verdict;
use crate::kinds::{FieldError, Kind, Reason};
use crate::release::Release;
use crate::schema::{LIST_KEYS, bare_schema, is_crd};
use crate::text::TextEdit;
use crate::validation::{Candidate, validate};
use crate::value::{Location, Step, Time, Value};

const API_VERSION: &str = "apiextensions.k8s.io/v1";

/// What a create of the CRD would be refused for. The rest of its status is the server's to write.
fn errors(release: Release, sent: &Value) -> Result<Vec<FieldError>, (Location, String)> {
    let kind = Kind::find(release, None, API_VERSION, "CustomResourceDefinition");
    let Ok(kind) = &kind else {
        return Ok(Vec::new());
    };
    let decoded = kind.codec().decode(sent, &mut Vec::new());
    let decoded = decoded.map_err(|error| (error.location.clone(), error.to_string()))?;
    let mut new = kind.codec().defaulted(decoded);
    kind.strategy()
        .prepare_for_create(&mut new, sent, Time::from_unix_seconds(0));
    let candidate = Candidate {
        kind,
        new: &new,
        old: None,
        sent,
        is_status: false,
    };
    let mut errors = validate(candidate).errors;
    // These only repeat a fault of `spec.versions`.
    errors.retain(|error| error.field != "spec.version" && !error.field.starts_with("status."));
    Ok(errors)
}

/// A schema on its own may be a sketch that no CRD could have, so only the types of its keywords
/// count. One of the wrong type is passed over in every write.
fn mistyped_keyword(
    release: Release,
    document: &Value,
    place: &Location,
) -> Option<(Location, String)> {
    const ABOVE: usize = ["spec", "versions", "0", "schema", "openAPIV3Schema"].len();
    let (mut version, mut definition) = (Value::empty_map(), Value::empty_map());
    version.set_in(&["schema", "openAPIV3Schema"], document.at(place)?.clone());
    definition.set_in(&["spec", "versions"], Value::list([version]));
    let kind = Kind::find(release, None, API_VERSION, "CustomResourceDefinition").ok()?;
    let error = kind.codec().decode(&definition, &mut Vec::new()).err()?;
    let at = Location([&place[..], error.location.get(ABOVE..)?].concat());
    Some((at, error.to_string()))
}

/// `explained` are the lists whose markers have a finding of their own.
pub(super) fn faults<'a>(document: Document<'a>, explained: &[Location]) -> Vec<SchemaProblem<'a>> {
    let definition = &document.manifest.value;
    let bare = bare_schema(definition);
    if bare.is_none() && (!is_crd(definition) || definition["apiVersion"].text() != API_VERSION) {
        return Vec::new();
    }
    let problem = |at: Location, why: String, remedies| {
        let refused = if bare.is_some() {
            "any CRD with this schema"
        } else {
            "the CRD"
        };
        let message = format!("The server refuses {refused}. {why}");
        SchemaProblem {
            finding: Finding::error(Code::InvalidDefinition, message).about(&at),
            document,
            at,
            remedies,
        }
    };
    let release = document.schema.release();
    if let Some(place) = &bare {
        let fault = mistyped_keyword(release, definition, place);
        return Vec::from_iter(fault.map(|(at, why)| problem(at, why, Vec::new())));
    }
    match errors(release, definition) {
        Err((at, why)) => vec![problem(at, why, Vec::new())],
        Ok(errors) => errors
            .iter()
            .filter(|error| !is_explained(error, explained))
            .map(|error| {
                let remedies = Vec::from_iter(remedy(definition, error));
                problem(error.location.clone(), describe(error), remedies)
            })
            .collect(),
    }
}

/// `lists` is sorted.
fn is_explained(error: &FieldError, lists: &[Location]) -> bool {
    let is_about_markers = error.detail.contains("x-kubernetes-list-")
        || error.location.last() == Some(&Step::Key(LIST_KEYS.into()));
    // A marker's error lies at most as deep as `items.properties.KEY.type`.
    let depth = error.location.len();
    let is_listed = |length| {
        let above = &error.location[..length];
        lists.binary_search_by(|list| list[..].cmp(above)).is_ok()
    };
    is_about_markers && (depth.saturating_sub(4)..depth).any(is_listed)
}

/// The server's words, with the path that the text has and without a dump of what is there.
fn describe(error: &FieldError) -> String {
    let shown = error.value.as_ref().filter(|value| value.is_scalar());
    format!("{}: {}", error.location, verdict(error, shown))
}

/// The value that was surely meant, where there is one.
fn remedy(definition: &Value, error: &FieldError) -> Option<Remedy> {
    let (Step::Key(key), above) = error.location.split_last()? else {
        return None;
    };
    let (spec, parent) = (&definition["spec"], definition.at(above)?);
    let meant = match (key.as_str(), error.reason) {
        ("name", Reason::Invalid | Reason::Required) if error.field == "metadata.name" => {
            format!(
                "{}.{}",
                spec["names"]["plural"].text(),
                spec["group"].text()
            )
        }
        (_, Reason::NotSupported) => {
            let given = parent[key.as_str()].text();
            let mut supported = error.detail.split('"').skip(1).step_by(2);
            supported
                .find(|one| one.eq_ignore_ascii_case(given))?
                .into()
        }
        ("type", Reason::Required) if parent.get("properties").is_some() => "object".into(),
        ("type", Reason::Required) if parent.get("items").is_some() => "array".into(),
        _ => return None,
    };
    let edit = TextEdit::Set(error.location.clone(), meant.as_str().into());
    Some(Remedy::Edit(format!("Set {key} to {meant}"), vec![edit]))
}
