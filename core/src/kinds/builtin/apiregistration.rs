//! The `apiregistration.k8s.io` group.

use super::rule::Rule::{In, Int};
use super::{Creation, Rules};
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "APIService",
    defaults: &[In("spec.service", &[Int("port", 443)])],
    unconditional_update: false,
    status_unowned: &["metadata", "spec"],
    status_resets: Some(&[
        "spec",
        "metadata.annotations",
        "metadata.finalizers",
        "metadata.labels",
        "metadata.ownerReferences",
    ]),
    on_create,
    ..Rules::PLAIN
}];

/// With no Service behind it, the API is the server's own.
fn on_create(api: &mut Value, creation: &Creation) {
    if api["spec"]["service"].is_null() {
        let available = Value::map([
            ("type", "Available".into()),
            ("status", "True".into()),
            ("lastTransitionTime", creation.now.to_string().into()),
            ("reason", "Local".into()),
            ("message", "Local APIServices are always available".into()),
        ]);
        api.set_in(&["status", "conditions"], Value::list([available]));
    }
}
