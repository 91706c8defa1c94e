//! The fields of a pod that are behind feature gates.

use std::collections::HashSet;

use crate::kinds::builtin::rule::{self, GatedFields, edit, has, retain};
use crate::release::{Gate, Release};
use crate::value::Value;

const CONTAINERS: &str = "containers|initContainers|ephemeralContainers";

/// A path in each container of a spec.
macro_rules! in_containers {
    ($path:literal) => {
        concat!("containers|initContainers|ephemeralContainers.", $path)
    };
}

macro_rules! in_statuses {
    ($path:literal) => {
        concat!(
            "status.containerStatuses|initContainerStatuses|ephemeralContainerStatuses.",
            $path
        )
    };
}

/// In every pod spec.
pub(in crate::kinds::builtin) const GATED: &[GatedFields] = &[
    (
        Gate::AtomicWriteVolumeUserFields,
        &[
            "volumes.secret|configMap|downwardAPI|projected.defaultUser",
            "volumes.secret|configMap|downwardAPI.items.user",
            "volumes.projected.sources.secret|configMap|downwardAPI.items.user",
            "volumes.projected.sources.serviceAccountToken|clusterTrustBundle|podCertificate.user",
        ],
    ),
    (
        Gate::ClusterTrustBundleProjection,
        &["volumes.projected.sources.clusterTrustBundle"],
    ),
    (Gate::EmptyDirVolumeMode, &["volumes.emptyDir.mode"]),
    (
        Gate::EnvFiles,
        &[in_containers!("env.valueFrom.fileKeyRef")],
    ),
    (Gate::EvictionRequestAPI, &["evictionResponders"]),
    (
        Gate::GRPCContainerProbeTLS,
        &[in_containers!(
            "livenessProbe|readinessProbe|startupProbe.grpc.mode"
        )],
    ),
    (Gate::GenericWorkload, &["workloadRef", "schedulingGroup"]),
    (
        Gate::H2CContainerProbe,
        &[
            in_containers!("livenessProbe|readinessProbe|startupProbe.httpGet.protocol"),
            in_containers!("lifecycle.postStart|preStop.httpGet.protocol"),
        ],
    ),
    (Gate::HostnameOverride, &["hostnameOverride"]),
    (
        Gate::InPlacePodVerticalScaling,
        &[in_containers!("resizePolicy")],
    ),
    (
        Gate::MatchLabelKeysInPodTopologySpread,
        &["topologySpreadConstraints.matchLabelKeys"],
    ),
    (
        Gate::PodCertificateRequest,
        &["volumes.projected.sources.podCertificate"],
    ),
    (Gate::PodLevelResources, &["resources"]),
    (
        Gate::RecursiveReadOnlyMounts,
        &[in_containers!("volumeMounts.recursiveReadOnly")],
    ),
    (
        Gate::SELinuxChangePolicy,
        &["securityContext.seLinuxChangePolicy"],
    ),
    (
        Gate::SupplementalGroupsPolicy,
        &["securityContext.supplementalGroupsPolicy"],
    ),
    (Gate::UserNamespacesSupport, &["hostUsers"]),
    (
        Gate::VolumeBindMountOptions,
        &[in_containers!("volumeMounts.bindMountOptions")],
    ),
];

/// From the root of a Pod.
pub(super) const GATED_STATUS: &[GatedFields] = &[
    (Gate::CSIVolumeHealth, &["status.volumeHealth"]),
    (
        Gate::DRAExtendedResource,
        &["status.extendedResourceClaimStatus"],
    ),
    (
        Gate::DRANodeAllocatableResources,
        &["status.nodeAllocatableResourceClaimStatuses"],
    ),
    (
        Gate::ImageVolumeWithDigest,
        &[in_statuses!("volumeMounts.volumeStatus")],
    ),
    (
        Gate::InPlacePodLevelResourcesVerticalScaling,
        &["status.resources|allocatedResources"],
    ),
    (
        Gate::PodObservedGenerationTracking,
        &[
            "status.observedGeneration",
            "status.conditions.observedGeneration",
        ],
    ),
    (
        Gate::ResourceHealthStatus,
        &[in_statuses!("allocatedResourcesStatus")],
    ),
    (
        Gate::ResourceHealthStatusMessage,
        &[in_statuses!("allocatedResourcesStatus.resources.message")],
    ),
];

pub(in crate::kinds::builtin) fn drop_gated(release: Release, spec: &mut Value, old: &Value) {
    rule::drop_gated(GATED, release, spec, old);
    let is_dropped = |gate, path| !release.is_on(gate) && !has(old, path);
    if !release.is_on(Gate::ContainerRestartRules) && !has_restart_rules(old) {
        drop_restart_rules(spec);
    }
    if is_dropped(
        Gate::ContainerStopSignals,
        in_containers!("lifecycle.stopSignal"),
    ) {
        edit(spec, CONTAINERS, &drop_stop_signal);
    }
    if has(spec, "volumes.image") && is_dropped(Gate::ImageVolume, "volumes.image") {
        drop_image_volumes(spec);
    }
}

/// `Always` makes a sidecar, which is behind no gate.
fn has_own_policy(init_container: &Value) -> bool {
    init_container
        .get("restartPolicy")
        .is_some_and(|policy| policy.text() != "Always")
}

fn has_restart_rules(spec: &Value) -> bool {
    has(spec, "containers.restartPolicy")
        || has(spec, "initContainers.restartPolicyRules")
        || spec["initContainers"].items().iter().any(has_own_policy)
}

fn drop_restart_rules(spec: &mut Value) {
    rule::remove(spec, in_containers!("restartPolicyRules"));
    rule::remove(spec, "containers|ephemeralContainers.restartPolicy");
    edit(spec, "initContainers", &|container| {
        if has_own_policy(container) {
            container.remove("restartPolicy");
        }
    });
}

fn drop_stop_signal(container: &mut Value) {
    if container.remove_in(&["lifecycle", "stopSignal"]).is_some()
        && container["lifecycle"].entries().is_empty()
    {
        container.remove("lifecycle");
    }
}

/// The whole volume goes, and its mounts with it.
fn drop_image_volumes(spec: &mut Value) {
    let images = spec["volumes"]
        .items()
        .iter()
        .filter(|volume| has(volume, "image"));
    let names: HashSet<Value> = images.map(|volume| volume["name"].clone()).collect();
    retain(spec, "volumes", &|volume| !has(volume, "image"));
    edit(spec, CONTAINERS, &|container| {
        retain(container, "volumeMounts", &|mount| {
            !names.contains(&mount["name"])
        });
    });
}
