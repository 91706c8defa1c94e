//! The `Table` that `kubectl get` prints.

use super::columns::{self, age};
use crate::http::failure::texts;
use crate::http::json_path;
use crate::http::resource::Resource;
use crate::http::view::{Form, Part, View};
use crate::value::{Time, Value};

fn definition(name: &str, kind: &str, format: &str, priority: i64) -> Value {
    Value::map([
        ("name", name.into()),
        ("type", kind.into()),
        ("format", format.into()),
        ("description", "".into()),
        ("priority", priority.into()),
    ])
}

/// What a CRD's column shows: the first value at its path, if that has the column's type.
fn printed(column: &Value, object: &Value, now: Time) -> Value {
    let found = json_path::find(object, column["jsonPath"].text());
    match (column["type"].text(), found.first().copied()) {
        ("string", Some(value)) => json_path::print(value).into(),
        ("date", Some(value @ Value::String(_))) => age(value, now).into(),
        ("integer", Some(Value::Float(number))) => (*number as i64).into(),
        ("integer" | "number", Some(value @ (Value::Int(_) | Value::Float(_))))
        | ("boolean", Some(value @ Value::Bool(_))) => value.clone(),
        _ => Value::Null,
    }
}

/// What marks the row of a Pod that has ended.
fn completion(pod: &Value) -> Option<Value> {
    let phase = pod["status"]["phase"].text();
    let message = match phase {
        "Succeeded" => "The pod has completed successfully.",
        "Failed" => "The pod failed.",
        _ => return None,
    };
    Some(texts(&[
        ("type", "Completed"),
        ("status", "True"),
        ("reason", phase),
        ("message", message),
    ]))
}

pub(in crate::http) fn table(
    view: View,
    resource: &Resource,
    objects: &[Value],
    metadata: Value,
    now: Time,
) -> Value {
    let mut custom = resource.defined_version()["additionalPrinterColumns"]
        .items()
        .to_vec();
    if custom.is_empty() && !resource.is_builtin {
        let members = [
            ("name", "Age"),
            ("type", "date"),
            ("jsonPath", ".metadata.creationTimestamp"),
        ];
        custom.push(Value::map(members.map(|(key, text)| (key, text.into()))));
    }
    let built_in = columns::of(resource);
    let mut definitions = Vec::new();
    for (heading, _) in &built_in {
        let name = heading.trim_end_matches('+');
        let (name, kind) = name.split_once(':').unwrap_or((name, "string"));
        let format = if name == "Name" { "name" } else { "" };
        definitions.push(definition(
            name,
            kind,
            format,
            heading.ends_with('+').into(),
        ));
    }
    for column in &custom {
        let [name, kind, format] = ["name", "type", "format"].map(|key| column[key].text());
        definitions.push(definition(
            name,
            kind,
            format,
            column["priority"].as_i64().unwrap_or(0),
        ));
    }
    let row = |object: &Value| {
        let own = built_in.iter().map(|(_, cell)| cell(object, now));
        let cells = own.chain(custom.iter().map(|column| printed(column, object, now)));
        let included = match view.form {
            Form::Table(Some(Part::Whole)) => object.clone(),
            Form::Table(Some(Part::Metadata)) => view.metadata_of(object),
            _ => Value::Null,
        };
        let mut row = Value::map([("cells", Value::list(cells)), ("object", included)]);
        if let Some(condition) = completion(object).filter(|_| resource.is("", "Pod")) {
            row.set("conditions", vec![condition]);
        }
        row
    };
    let mut table = view.meta("Table", metadata);
    table.set("columnDefinitions", definitions);
    table.set("rows", Value::list(objects.iter().map(row)));
    table
}
