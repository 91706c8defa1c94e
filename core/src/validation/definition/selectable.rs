//! The fields by which a list of custom resources can be filtered.

use std::collections::BTreeSet;

use super::structural;
use crate::kinds::{FieldError, Reason};
use crate::validation::{Field, Report};
use crate::value::Value;

const MAX_FIELDS: usize = 8;

/// `is_unchanged` says that the stored CRD has this very list.
pub(super) fn validate(report: &mut Report, fields: &Field, root: &Field, is_unchanged: bool) {
    if let Some(complaint) = structural::unreadable(root.value) {
        report.invalid_as(root, "".into(), &complaint);
    }
    let mut distinct = BTreeSet::new();
    for (field, given) in fields.items().zip(fields.value.items()) {
        let (path, text) = (field.at("jsonPath"), given["jsonPath"].text());
        if !report.require(&path) {
            continue;
        }
        let schema = match resolve(text, root.value) {
            Ok(schema) => schema,
            Err(complaint) => {
                report.invalid(&path, &format!("is an invalid path: {complaint}"));
                continue;
            }
        };
        if text.split('.').nth(1) == Some("metadata") {
            report.invalid(&path, "must not point to fields in metadata");
        }
        if !matches!(schema["type"].text(), "string" | "boolean" | "integer") {
            report.invalid(
                &path,
                "must point to a field of type string, boolean or integer. Enum string fields and \
                 strings with formats are allowed.",
            );
        }
        if !distinct.insert(text) {
            report.add(Reason::Duplicate, &path, Some(path.value.clone()), "");
        }
    }
    if distinct.len() > MAX_FIELDS && !(is_unchanged && report.release().since(35)) {
        let error =
            FieldError::too_many(fields.location(), distinct.len() as i64, MAX_FIELDS as i64);
        report.verdict.errors.push(error.named(fields.name()));
    }
}

/// Takes a dot, a bracket, a text in single quotes, or what comes before the next dot or bracket.
fn next_token<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let bytes = rest.as_bytes();
    let end = match bytes.first()? {
        b'.' | b'[' | b']' => Some(1),
        b'\'' => (bytes.windows(2))
            .position(|pair| pair[1] == b'\'' && pair[0] != b'\\')
            .map(|position| position + 2),
        _ => rest.find(['.', '[', ']']),
    };
    let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after;
    Some(token)
}

/// The schema of the field at a path such as `.spec.color`.
fn resolve<'s>(mut path: &str, mut schema: &'s Value) -> Result<&'s Value, String> {
    while let Some(token) = next_token(&mut path) {
        let name = match token {
            "." => next_token(&mut path).ok_or("unexpected end of JSON path")?,
            "[" => return Err("array notation is not allowed".into()),
            _ => return Err(format!("expected [ or . but got: {token}")),
        };
        let member = match schema.get("properties") {
            Some(properties) => properties.get(name),
            None => schema.get("additionalProperties"),
        };
        schema = member.ok_or("does not refer to a valid field")?;
    }
    Ok(schema)
}
