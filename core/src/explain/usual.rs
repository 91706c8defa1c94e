//! Who writes what in a healthy cluster, without any config asking for it.

use crate::clients::Tool;
use crate::fieldset::{Element, FieldSet};
use crate::kinds::Kind;
use crate::ownership::{BEFORE_FIRST_APPLY, Owner};
use crate::value::Value;

const CONTROL_PLANE: [&str; 8] = [
    "cloud-controller-manager",
    "clusterrole-aggregation-controller",
    "k3s",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "kubelet",
    "rke2",
];

/// Annotations that record a command, and that no config is meant to have.
const RECORDS: [&str; 4] = [
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubectl.kubernetes.io/restartedAt",
    "kubernetes.io/change-cause",
];

/// Whether the owner is a part of Kubernetes itself, or wrote through a subresource, as an
/// autoscaler or a controller that reports status does.
pub(crate) fn is_system(owner: &Owner) -> bool {
    !owner.subresource.is_empty() || CONTROL_PLANE.contains(&owner.manager.as_str())
}

/// Whether the owner is a tool that writes what a person gives it, as against a controller.
pub(crate) fn speaks_for_a_person(owner: &Owner) -> bool {
    const PREFIXES: [&str; 10] = [
        "argocd",
        "helm",
        "Helm",
        "k9s",
        "kubectl",
        "kustomize-controller",
        "Mozilla",
        "pulumi",
        "Terraform",
        "terraform",
    ];
    PREFIXES.iter().any(|name| owner.manager.starts_with(name))
}

/// Whether nobody would be surprised that a value is live and not in the config, which has the
/// `wanted` fields.
pub(crate) fn is_usual(
    kind: &Kind,
    path: &[Element],
    value: &Value,
    holders: &[Owner],
    wanted: &FieldSet,
) -> bool {
    let names: Vec<&str> = (path.iter())
        .map(|element| element.as_field().map_or("[]", |name| name))
        .collect();
    let by_controllers = !holders.iter().any(speaks_for_a_person);
    let is_unowned = holders.is_empty();
    let built_in = if kind.is_builtin() { &kind.name } else { "" };
    match names[..] {
        _ if is_headless(kind, path, value) => false,
        _ if !is_unowned && holders.iter().all(is_system) => true,
        ["status", ..] => true,
        [.., "metadata", "labels" | "annotations", key] => {
            // A prefix is how a controller or a tool marks a key as its own.
            is_unowned || is_bookkeeping(key) || by_controllers && key.contains('/')
        }
        ["metadata", ..] => true,
        [.., "caBundle"] => by_controllers,
        ["secrets" | "imagePullSecrets", ..] if built_in == "ServiceAccount" => by_controllers,
        // A config with no data at all leaves it for a controller to fill.
        ["data", _] if matches!(built_in, "ConfigMap" | "Secret") => {
            by_controllers && wanted.node(&path[0]).is_none()
        }
        _ if !is_unowned && holders.iter().any(|one| one.manager != BEFORE_FIRST_APPLY) => false,
        _ if matches!(built_in, "Job" | "Namespace" | "Node" | "Pod") => true,
        ["spec", name] if matches!(built_in, "Service" | "PersistentVolumeClaim") => {
            is_unowned || name.starts_with("clusterIP") || name.starts_with("ipFamil")
        }
        // What the server allocates, and what admission fills in, has no owner. An item seldom
        // comes about in that way.
        [.., last] => is_unowned && last != "[]",
        [] => true,
    }
}

fn is_bookkeeping(key: &str) -> bool {
    let tools = [Tool::Helm3, Tool::ArgoCd, Tool::Flux];
    let mut marks = tools.iter().flat_map(|tool| tool.marks());
    RECORDS.contains(&key)
        || key.starts_with("helm.toolkit.fluxcd.io/")
        || marks.any(|[.., name]| *name == key)
}

/// The one address that a Service keeps and the server did not allocate.
pub(crate) fn is_headless(kind: &Kind, path: &[Element], value: &Value) -> bool {
    let last = path.last().and_then(Element::as_field);
    kind.is_builtin()
        && kind.name == "Service"
        && last.is_some_and(|name| name == "clusterIP")
        && value.text() == "None"
}
