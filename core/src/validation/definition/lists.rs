//! The markers that say how a list or map merges.

use std::collections::HashSet;

use super::leniency::Leniency;
use super::nodes::{is_schema, was_sent_empty};
use crate::schema::{LIST_KEYS, LIST_TYPE};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";

/// Demands one value of a keyword. The reason depends on whether it has any.
pub(super) fn expect(report: &mut Report, field: &Field, value: &str, condition: &str) {
    if field.text() != value {
        let detail = format!("must be {value} if {condition}");
        match field.is_set() {
            true => report.invalid(field, &detail),
            false => report.required(field, &detail),
        }
    }
}

pub(super) fn validate(report: &mut Report, schema: &Field, leniency: Leniency) {
    let (own_type, list_type) = (schema.at("type"), schema.at(LIST_TYPE));
    if let Some(map_type) = schema.get(MAP_TYPE) {
        let condition = "x-kubernetes-map-type is specified";
        expect(report, &own_type, "object", condition);
        report.one_of(&map_type, &["atomic", "granular"]);
    }
    if !schema.at(LIST_KEYS).is_blank() {
        let condition = "x-kubernetes-list-map-keys is non-empty";
        expect(report, &list_type, "map", condition);
    }
    if !list_type.is_set() {
        return;
    }
    let condition = "x-kubernetes-list-type is specified";
    expect(report, &own_type, "array", condition);
    report.one_of(&list_type, &["atomic", "set", "map"]);
    if own_type.text() == "array"
        && !leniency.granular_set_items
        && let Some(marker) = granular_marker(schema.value)
    {
        let items = schema.at("items");
        // The server shows the items' list type, whichever marker is at fault.
        report.invalid_as(
            &items.at(marker),
            items.value[LIST_TYPE].clone(),
            "must be atomic as item of a list with x-kubernetes-list-type=set",
        );
    }
    if list_type.text() == "map" {
        validate_keys(report, schema);
    }
    if !leniency.optional_keys {
        validate_presence(report, schema);
    }
}

/// For a set whose items are not atomic, the marker that would make them so.
pub(super) fn granular_marker(schema: &Value) -> Option<&'static str> {
    let items = &schema["items"];
    let marker = match items["type"].text() {
        _ if schema[LIST_TYPE].text() != "set" => return None,
        "array" if !items[LIST_TYPE].is_null() => LIST_TYPE,
        "object" => MAP_TYPE,
        _ => return None,
    };
    (items[marker].text() != "atomic").then_some(marker)
}

fn validate_keys(report: &mut Report, schema: &Field) {
    let (keys, items) = (schema.at(LIST_KEYS), schema.at("items"));
    if keys.is_blank() {
        report.required(&keys, "must not be empty if x-kubernetes-list-type is map");
    }
    if !items.is_set() && !was_sent_empty(report, &items) {
        let detail = "must have a schema if x-kubernetes-list-type is map";
        return report.required(&items, detail);
    }
    if !is_schema(&items) {
        let detail = "must only have a single schema if x-kubernetes-list-type is map";
        return report.invalid_as(&items, Value::empty_map(), detail);
    }
    if items.at("type").text() != "object" {
        let detail = "must be object if parent array's x-kubernetes-list-type is map";
        return report.invalid(&items.at("type"), detail);
    }
    let properties = items.at("properties");
    let (mut distinct, mut are_declared) = (HashSet::new(), true);
    for key in keys.value.items().iter().map(Value::text) {
        let property = properties.key(key);
        are_declared &= property.is_set();
        if distinct.insert(key) && matches!(property.at("type").text(), "array" | "object") {
            report.invalid_as(
                &property.at("type"),
                "object".into(),
                "must be a scalar type if parent array's x-kubernetes-list-type is map",
            );
        }
    }
    if !are_declared {
        report.invalid(&keys, "entries must all be names of item properties");
    }
    if distinct.len() < keys.len() {
        report.invalid(&keys, "must not contain duplicate entries");
    }
}

/// What tells a list's items apart has to be there in each.
pub(super) fn validate_presence(report: &mut Report, schema: &Field) {
    let list_type = schema.value[LIST_TYPE].text();
    let items = schema.at("items");
    if matches!(list_type, "set" | "map") && items.at("nullable").is_true() {
        let detail = format!("cannot be nullable when x-kubernetes-list-type is {list_type}");
        report.forbidden(&items.at("nullable"), &detail);
    }
    if list_type != "map" {
        return;
    }
    let properties = items.at("properties");
    let required: HashSet<&Value> = items.value["required"].items().iter().collect();
    let so = |what| format!("this property is in x-kubernetes-list-map-keys, so it {what}");
    for key in schema.value[LIST_KEYS].items() {
        let property = properties.key(key.text());
        if property.is_set() && !required.contains(key) && !property.at("default").is_set() {
            let detail = so("must have a default or be a required property");
            report.required(&property.at("default"), &detail);
        }
        if property.at("nullable").is_true() {
            report.forbidden(&property.at("nullable"), &so("cannot be nullable"));
        }
    }
}
