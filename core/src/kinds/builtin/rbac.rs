//! The `rbac.authorization.k8s.io` group.

use super::Rules;
use super::rule::Rule::{If, In, Run, Text};
use super::rule::fill;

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
        ..BINDING
    },
    Rules {
        kind: "RoleBinding",
        ..BINDING
    },
];

const ROLE: Rules = Rules {
    create_on_update: true,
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
