//! The `apps` group.

use super::pod::TEMPLATE;
use super::rule::Rule::{self, Empty, If, In, Int, Run, Text};
use super::rule::{keep, put};
use super::{Rules, volume};
use crate::kinds::names;
use crate::release::Gate;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[DAEMON_SET, DEPLOYMENT, REPLICA_SET, STATEFUL_SET];

const WORKLOAD: Rules = Rules {
    pod_spec: Some("spec.template.spec"),
    ..Rules::COUNTED
};

const DEPLOYMENT: Rules = Rules {
    kind: "Deployment",
    defaults: &[In(
        "spec",
        &[
            Int("replicas", 1),
            Int("revisionHistoryLimit", 10),
            Int("progressDeadlineSeconds", 600),
            In(
                "strategy",
                &[
                    Text("type", "RollingUpdate"),
                    If(
                        "type",
                        "RollingUpdate",
                        &[
                            Empty("rollingUpdate"),
                            In(
                                "rollingUpdate",
                                &[Text("maxSurge", "25%"), Text("maxUnavailable", "25%")],
                            ),
                        ],
                    ),
                    UNSET_IS_ZERO,
                ],
            ),
            In("template", TEMPLATE),
        ],
    )],
    status_unowned: &["spec", "metadata.labels"],
    gated: &[(
        Gate::DeploymentReplicaSetTerminatingReplicas,
        &["status.terminatingReplicas"],
    )],
    generation: Some(&["spec", "metadata.annotations"]),
    ..WORKLOAD
};

/// The internal type has no way to leave these unset.
const UNSET_IS_ZERO: Rule = In(
    "rollingUpdate",
    &[Int("maxSurge", 0), Int("maxUnavailable", 0)],
);

const REPLICA_SET: Rules = Rules {
    kind: "ReplicaSet",
    defaults: &[In("spec", &[Int("replicas", 1), In("template", TEMPLATE)])],
    gated: &[(
        Gate::DeploymentReplicaSetTerminatingReplicas,
        &["status.terminatingReplicas"],
    )],
    ..WORKLOAD
};

/// Where `apps/v1` shows a field of the internal spec.
const TEMPLATE_GENERATION: [&str; 3] = [
    "metadata",
    "annotations",
    "deprecated.daemonset.template.generation",
];

const DAEMON_SET: Rules = Rules {
    kind: "DaemonSet",
    defaults: &[
        Run(|set| count_templates(set, template_generation(set))),
        In(
            "spec",
            &[
                Int("revisionHistoryLimit", 10),
                In(
                    "updateStrategy",
                    &[
                        Text("type", "RollingUpdate"),
                        If(
                            "type",
                            "RollingUpdate",
                            &[
                                Empty("rollingUpdate"),
                                In("rollingUpdate", &[Int("maxUnavailable", 1)]),
                            ],
                        ),
                        UNSET_IS_ZERO,
                    ],
                ),
                In("template", TEMPLATE),
            ],
        ),
    ],
    on_create: |set, _| count_templates(set, template_generation(set).max(1)),
    on_update: |set, before| {
        let changes = i64::from(before.differs(set, "spec.template"));
        count_templates(set, template_generation(before.old).saturating_add(changes));
    },
    on_status: |set, old, _, _| keep(set, old, &TEMPLATE_GENERATION),
    ..WORKLOAD
};

fn template_generation(set: &Value) -> i64 {
    set.get_in(&TEMPLATE_GENERATION)
        .and_then(|count| count.text().parse().ok())
        .unwrap_or(0)
}

fn count_templates(set: &mut Value, count: i64) {
    let count = Value::from(count.to_string());
    if set.get_in(&TEMPLATE_GENERATION) != Some(&count) {
        set.set_in(&TEMPLATE_GENERATION, count);
    }
}

const ONE_AT_A_TIME: Rule =
    Rule::Gated(Gate::MaxUnavailableStatefulSet, &[Int("maxUnavailable", 1)]);

const STATEFUL_SET: Rules = Rules {
    kind: "StatefulSet",
    defaults: &[In(
        "spec",
        &[
            Int("replicas", 1),
            Int("revisionHistoryLimit", 10),
            Text("podManagementPolicy", "OrderedReady"),
            In(
                "updateStrategy",
                &[
                    If(
                        "type",
                        "",
                        &[Text("type", "RollingUpdate"), Empty("rollingUpdate")],
                    ),
                    In("rollingUpdate", &[Int("partition", 0)]),
                    If(
                        "type",
                        "RollingUpdate",
                        &[In("rollingUpdate", &[ONE_AT_A_TIME])],
                    ),
                ],
            ),
            Empty("persistentVolumeClaimRetentionPolicy"),
            In(
                "persistentVolumeClaimRetentionPolicy",
                &[Text("whenDeleted", "Retain"), Text("whenScaled", "Retain")],
            ),
            In("template", TEMPLATE),
            In(
                "volumeClaimTemplates",
                &[
                    In("", volume::CLAIM_DEFAULTS),
                    Run(|claim| {
                        put(claim, "apiVersion", "v1");
                        put(claim, "kind", "PersistentVolumeClaim");
                    }),
                ],
            ),
        ],
    )],
    gated: &[(
        Gate::MaxUnavailableStatefulSet,
        &["spec.updateStrategy.rollingUpdate.maxUnavailable"],
    )],
    name: names::dns_label,
    ..WORKLOAD
};
