//! What the server says of a CRD that it accepts. An update hears only of what it brings in.

use std::collections::BTreeSet;

use super::nodes::each_node;
use crate::kinds::formats::is_known_format;
use crate::release::Release;
use crate::schema::LIST_TYPE;
use crate::validation::{Field, Report};
use crate::value::{Quoted, Value};

pub(super) fn warn(report: &mut Report, spec: &Field, old: &Field) {
    let (release, mut said) = (report.release(), BTreeSet::new());
    each_warning(release, old, &mut |_, text| {
        said.insert(text);
    });
    each_warning(release, spec, &mut |field, text| {
        if said.insert(text.clone()) {
            report.advise(field, text);
        }
    });
}

fn each_warning(release: Release, spec: &Field, visit: &mut dyn FnMut(&Field, String)) {
    for version in spec.at("versions").items() {
        each_node(&version.at("schema.openAPIV3Schema"), &mut |node| {
            if let Some(format) = node.filled("format")
                && is_unrecognized(release, node.value, format.text())
            {
                let text = format!("unrecognized format {}", Quoted(format.text()));
                visit(&format, text);
            }
            let item_type = node.value["items"]["type"].text();
            if release.since(37)
                && node.value[LIST_TYPE].text() == "set"
                && matches!(item_type, "object" | "array")
            {
                let text = format!(
                    "x-kubernetes-list-type: set for items of type \"{item_type}\" is not \
                     supported by server-side apply or CEL validation rules"
                );
                visit(&node.at(LIST_TYPE), text);
            }
        });
    }
}

fn is_unrecognized(release: Release, schema: &Value, format: &str) -> bool {
    let suits_text = is_known_format(format, release);
    match schema["type"].text() {
        "string" => !suits_text,
        _ if !release.since(36) => false,
        "" => !suits_text,
        "integer" => !matches!(format, "int32" | "int64"),
        "number" => !matches!(format, "float" | "double"),
        _ => true,
    }
}
