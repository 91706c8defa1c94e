//! Feature gates, by the names that `--feature-gates` has for them.

/// A gate behind which the server drops a field from what it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    ClusterTrustBundleProjection,
    ContainerRestartRules,
    ContainerStopSignals,
    CoordinatedLeaderElection,
    DeploymentReplicaSetTerminatingReplicas,
    DRAExtendedResource,
    /// The gate is gone, and its fields are still dropped.
    DynamicKubeletConfig,
    EnvFiles,
    HostnameOverride,
    HPAConfigurableTolerance,
    ImageVolume,
    MaxUnavailableStatefulSet,
    MutableCSINodeAllocatableCount,
    PodCertificateRequest,
    ResourceHealthStatus,
}
