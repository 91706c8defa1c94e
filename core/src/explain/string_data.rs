//! A Secret's `stringData`, which is owned under one path and stored under another.

use super::case::Case;
use super::code::Code;
use super::finding::Finding;
use super::words::names;
use crate::fieldset::{Element, FieldSet, Path};
use crate::kinds::encode_base64;
use crate::text::TextEdit;
use crate::value::{Location, Quoted, Value};

pub(super) fn has_string_data(case: &Case) -> bool {
    case.kind.is_builtin() && case.kind.name == "Secret"
}

pub(super) fn is_under_data(case: &Case, path: &[Element]) -> bool {
    has_string_data(case) && matches!(path, [Element::Field(parent), _] if parent == "data")
}

/// Whether `path` is under `data`, and got its value from the body's `stringData`.
pub(super) fn is_written_through_alias(case: &Case, path: &[Element]) -> bool {
    let [Element::Field(parent), Element::Field(key)] = path else {
        return false;
    };
    has_string_data(case) && parent == "data" && case.body().value["stringData"].get(key).is_some()
}

/// Keys that were dropped from `stringData`, whose values stay under `data`: the path and value of
/// each, and why.
pub(super) fn kept_through_alias(case: &Case, dropped: &FieldSet) -> Vec<(Path, Value, String)> {
    let keys = dropped
        .node(&Element::Field("stringData".into()))
        .filter(|_| has_string_data(case));
    let keys = keys
        .iter()
        .flat_map(|node| node.children.nodes())
        .filter_map(|node| node.element.as_field());
    let kept = keys
        .filter(|key| case.body().value["data"].get(key).is_none())
        .filter_map(|key| {
            let path = Path::of_fields(&["data", key]);
            let message = format!(
                "The key {} is no longer under stringData, and stays in the Secret. {} owned it \
                 under stringData, which is never stored; the value is under data, where that \
                 apply owned nothing. To have keys pruned, apply them under data.",
                Quoted(key),
                case.who()
            );
            let value = case.after.as_ref()?["data"].get(key)?.clone();
            Some((path, value, message))
        });
    kept.collect()
}

/// Values under `data` that `stringData` replaces with no conflict.
pub(super) fn overwrites(case: &Case) -> Vec<Finding> {
    let (body, Some(after)) = (
        &case.body().value,
        case.after.as_ref().filter(|_| has_string_data(case)),
    ) else {
        return Vec::new();
    };
    let findings = body["stringData"]
        .entries()
        .iter()
        .filter_map(|(key, value)| {
            let (path, at) = (
                Path::of_fields(&["data", key]),
                Location::of_keys(&["stringData", key]),
            );
            let owners = case.others(case.owners_before.owners_of(&path));
            let message = if body["data"]
                .get(key)
                .is_some_and(|own| *own != after["data"][key])
            {
                format!(
                    "The key {} is under both data and stringData. stringData wins, and the value \
                     under data is lost.",
                    Quoted(key)
                )
            } else if !owners.is_empty()
                && case.before["data"][key] != after["data"][key]
                && case.manner().is_server_side_apply()
            {
                format!(
                    "This overwrites the key {} under data, which {} owns, and there is no \
                     conflict: the server compares owners before it moves stringData into data. \
                     Apply the key under data to have it protected.",
                    Quoted(key),
                    names(&owners)
                )
            } else {
                return None;
            };
            let mut finding = Finding::warning(Code::StringDataOverwrite, message)
                .about(&path)
                .at(case.in_body(&at));
            let encoded = TextEdit::Set(
                Location::of_keys(&["data", key]),
                encode_base64(value.text().as_bytes()).into(),
            );
            case.offer(
                &mut finding,
                case.edit_body("Move it under data", &[case.omission(&at), encoded]),
            );
            case.offer(
                &mut finding,
                case.edit_body("Leave it out of stringData", &[case.omission(&at)]),
            );
            Some(Finding { owners, ..finding })
        });
    findings.collect()
}
