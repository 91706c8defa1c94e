//! The `flowcontrol.apiserver.k8s.io` group.

use super::Rules;
use super::check::Check::{self, Required};
use super::rule::Rule::{In, Run};
use super::rule::fill;
use crate::ownership::Managers;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "FlowSchema",
    defaults: &[In(
        "spec",
        &[Run(|spec| fill(spec, "matchingPrecedence", 1000))],
    )],
    status_unowned: &["metadata", "spec"],
    status_resets: Some(&["spec"]),
    on_status: |schema, old, _, _| {
        let sent = schema.clone();
        schema.copy_in(&["metadata"], old);
        schema.copy_in(&Managers::KEYS, &sent);
    },
    checks: &[Check::In(
        "spec.priorityLevelConfiguration",
        &[Required("name", "must reference a priority level")],
    )],
    ..Rules::COUNTED
}];
