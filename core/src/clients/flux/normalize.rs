//! What Flux does to a manifest before it sends it.

use crate::kinds::{Kind, encode_base64};
use crate::schema::is_crd;
use crate::value::Value;

/// kustomize writes every annotation as text, and drops an empty map of them.
pub(super) fn tidy_annotations(object: &mut Value) {
    let as_text = |value: &Value| match value {
        Value::Bool(_) | Value::Int(_) | Value::Float(_) => value.to_string().into(),
        _ => value.text().into(),
    };
    let own = object
        .remove_in(&["metadata", "annotations"])
        .unwrap_or_default();
    let texts = Value::map(
        own.entries()
            .iter()
            .map(|(key, value)| (key.as_str(), as_text(value))),
    );
    add_metadata(object, "annotations", &texts);
}

/// Adds labels or annotations. Flux reads a null as an empty text, and loses them all if one is of
/// another type.
pub(super) fn add_metadata(object: &mut Value, place: &str, added: &Value) {
    let own = object["metadata"][place].entries();
    let is_readable = own
        .iter()
        .all(|(_, value)| value.is_null() || value.as_str().is_some());
    let entries = own.iter().filter(|_| is_readable).chain(added.entries());
    let merged = Value::map(entries.map(|(key, value)| (key.as_str(), value.text().into())));
    if !merged.entries().is_empty() {
        object.set_in(&["metadata", place], merged);
    }
}

/// A kind of client-go passes through its Go type, which drops unknown fields, respells quantities
/// and writes out empty structs. An object that does not fit its type is sent as it is.
pub(super) fn normalized(manifest: &Value, kind: &Kind) -> Value {
    // Their Go types would write `rules: null`, and so empty an aggregated role.
    if kind.api_version == "rbac.authorization.k8s.io/v1"
        && matches!(kind.name.as_str(), "Role" | "ClusterRole")
    {
        return manifest.clone();
    }
    let typed = kind
        .is_in_client_go()
        .then(|| kind.codec().decode_merged(manifest, &mut Vec::new()).ok())
        .flatten();
    let mut object = typed.map_or_else(|| manifest.clone(), |typed| with_own_defaults(typed, kind));
    object.set_in(&["metadata", "creationTimestamp"], Value::Null);
    if !is_crd(&object) {
        object.remove("status");
    }
    object
}

fn with_own_defaults(mut object: Value, kind: &Kind) -> Value {
    match (kind.api_version.as_str(), kind.name.as_str()) {
        ("v1", "Secret") => encode_string_data(&mut object),
        ("v1", "Service") => default_protocol(&mut object, &["spec", "ports"]),
        ("v1", "Pod") => default_protocol(&mut object, &["spec", "containers", "ports"]),
        ("apps/v1", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
        | ("batch/v1", "Job") => {
            default_protocol(
                &mut object,
                &["spec", "template", "spec", "containers", "ports"],
            );
        }
        ("batch/v1", "CronJob") => {
            default_protocol(
                &mut object,
                &[
                    "spec",
                    "jobTemplate",
                    "spec",
                    "template",
                    "spec",
                    "containers",
                    "ports",
                ],
            );
        }
        _ => {}
    }
    object
}

/// `keys` lead to the ports, through every item of a list on the way.
fn default_protocol(value: &mut Value, keys: &[&str]) {
    if value.as_list().is_some() {
        value
            .items_mut()
            .iter_mut()
            .for_each(|item| default_protocol(item, keys));
    } else if let [key, rest @ ..] = keys {
        value
            .get_mut(key)
            .into_iter()
            .for_each(|inner| default_protocol(inner, rest));
    } else if value.as_map().is_some() && value["protocol"].text().is_empty() {
        value.set("protocol", "TCP");
    }
}

fn encode_string_data(secret: &mut Value) {
    let Some(plain) = secret
        .remove("stringData")
        .filter(|plain| !plain.entries().is_empty())
    else {
        return;
    };
    let encoded = plain
        .entries()
        .iter()
        .map(|(key, text)| (key.clone(), encode_base64(text.text().as_bytes()).into()));
    let data = secret["data"].entries().iter().cloned().chain(encoded);
    secret.set("data", Value::Map(data.collect()));
}
