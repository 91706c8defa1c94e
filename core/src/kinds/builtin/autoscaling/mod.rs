//! The `autoscaling` group. The server's own form of a HorizontalPodAutoscaler is that of `v2`.

mod v1;

use super::Rules;
use super::check::Check::{self, Required};
use super::check::{Report, members};
use super::rule::Rule::{self, Empty, In, Int, Run, Text};
use super::rule::{apply, has, keep};
use crate::release::Gate;
use crate::value::{Trail, Value};

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "HorizontalPodAutoscaler",
    defaults: &[
        In("spec", &[Int("minReplicas", 1)]),
        Run(|scaler| in_v2(scaler, &[], V2_DEFAULTS)),
    ],
    convert: Some(|scaler, to| {
        if to == V1 {
            v1::from_v2(scaler)
        } else {
            v1::to_v2(scaler)
        }
    }),
    gated: &[(
        Gate::HPAConfigurableTolerance,
        "spec.behavior.scaleUp|scaleDown.tolerance",
    )],
    on_create: |scaler, _| keep_annotations(scaler, &Value::Null, v1::STATUS_ANNOTATIONS),
    on_update: |scaler, before| keep_annotations(scaler, before.old, v1::STATUS_ANNOTATIONS),
    on_status: |scaler, old, _| keep_annotations(scaler, old, v1::SPEC_ANNOTATIONS),
    checks: &[Check::In(
        "spec",
        &[
            Check::Run(check_bounds),
            Check::In("scaleTargetRef", &[Required("kind|name", "")]),
        ],
    )],
    on_read: &[Run(|scaler| in_v2(scaler, V2_DEFAULTS, &[]))],
    ..Rules::USUAL
}];

const V1: &str = "autoscaling/v1";

pub(super) const V2_DEFAULTS: &[Rule] = &[
    Run(v1::drop_annotations),
    In(
        "spec",
        &[
            Run(default_metrics),
            In(
                "behavior",
                &[
                    Empty("scaleUp"),
                    Empty("scaleDown"),
                    In("scaleUp|scaleDown", &[Text("selectPolicy", "Max")]),
                    In(
                        "scaleUp",
                        &[
                            Int("stabilizationWindowSeconds", 0),
                            Run(|rules| default_policies(rules, &[("Pods", 4), ("Percent", 100)])),
                        ],
                    ),
                    In(
                        "scaleDown",
                        &[Run(|rules| default_policies(rules, &[("Percent", 100)]))],
                    ),
                ],
            ),
        ],
    ),
];

/// Applies `for_v2` to a `v2` object. A `v1` object goes to `v2`, gets `for_v1` there, and comes
/// back.
fn in_v2(scaler: &mut Value, for_v1: &[Rule], for_v2: &[Rule]) {
    if scaler["apiVersion"].text() == V1 {
        let mut converted = v1::to_v2(scaler);
        apply(for_v1, &mut converted);
        *scaler = v1::from_v2(&converted);
    } else {
        apply(for_v2, scaler);
    }
}

fn default_metrics(spec: &mut Value) {
    if !has(spec, "metrics") {
        spec.set(
            "metrics",
            Value::list([v1::cpu_metric("target", 80.into())]),
        );
    }
}

fn default_policies(rules: &mut Value, policies: &[(&str, i32)]) {
    if !has(rules, "policies") {
        let policy = |&(unit, value): &(&str, i32)| {
            Value::map([
                ("type", unit.into()),
                ("value", value.into()),
                ("periodSeconds", 15.into()),
            ])
        };
        rules.set("policies", Value::list(policies.iter().map(policy)));
    }
}

/// In `v1`, part of the half that a write cannot change is in annotations.
fn keep_annotations(scaler: &mut Value, old: &Value, keys: [&str; 2]) {
    keys.iter()
        .for_each(|key| keep(scaler, old, &["metadata", "annotations", key]));
}

fn check_bounds(report: &mut Report, spec: &Value, here: &Trail) {
    let (max, at) = (&spec["maxReplicas"], here.key("maxReplicas"));
    if *max < 1.into() {
        report.invalid(&at, max, "must be greater than 0");
    }
    if *max < spec["minReplicas"] {
        let both = members(spec, "minReplicas|maxReplicas", here);
        report.clash(
            &at,
            Some(max),
            "must be greater than or equal to `minReplicas`",
            both,
        );
    }
}
