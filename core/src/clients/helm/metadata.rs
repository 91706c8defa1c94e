//! The label and the annotations by which Helm knows the objects of a release.

use std::fmt;

use crate::clients::deploy::Item;
use crate::value::{Str, Value};

pub(crate) const RELEASE_NAME: &str = "meta.helm.sh/release-name";
pub(crate) const RESOURCE_POLICY: [&str; 3] =
    ["metadata", "annotations", "helm.sh/resource-policy"];
pub(crate) const KEEP: &str = "keep";

/// Where each mark is, and the value that it has in the objects of a release.
pub(crate) fn ownership_marks<'a>(
    release: &'a str,
    namespace: &'a str,
) -> [([&'static str; 3], &'a str); 3] {
    [
        (
            ["metadata", "labels", "app.kubernetes.io/managed-by"],
            "Helm",
        ),
        (["metadata", "annotations", RELEASE_NAME], release),
        (
            ["metadata", "annotations", "meta.helm.sh/release-namespace"],
            namespace,
        ),
    ]
}

/// A mark that a live object lacks, or has with another value.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    keys: [&'static str; 3],
    wanted: Str,
    found: Option<Str>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mismatch {
            keys: [_, part, key],
            wanted,
            found,
        } = self;
        write!(f, "{} validation error: ", part.trim_end_matches('s'))?;
        match found {
            None => write!(f, "missing key \"{key}\": must be set to \"{wanted}\""),
            Some(found) => write!(
                f,
                "key \"{key}\" must equal \"{wanted}\": current value is {:?}",
                found.as_str()
            ),
        }
    }
}

pub(super) fn mismatches(live: &Value, release: &str, namespace: &str) -> Vec<Mismatch> {
    let each = ownership_marks(release, namespace)
        .into_iter()
        .filter_map(|(keys, wanted)| {
            let found = live.get_in(&keys).map(Value::text);
            (found != Some(wanted)).then(|| Mismatch {
                keys,
                wanted: wanted.into(),
                found: found.map(Str::from),
            })
        });
    each.collect()
}

/// Only the live object's annotation counts, and only in this spelling.
pub(super) fn is_kept(live: &Value) -> bool {
    live.get_in(&RESOURCE_POLICY)
        .is_some_and(|policy| policy.text() == KEEP)
}

/// A manifest as Helm reads it: in its namespace, or with none if its kind has none.
pub(super) fn placed(item: &Item) -> Value {
    let mut body = item.body.clone();
    if item.key.namespace.is_empty() {
        body.remove_in(&["metadata", "namespace"]);
    } else {
        body.set_in(&["metadata", "namespace"], item.key.namespace.clone());
    }
    body
}

/// A manifest as Helm sends it. The marks overrule the chart's own values, and are not in the
/// release's record.
pub(super) fn marked(item: &Item, release: &str, namespace: &str) -> Value {
    let mut body = placed(item);
    for part in ["labels", "annotations"] {
        // Helm reads each as a map of strings, where a null is the empty string.
        let entries = body["metadata"][part].entries().iter();
        let texts = Value::map(entries.map(|(key, value)| (key.as_str(), value.text().into())));
        body.set_in(&["metadata", part], texts);
    }
    for (keys, value) in ownership_marks(release, namespace) {
        body.set_in(&keys, value);
    }
    body
}
