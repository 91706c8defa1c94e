//! The `storage.k8s.io` group.

use super::Rules;
use super::rule::Rule::{Bool, Gated, In, Run, Text};
use super::rule::{fill, keep};
use crate::release::Gate;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[CSI_DRIVER, STORAGE_CLASS, ATTRIBUTES_CLASS];

const CSI_DRIVER: Rules = Rules {
    kind: "CSIDriver",
    defaults: &[In(
        "spec",
        &[
            Bool("attachRequired", true),
            Bool("podInfoOnMount", false),
            Bool("requiresRepublish", false),
            Bool("seLinuxMount", false),
            Bool("storageCapacity", false),
            Gated(
                Gate::VolumeLimitScaling,
                &[Bool("preventPodSchedulingIfMissing", false)],
            ),
            Text("fsGroupPolicy", "ReadWriteOnceWithFSType"),
            Run(|spec| {
                fill(
                    spec,
                    "volumeLifecycleModes",
                    Value::list(["Persistent".into()]),
                )
            }),
        ],
    )],
    unconditional_update: false,
    gated: &[
        (
            Gate::CSIServiceAccountTokenSecrets,
            &["spec.serviceAccountTokenInSecrets"],
        ),
        (
            Gate::VolumeLimitScaling,
            &["spec.preventPodSchedulingIfMissing"],
        ),
        (
            Gate::MutableCSINodeAllocatableCount,
            &["spec.nodeAllocatableUpdatePeriodSeconds"],
        ),
    ],
    // Updates count generations, and a create does not start the count.
    generation: Some(&["spec"]),
    on_create: |driver, creation| keep(driver, creation.sent, &["metadata", "generation"]),
    ..Rules::USUAL
};

const STORAGE_CLASS: Rules = Rules {
    kind: "StorageClass",
    defaults: &[
        Text("reclaimPolicy", "Delete"),
        Text("volumeBindingMode", "Immediate"),
    ],
    ..Rules::USUAL
};

const ATTRIBUTES_CLASS: Rules = Rules {
    kind: "VolumeAttributesClass",
    ..Rules::USUAL
};
