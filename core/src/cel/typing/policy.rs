//! The variables of an expression in a webhook or an admission policy.

use std::collections::HashMap;

use super::{Tag, Type};
use crate::cel::Declared;
use crate::value::Str;

/// The fields of each object type, as `name:type`. A field with no type is a string, and a type
/// with a capital is another of these.
const OBJECTS: [(&str, &str); 9] = [
    (
        "AdmissionRequest",
        "kind:GroupVersionKind requestKind:GroupVersionKind resource:GroupVersionResource \
         requestResource:GroupVersionResource subResource requestSubResource name namespace \
         operation userInfo:UserInfo dryRun:bool options:dyn",
    ),
    ("GroupVersionKind", "group version kind"),
    ("GroupVersionResource", "group version resource"),
    (
        "UserInfo",
        "username uid groups:list(string) extra:map(string,list(string))",
    ),
    (
        "Namespace",
        "metadata:NamespaceMetadata spec:NamespaceSpec status:NamespaceStatus",
    ),
    (
        "NamespaceMetadata",
        "name generateName namespace UID resourceVersion labels:map(string,string) \
         annotations:map(string,string) creationTimestamp:timestamp deletionTimestamp:timestamp \
         deletionGracePeriodSeconds:int generation:int finalizers:list(string)",
    ),
    ("NamespaceSpec", "finalizers:list(string)"),
    ("NamespaceStatus", "phase conditions:[]NamespaceCondition"),
    (
        "NamespaceCondition",
        "type status reason message lastTransitionTime:timestamp",
    ),
];

/// What an expression can name besides the request and its objects.
#[derive(Clone, Copy, Default)]
pub(crate) struct PolicyScope<'a> {
    pub has_params: bool,
    pub has_authorizer: bool,
    /// `Object`, `JSONPatch` and their functions.
    pub has_patch_types: bool,
    pub variables: Option<&'a PolicyVariables>,
}

/// The `variables` that a policy has declared so far.
#[derive(Default)]
pub(crate) struct PolicyVariables(HashMap<Str, Type<'static>>);

impl PolicyVariables {
    pub(in crate::cel) fn declare(&mut self, name: &str, found: &Type) {
        self.0.insert(name.into(), flattened(found, 0));
    }
}

/// A variable keeps its type only as far as that is made of scalars, lists and maps. One that is
/// of [`Tag::Error`] has a type that is not known here.
fn flattened(found: &Type, depth: usize) -> Type<'static> {
    use Tag::{
        Bool, Bytes, Double, Duration, Dyn, Error, Int, List, Map, Null, String, Timestamp, Uint,
    };
    match found.tag {
        // Each variable can be twice the last, so their size needs a bound.
        List | Map if depth == 6 => Type::of(Error),
        List | Map => {
            let parameters = found.parameters.iter();
            let parameters: Vec<_> = parameters.map(|one| flattened(one, depth + 1)).collect();
            match parameters.iter().any(|one| one.tag == Error) {
                true => Type::of(Error),
                false => Type::new(found.tag, parameters),
            }
        }
        Error | Null | Bool | Int | Uint | Double | String | Bytes | Duration | Timestamp => {
            Type::of(found.tag)
        }
        _ => Type::of(Dyn),
    }
}

fn object(name: &str) -> Type<'static> {
    Type {
        object: Some((format!("kubernetes.{name}").into(), Declared::untyped())),
        ..Type::of(Tag::Object)
    }
}

impl PolicyScope<'_> {
    pub(super) fn names(&self) -> Vec<(Str, Type<'static>)> {
        let mut names = vec![
            ("object".into(), Type::of(Tag::Dyn)),
            ("oldObject".into(), Type::of(Tag::Dyn)),
            ("request".into(), object("AdmissionRequest")),
            ("namespaceObject".into(), object("Namespace")),
        ];
        if self.has_params {
            names.push(("params".into(), Type::of(Tag::Dyn)));
        }
        if self.variables.is_some() {
            names.push(("variables".into(), object("variables")));
        }
        names
    }

    /// Whether the server may know the name as something whose type is not modelled.
    pub(super) fn is_opaque(&self, name: &str) -> bool {
        match name.trim_start_matches('.').split('.').next() {
            Some("kubernetes") => true,
            Some("authorizer") => self.has_authorizer,
            Some("Object" | "JSONPatch" | "jsonpatch") => self.has_patch_types,
            _ => false,
        }
    }

    pub(super) fn field(&self, type_name: &str, field: &str) -> Option<Type<'static>> {
        let name = type_name.strip_prefix("kubernetes.")?;
        let Some((_, fields)) = OBJECTS.iter().find(|(known, _)| *known == name) else {
            return self.variables?.0.get(field).cloned();
        };
        let fields = fields.split(' ');
        let mut fields = fields.map(|one| one.split_once(':').unwrap_or((one, "string")));
        let (_, spelled) = fields.find(|(known, _)| *known == field)?;
        match spelled.strip_prefix("[]") {
            Some(item) => Some(object(item).wrapped(Tag::List)),
            None if spelled.starts_with(|first: char| first.is_ascii_uppercase()) => {
                Some(object(spelled))
            }
            None => Type::listed(spelled, 0).pop(),
        }
    }
}
