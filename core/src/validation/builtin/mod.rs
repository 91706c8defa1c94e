//! The validation of Kubernetes' own kinds.

mod admission;
mod api_service;
mod apps;
mod autoscaler;
mod batch;
mod claim;
mod config;
mod device_class;
mod disruption_budget;
mod endpoints;
mod flow_control;
mod ingress;
mod key_pair;
mod lease;
mod limit_range;
mod load_balancer;
mod namespace;
mod network_policy;
mod node;
mod persistent_volume;
mod pod;
mod priority_class;
mod quota;
mod rbac;
mod runtime_class;
mod scale;
mod service;
mod storage;
mod volume_source;

pub(crate) use scale::validate_scale;

use super::{Candidate, Field, Report, Verdict, metadata};
use crate::kinds::{Kind, names};

/// Takes the new object and the old one, which is unset in a create.
type Check = fn(&mut Report, &Field, &Field);

pub(super) struct Validator {
    /// Errors and warnings of the main endpoint, apart from those of every object's metadata.
    object: Check,
    status: Check,
    /// Whether an update is also checked as a create, which holds `generateName` to its form.
    rechecks_names: bool,
}

impl Validator {
    const fn new(object: Check, status: Check) -> Validator {
        Validator {
            object,
            status,
            rechecks_names: false,
        }
    }

    const fn without_status(object: Check) -> Validator {
        Validator::new(object, |_, _, _| ())
    }

    const fn rechecking_names(self) -> Validator {
        Validator {
            rechecks_names: true,
            ..self
        }
    }

    pub fn run(&self, candidate: Candidate) -> Verdict {
        let mut report = Report::new(candidate);
        report.verdict.errors =
            metadata::validate_object(candidate.kind, candidate.new, candidate.old);
        if self.rechecks_names && candidate.old.is_some() && !candidate.is_status {
            recheck_generate_name(&mut report);
        }
        let check = if candidate.is_status {
            self.status
        } else {
            self.object
        };
        let old = Field::root(candidate.old.unwrap_or(&crate::value::Value::Null));
        let new = Field::root(candidate.new);
        check(&mut report, &new, &old);
        // A create that its kind accepts is then held to what every name must be.
        if candidate.old.is_none() && report.count() == 0 {
            report.optional_form(&new.at("metadata.generateName"), |text| {
                names::prefix(text, names::path_segment)
            });
        }
        report.verdict
    }
}

fn recheck_generate_name(report: &mut Report) {
    let Candidate { kind, new, .. } = report.candidate;
    if new["metadata"]["generateName"].is_null() {
        return;
    }
    for error in metadata::validate_object(kind, new, None) {
        if error.field == "metadata.generateName" && !report.verdict.errors.contains(&error) {
            report.verdict.errors.push(error);
        }
    }
}

/// For a kind that checks `generateName` as if it were a whole name.
fn whole_generate_name(report: &mut Report, object: &Field) {
    let prefix = object.at("metadata.generateName");
    if matches!(prefix.text(), "." | "..") {
        report.form(&prefix, names::path_segment);
    }
}

/// For a kind on whose type a tag has taken the place of the usual check of the name. The tag counts
/// bytes, and leaves `generateName` to what every name must be.
fn name_by_tag(report: &mut Report) {
    let errors = &mut report.verdict.errors;
    errors.retain(|error| {
        error.field != "metadata.generateName" || error.detail.starts_with("may not contain")
    });
    for error in errors {
        if error.field == "metadata.name" {
            error.detail = error.detail.replace("253 characters", "253 bytes");
        }
    }
}

/// Most kinds repeat their warnings only when a write changes the spec. A create does.
fn is_new_generation(new: &Field, old: &Field) -> bool {
    !old.is_set() || new.at("metadata.generation").value != old.at("metadata.generation").value
}

pub(super) fn validator(kind: &Kind) -> Validator {
    match (kind.group(), kind.name.as_str()) {
        // Workloads
        ("", "Pod") => pod::POD,
        ("", "PodTemplate") => pod::POD_TEMPLATE,
        ("", "ReplicationController") => apps::REPLICATION_CONTROLLER,
        ("apps", "DaemonSet") => apps::DAEMON_SET,
        ("apps", "Deployment") => apps::DEPLOYMENT,
        ("apps", "ReplicaSet") => apps::REPLICA_SET,
        ("apps", "StatefulSet") => apps::STATEFUL_SET,
        ("batch", "CronJob") => batch::CRON_JOB,
        ("batch", "Job") => batch::JOB,

        // Definitions
        ("apiextensions.k8s.io", "CustomResourceDefinition") => Validator::new(
            super::definition::validate,
            super::definition::validate_status,
        ),

        // Other kinds
        ("", "ConfigMap") => Validator::without_status(config::config_map).rechecking_names(),
        ("", "Endpoints") => Validator::without_status(endpoints::endpoints).rechecking_names(),
        ("", "LimitRange") => {
            Validator::without_status(limit_range::limit_range).rechecking_names()
        }
        ("", "Namespace") => {
            Validator::new(namespace::namespace, namespace::status).rechecking_names()
        }
        ("", "Node") => Validator::new(node::node, node::status).rechecking_names(),
        ("", "PersistentVolume") => {
            Validator::new(persistent_volume::volume, persistent_volume::status).rechecking_names()
        }
        ("", "PersistentVolumeClaim") => {
            Validator::new(claim::claim, claim::status).rechecking_names()
        }
        ("", "ResourceQuota") => Validator::new(quota::quota, quota::status),
        ("", "Secret") => Validator::without_status(config::secret).rechecking_names(),
        ("", "Service") => Validator::new(service::service, service::status),
        ("", "ServiceAccount") => {
            Validator::without_status(namespace::service_account).rechecking_names()
        }
        (
            "admissionregistration.k8s.io",
            "MutatingAdmissionPolicy" | "ValidatingAdmissionPolicy",
        ) => {
            Validator::new(admission::policy::policy, admission::policy::status).rechecking_names()
        }
        (
            "admissionregistration.k8s.io",
            "MutatingAdmissionPolicyBinding" | "ValidatingAdmissionPolicyBinding",
        ) => Validator::without_status(admission::binding::binding).rechecking_names(),
        (
            "admissionregistration.k8s.io",
            "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration",
        ) => Validator::without_status(admission::webhook::configuration).rechecking_names(),
        ("apiregistration.k8s.io", "APIService") => {
            Validator::new(api_service::api_service, api_service::status)
        }
        ("autoscaling", "HorizontalPodAutoscaler") => {
            Validator::new(autoscaler::autoscaler, autoscaler::status)
        }
        ("coordination.k8s.io", "Lease") => Validator::without_status(lease::lease),
        ("discovery.k8s.io", "EndpointSlice") => {
            Validator::without_status(endpoints::slice).rechecking_names()
        }
        ("flowcontrol.apiserver.k8s.io", "FlowSchema") => {
            Validator::new(flow_control::schema, flow_control::status).rechecking_names()
        }
        ("flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration") => {
            Validator::new(flow_control::level, flow_control::status).rechecking_names()
        }
        ("networking.k8s.io", "Ingress") => {
            Validator::new(ingress::ingress, ingress::status).rechecking_names()
        }
        ("networking.k8s.io", "IngressClass") => {
            Validator::without_status(ingress::class).rechecking_names()
        }
        ("networking.k8s.io", "NetworkPolicy") => Validator {
            rechecks_names: !kind.release.since(36),
            ..Validator::without_status(network_policy::policy)
        },
        ("node.k8s.io", "RuntimeClass") => {
            Validator::without_status(runtime_class::class).rechecking_names()
        }
        ("policy", "PodDisruptionBudget") => {
            Validator::new(disruption_budget::budget, disruption_budget::status)
        }
        ("rbac.authorization.k8s.io", "ClusterRole" | "Role") => {
            Validator::without_status(rbac::role)
        }
        ("rbac.authorization.k8s.io", "ClusterRoleBinding" | "RoleBinding") => {
            Validator::without_status(rbac::binding)
        }
        ("resource.k8s.io", "DeviceClass") => {
            Validator::without_status(device_class::class).rechecking_names()
        }
        ("scheduling.k8s.io", "PriorityClass") => Validator::without_status(priority_class::class),
        ("storage.k8s.io", "CSIDriver") => Validator::without_status(storage::driver),
        ("storage.k8s.io", "StorageClass") => {
            Validator::without_status(storage::class).rechecking_names()
        }
        ("storage.k8s.io", "VolumeAttributesClass") => {
            Validator::without_status(storage::attributes_class).rechecking_names()
        }
        // Of the rest only the metadata is checked, and each write to one says so.
        _ => Validator::without_status(|_, _, _| ()),
    }
}
