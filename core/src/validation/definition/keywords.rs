//! The keywords of JSON Schema that a CRD may not have, or not everywhere.

use super::leniency::Leniency;
use super::lists;
use super::nodes::{each_child, each_node};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
pub(super) const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub(super) const INT_OR_STRING: &str = "x-kubernetes-int-or-string";

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// The fields that every resource has, whatever its schema says.
pub(super) fn is_meta_field(name: &str) -> bool {
    matches!(name, "apiVersion" | "kind" | "metadata")
}

pub(super) fn has_unknown_type(schema: &Value) -> bool {
    let name = schema["type"].text();
    !name.is_empty() && !TYPES.contains(&name)
}

/// What follows from where a node is.
#[derive(Clone, Copy)]
struct Place<'a> {
    leniency: Leniency,
    is_root: bool,
    is_in_meta: bool,
    /// Where no default may be, in two parts that end the error's message.
    bars_defaults: Option<(&'a str, &'a str)>,
}

pub(super) fn validate(report: &mut Report, root: &Field, leniency: Leniency) {
    let place = Place {
        leniency,
        is_root: true,
        is_in_meta: false,
        bars_defaults: None,
    };
    validate_node(report, root, place);
    // Of the unsupported keywords, this one alone is refused even when it is empty.
    if let Some(sent) = report.candidate.sent.at(&root.location()) {
        each_node(&root.with(sent), &mut |node| {
            if let Some(field) = node.get("dependencies").filter(Field::is_blank) {
                report.forbidden(&field, "dependencies is not supported");
            }
        });
    }
}

fn validate_node(report: &mut Report, schema: &Field, place: Place) {
    for (keyword, _) in schema.value.entries() {
        validate_keyword(report, schema, keyword, place);
    }
    let is_resource = place.is_root || schema.value[EMBEDDED].is_true();
    each_child(schema, &mut |keyword, name, child| {
        let mut inner = Place {
            is_root: false,
            ..place
        };
        match keyword {
            "patternProperties" | "additionalItems" => return,
            "properties" if is_resource && is_meta_field(name) => {
                inner.is_in_meta = true;
                if place.is_root {
                    inner.bars_defaults = Some(("in top-level ", name));
                }
            }
            "additionalProperties" if place.is_in_meta => {
                let words = "inside additionalProperties applying to object metadata";
                inner.bars_defaults = Some((words, ""));
            }
            _ => {}
        }
        validate_node(report, child, inner);
    });
    lists::validate(report, schema, place.leniency);
}

fn validate_keyword(report: &mut Report, schema: &Field, keyword: &str, place: Place) {
    let field = schema.at(keyword);
    match keyword {
        "type" => {
            if has_unknown_type(schema.value) && !place.leniency.unknown_types {
                report.unsupported(&field, &TYPES);
            }
            if field.text() == "null" {
                let detail = "type cannot be set to null, use nullable as an alternative";
                report.forbidden(&field, detail);
            }
        }
        "default" => {
            if let Some((words, name)) = place.bars_defaults {
                report.forbidden(&field, &format!("must not be set {words}{name}"));
            }
        }
        "id" | "$ref" | "additionalItems" | "patternProperties" | "definitions"
        | "dependencies" => report.forbidden(&field, &format!("{keyword} is not supported")),
        "items" if !field.value.items().is_empty() => {
            report.forbidden(&field, "items must be a schema object and not an array");
        }
        "uniqueItems" if field.is_true() => report.forbidden(
            &field,
            "uniqueItems cannot be set to true since the runtime complexity becomes quadratic",
        ),
        "additionalProperties" if !field.is_true() && !schema.at("properties").is_blank() => {
            let detail = "additionalProperties and properties are mutual exclusive";
            report.forbidden(&field, detail);
        }
        EMBEDDED if field.is_true() && place.is_in_meta => {
            report.forbidden(&field, "must not be used inside of resource meta");
        }
        PRESERVE if !field.is_true() => report.invalid(&field, "must be true or undefined"),
        _ => {}
    }
}
