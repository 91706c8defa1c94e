//! The form in which a client wants its objects, as its `Accept` header says.

use super::Response;
use super::failure::Failure;
use super::go;
use super::message::Query;
use super::resource::Resource;
use super::storage::TEMPLATE_GENERATION;
use crate::text::to_yaml;
use crate::value::{Time, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Whole,
    Metadata,
    /// With what each row has of its object.
    Table(Option<Part>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Whole,
    Metadata,
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub form: Form,
    pub is_yaml: bool,
    /// The version of `meta.k8s.io` for a table or for metadata.
    meta_version: &'static str,
}

/// Each media range of an `Accept` header, with its parameters, the most wanted first.
pub(super) fn ranges(accept: &str) -> Vec<(&str, Vec<&str>)> {
    let ranges = accept.split(',').map(|range| {
        let mut parts = range.split(';').map(str::trim);
        (parts.next().unwrap_or_default(), parts.collect::<Vec<_>>())
    });
    let mut ranges: Vec<_> = ranges.collect();
    // A weight has at most three decimals, so its text sorts as its number does.
    ranges.sort_by(|a, b| {
        let [a, b] = [a, b].map(|range| parameter(&range.1, "q").unwrap_or("1"));
        b.cmp(a)
    });
    ranges
}

pub(super) fn parameter<'a>(parameters: &[&'a str], name: &str) -> Option<&'a str> {
    parameters
        .iter()
        .find_map(|one| one.strip_prefix(name)?.strip_prefix('='))
}

impl View {
    /// No answer is in protobuf. Go's clients ask for it first, and take JSON too.
    pub fn negotiate(accept: &str, query: &Query) -> Result<View, Failure> {
        let part = match query.text("includeObject") {
            "None" => None,
            "Object" => Some(Part::Whole),
            _ => Some(Part::Metadata),
        };
        let offer = |(media_type, parameters): (&str, Vec<&str>)| {
            let is_yaml = match media_type {
                "" | "*/*" | "application/*" | "application/json" => false,
                "application/yaml" => true,
                _ => return None,
            };
            let form = match (parameter(&parameters, "as"), parameter(&parameters, "g")) {
                (None, _) => Form::Whole,
                (Some("Table"), Some("meta.k8s.io")) if go::IS_SERVED => Form::Table(part),
                (
                    Some("PartialObjectMetadata" | "PartialObjectMetadataList"),
                    Some("meta.k8s.io"),
                ) => Form::Metadata,
                _ => return None,
            };
            let meta_version = match parameter(&parameters, "v") {
                Some("v1beta1") => "meta.k8s.io/v1beta1",
                _ => "meta.k8s.io/v1",
            };
            Some(View {
                form,
                is_yaml,
                meta_version,
            })
        };
        ranges(accept).into_iter().find_map(offer).ok_or_else(|| {
            let tables = if go::IS_SERVED { "" } else { ", and this build of fieldlens makes no tables" };
            let message = format!("only the following media types are accepted: application/json, application/yaml{tables}");
            Failure::new(406, "NotAcceptable", message)
        })
    }

    pub fn respond(self, code: u16, value: &Value) -> Response {
        match self.is_yaml {
            true => Response::new(code, "application/yaml", to_yaml(value).into_bytes()),
            false => Response::json(code, value),
        }
    }

    pub fn meta(self, kind: &str, metadata: Value) -> Value {
        Value::map([
            ("apiVersion", self.meta_version.into()),
            ("kind", kind.into()),
            ("metadata", metadata),
        ])
    }

    pub fn metadata_of(self, object: &Value) -> Value {
        let mut metadata = object["metadata"].clone();
        // The server takes this from its own form of the object, where that annotation is a field.
        if object["kind"].text() == "DaemonSet" && object["apiVersion"].text() == "apps/v1" {
            metadata.remove_in(&["annotations", TEMPLATE_GENERATION]);
            if metadata["annotations"].entries().is_empty() {
                metadata.remove("annotations");
            }
        }
        self.meta("PartialObjectMetadata", metadata)
    }

    pub fn object(self, resource: &Resource, object: Value, now: Time) -> Value {
        match self.form {
            Form::Whole => object,
            Form::Metadata => self.metadata_of(&object),
            Form::Table(_) => {
                let mut metadata = Value::empty_map();
                metadata.copy_in(&["resourceVersion"], &object["metadata"]);
                go::table(self, resource, &[object], metadata, now)
            }
        }
    }

    pub fn list(
        self,
        resource: &Resource,
        mut items: Vec<Value>,
        mut metadata: Value,
        now: Time,
    ) -> Value {
        match self.form {
            Form::Table(_) => return go::table(self, resource, &items, metadata, now),
            Form::Metadata => {
                let mut list = self.meta("PartialObjectMetadataList", metadata);
                let all = items.iter().map(|item| self.metadata_of(item));
                list.set(
                    "items",
                    if items.is_empty() {
                        Value::Null
                    } else {
                        Value::list(all)
                    },
                );
                return list;
            }
            // The items of a Go list have no type of their own.
            Form::Whole if resource.is_builtin => {
                for item in &mut items {
                    item.remove("apiVersion");
                    item.remove("kind");
                }
            }
            Form::Whole => metadata.set("continue", Value::from(metadata["continue"].text())),
        }
        Value::map([
            ("apiVersion", resource.api_version.clone().into()),
            ("kind", resource.list_kind().into()),
            ("metadata", metadata),
            ("items", items.into()),
        ])
    }
}
