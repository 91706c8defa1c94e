//! The `admissionregistration.k8s.io` group.

use super::Rules;
use super::rule::Rule::{self, Empty, In, Int, Text};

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
        status_unowned: &["metadata", "spec"],
        status_resets: Some(&[
            "spec",
            "metadata.annotations",
            "metadata.deletionTimestamp",
            "metadata.finalizers",
            "metadata.labels",
            "metadata.ownerReferences",
        ]),
        ..POLICY
    },
    Rules {
        kind: "ValidatingAdmissionPolicyBinding",
        ..BINDING
    },
    Rules {
        kind: "MutatingAdmissionPolicy",
        ..POLICY
    },
    Rules {
        kind: "MutatingAdmissionPolicyBinding",
        ..BINDING
    },
];

const POLICY: Rules = Rules {
    defaults: &[In(
        "spec",
        &[
            Text("failurePolicy", "Fail"),
            In("matchConstraints", MATCH_RESOURCES),
        ],
    )],
    unconditional_update: false,
    ..Rules::COUNTED
};

const BINDING: Rules = Rules {
    defaults: &[In("spec.matchResources", MATCH_RESOURCES)],
    unconditional_update: false,
    ..Rules::COUNTED
};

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
    ..Rules::USUAL
};
