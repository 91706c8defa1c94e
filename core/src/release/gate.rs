//! Feature gates, by the names that `--feature-gates` has for them.

macro_rules! gates {
    ($($name:ident,)*) => {
        /// A gate that the engine asks about. Its default in each release is in the table, where
        /// one that has yet to come is off, and one that is gone stays as it was last.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Gate {
            $($name,)*
        }

        pub(super) const GATES: &[(Gate, &str)] = &[$((Gate::$name, stringify!($name)),)*];
    };
}

gates! {
    AllowServiceLBStatusOnNonLB,
    AtomicWriteVolumeUserFields,
    ClearingNominatedNodeNameAfterBinding,
    ClusterTrustBundleProjection,
    ContainerRestartRules,
    ContainerStopSignals,
    CoordinatedLeaderElection,
    CrossNamespaceVolumeDataSource,
    CSIServiceAccountTokenSecrets,
    CSIVolumeHealth,
    DeclarativeValidationBeta,
    DeploymentReplicaSetTerminatingReplicas,
    DRAExtendedResource,
    DRANodeAllocatableResources,
    DynamicKubeletConfig,
    EmptyDirVolumeMode,
    EnvFiles,
    EvictionRequestAPI,
    ExcludeAdmissionWebhookVirtualResources,
    GenericWorkload,
    GitRepoVolumeDriver,
    GRPCContainerProbeTLS,
    H2CContainerProbe,
    HostnameOverride,
    HPAConfigurableTolerance,
    HPAGeneration,
    HPAScaleToZero,
    ImageVolume,
    ImageVolumeWithDigest,
    InPlacePodLevelResourcesVerticalScaling,
    InPlacePodVerticalScaling,
    InPlacePodVerticalScalingSchedulerPreemption,
    JobManagedBy,
    KubeletInUserNamespace,
    ManifestBasedAdmissionControlConfig,
    MatchLabelKeysInPodTopologySpread,
    MatchLabelKeysInPodTopologySpreadSelectorMerge,
    MaxUnavailableStatefulSet,
    MutableCSINodeAllocatableCount,
    MutablePodResourcesForSuspendedJobs,
    MutablePVNodeAffinity,
    MutableSchedulingDirectivesForSuspendedJobs,
    NodeDeclaredFeatures,
    PodCertificateRequest,
    PodDeletionCost,
    PodLevelResources,
    PodLevelResourcesFixDefaulting,
    PodLevelResourcesFixKubeletQOSClass,
    PodObservedGenerationTracking,
    PreferSameTrafficDistribution,
    RecoverVolumeExpansionFailure,
    RecursiveReadOnlyMounts,
    RelaxedServiceNameValidation,
    ResourceHealthStatus,
    ResourceHealthStatusMessage,
    RestartAllContainersOnContainerExits,
    SELinuxChangePolicy,
    SELinuxMount,
    StatefulSetRecreateStrategy,
    StrictIPCIDRValidation,
    SupplementalGroupsPolicy,
    TaintTolerationComparisonOperators,
    UserNamespacesHostNetworkSupport,
    UserNamespacesSupport,
    VolumeAttributesClass,
    VolumeBindMountOptions,
    VolumeLimitScaling,
    WorkloadWithJob,
}

// A release holds one bit for each.
const _: () = assert!(GATES.len() <= super::Bits::BITS as usize);

impl Gate {
    pub fn all() -> impl Iterator<Item = Gate> {
        GATES.iter().map(|(gate, _)| *gate)
    }

    pub fn name(self) -> &'static str {
        GATES[self as usize].1
    }

    pub(super) fn named(name: &str) -> Option<Gate> {
        GATES
            .iter()
            .find(|(_, known)| *known == name)
            .map(|(gate, _)| *gate)
    }
}
