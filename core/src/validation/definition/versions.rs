//! A CRD's versions, with their subresources and printer columns.
//!
//! The server validates an internal form in which a part that all versions share lies in `spec`
//! itself. It names such a part by that place, and we locate it in the first version.

use std::collections::HashSet;

use super::leniency::Leniency;
use super::nodes::{any_node, schemas};
use super::{names, schema, selectable};
use crate::kinds::Reason;
use crate::validation::{Field, Report};
use crate::value::{Escaping, Quoted, Value};

/// One of the parts of a version that may be shared.
struct Part {
    key: &'static str,
    /// Its name in `spec`.
    shared_name: &'static str,
    is_shared: bool,
}

impl Part {
    fn of(versions: &Field, key: &'static str, shared_name: &'static str) -> Part {
        let all = versions.value.items();
        Part {
            key,
            shared_name,
            is_shared: all.iter().all(|version| version[key] == all[0][key]),
        }
    }

    /// Visits the part once if it is shared, and otherwise in each version that has it.
    fn each(&self, spec: &Field, visit: &mut dyn FnMut(&Field, &Field)) {
        let (versions, shared) = (spec.at("versions"), spec.at(self.shared_name));
        let count = if self.is_shared { 1 } else { usize::MAX };
        for version in versions.items().take(count) {
            match version.get(self.key) {
                Some(part) if self.is_shared => visit(&part.blaming(&shared), &version),
                Some(part) => visit(&part, &version),
                None => {}
            }
        }
    }
}

pub(super) fn validate(report: &mut Report, spec: &Field, old: &Value) {
    let versions = spec.at("versions");
    let leniency = Leniency::of(report, spec.value, &old["spec"]);
    let preserves = spec.at("preserveUnknownFields");
    for version in versions.items() {
        validate_version(report, &version);
        let root = version.at("schema.openAPIV3Schema");
        if !root.is_set() && !leniency.missing_schemas {
            report.required(&root, "");
        } else if !root.is_set() && !preserves.is_true() && version.at("served").is_true() {
            report.required(&root, "because otherwise all fields are pruned");
        }
    }
    let has_defaults = |root| any_node(root, &|node| !node["default"].is_null());
    if preserves.is_true() && schemas(spec.value).any(has_defaults) {
        let detail = "must be false in order to use defaults in the schema";
        report.invalid(&preserves, detail);
    }
    validate_list(report, spec);

    let schemas = Part::of(&versions, "schema", "validation");
    let has_status = |version: &Value| !version["subresources"]["status"].is_null();
    let namesake = |version: &Field| {
        let mut stored = old["spec"]["versions"].items().iter();
        let found = stored.find(|other| other["name"] == version.value["name"]);
        found.unwrap_or(&Value::Null)
    };
    schemas.each(spec, &mut |part, version| {
        let context = schema::Context {
            leniency,
            old_definition: old,
            is_unchanged: namesake(version)["schema"] == *part.value,
            has_status: has_status(version.value)
                || schemas.is_shared && versions.value.items().iter().any(has_status),
        };
        if let Some(root) = part.get("openAPIV3Schema") {
            schema::validate(report, &root, context);
        }
    });
    Part::of(&versions, "subresources", "subresources").each(spec, &mut |part, _| {
        if let Some(scale) = part.get("scale") {
            validate_scale(report, &scale);
        }
    });
    let columns = "additionalPrinterColumns";
    Part::of(&versions, columns, columns).each(spec, &mut |part, _| {
        for column in part.items() {
            validate_column(report, &column);
        }
    });
    let fields = Part::of(&versions, "selectableFields", "selectableFields");
    fields.each(spec, &mut |part, version| {
        let root = version.at("schema.openAPIV3Schema");
        // The server looks for the schema only beside the fields, so both must be shared or neither.
        if root.is_set() && fields.is_shared == schemas.is_shared {
            let is_unchanged = namesake(version)[fields.key] == *part.value;
            let owner = if fields.is_shared { spec } else { version };
            let named = owner.at("schema.openAPIV3Schema");
            selectable::validate(report, part, &root.blaming(&named), is_unchanged);
        } else if fields.is_shared {
            let detail = "may only be set when validations.schema is included";
            report.invalid_as(part, "".into(), detail);
        } else {
            let detail = "may only be set when `version.schema.openAPIV3Schema` is not included";
            report.invalid_as(part, "".into(), detail);
        }
    });
}

/// The rules about the versions as a whole.
fn validate_list(report: &mut Report, spec: &Field) {
    let versions = spec.at("versions");
    let all = versions.value.items();
    let mut refuse = |detail| {
        // The schemas would bury the message.
        let outline = all.iter().map(|version| {
            Value::map(["name", "served", "storage"].map(|key| (key, version[key].clone())))
        });
        let shown = versions.is_set().then(|| Value::list(outline));
        report.invalid_as(&versions, shown.unwrap_or_default(), detail);
    };
    let distinct: HashSet<&Value> = all.iter().map(|version| &version["name"]).collect();
    if distinct.len() < all.len() {
        refuse("must contain unique version names");
    }
    let stored = all.iter().filter(|version| version["storage"].is_true());
    if stored.count() != 1 {
        refuse("must have exactly one version marked as storage version");
    }
    // The internal form repeats the first name.
    if let Some(name) = versions.item(0).filled("name") {
        names::validate_label(report, &name.blaming(&spec.at("version")));
    }
}

fn validate_version(report: &mut Report, version: &Field) {
    names::validate_label(report, &version.at("name"));
    let Some(warning) = version.get("deprecationWarning") else {
        return;
    };
    // The server shows a pointer as JSON, which escapes otherwise than its quoting of a text.
    let mut refuse = |detail: &str| {
        let detail = format!("{}: {detail}", warning.value.to_json(Escaping::Html));
        report.add(Reason::Invalid, &warning, None, &detail);
    };
    if !version.at("deprecated").is_true() {
        return refuse("can only be set for deprecated versions");
    }
    let text = warning.text();
    if text.len() > 256 {
        refuse("must be <= 256 characters long");
    } else if text.is_empty() {
        refuse("must not be an empty string");
    }
    if let Some(index) = text.find(|character| !Quoted::is_printable(character)) {
        refuse(&format!(
            "must only contain printable UTF-8 characters; non-printable character found at index \
             {index}"
        ));
    }
}

/// Says whether the path has the right form, of which the server checks only the start.
fn validate_json_path(report: &mut Report, path: &Field) -> bool {
    let is_simple = path.text().starts_with('.');
    if report.require(path) && !is_simple {
        report.invalid(path, "must be a simple json path starting with .");
    }
    is_simple
}

fn validate_scale(report: &mut Report, scale: &Field) {
    let mut under = |path: &Field, parents: &[&str], words: &str| {
        if validate_json_path(report, path)
            && !parents.iter().any(|parent| path.text().starts_with(parent))
        {
            report.invalid(path, &format!("should be a json path under {words}"));
        }
    };
    under(&scale.at("specReplicasPath"), &[".spec."], ".spec");
    under(&scale.at("statusReplicasPath"), &[".status."], ".status");
    if let Some(path) = scale.filled("labelSelectorPath") {
        under(&path, &[".spec.", ".status."], "either .spec or .status");
    }
}

fn validate_column(report: &mut Report, column: &Field) {
    report.require(&column.at("name"));
    let types = "boolean,date,integer,number,string";
    let formats = "byte,date,date-time,double,float,int32,int64,password";
    for (key, choices) in [("type", types), ("format", formats)] {
        let field = column.at(key);
        if choices.split(',').any(|choice| choice == field.text()) {
            continue;
        }
        let detail = format!("must be one of {choices}");
        if !field.is_blank() {
            report.invalid(&field, &detail);
        } else if key == "type" {
            report.required(&field, &detail);
        }
    }
    validate_json_path(report, &column.at("jsonPath").named("JSONPath"));
}

/// Every version in which objects may be stored has to stay, so that they can be read.
pub(super) fn validate_stored(report: &mut Report, stored: &Field, spec: &Field) {
    if stored.is_blank() {
        let detail = "must have at least one stored version";
        return report.invalid_as(stored, stored.value.clone(), detail);
    }
    let mut unmatched: HashSet<&str> = stored.value.items().iter().map(Value::text).collect();
    for version in spec.value["versions"].items() {
        let name = version["name"].text();
        if !unmatched.remove(name) && version["storage"].is_true() {
            report.invalid(stored, &format!("must have the storage version {name}"));
        }
    }
    for index in (0..stored.len()).rev() {
        let item = stored.item(index);
        let name = stored.value.items()[index].text();
        if unmatched.remove(name) {
            let detail = format!(
                "missing from spec.versions; {name} was previously a storage version, and must \
                 remain in spec.versions until a storage migration ensures no data remains \
                 persisted in {name} and removes {name} from status.storedVersions"
            );
            report.invalid(&item, &detail);
        }
    }
}
