//! The `rbac.authorization.k8s.io` group.

use super::Rules;
use super::check::Check::{self, Among, Required};
use super::rule::Rule::{If, In, Run, Text};
use super::rule::{fill, has};

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    Rules {
        kind: "ClusterRole",
        ..ROLE
    },
    Rules {
        kind: "Role",
        ..ROLE
    },
    Rules {
        kind: "ClusterRoleBinding",
        checks: &[
            Check::In("roleRef", &[Among("kind", "ClusterRole")]),
            BINDING_CHECKS,
        ],
        ..BINDING
    },
    Rules {
        kind: "RoleBinding",
        checks: &[
            Check::In("roleRef", &[Among("kind", "Role|ClusterRole")]),
            BINDING_CHECKS,
        ],
        ..BINDING
    },
];

const ROLE: Rules = Rules {
    create_on_update: true,
    checks: &[Check::In(
        "rules",
        &[
            Required("verbs", "verbs must contain at least one value"),
            Check::Run(|report, rule, here| {
                if !has(rule, "nonResourceURLs") {
                    report.check(ON_RESOURCES, rule, here);
                }
            }),
        ],
    )],
    ..Rules::PLAIN
};

const BINDING: Rules = Rules {
    defaults: &[
        In("roleRef", &[Run(|role| fill(role, "apiGroup", GROUP))]),
        In(
            "subjects",
            &[
                If("kind", "User", &[Text("apiGroup", GROUP)]),
                If("kind", "Group", &[Text("apiGroup", GROUP)]),
            ],
        ),
    ],
    create_on_update: true,
    ..Rules::PLAIN
};

const BINDING_CHECKS: Check = Check::In(
    "",
    &[
        Check::In("roleRef", &[Required("name", "")]),
        Check::In(
            "subjects",
            &[
                Required("name", ""),
                Among("kind", "ServiceAccount|User|Group"),
            ],
        ),
        Check::Update(|report, _, _| {
            report.immutable("roleRef", "roleRef", "cannot change roleRef")
        }),
    ],
);

pub(super) const ON_RESOURCES: &[Check] = &[
    Required(
        "apiGroups",
        "resource rules must supply at least one api group",
    ),
    Required(
        "resources",
        "resource rules must supply at least one resource",
    ),
];
