//! The `networking.k8s.io` group.

use super::Rules;
use super::rule::Rule::{In, Run, Text};
use super::rule::has;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[
    Rules {
        kind: "Ingress",
        ..Rules::COUNTED
    },
    Rules {
        kind: "IngressClass",
        defaults: &[In("spec.parameters", &[Text("scope", "Cluster")])],
        ..Rules::COUNTED
    },
    Rules {
        kind: "NetworkPolicy",
        defaults: &[In(
            "spec",
            &[
                In("ingress|egress.ports", &[Text("protocol", "TCP")]),
                Run(default_policy_types),
            ],
        )],
        compares_in_memory: true,
        ..Rules::COUNTED
    },
];

fn default_policy_types(spec: &mut Value) {
    if !has(spec, "policyTypes") {
        let types = ["Ingress"]
            .into_iter()
            .chain(has(spec, "egress").then_some("Egress"));
        spec.set("policyTypes", Value::list(types.map(Value::from)));
    }
}
