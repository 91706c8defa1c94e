//! The `autoscaling` group. The server's own form of a HorizontalPodAutoscaler is that of `v2`.

mod v1;

use super::rule::Rule::{self, Empty, In, Int, Run, RunAs, Text};
use super::rule::{apply, has, keep};
use super::{Before, Creation, Rules};
use crate::kinds::go::difference;
use crate::kinds::strategy::{GENERATION, next_generation};
use crate::release::{Gate, Release};
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "HorizontalPodAutoscaler",
    defaults: &[
        In("spec", &[Int("minReplicas", 1)]),
        RunAs(|scaler, release| in_v2(scaler, &[], V2_DEFAULTS, release)),
    ],
    convert: Some(|scaler, to, release| {
        if to == V1 {
            v1::from_v2(scaler)
        } else {
            v1::to_v2(scaler, release)
        }
    }),
    gated: &[(
        Gate::HPAConfigurableTolerance,
        &["spec.behavior.scaleUp|scaleDown.tolerance"],
    )],
    on_create,
    on_update,
    on_status: |scaler, old, _, _| keep_annotations(scaler, old, v1::SPEC_ANNOTATIONS),
    on_read: &[RunAs(|scaler, release| {
        in_v2(scaler, V2_DEFAULTS, &[], release)
    })],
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
fn in_v2(scaler: &mut Value, for_v1: &[Rule], for_v2: &[Rule], release: Release) {
    if scaler["apiVersion"].text() == V1 {
        let mut converted = v1::to_v2(scaler, release);
        apply(for_v1, &mut converted, release);
        *scaler = v1::from_v2(&converted);
    } else {
        apply(for_v2, scaler, release);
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

fn on_create(scaler: &mut Value, creation: &Creation) {
    keep_annotations(scaler, &Value::Null, v1::STATUS_ANNOTATIONS);
    if creation.release.is_on(Gate::HPAGeneration) {
        scaler.set_in(&GENERATION, 1);
    }
}

fn on_update(scaler: &mut Value, before: &Before) {
    keep_annotations(scaler, before.old, v1::STATUS_ANNOTATIONS);
    let release = before.release;
    if !release.is_on(Gate::HPAGeneration) {
        return;
    }
    let spec = |object: &Value| match object["apiVersion"].text() {
        V1 => v1::to_v2(object, release)["spec"].clone(),
        _ => object["spec"].clone(),
    };
    let ty = release.definition("api.autoscaling.v2.HorizontalPodAutoscalerSpec");
    if difference(&spec(scaler), &spec(before.old), ty).is_some() {
        scaler.set_in(&GENERATION, next_generation(before.old));
    }
}

/// In `v1`, part of the half that a write cannot change is in annotations.
fn keep_annotations(scaler: &mut Value, old: &Value, keys: [&str; 2]) {
    keys.iter()
        .for_each(|key| keep(scaler, old, &["metadata", "annotations", key]));
}
