//! Walks over the nodes of a CRD's schemas.

use crate::validation::{Field, Report};
use crate::value::Value;

/// Each version's `openAPIV3Schema`, which is `null` where there is none.
pub(super) fn schemas(spec: &Value) -> impl Iterator<Item = &Value> {
    let versions = spec["versions"].items().iter();
    versions.map(|version| &version["schema"]["openAPIV3Schema"])
}

/// Some keywords take a schema or something else, such as `true`.
pub(super) fn is_schema(field: &Field) -> bool {
    field.value.as_map().is_some()
}

/// Visits the schemas directly inside one, each with its keyword and, if it has one, its name.
pub(super) fn each_child(schema: &Field, visit: &mut dyn FnMut(&str, &str, &Field)) {
    for (keyword, value) in schema.value.entries() {
        if value.is_scalar() {
            continue;
        }
        let keyword = keyword.as_str();
        let mut offer = |name: &str, child: &Field| {
            if is_schema(child) {
                visit(keyword, name, child);
            }
        };
        match keyword {
            "properties" | "patternProperties" | "definitions" | "dependencies" => {
                for (name, child) in schema.at(keyword).entries() {
                    offer(name, &child);
                }
            }
            "items"
            | "additionalItems"
            | "additionalProperties"
            | "not"
            | "allOf"
            | "anyOf"
            | "oneOf" => {
                let field = schema.at(keyword);
                offer("", &field);
                for child in field.items() {
                    offer("", &child);
                }
            }
            _ => {}
        }
    }
}

/// Visits a schema and all that are inside it, parents first.
pub(super) fn each_node(schema: &Field, visit: &mut dyn FnMut(&Field)) {
    visit(schema);
    each_child(schema, &mut |_, _, child| each_node(child, visit));
}

pub(super) fn any_node(schema: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    let mut is_found = false;
    each_node(&Field::root(schema), &mut |node| {
        is_found = is_found || test(node.value);
    });
    is_found
}

/// Whether the writer gave an empty list or map here. Decoding drops it from our object, and some
/// of the server's checks tell it from none.
pub(super) fn was_sent_empty(report: &Report, field: &Field) -> bool {
    let sent = report.candidate.sent.at(&field.location());
    sent.is_some_and(|sent| !sent.is_null() && !sent.is_scalar() && Field::root(sent).is_blank())
}
