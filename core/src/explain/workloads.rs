//! What a change to an object means beyond the object: lost data, and Pods that restart.

use crate::cluster::ObjectKey;
use crate::value::Value;

/// What goes with an object of a kind that stands for data, which deploying it again does not bring
/// back.
pub(crate) fn data_in(key: &ObjectKey) -> Option<&'static str> {
    Some(match (key.group.as_str(), key.kind.as_str()) {
        ("", "PersistentVolumeClaim") => {
            "Its volume and the data on it go too, unless the volume's reclaim policy is Retain."
        }
        ("", "PersistentVolume") => "The data on it may go too, depending on its reclaim policy.",
        ("", "Namespace") => "Everything in it goes too, also what is not in the dump.",
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            "Every object of its kind goes too, in all namespaces."
        }
        ("apps", "StatefulSet") => {
            "Its Pods go too, and so do their volumes if its retention policy says Delete."
        }
        ("", "Secret") => "Any value that was generated for it is lost.",
        ("snapshot.storage.k8s.io", "VolumeSnapshot" | "VolumeSnapshotContent") => {
            "The snapshot itself may go too, depending on its deletion policy."
        }
        _ => return None,
    })
}

/// What to know before deleting an object by hand.
pub(super) fn cost_of_deleting(key: &ObjectKey) -> Option<&'static str> {
    match (key.group.as_str(), key.kind.as_str()) {
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet")
        | ("", "ReplicationController") => Some(
            "`kubectl delete --cascade=orphan` leaves its Pods running. The new object adopts \
             those that its selector matches, and the rest have to be deleted by hand.",
        ),
        ("batch", "Job") => Some(
            "The new Job runs from the start. `kubectl delete --cascade=orphan` leaves the old \
             one's Pods, and their logs.",
        ),
        _ => data_in(key),
    }
}

fn is_workload(key: &ObjectKey) -> bool {
    key.group == "apps"
        && matches!(
            key.kind.as_str(),
            "Deployment" | "StatefulSet" | "DaemonSet"
        )
}

/// Whether a workload's controller replaces its Pods, which it does when their template changes and
/// it is free to.
pub(crate) fn restarts_pods(
    key: &ObjectKey,
    before: &Value,
    after: &Value,
    is_recreated: bool,
) -> bool {
    let (old, new) = (&before["spec"], &after["spec"]);
    let has_pods = |spec: &Value| spec["replicas"].as_i64() != Some(0);
    let rolls = !new["paused"].is_true() && new["updateStrategy"]["type"].text() != "OnDelete";
    is_workload(key)
        && has_pods(old)
        && has_pods(new)
        && (is_recreated || rolls && old["template"] != new["template"])
}
