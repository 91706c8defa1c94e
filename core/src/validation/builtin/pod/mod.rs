//! Pods, and the templates that workloads make them from.

mod affinity;
mod annotations;
mod containers;
mod env;
mod eviction;
mod kind;
mod mounts;
mod network;
mod os;
mod overlaps;
mod probes;
mod projected;
mod resources;
mod restarts;
mod security;
mod spec;
mod status;
mod status_resources;
mod tolerations;
mod update;
mod volumes;
mod warnings;

pub(super) use kind::{POD, POD_TEMPLATE};
pub(super) use resources::overhead;
pub(super) use tolerations::check as tolerations;
pub(super) use update::copy_node_affinity;
pub(super) use warnings::{warn_of_name, warn_of_template};

use crate::validation::common::labels;
use crate::validation::{Field, Report};
use crate::value::Value;

/// In the order in which the server visits them.
const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

/// The greatest user or group id.
const MAX_ID: i64 = i32::MAX as i64;

/// A pod's spec, and what else its rules depend on.
///
/// The server waives many a rule for an object that broke it before the rule was made. Each such
/// rule looks at `old` itself, and only once it has something to refuse.
struct Pod<'a> {
    spec: &'a Field<'a>,
    /// The spec before the write, or `null`.
    old: &'a Value,
    /// A Pod's own metadata, and `null` in a template.
    metadata: &'a Value,
    /// A StatefulSet's claim templates, each of which stands for a volume.
    claims: Option<&'a Field<'a>>,
}

impl Pod<'_> {
    fn is_template(&self) -> bool {
        self.metadata.is_null()
    }

    fn has_own_users(&self) -> bool {
        has_own_users(self.spec.value)
    }

    fn any_old_container(&self, test: &dyn Fn(&Value) -> bool) -> bool {
        any_container(self.old, test)
    }
}

/// Whether the pod runs in a user namespace.
fn has_own_users(spec: &Value) -> bool {
    matches!(spec["hostUsers"], Value::Bool(false))
}

fn any_container(spec: &Value, test: &dyn Fn(&Value) -> bool) -> bool {
    (CONTAINER_LISTS.iter()).any(|list| spec[*list].items().iter().any(test))
}

fn each_container(spec: &Field, visit: &mut dyn FnMut(&Field)) {
    for list in CONTAINER_LISTS {
        for container in spec.at(list).items() {
            visit(&container);
        }
    }
}

fn is_sidecar(container: &Value) -> bool {
    container["restartPolicy"].text() == "Always"
}

/// `old` is the template before the write, or `null`.
pub(super) fn template(report: &mut Report, template: &Field, old: &Value) {
    template_with_claims(report, template, old, None);
}

/// The same for a StatefulSet, whose pods also get a volume for each claim template.
pub(super) fn template_with_claims(
    report: &mut Report,
    template: &Field,
    old: &Value,
    claims: Option<&Field>,
) {
    template_metadata(report, template, old);
    let spec = template.at("spec");
    let pod = Pod {
        spec: &spec,
        old: &old["spec"],
        metadata: &Value::Null,
        claims,
    };
    spec::check(report, &pod);
    annotations::agree_with_fields(report, &template.at("metadata.annotations"), &spec);
    if let Some(ephemeral) = spec.filled("ephemeralContainers") {
        let detail = "ephemeral containers not allowed in pod template";
        report.forbidden(&ephemeral, detail);
    }
}

pub(super) fn template_metadata(report: &mut Report, template: &Field, old: &Value) {
    let metadata = template.at("metadata").named("");
    let annotations = metadata.at("annotations");
    labels::labels(report, &metadata.at("labels"));
    labels::annotations(report, &annotations);
    annotations::check(report, &annotations, &template.value["spec"], old);
}

/// Whether a workload's own selector may have values that no label can, given its old spec.
pub(super) fn waives_label_values(report: &Report, old: &Value) -> bool {
    labels::has_invalid_value(&old["selector"])
        || affinity::has_invalid_selector(report, &old["template"]["spec"])
}
