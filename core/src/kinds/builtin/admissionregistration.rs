//! The `admissionregistration.k8s.io` group.

use super::Rules;
use super::check::Check::{self, Required, Unique};
use super::check::{Report, members};
use super::rule::Rule::{self, Empty, In, Int, Text};
use crate::kinds::{FieldError, Nature};
use crate::value::{Trail, Value};

pub(super) const KINDS: &[Rules] = &[
    Rules {
        kind: "MutatingWebhookConfiguration",
        defaults: &[
            WEBHOOKS,
            In("webhooks", &[Text("reinvocationPolicy", "Never")]),
        ],
        ..CONFIGURATION
    },
    Rules {
        kind: "ValidatingWebhookConfiguration",
        defaults: &[WEBHOOKS],
        ..CONFIGURATION
    },
    Rules {
        kind: "ValidatingAdmissionPolicy",
        defaults: &[In(
            "spec",
            &[
                Text("failurePolicy", "Fail"),
                In("matchConstraints", MATCH_RESOURCES),
            ],
        )],
        unconditional_update: false,
        status_unowned: &["metadata", "spec"],
        status_resets: Some(&[
            "spec",
            "metadata.annotations",
            "metadata.deletionTimestamp",
            "metadata.finalizers",
            "metadata.labels",
            "metadata.ownerReferences",
        ]),
        ..Rules::COUNTED
    },
    Rules {
        kind: "ValidatingAdmissionPolicyBinding",
        defaults: &[In("spec.matchResources", MATCH_RESOURCES)],
        unconditional_update: false,
        checks: &[Check::In("spec", &[Required("policyName", "")])],
        ..Rules::COUNTED
    },
];

/// Which requests a webhook or a policy sees.
const MATCH: &[Rule] = &[
    Text("matchPolicy", "Equivalent"),
    Empty("namespaceSelector"),
    Empty("objectSelector"),
];
const ANY_SCOPE: Rule = Text("scope", "*");
const MATCH_RESOURCES: &[Rule] = &[
    In("", MATCH),
    In("resourceRules|excludeResourceRules", &[ANY_SCOPE]),
];

const WEBHOOKS: Rule = In(
    "webhooks",
    &[
        Text("failurePolicy", "Fail"),
        In("", MATCH),
        In("rules", &[ANY_SCOPE]),
        Int("timeoutSeconds", 10),
        In("clientConfig.service", &[Int("port", 443)]),
    ],
);

const CONFIGURATION: Rules = Rules {
    unconditional_update: false,
    generation: Some(&["webhooks"]),
    compares_in_memory: true,
    checks: &[
        Check::In(
            "webhooks",
            &[
                Required("name", ""),
                Required("sideEffects", "must specify one of None, NoneOnDryRun"),
                Check::In("clientConfig", &[Check::Run(check_client)]),
                Required("admissionReviewVersions", "must specify one of v1, v1beta1"),
            ],
        ),
        Unique("webhooks", "name"),
    ],
    ..Rules::USUAL
};

fn check_client(report: &mut Report, client: &Value, here: &Trail) {
    if client["url"].is_null() == client["service"].is_null() {
        let both = members(client, "service|url", here);
        let error =
            FieldError::required(here.location(), "exactly one of url or service is required");
        report.add(if both.is_empty() {
            error
        } else {
            error.of(Nature::Clash(both))
        });
    } else if let Some(service) = client.get("service") {
        // The server has these two the wrong way round.
        for (key, blamed) in [("namespace", "name"), ("name", "namespace")] {
            let of = |key| here.key("service").key(key).location();
            if service[key].text().is_empty() {
                report.add(FieldError::required(of(key), "").named(of(blamed).to_string()));
            }
        }
    }
}
