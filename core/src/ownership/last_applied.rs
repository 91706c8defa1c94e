//! The server's part in moving from client-side apply: the manager `kubectl` inherits what the
//! annotation records.

use super::FieldManager;
use crate::fieldset::FieldSet;
use crate::text::parse_json;
use crate::typed::{Duplicates, check, compare, fields};
use crate::value::{Escaping, Value};

/// kubectl's manager name for server-side apply.
pub(crate) const KUBECTL: &str = "kubectl";
/// Where client-side apply keeps its last config.
pub(crate) const LAST_APPLIED: [&str; 3] = [
    "metadata",
    "annotations",
    "kubectl.kubernetes.io/last-applied-configuration",
];
pub(crate) const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub(crate) fn annotation_bytes(annotations: &Value) -> usize {
    annotations
        .entries()
        .iter()
        .map(|(key, value)| key.len() + value.text().len())
        .sum()
}

/// Annotations after a trip through a Go map of strings, which has no nulls.
pub(crate) fn as_texts(annotations: &Value) -> Value {
    Value::map(
        annotations
            .entries()
            .iter()
            .map(|(key, value)| (key.as_str(), value.text().into())),
    )
}

/// A config as the annotation holds it.
pub(crate) fn last_applied_text(config: &Value) -> String {
    let mut config = config.clone();
    config.remove_in(&LAST_APPLIED);
    if let Some(annotations @ Value::Map(_)) = config.remove_in(&LAST_APPLIED[..2]) {
        config.set_in(&LAST_APPLIED[..2], as_texts(&annotations));
    }
    config.to_json(Escaping::Html) + "\n"
}

impl FieldManager<'_> {
    /// The fields that still have the value that client-side apply gave them. `kubectl` takes those
    /// without force.
    pub(super) fn still_as_last_applied(&self, live: &Value) -> FieldSet {
        let fits = |object: &Value| check(object, self.ty, Duplicates::Refused).is_ok();
        let last = live
            .get_in(&LAST_APPLIED)
            .and_then(|text| parse_json(text.as_str()?).ok());
        let is_same_type = |last: &Value| {
            last["apiVersion"].text() == self.api_version && last["kind"] == live["kind"]
        };
        let Some(last) = last.filter(|last| is_same_type(last) && fits(last) && fits(live)) else {
            return FieldSet::default();
        };
        let drift = compare(&last, live, self.ty);
        fields(&last, self.ty)
            .difference(&drift.written())
            .difference(&drift.removed)
    }

    /// Keeps an existing annotation current, so that a return to client-side apply prunes
    /// correctly. Nobody owns it.
    pub fn refresh_last_applied(object: &mut Value, config: &Value, manager: &str) {
        if manager == KUBECTL
            && object
                .get_in(&LAST_APPLIED)
                .is_some_and(|text| !text.text().is_empty())
        {
            object.set_in(&LAST_APPLIED, last_applied_text(config));
            if annotation_bytes(&object["metadata"]["annotations"]) > MAX_ANNOTATION_BYTES {
                object.remove_in(&LAST_APPLIED);
            }
        }
    }
}
