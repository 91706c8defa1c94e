//! The `storage.k8s.io` group.

use super::Rules;
use super::check::Check::{Frozen, Immutable, Required, Update};
use super::check::place;
use super::rule::Rule::{Bool, Gated, In, Run, Text};
use super::rule::{fill, keep};
use crate::release::Gate;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[CSI_DRIVER, STORAGE_CLASS];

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
    checks: &[
        // The server misspells this one.
        Update(|report, _, _| {
            report.immutable(
                "spec.attachRequired",
                "spec.attachedRequired",
                "field is immutable",
            )
        }),
        Immutable("spec.volumeLifecycleModes"),
    ],
    ..Rules::PLAIN
};

const STORAGE_CLASS: Rules = Rules {
    kind: "StorageClass",
    defaults: &[
        Text("reclaimPolicy", "Delete"),
        Text("volumeBindingMode", "Immediate"),
    ],
    checks: &[
        Required("provisioner", ""),
        Update(|report, new, before| {
            if before.differs_in_memory(new, "parameters") {
                report.frozen(
                    place("parameters"),
                    "parameters",
                    "updates to parameters are forbidden.",
                );
            }
        }),
        Frozen("provisioner", "updates to provisioner are forbidden."),
        Frozen("reclaimPolicy", "updates to reclaimPolicy are forbidden."),
        Immutable("volumeBindingMode"),
    ],
    ..Rules::USUAL
};
