//! The validation that every object's metadata gets.

use std::collections::HashSet;

use crate::kinds::names::{self, NameCheck};
use crate::kinds::{FieldError, Kind, normalize_metadata};
use crate::ownership::{MAX_ANNOTATION_BYTES, annotation_bytes};
use crate::release::Release;
use crate::value::{Location, Quoted, Trail, Value};

fn complain(errors: &mut Vec<FieldError>, at: &Trail, text: &str, complaints: Vec<String>) {
    errors.extend(
        complaints
            .into_iter()
            .map(|complaint| FieldError::invalid(at.location(), text, complaint)),
    );
}

pub(crate) fn validate_manager(name: &str, at: &Trail, errors: &mut Vec<FieldError>) {
    const MAX_BYTES: usize = 128;
    if name.len() > MAX_BYTES {
        errors.push(FieldError::too_long(at.location(), MAX_BYTES as i64));
    }
    // Each complaint quotes the whole name, so their number is bounded.
    let unprintable = name
        .char_indices()
        .filter(|(_, character)| !Quoted::is_printable(*character))
        .take(MAX_BYTES);
    let complaints = unprintable.map(|(at, bad)| {
        format!(
            "invalid character U+{:04X} (at position {at})",
            u32::from(bad)
        )
    });
    complain(errors, at, name, complaints.collect());
}

/// Checks the name by `name_check`, and all that does not depend on the kind.
fn validate(
    release: Release,
    metadata: &Value,
    name_check: NameCheck,
    at: &Trail,
    errors: &mut Vec<FieldError>,
) {
    let text = |key| metadata[key].text();
    if !text("generateName").is_empty() {
        complain(
            errors,
            &at.key("generateName"),
            text("generateName"),
            names::prefix(text("generateName"), name_check),
        );
    }
    match text("name") {
        "" => errors.push(FieldError::required(
            at.key("name").location(),
            "name or generateName is required",
        )),
        name => complain(errors, &at.key("name"), name, name_check(name)),
    }
    if !text("namespace").is_empty() {
        complain(
            errors,
            &at.key("namespace"),
            text("namespace"),
            names::dns_label(text("namespace")),
        );
    }
    if let Some(generation) = metadata["generation"]
        .as_i64()
        .filter(|generation| *generation < 0)
    {
        errors.push(FieldError::invalid(
            at.key("generation").location(),
            generation,
            "must be greater than or equal to 0",
        ));
    }
    validate_labels(release, metadata, at, errors);
    validate_owner_references(
        release,
        &metadata["ownerReferences"],
        &at.key("ownerReferences"),
        errors,
    );

    let finalizers = &metadata["finalizers"];
    for finalizer in finalizers.items() {
        complain(
            errors,
            &at.key("finalizers"),
            finalizer.text(),
            names::qualified_name(finalizer.text(), release),
        );
    }
    if ["orphan", "foregroundDeletion"]
        .iter()
        .all(|name| finalizers.items().contains(&(*name).into()))
    {
        let detail = "finalizer orphan and foregroundDeletion cannot be both set";
        errors.push(FieldError::invalid(
            at.key("finalizers").location(),
            finalizers.clone(),
            detail,
        ));
    }
    for (index, entry) in metadata["managedFields"].items().iter().enumerate() {
        let list = at.key("managedFields");
        validate_manager(
            entry["manager"].text(),
            &list.index(index).key("manager"),
            errors,
        );
        if entry["subresource"].text().len() > 256 {
            errors.push(FieldError::too_long(
                list.index(index).key("subresource").location(),
                256,
            ));
        }
    }
}

fn validate_labels(release: Release, metadata: &Value, at: &Trail, errors: &mut Vec<FieldError>) {
    for (member, is_label) in [("labels", true), ("annotations", false)] {
        for (key, value) in metadata[member].entries() {
            let (map, from) = (at.key(member), errors.len());
            if is_label {
                complain(errors, &map, key, names::qualified_name(key, release));
                complain(
                    errors,
                    &map,
                    value.text(),
                    names::label_value(value.text(), release),
                );
            } else {
                complain(
                    errors,
                    &map,
                    key,
                    names::qualified_name(&key.to_ascii_lowercase(), release),
                );
            }
            errors[from..]
                .iter_mut()
                .for_each(|error| error.location = error.location.key(key));
        }
    }
    if annotation_bytes(&metadata["annotations"]) > MAX_ANNOTATION_BYTES {
        errors.push(FieldError::too_long(
            at.key("annotations").location(),
            MAX_ANNOTATION_BYTES as i64,
        ));
    }
}

/// Until 1.37 the server's paths do not say which reference is at fault.
fn validate_owner_reference(
    release: Release,
    reference: &Value,
    list: &Trail,
    index: usize,
    errors: &mut Vec<FieldError>,
) {
    let (at, is_numbered, before) = (list.index(index), release.since(37), errors.len());
    for key in ["apiVersion", "kind", "name", "uid"] {
        let text = reference[key].text();
        let lacks_version = key == "apiVersion"
            && (text.is_empty() || text.ends_with('/') || text.matches('/').count() > 1);
        let detail = match (text.is_empty(), lacks_version, is_numbered) {
            (false, false, _) => continue,
            (true, _, true) => {
                errors.push(FieldError::required(
                    at.key(key).location(),
                    "must not be empty",
                ));
                continue;
            }
            (_, true, true) => "must be <group>/<version> or <version>",
            (_, true, false) => "version must not be empty",
            (_, false, false) => "must not be empty",
        };
        errors.push(FieldError::invalid(at.key(key).location(), text, detail));
    }
    if reference["apiVersion"].text() == "v1" && reference["kind"].text() == "Event" {
        let detail = "/v1, Kind=Event is disallowed from being an owner";
        errors.push(FieldError::invalid(
            at.location(),
            reference.clone(),
            detail,
        ));
    }
    for error in errors[before..].iter_mut().filter(|_| !is_numbered) {
        error.location.0.remove(list.location().len());
        error.field = error.location.to_string();
    }
}

fn validate_owner_references(
    release: Release,
    references: &Value,
    at: &Trail,
    errors: &mut Vec<FieldError>,
) {
    let mut controller: Option<&Value> = None;
    for (index, reference) in references.items().iter().enumerate() {
        validate_owner_reference(release, reference, at, index, errors);
        let name = |reference: &Value| {
            format!("{}/{}", reference["kind"].text(), reference["name"].text())
        };
        match controller {
            _ if !reference["controller"].is_true() => {}
            None => controller = Some(reference),
            Some(first) => {
                let (first, second) = (name(first), name(reference));
                let detail = format!(
                    "Only one reference can have Controller set to true. Found \"true\" in \
                     references for {first} and {second}"
                );
                errors.push(FieldError::invalid(
                    at.location(),
                    references.clone(),
                    detail,
                ));
            }
        }
    }
}

/// An object's own metadata. Its kind's check of the name counts only on a create: later, any name that
/// fits a URL will do.
pub(super) fn validate_object(kind: &Kind, new: &Value, old: Option<&Value>) -> Vec<FieldError> {
    let mut errors = Vec::new();
    let name = if old.is_some() {
        names::path_segment
    } else {
        kind.name_check()
    };
    validate(
        kind.release,
        &new["metadata"],
        name,
        &Trail::Root.key("metadata"),
        &mut errors,
    );
    if let Some(old) = old {
        validate_update(&new["metadata"], &old["metadata"], &mut errors);
    }
    errors
}

fn validate_update(new: &Value, old: &Value, errors: &mut Vec<FieldError>) {
    let at = |key| Location::of_keys(&["metadata", key]);
    if !old["deletionTimestamp"].is_null() {
        let known: HashSet<&Value> = old["finalizers"].items().iter().collect();
        let added = new["finalizers"]
            .items()
            .iter()
            .filter(|name| !known.contains(name));
        let added: Vec<String> = added.map(|name| Quoted(name.text()).to_string()).collect();
        if !added.is_empty() {
            let detail = "no new finalizers can be added if the object is being deleted, found \
                          new finalizers";
            errors.push(FieldError::forbidden(
                at("finalizers"),
                format!("{detail} []string{{{}}}", added.join(", ")),
            ));
        }
    }
    for key in ["uid", "deletionTimestamp", "deletionGracePeriodSeconds"] {
        if new[key] != old[key] {
            errors.push(FieldError::immutable(at(key), &new[key]));
        }
    }
}

/// The metadata of a resource inside a custom resource. It need have no name, and no field manager
/// has been over its managedFields.
pub(super) fn validate_embedded(
    release: Release,
    given: &Value,
    at: &Trail,
    errors: &mut Vec<FieldError>,
) {
    let mut metadata = match normalize_metadata(release, given, at) {
        Ok(metadata) => metadata,
        Err(error) => {
            return errors.push(FieldError::invalid(
                at.location(),
                given.clone(),
                error.to_string(),
            ));
        }
    };
    if metadata["name"].is_null() {
        metadata.set("name", "unnamed");
    }
    validate(release, &metadata, names::path_segment, at, errors);
    for (index, entry) in metadata["managedFields"].items().iter().enumerate() {
        let place = |key| at.key("managedFields").index(index).key(key).location();
        let (operation, format) = (entry["operation"].text(), entry["fieldsType"].text());
        let operations = ["Apply", "Update"].map(Value::from);
        errors.extend(match operation {
            "Apply" | "Update" => None,
            _ if !release.since(37) => Some(FieldError::invalid(
                place("operation"),
                operation,
                "must be `Apply` or `Update`",
            )),
            "" => Some(FieldError::required(
                place("operation"),
                "must not be empty",
            )),
            _ => Some(FieldError::not_supported(
                place("operation"),
                &entry["operation"],
                &operations,
            )),
        });
        if !matches!(format, "" | "FieldsV1") {
            let detail = "must be `FieldsV1`";
            errors.push(FieldError::invalid(place("fieldsType"), format, detail));
        }
    }
}
