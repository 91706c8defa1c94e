//! The annotation by which Argo CD knows the objects of an application.

use crate::cluster::ObjectKey;
use crate::ownership::as_texts;
use crate::value::Value;

const TRACKING_ID: &str = "argocd.argoproj.io/tracking-id";

/// `application:group/kind:namespace/name`.
pub(super) struct TrackingId<'a> {
    pub application: &'a str,
    key: ObjectKey,
}

impl<'a> TrackingId<'a> {
    pub fn of(live: &'a Value) -> Option<TrackingId<'a>> {
        let pair = |text: &'a str| {
            text.split_once('/')
                .filter(|(_, second)| !second.contains('/'))
        };
        let (application, rest) = live["metadata"]["annotations"][TRACKING_ID]
            .text()
            .split_once(':')?;
        let (of_type, of_name) = rest.split_once(':')?;
        let ((group, kind), (namespace, name)) = (pair(of_type)?, pair(of_name)?);
        let key = ObjectKey {
            name: name.into(),
            namespace: namespace.into(),
            ..ObjectKey::first_of(group, kind)
        };
        (!application.is_empty()).then_some(TrackingId { application, key })
    }

    /// Whether it was written for this object, and not copied to it by a controller.
    pub fn is_for(&self, key: &ObjectKey) -> bool {
        self.key == *key || self.key.in_namespace("") == *key
    }
}

/// An object that has no namespace is tracked under the application's destination.
pub(super) fn track(manifest: &mut Value, key: &ObjectKey, application: &str, destination: &str) {
    let ObjectKey {
        group,
        kind,
        name,
        namespace,
    } = key;
    let namespace = if namespace.is_empty() {
        destination
    } else {
        namespace
    };
    let mut annotations = as_texts(&manifest["metadata"]["annotations"]);
    annotations.set(
        TRACKING_ID,
        format!("{application}:{group}/{kind}:{namespace}/{name}"),
    );
    manifest.set_in(&["metadata", "annotations"], annotations);
}
