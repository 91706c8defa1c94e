//! The `networking.k8s.io` group.

use super::Rules;
use super::check::Check::{self, Immutable, Required};
use super::check::{Report, members};
use super::rule::Rule::{In, Run, Text};
use super::rule::has;
use crate::value::{Trail, Value};

pub(super) const KINDS: &[Rules] = &[
    Rules {
        kind: "Ingress",
        checks: &[Check::In(
            "spec",
            &[
                Check::In("defaultBackend", BACKEND),
                Check::In(
                    "rules.http",
                    &[
                        Required("paths", ""),
                        Check::In("paths", &[Check::Run(check_path)]),
                    ],
                ),
            ],
        )],
        ..Rules::COUNTED
    },
    Rules {
        kind: "IngressClass",
        defaults: &[In("spec.parameters", &[Text("scope", "Cluster")])],
        checks: &[
            Check::In("spec", &[Required("controller", "")]),
            Immutable("spec.controller"),
        ],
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

pub(super) const BACKEND: &[Check] = &[Check::Run(check_backend)];

fn check_path(report: &mut Report, path: &Value, here: &Trail) {
    if has(path, "pathType") {
        report.check(BACKEND, &path["backend"], &here.key("backend"));
    } else {
        report.required(&here.key("pathType"), "pathType must be specified");
    }
}

fn check_backend(report: &mut Report, backend: &Value, here: &Trail) {
    let (blank, port) = (Value::from(""), &backend["service"]["port"]);
    match (has(backend, "resource"), has(backend, "service")) {
        (false, false) => report.invalid(here, &blank, "resource or service backend is required"),
        (true, true) => {
            let both = members(backend, "resource|service", here);
            report.clash(
                here,
                Some(&blank),
                "cannot set both resource and service backends",
                both,
            );
        }
        (false, true) if port.entries().is_empty() => {
            report.required(here, "port name or number is required")
        }
        (false, true) if port.entries().len() > 1 => {
            let both = members(port, "name|number", &here.key("service").key("port"));
            report.clash(
                here,
                Some(&blank),
                "cannot set both port name & port number",
                both,
            );
        }
        _ => {}
    }
}
