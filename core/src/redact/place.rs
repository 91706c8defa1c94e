//! What each part of an object is, as far as hiding goes.
//!
//! In a Secret, only what is known to be harmless is public: a misspelt or misplaced `data` is as
//! secret as the real one.

use super::suspect::{self, has_kind, has_payload, is_payload, is_string_data};
use crate::schema::is_schema;
use crate::value::{FIELDS_KEY, Value};

/// What a document that names no kind, as a patch does not, is meant for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Secret,
    Other,
    /// It is taken for a Secret if it has `data`.
    Unknown,
}

/// Why something is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A value as `stringData` has it.
    Plain,
    /// A value as `data` has it.
    Encoded,
    /// It is in a Secret and most likely belongs to another object, so its copies are innocent.
    Foreign,
    /// A name or a key that a value has run into, as in `{password:hunter2}`.
    Garbled,
    /// An annotation of a Secret. It may hold a copy of a value, or of the whole object.
    Annotation,
    /// An annotation of a Secret by which a deploy tool decides what to do.
    ToolAnnotation,
    /// A string in another object that holds a Secret.
    Manifest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// A document that has not been looked at yet.
    Document(Target),
    /// The top of an object that is no Secret.
    Object,
    /// The same, with a Secret's `data` left in it.
    Stray,
    /// The top of a list with a Secret in it, to which a line that lost its indentation belongs.
    Holder,
    /// One operation of a JSON patch.
    Operation { is_for_secret: bool },
    /// Anywhere in an object that is no Secret.
    Open,
    /// Under such an object's `data`, where a key called `name` names nothing.
    Content,
    /// A name, a label or the like of such an object.
    Identity,
    /// In a schema, where `stringData` is the name of a property.
    Schema,
    /// The top of a Secret.
    Secret,
    /// The top of a patch that may be for a Secret.
    Patch,
    /// A Secret's `metadata`.
    Metadata,
    /// A Secret's labels.
    Labels,
    /// A Secret's annotations.
    Annotations,
    /// One public word of a Secret, such as its name.
    Name,
    /// A public list of a Secret, such as `managedFields`, or a patch's directive.
    Record,
    /// Whatever is here is hidden.
    Hidden(Role),
}

const TOOL_ANNOTATIONS: [&str; 6] = [
    "helm.sh/",
    "meta.helm.sh/",
    "argocd.argoproj.io/",
    "helm.toolkit.fluxcd.io/",
    "kustomize.toolkit.fluxcd.io/",
    "kubernetes.io/service-account.",
];

/// The scalars of `metadata`.
fn is_metadata_word(key: &str) -> bool {
    matches!(
        key,
        "name" | "generateName" | "namespace" | "uid" | "selfLink"
    ) || matches!(key, "resourceVersion" | "generation" | "creationTimestamp")
        || matches!(key, "deletionTimestamp" | "deletionGracePeriodSeconds")
}

fn is_identity(key: &str, value: &Value) -> bool {
    if value.is_scalar() {
        is_metadata_word(key) || matches!(key, "apiVersion" | "kind" | "manager" | "time")
    } else {
        matches!(key, "labels" | "matchLabels" | "selector" | "finalizers")
    }
}

/// The members of a `List`, a Template and their like.
fn is_member_of_list(key: &str) -> bool {
    matches!(
        key,
        "metadata" | "items" | "objects" | "parameters" | "spec" | "status"
    )
}

fn is_directive(key: &str) -> bool {
    matches!(key, "$patch" | "$retainKeys")
        || key.starts_with("$setElementOrder/")
        || key.starts_with("$deleteFromPrimitiveList/")
}

/// Whether `data` was indented into this map, so that any other member may be one of its values.
fn has_spill(map: &Value) -> bool {
    let is_spill = |key: &str, value: &Value| {
        (key == "data" || is_string_data(key)) && value.as_str().is_none()
    };
    map.entries()
        .iter()
        .any(|(key, value)| is_spill(key, value))
}

/// A line such as `password:hunter2` that is indented too far continues the value above it.
fn has_member_in_it(text: &str) -> bool {
    text.contains(char::is_whitespace) && text.contains([':', '='])
}

/// The keys of a JSON patch operation's path.
pub(super) fn path_keys(operation: &Value) -> impl Iterator<Item = String> {
    let keys = operation["path"]
        .text()
        .split('/')
        .filter(|key| !key.is_empty());
    keys.map(|key| key.replace("~1", "/").replace("~0", "~"))
}

impl Place {
    /// The place once it is known what stands there. A list's items have the place of the list.
    pub fn holding(self, value: &Value) -> Place {
        use Place::*;
        const PLAIN: Place = Hidden(Role::Plain);
        let is_map = value.as_map().is_some();
        match self {
            _ if value.is_null() => self,
            Document(target) if is_map => Place::of_document(value, target),
            Document(_) if value.is_scalar() => Open,
            Open | Content | Identity if is_map && suspect::is_nested_secret(value) => Secret,
            Secret | Patch if value.is_scalar() => PLAIN,
            Metadata | Labels | Annotations if !is_map => PLAIN,
            Labels | Annotations | Record if has_spill(value) => PLAIN,
            Name | Hidden(Role::Annotation | Role::ToolAnnotation) if !value.is_scalar() => PLAIN,
            Name if has_member_in_it(value.text()) => Hidden(Role::Garbled),
            _ => self,
        }
    }

    fn of_document(object: &Value, target: Target) -> Place {
        let is_for_secret = |has_payload: bool| match target {
            Target::Unknown => has_payload,
            _ => target == Target::Secret,
        };
        if suspect::is_secret(object) {
            Place::Secret
        } else if has_kind(object) && suspect::has_stray_data(object) {
            Place::Stray
        } else if is_schema(object) {
            Place::Schema
        } else if suspect::lists_secret(object) {
            Place::Holder
        } else if has_kind(object) {
            Place::Object
        } else if object.get("op").is_some() {
            let has_payload = path_keys(object).next().is_some_and(|key| is_payload(&key));
            Place::Operation {
                is_for_secret: is_for_secret(has_payload),
            }
        } else if is_for_secret(has_payload(object)) {
            // A bug report quotes managedFields without their object.
            match (object.get(FIELDS_KEY), object.get("managedFields")) {
                (Some(_), _) => Place::Record.holding(object),
                (_, Some(_)) if !has_payload(object) => Place::Metadata,
                _ => Place::Patch,
            }
        } else {
            Place::Object
        }
    }

    /// The place of `value`, which is under `key` in `parent`, which is here.
    pub fn member(self, parent: &Value, key: &str, value: &Value) -> Place {
        use Place::*;
        let is_text_or_map = matches!(value, Value::String(_) | Value::Map(_));
        match self {
            Operation { is_for_secret } => Place::in_operation(parent, key, is_for_secret),
            _ if self.is_in_secret() => self.in_secret(parent, key),
            Schema if key == "metadata" && has_kind(parent) => Open,
            Schema if value.is_scalar() && matches!(key, "description" | "default") => Open,
            Schema => Schema,
            _ if is_text_or_map && is_string_data(key) => Hidden(Role::Plain),
            _ if key == "items" && suspect::is_secret_list(parent) => Secret,
            Stray | Holder if key == "data" => Hidden(Role::Encoded),
            Object | Holder if key == "items" && parent["kind"].text() == "List" => {
                Document(Target::Unknown)
            }
            Object if matches!(key, "data" | "binaryData") => Content,
            Content | Identity => self,
            _ if is_identity(key, value) => Identity,
            Holder if !is_member_of_list(key) => Hidden(Role::Plain),
            _ => Open,
        }
    }

    fn in_operation(operation: &Value, key: &str, is_for_secret: bool) -> Place {
        match key {
            "op" | "path" | "from" => Place::Identity,
            "value" => {
                let top = if is_for_secret {
                    Place::Patch
                } else {
                    Place::Object
                };
                let value = &operation["value"];
                path_keys(operation).fold(top, |place, key| place.member(&Value::Null, &key, value))
            }
            _ if is_for_secret => Place::Hidden(Role::Plain),
            _ => Place::Open,
        }
    }

    fn in_secret(self, parent: &Value, key: &str) -> Place {
        use Place::*;
        match (self, key) {
            _ if is_directive(key) => Record,
            (Secret | Patch, "apiVersion" | "kind" | "type" | "immutable") => Name,
            (Secret | Patch, "metadata") => Metadata,
            (Secret | Patch, "data") => Hidden(Role::Encoded),
            // A policy that generates a Secret names it so.
            (Secret, "name" | "namespace") if parent.get("metadata").is_none() => Name,
            (Secret, "spec" | "status") => Hidden(Role::Foreign),
            // A patch that names no kind may as well be for a Deployment.
            (Patch, "spec" | "status") => Open,
            (Metadata, "labels") => Labels,
            (Metadata, "annotations") => Annotations,
            (Metadata, "managedFields" | "ownerReferences" | "finalizers") => Record,
            (Metadata, _) if is_metadata_word(key) => Name,
            (Labels, _) => Name,
            (Annotations, _) if TOOL_ANNOTATIONS.iter().any(|tool| key.starts_with(tool)) => {
                Hidden(Role::ToolAnnotation)
            }
            (Annotations, _) => Hidden(Role::Annotation),
            (Record, _) => Record,
            (Hidden(Role::Foreign), _) if is_payload(key) => Hidden(Role::Plain),
            (Hidden(Role::Foreign | Role::Encoded), _) => self,
            _ => Hidden(Role::Plain),
        }
    }

    pub fn is_in_secret(self) -> bool {
        use Place::*;
        matches!(
            self,
            Secret | Patch | Metadata | Labels | Annotations | Name | Record | Hidden(_)
        )
    }
}
