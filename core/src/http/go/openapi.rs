//! OpenAPI documents, made from the types that the engine has. They hold what clients act on: which
//! kinds take which patches and parameters, the fields, and how lists merge. A built-in kind has no
//! descriptions, enums or required fields, so a client leaves those checks to the server.

use std::collections::BTreeMap;

use super::gnostic;
use crate::http::body::PATCHES;
use crate::http::failure::{Failure, texts};
use crate::http::resource::Resource;
use crate::http::view::ranges;
use crate::http::{Cluster, Response};
use crate::release::Release;
use crate::schema::{Field, GoType, Identity, TypeRef};
use crate::value::Value;

const GVK: &str = "x-kubernetes-group-version-kind";
const META: &str = "apimachinery.pkg.apis.meta.v1";
/// Clients ask for it with `@` before the version too, which no header may be answered with.
const PROTOBUF: &str = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";

impl Cluster {
    pub(in crate::http) fn openapi(
        &self,
        parts: &[&str],
        accept: &str,
    ) -> Result<Response, Failure> {
        let all = || self.resources.0.iter().map(|resource| &**resource);
        let value = match parts {
            ["v2"] => {
                let document = self.document(false, all().collect());
                let wanted = ranges(accept)
                    .first()
                    .map(|range| range.0.replace('@', "."));
                if wanted.as_deref() == Some(PROTOBUF) {
                    return Ok(Response::new(200, PROTOBUF, gnostic::document(&document)));
                }
                document
            }
            ["v3"] => {
                let prefixes: Vec<String> = all().map(Resource::prefix).collect();
                let link = |prefix: &str| {
                    texts(&[("serverRelativeURL", &format!("/openapi/v3/{prefix}"))])
                };
                let paths = prefixes
                    .iter()
                    .map(|prefix| (prefix.as_str(), link(prefix)));
                Value::map([("paths", Value::map(paths))])
            }
            ["v3", rest @ ..] => {
                let prefix = rest.join("/");
                let resources: Vec<&Resource> =
                    all().filter(|one| one.prefix() == prefix).collect();
                if resources.is_empty() {
                    return Err(Failure::no_such_path());
                }
                self.document(true, resources)
            }
            _ => return Err(Failure::no_such_path()),
        };
        Ok(Response::json(200, &value))
    }

    fn document(&self, is_v3: bool, resources: Vec<&Resource>) -> Value {
        let mut writer = Writer {
            release: self.store.release,
            is_v3,
            definitions: BTreeMap::new(),
            paths: BTreeMap::new(),
        };
        resources
            .into_iter()
            .for_each(|resource| writer.resource(resource));
        let map = |members: &BTreeMap<String, Value>| {
            Value::map(
                members
                    .iter()
                    .map(|(name, value)| (name.as_str(), value.clone())),
            )
        };
        let info = texts(&[("title", "Kubernetes"), ("version", &self.git_version())]);
        let mut document = Value::map([("info", info), ("paths", map(&writer.paths))]);
        if is_v3 {
            document.set("openapi", "3.0.0");
            document.set_in(&["components", "schemas"], map(&writer.definitions));
        } else {
            document.set("swagger", "2.0");
            document.set("definitions", map(&writer.definitions));
        }
        document
    }
}

struct Writer {
    release: Release,
    is_v3: bool,
    definitions: BTreeMap<String, Value>,
    paths: BTreeMap<String, Value>,
}

fn typed(name: &str, format: &str) -> Value {
    texts(&[("type", name), ("format", format)])
}

impl Writer {
    fn resource(&mut self, resource: &Resource) {
        let gvk = Value::map([
            ("group", resource.group().into()),
            ("version", resource.version().into()),
            ("kind", resource.kind.clone().into()),
        ]);
        let name = self.root(resource);
        if let Some(definition) = self.definitions.get_mut(&name) {
            definition.set(GVK, Value::list([gvk.clone()]));
        }
        let operation = |action: &str| {
            let mut operation =
                Value::map([(GVK, gvk.clone()), ("x-kubernetes-action", action.into())]);
            operation.set_in(&["responses", "200", "description"], "OK");
            operation
        };
        let parameter = |name: &str, kind: &str| {
            let mut parameter = texts(&[("name", name), ("in", "query")]);
            parameter.set_in(
                if self.is_v3 {
                    &["schema", "type"][..]
                } else {
                    &["type"]
                },
                kind,
            );
            parameter
        };
        let mut patch = operation("patch");
        let parameters =
            ["dryRun", "fieldManager", "fieldValidation"].map(|name| parameter(name, "string"));
        patch.set(
            "parameters",
            Value::list(
                parameters
                    .into_iter()
                    .chain([parameter("force", "boolean")]),
            ),
        );
        let media_types = PATCHES[..if resource.is_builtin { 4 } else { 3 }]
            .iter()
            .map(|patch| patch.0);
        if self.is_v3 {
            let body = Value::map([("schema", typed("object", ""))]);
            patch.set_in(
                &["requestBody", "content"],
                Value::map(media_types.map(|name| (name, body.clone()))),
            );
        } else {
            patch.set("consumes", Value::list(media_types.map(Value::from)));
        }
        let scope = if resource.is_namespaced {
            "/namespaces/{namespace}"
        } else {
            ""
        };
        let collection = format!("/{}{scope}/{}", resource.prefix(), resource.plural);
        self.paths.insert(
            format!("{collection}/{{name}}"),
            Value::map([("get", operation("get")), ("patch", patch)]),
        );
        self.paths
            .insert(collection, Value::map([("get", operation("list"))]));
    }

    /// Defines a resource's kind, and returns the definition's name.
    fn root(&mut self, resource: &Resource) -> String {
        let catalog = self.release.built_in();
        let built_in = catalog.resource(resource.group(), &resource.kind);
        if let Some(version) = built_in.and_then(|kind| kind.version(&resource.api_version)) {
            let ty = catalog.types.get(version.root);
            self.schema(ty);
            return format!("io.k8s.{}", ty.name);
        }
        let domain: Vec<&str> = resource.group().rsplit('.').collect();
        let name = format!(
            "{}.{}.{}",
            domain.join("."),
            resource.version(),
            resource.kind
        );
        // Version 2 cannot say all that a CRD does, and a client would refuse sound objects by it.
        let mut schema = resource.defined_version()["schema"]["openAPIV3Schema"].clone();
        if self.is_v3 && !schema.is_null() {
            schema.set_in(&["properties", "apiVersion"], typed("string", ""));
            schema.set_in(&["properties", "kind"], typed("string", ""));
            let metadata = self.schema(self.release.object_meta());
            schema.set_in(&["properties", "metadata"], metadata);
        } else {
            schema = typed("object", "");
            schema.set("x-kubernetes-preserve-unknown-fields", true);
        }
        self.definitions.insert(name.clone(), schema);
        name
    }

    /// A reference to a definition, which is made when it is first met.
    fn refer(&mut self, name: &str, define: impl FnOnce(&mut Writer) -> Value) -> Value {
        let name = format!("io.k8s.{name}");
        if !self.definitions.contains_key(&name) {
            // A type may refer to itself.
            self.definitions.insert(name.clone(), Value::Null);
            let definition = define(self);
            self.definitions.insert(name.clone(), definition);
        }
        match self.is_v3 {
            // Beside a `$ref`, version 3 ignores all else.
            true => Value::map([(
                "allOf",
                Value::list([texts(&[("$ref", &format!("#/components/schemas/{name}"))])]),
            )]),
            false => texts(&[("$ref", &format!("#/definitions/{name}"))]),
        }
    }

    fn text_or(&mut self, name: &str, other: &str, format: &str) -> Value {
        self.refer(name, |writer| {
            let mut schema = typed(if writer.is_v3 { "" } else { "string" }, format);
            if writer.is_v3 {
                schema.set(
                    "oneOf",
                    Value::list([typed("string", ""), typed(other, "")]),
                );
            }
            schema
        })
    }

    fn schema(&mut self, ty: TypeRef) -> Value {
        match ty.go {
            GoType::String | GoType::Duration => typed("string", ""),
            GoType::Bytes => typed("string", "byte"),
            GoType::Bool => typed("boolean", ""),
            GoType::Int32 => typed("integer", "int32"),
            GoType::Int64 => typed("integer", "int64"),
            GoType::Float => typed("number", "double"),
            GoType::Quantity => {
                self.text_or("apimachinery.pkg.api.resource.Quantity", "number", "")
            }
            GoType::IntOrString => self.text_or(
                "apimachinery.pkg.util.intstr.IntOrString",
                "integer",
                "int-or-string",
            ),
            GoType::Time => self.refer(&format!("{META}.Time"), |_| typed("string", "date-time")),
            GoType::MicroTime => self.refer(&format!("{META}.MicroTime"), |_| {
                typed("string", "date-time")
            }),
            GoType::Raw if ty.name == "raw" => self
                .refer("apimachinery.pkg.runtime.RawExtension", |_| {
                    typed("object", "")
                }),
            GoType::Raw if ty.name == "any-object" => typed("object", ""),
            GoType::Raw | GoType::SchemaOr(_) => Value::empty_map(),
            GoType::Struct => {
                let own = self.release.definition(&ty.name);
                let mut schema = self.refer(&ty.name, |writer| writer.structure(own));
                if is_atomic(ty) != is_atomic(own) {
                    schema.set(
                        "x-kubernetes-map-type",
                        if is_atomic(ty) { "atomic" } else { "granular" },
                    );
                }
                schema
            }
            GoType::Plain => self.collection(ty),
        }
    }

    fn collection(&mut self, ty: TypeRef) -> Value {
        let Some(list) = &ty.list else {
            let mut schema = object(ty);
            schema.set("additionalProperties", self.schema(ty.member("")));
            return schema;
        };
        let mut schema = typed("array", "");
        schema.set("items", self.schema(ty.item()));
        let list_type = match &list.identity {
            Identity::Atomic => "atomic",
            Identity::Set => "set",
            Identity::Keys(keys) => {
                schema.set(
                    "x-kubernetes-list-map-keys",
                    Value::list(keys.iter().cloned().map(Value::from)),
                );
                "map"
            }
        };
        schema.set("x-kubernetes-list-type", list_type);
        schema
    }

    fn structure(&mut self, ty: TypeRef) -> Value {
        let (mut schema, mut properties) = (object(ty), Vec::new());
        for field in ty.map.iter().flat_map(|map| map.fields.iter()) {
            properties.push((field.name.as_str(), self.field(field, ty.to(field.id))));
        }
        if !properties.is_empty() {
            schema.set("properties", Value::map(properties));
        }
        schema
    }

    fn field(&mut self, Field { patch, default, .. }: &Field, ty: TypeRef) -> Value {
        let mut schema = self.schema(ty);
        let all = [
            ("merge", patch.merge),
            ("retainKeys", patch.retain_keys),
            ("replace", patch.replace),
        ];
        let strategies: Vec<&str> = all.iter().filter(|one| one.1).map(|one| one.0).collect();
        if !strategies.is_empty() {
            schema.set("x-kubernetes-patch-strategy", strategies.join(","));
        }
        if let Some(key) = &patch.merge_key {
            schema.set("x-kubernetes-patch-merge-key", key.clone());
        }
        if let Some(default) = default.as_ref().filter(|_| self.is_v3) {
            schema.set("default", default.clone());
        }
        schema
    }
}

fn is_atomic(ty: TypeRef) -> bool {
    ty.map.as_ref().is_some_and(|map| map.atomic)
}

fn object(ty: TypeRef) -> Value {
    let map_type = if is_atomic(ty) { "atomic" } else { "" };
    texts(&[("type", "object"), ("x-kubernetes-map-type", map_type)])
}
