//! The `flowcontrol.apiserver.k8s.io` group.

use super::Rules;
use super::rule::Rule::{In, Int, Run};
use super::rule::fill;
use crate::ownership::Managers;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[
    Rules {
        kind: "FlowSchema",
        defaults: &[In(
            "spec",
            &[Run(|spec| fill(spec, "matchingPrecedence", 1000))],
        )],
        ..BOTH
    },
    Rules {
        kind: "PriorityLevelConfiguration",
        defaults: &[
            In("spec.exempt|limited", &[Int("lendablePercent", 0)]),
            In("spec.exempt", &[Int("nominalConcurrencyShares", 0)]),
            In("spec.limited", &[Int("nominalConcurrencyShares", 30)]),
            In("spec.limited.limitResponse.queuing", &[Run(default_queues)]),
        ],
        ..BOTH
    },
];

const BOTH: Rules = Rules {
    status_unowned: &["metadata", "spec"],
    status_resets: Some(&["spec"]),
    on_status: |object, old, _, _| {
        let sent = object.clone();
        object.copy_in(&["metadata"], old);
        object.copy_in(&Managers::KEYS, &sent);
    },
    ..Rules::COUNTED
};

fn default_queues(queuing: &mut Value) {
    for (key, number) in [("handSize", 8), ("queues", 64), ("queueLengthLimit", 50)] {
        fill(queuing, key, number);
    }
}
