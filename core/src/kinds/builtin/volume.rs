//! Volume sources, PersistentVolumes and their claims.

use super::rule::Rule::{self, Bool, In, Int, Round, Text};
use super::rule::{has, put};
use super::{Creation, Rules};
use crate::release::{Gate, Release};
use crate::value::{Time, Value};

/// The defaults of the sources that pods and PersistentVolumes share.
const SHARED_SOURCES: &[Rule] = &[
    In("hostPath", &[Text("type", "")]),
    In("iscsi", &[Text("iscsiInterface", "default")]),
    In(
        "rbd",
        &[
            Text("pool", "rbd"),
            Text("user", "admin"),
            Text("keyring", "/etc/ceph/keyring"),
        ],
    ),
    In(
        "scaleIO",
        &[
            Text("storageMode", "ThinProvisioned"),
            Text("fsType", "xfs"),
        ],
    ),
    In(
        "azureDisk",
        &[
            Text("cachingMode", "ReadWrite"),
            Text("fsType", "ext4"),
            Text("kind", "Shared"),
            Bool("readOnly", false),
        ],
    ),
];

const DOWNWARD_API: Rule = In("downwardAPI.items.fieldRef", &[Text("apiVersion", "v1")]);

pub(super) const POD_VOLUME: &[Rule] = &[
    Rule::Run(|volume| {
        if volume.entries().iter().all(|(key, _)| key == "name") {
            volume.set("emptyDir", Value::empty_map());
        }
    }),
    In(
        "secret|configMap|downwardAPI|projected",
        &[Int("defaultMode", 0o644)],
    ),
    In(
        "projected.sources",
        &[
            DOWNWARD_API,
            In("serviceAccountToken", &[Int("expirationSeconds", 3600)]),
        ],
    ),
    In("ephemeral.volumeClaimTemplate.spec", CLAIM_SPEC),
    DOWNWARD_API,
    In("", SHARED_SOURCES),
];

const CLAIM_SPEC: &[Rule] = &[
    Text("volumeMode", "Filesystem"),
    Round("resources.limits|requests"),
];

pub(super) const CLAIM_DEFAULTS: &[Rule] = &[
    In("spec", CLAIM_SPEC),
    In(
        "status",
        &[
            Text("phase", "Pending"),
            Round("capacity|allocatedResources"),
        ],
    ),
];

pub(super) const CLAIM: Rules = Rules {
    kind: "PersistentVolumeClaim",
    defaults: CLAIM_DEFAULTS,
    gated: &[(Gate::CSIVolumeHealth, &["status.healthStatus"])],
    on_create: |claim, creation| settle_data_source(claim, &Value::Null, creation.release),
    on_update: |claim, before| settle_data_source(claim, &before.old["spec"], before.release),
    ..Rules::USUAL
};

/// `dataSource` and `dataSourceRef` say one thing twice. The older field alone may only name a
/// claim or a snapshot.
fn settle_data_source(claim: &mut Value, old: &Value, release: Release) {
    let Some(spec) = claim.get_mut("spec") else {
        return;
    };
    if !release.is_on(Gate::CrossNamespaceVolumeDataSource)
        && !spec["dataSourceRef"]["namespace"].text().is_empty()
        && old["dataSourceRef"].is_null()
    {
        spec.remove("dataSourceRef");
    }
    let (source, reference) = (spec["dataSource"].clone(), spec["dataSourceRef"].clone());
    let is_known = matches!(
        (source["apiGroup"].text(), source["kind"].text()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if reference.is_null() && (is_known || has(old, "dataSource|dataSourceRef")) {
        put(spec, "dataSourceRef", source);
    } else if reference.is_null() {
        spec.remove("dataSource");
    } else if source.is_null() && reference["namespace"].text().is_empty() {
        spec.set("dataSource", reference);
        spec.remove_in(&["dataSource", "namespace"]);
    }
}

const PHASE_TIME: &str = "lastPhaseTransitionTime";

pub(super) const PERSISTENT_VOLUME: Rules = Rules {
    kind: "PersistentVolume",
    defaults: &[
        In(
            "spec",
            &[
                Text("persistentVolumeReclaimPolicy", "Retain"),
                Text("volumeMode", "Filesystem"),
                Round("capacity"),
                In("", SHARED_SOURCES),
            ],
        ),
        In("status", &[Text("phase", "Pending")]),
    ],
    on_create: |volume, Creation { now, .. }| {
        volume.set_in(&["status", PHASE_TIME], now.to_string())
    },
    on_status: time_phase,
    ..Rules::USUAL
};

fn time_phase(volume: &mut Value, old: &Value, now: Time, _: Release) {
    let (Some(status), old) = (volume.get_mut("status"), &old["status"]) else {
        return;
    };
    let is_unset = status[PHASE_TIME].is_null();
    if status["phase"] != old["phase"] && (is_unset || status[PHASE_TIME] == old[PHASE_TIME]) {
        status.set(PHASE_TIME, now.to_string());
    } else if is_unset {
        status.copy_in(&[PHASE_TIME], old);
    }
}
