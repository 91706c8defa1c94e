//! The `apps` group.

use super::check::{Check, Report, members};
use super::pod::{SPEC_CHECKS, TEMPLATE, check_spec_with_claims};
use super::rule::Rule::{self, Empty, If, In, Int, Run, Text};
use super::rule::{keep, put};
use super::{Before, Rules, selector, volume};
use crate::kinds::names;
use crate::release::Gate;
use crate::value::{Trail, Value};
use Check::{Immutable, Required};

pub(super) const KINDS: &[Rules] = &[DAEMON_SET, DEPLOYMENT, REPLICA_SET, STATEFUL_SET];

const WORKLOAD: Rules = Rules {
    pod_spec: Some("spec.template.spec"),
    ..Rules::COUNTED
};

const SELECTOR: Check = Check::In(
    "",
    &[
        Check::Run(selector::is_not_empty),
        Check::Run(selector::finds_template),
    ],
);

/// The server looks at the template only once it can read the selector.
const REPLICATED: Check = Check::In(
    "",
    &[
        Required("selector", ""),
        SELECTOR,
        Check::Run(|report, spec, here| {
            if selector::is_readable(&spec["selector"]) {
                report.check(&[Check::In("template.spec", SPEC_CHECKS)], spec, here);
            }
        }),
        Immutable("spec.selector"),
    ],
);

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
    checks: &[Check::In(
        "spec",
        &[
            REPLICATED,
            Check::In(
                "strategy",
                &[Check::If("type", "Recreate", &[Check::Run(check_recreate)])],
            ),
        ],
    )],
    ..WORKLOAD
};

/// The internal type has no way to leave these unset.
const UNSET_IS_ZERO: Rule = In(
    "rollingUpdate",
    &[Int("maxSurge", 0), Int("maxUnavailable", 0)],
);

fn check_recreate(report: &mut Report, strategy: &Value, here: &Trail) {
    if !strategy["rollingUpdate"].is_null() {
        let detail = "may not be specified when strategy `type` is 'Recreate'";
        report.clash(
            &here.key("rollingUpdate"),
            None,
            detail,
            members(strategy, "type|rollingUpdate", here),
        );
    }
}

const REPLICA_SET: Rules = Rules {
    kind: "ReplicaSet",
    defaults: &[In("spec", &[Int("replicas", 1), In("template", TEMPLATE)])],
    gated: &[(
        Gate::DeploymentReplicaSetTerminatingReplicas,
        &["status.terminatingReplicas"],
    )],
    checks: &[Check::In("spec", &[REPLICATED])],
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
    checks: &[Check::In(
        "spec",
        &[
            SELECTOR,
            Check::In("template.spec", SPEC_CHECKS),
            Check::In(
                "updateStrategy",
                &[Check::If(
                    "type",
                    "RollingUpdate",
                    &[Check::In("rollingUpdate", &[Check::Run(check_pace)])],
                )],
            ),
            Immutable("spec.selector"),
        ],
    )],
    ..WORKLOAD
};

/// Setting `maxSurge` is not enough: the default of `maxUnavailable` stays behind.
fn check_pace(report: &mut Report, rolling: &Value, here: &Trail) {
    let is_zero = |key| rolling[key] == 0.into() || rolling[key].text() == "0%";
    match (is_zero("maxSurge"), is_zero("maxUnavailable")) {
        (true, true) => report.required(
            &here.key("maxUnavailable"),
            "cannot be 0 when maxSurge is 0",
        ),
        (false, false) => {
            let (detail, both) = (
                "may not be set when maxUnavailable is non-zero",
                members(rolling, "maxSurge|maxUnavailable", here),
            );
            report.clash(
                &here.key("maxSurge"),
                Some(&rolling["maxSurge"]),
                detail,
                both,
            );
        }
        _ => {}
    }
}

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
    checks: &[
        Check::In(
            "spec",
            &[
                Check::In(
                    "updateStrategy",
                    &[Check::If(
                        "type",
                        "OnDelete",
                        &[Check::Run(check_on_delete)],
                    )],
                ),
                Required("selector", ""),
                SELECTOR,
                Check::Run(check_stateful_template),
            ],
        ),
        Check::Update(check_stateful_update),
    ],
    ..WORKLOAD
};

fn check_on_delete(report: &mut Report, strategy: &Value, here: &Trail) {
    if let Some(rolling) = strategy.get("rollingUpdate") {
        let shown = Value::map([
            ("Partition", rolling["partition"].clone()),
            ("MaxUnavailable", Value::Null),
        ]);
        let (detail, both) = (
            "only allowed for updateStrategy 'RollingUpdate'",
            members(strategy, "type|rollingUpdate", here),
        );
        report.clash(&here.key("rollingUpdate"), Some(&shown), detail, both);
    }
}

fn check_stateful_template(report: &mut Report, spec: &Value, here: &Trail) {
    if selector::is_readable(&spec["selector"]) {
        let claims = spec["volumeClaimTemplates"].items();
        check_spec_with_claims(
            report,
            &spec["template"]["spec"],
            claims,
            &here.key("template").key("spec"),
        );
    }
}

fn check_stateful_update(report: &mut Report, _: &Value, before: &Before) {
    report.frozen_spec(
        before,
        "replicas|ordinals|template|updateStrategy|revisionHistoryLimit|persistentVolumeClaimRetentionPolicy|minReadySeconds",
        "spec",
        "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', \
         'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden",
    );
}
