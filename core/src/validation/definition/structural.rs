//! Whether a schema is structural: every field has a type, and `allOf`, `anyOf`, `oneOf` and `not`
//! only restrict values, so that the shape of an object can be read without them.

use super::keywords::{EMBEDDED, INT_OR_STRING, PRESERVE};
use super::lists::{MAP_TYPE, expect};
use super::nodes::{each_child, each_node, is_schema, was_sent_empty};
use crate::schema::{LIST_KEYS, LIST_TYPE, may_be_too_large, pattern_fault};
use crate::validation::{Field, Report};
use crate::value::Value;

const RULES: &str = "x-kubernetes-validations";

fn is_junctor(keyword: &str) -> bool {
    matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not")
}

/// Why the server cannot even ask whether the schema is structural.
pub(super) fn unreadable(root: &Value) -> Option<String> {
    let mut found = None;
    each_node(&Field::root(root), &mut |node| {
        for (keyword, value) in node.value.entries() {
            let complaint = match keyword.as_str() {
                _ if found.is_some() => return,
                "$ref" if value.text().is_empty() => continue,
                "$schema" => "OpenAPIV3Schema 'schema' is not supported".into(),
                "id" | "$ref" | "patternProperties" | "dependencies" | "additionalItems"
                | "definitions" => format!("OpenAPIV3Schema '{keyword}' is not supported"),
                "items" if !value.items().is_empty() => {
                    "OpenAPIV3Schema 'items' must be a schema, but is an array".into()
                }
                PRESERVE if !value.is_true() => {
                    format!("internal error: '{PRESERVE}' must be true or undefined")
                }
                _ => continue,
            };
            found = Some(complaint);
        }
    });
    found
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Root,
    Item,
    Field,
}

pub(super) fn validate(report: &mut Report, root: &Field) {
    validate_node(report, root, Level::Root);
    // The server looks for what only a junctor mentions at the root alone.
    each_child(root, &mut |keyword, _, branch| {
        if is_junctor(keyword) {
            validate_declared(report, branch, root);
        }
    });
}

fn validate_node(report: &mut Report, schema: &Field, level: Level) {
    validate_type(report, schema, level);
    validate_pattern(report, schema);
    if level == Level::Root || schema.value[EMBEDDED].is_true() {
        validate_resource(report, schema, level);
    }
    let first_of_all = schema.value["allOf"].items().first();
    each_child(schema, &mut |keyword, _, child| match keyword {
        "items" => validate_node(report, child, Level::Item),
        "properties" | "additionalProperties" => validate_node(report, child, Level::Field),
        "anyOf" if is_int_or_string(report, schema.value) => {}
        _ => {
            let is_first = first_of_all.is_some_and(|first| std::ptr::eq(first, child.value));
            let skips_any_of = is_first && is_int_or_string(report, child.value);
            validate_branch(report, child, skips_any_of);
        }
    });
}

fn validate_type(report: &mut Report, schema: &Field, level: Level) {
    let own_type = schema.at("type");
    let has = |marker: &str| schema.value[marker].is_true();
    if own_type.text() == "array" && !is_schema(&schema.at("items")) {
        report.required(&schema.at("items"), "must be specified");
    }
    for marker in [PRESERVE, EMBEDDED] {
        if has(INT_OR_STRING) && has(marker) {
            let detail = "must be false if x-kubernetes-int-or-string is true";
            report.invalid(&schema.at(marker), detail);
        }
    }
    if has(EMBEDDED) {
        let condition = "x-kubernetes-embedded-resource is true";
        expect(report, &own_type, "object", condition);
    } else if own_type.is_blank() && !has(INT_OR_STRING) && !has(PRESERVE) {
        let detail = match level {
            Level::Root => "must not be empty at the root",
            Level::Item => "must not be empty for specified array items",
            Level::Field => "must not be empty for specified object fields",
        };
        report.required(&own_type, detail);
    }
    if level == Level::Root && !matches!(own_type.text(), "" | "object") {
        report.invalid(&own_type, "must be object at the root");
    }
}

fn validate_pattern(report: &mut Report, schema: &Field) {
    let Some(pattern) = schema.filled("pattern") else {
        return;
    };
    if let Some(fault) = pattern_fault(pattern.text()) {
        let detail = format!("must be a valid regular expression, but isn't: {fault}");
        report.invalid(&pattern, &detail);
    } else if may_be_too_large(pattern.text()) {
        report.not_checked(&pattern, "whether so large a pattern is within Go's limits");
    }
}

/// The root, or an embedded resource.
fn validate_resource(report: &mut Report, schema: &Field, level: Level) {
    let (properties, is_embedded) = (schema.at("properties"), schema.value[EMBEDDED].is_true());
    if let Some(additional) = schema.get("additionalProperties") {
        if level == Level::Root {
            report.forbidden(&additional, "must not be used at the root");
        }
        if is_embedded {
            let detail = "must not be used if x-kubernetes-embedded-resource is set";
            report.forbidden(&additional, detail);
        }
    }
    for (name, expected) in [
        ("kind", "string"),
        ("apiVersion", "string"),
        ("metadata", "object"),
    ] {
        let property = properties.key(name);
        if property.is_set() && property.at("type").text() != expected {
            report.invalid(&property.at("type"), &format!("must be {expected}"));
        }
    }
    if level == Level::Root {
        validate_root_metadata(report, &properties.key("metadata"));
    }
    if is_embedded && properties.is_blank() && !schema.value[PRESERVE].is_true() {
        report.required(
            &properties,
            "must not be empty if x-kubernetes-embedded-resource is true without \
             x-kubernetes-preserve-unknown-fields",
        );
    }
}

/// Whether the server's structural form has no place for a keyword, and so overlooks it.
fn is_overlooked(report: &Report, keyword: &str) -> bool {
    matches!(keyword, "example" | "externalDocs") && !report.release().since(36)
}

fn validate_root_metadata(report: &mut Report, metadata: &Field) {
    let is_name = |name: &str| matches!(name, "name" | "generateName");
    let says_more = |(keyword, field): (&str, Field)| match keyword {
        "type" | "default" => false,
        "properties" => !field.entries().all(|(name, _)| is_name(name)),
        _ => !is_overlooked(report, keyword),
    };
    let is_empty_list = |keyword| was_sent_empty(report, &metadata.at(keyword));
    if metadata.entries().any(says_more)
        || ["required", LIST_KEYS, RULES]
            .into_iter()
            .any(is_empty_list)
    {
        report.forbidden(
            metadata,
            "must not specify anything other than name and generateName, but metadata is \
             implicitly specified",
        );
    }
}

/// Whether the schema's `anyOf` is just an integer or a string, the one place where a branch may
/// have a type.
fn is_int_or_string(report: &Report, schema: &Value) -> bool {
    let is_just = |branch: &Value, name: &str| {
        let mut keywords = branch.entries().iter().map(|(keyword, _)| keyword.as_str());
        branch["type"].text() == name
            && keywords.all(|keyword| keyword == "type" || is_overlooked(report, keyword))
    };
    matches!(schema["anyOf"].items(), [a, b] if is_just(a, "integer") && is_just(b, "string"))
}

/// A schema under a junctor, at any depth.
fn validate_branch(report: &mut Report, branch: &Field, skips_any_of: bool) {
    validate_pattern(report, branch);
    for (keyword, value) in branch.value.entries() {
        let expected = match keyword.as_str() {
            "type" | "title" | "description" | LIST_KEYS | RULES => "empty",
            "additionalProperties" if *value == Value::Bool(false) => continue,
            "additionalProperties" | "default" | LIST_TYPE | MAP_TYPE => "undefined",
            "nullable" | PRESERVE | EMBEDDED | INT_OR_STRING => "false",
            _ => continue,
        };
        let detail = format!("must be {expected} to be structural");
        report.forbidden(&branch.at(keyword), &detail);
    }
    each_child(branch, &mut |keyword, name, child| {
        if name == "metadata" {
            report.forbidden(child, "must not be specified in a nested context");
        }
        if keyword != "additionalProperties" && !(skips_any_of && keyword == "anyOf") {
            validate_branch(report, child, false);
        }
    });
}

/// Whatever a branch restricts must also be declared outside it, in `declared`.
fn validate_declared(report: &mut Report, branch: &Field, declared: &Field) {
    if !is_schema(declared) {
        let detail = format!("because it is defined in {}", branch.name());
        return report.required(declared, &detail);
    }
    each_child(branch, &mut |keyword, name, child| match keyword {
        "items" => validate_declared(report, child, &declared.at("items")),
        "properties" => validate_declared(report, child, &declared.at("properties").key(name)),
        _ if is_junctor(keyword) => validate_declared(report, child, declared),
        _ => {}
    });
}
