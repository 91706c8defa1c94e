//! What makes two objects the same object.

use std::fmt;

use crate::schema::group_of;
use crate::value::{Str, Value};

/// An object's identity. It leaves out the version, since every version of a kind shows the same
/// objects.
///
/// A part is empty if the object does not have it: a namespace that is left to the client, or any
/// part of a patch.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectKey {
    pub(crate) group: Str,
    pub(crate) kind: Str,
    pub(crate) name: Str,
    /// Last, so that the objects that a manifest with no namespace may mean are neighbours.
    pub(crate) namespace: Str,
}

impl ObjectKey {
    pub(crate) fn of(object: &Value) -> ObjectKey {
        ObjectKey {
            group: group_of(object["apiVersion"].text()).into(),
            kind: object["kind"].text().into(),
            name: object["metadata"]["name"].text().into(),
            namespace: object["metadata"]["namespace"].text().into(),
        }
    }

    /// The API group, which is empty for the core one.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The least key of a kind.
    pub(crate) fn first_of(group: &str, kind: &str) -> ObjectKey {
        ObjectKey {
            group: group.into(),
            kind: kind.into(),
            ..ObjectKey::default()
        }
    }

    pub(crate) fn of_namespace(name: &str) -> ObjectKey {
        ObjectKey {
            name: name.into(),
            ..ObjectKey::first_of("", "Namespace")
        }
    }

    pub(crate) fn in_namespace(&self, namespace: &str) -> ObjectKey {
        ObjectKey {
            namespace: namespace.into(),
            ..self.clone()
        }
    }

    pub(crate) fn is_of(&self, group: &str, kind: &str) -> bool {
        self.group == group && self.kind == kind
    }

    /// Whether the two can be one object. A manifest may leave its namespace to the client, so none
    /// matches any.
    pub fn may_be(&self, other: &ObjectKey) -> bool {
        self.is_of(&other.group, &other.kind)
            && self.name == other.name
            && self.shares_namespace(other)
    }

    pub(crate) fn shares_namespace(&self, other: &ObjectKey) -> bool {
        self.namespace == other.namespace || self.namespace.is_empty() || other.namespace.is_empty()
    }

    /// Whether this is a `Scale`, which has the name of the object that it stands for, and not its
    /// kind.
    pub fn is_scale(&self) -> bool {
        self.is_of("autoscaling", "Scale")
    }
}

/// `Deployment prod/web`.
impl fmt::Display for ObjectKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.kind.is_empty() {
            "an object with no kind"
        } else {
            &self.kind
        })?;
        match (self.namespace.as_str(), self.name.as_str()) {
            ("", "") => Ok(()),
            ("", name) => write!(f, " {name}"),
            (namespace, name) => write!(f, " {namespace}/{name}"),
        }
    }
}
