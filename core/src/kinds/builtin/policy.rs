//! The `policy` group.

use super::Rules;
use super::rule::Rule::RunAs;
use super::rule::{edit, retain};
use crate::kinds::names;
use crate::kinds::strategy::{GENERATION, next_generation};
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "PodDisruptionBudget",
    unconditional_update: false,
    // Until 1.37 the marker goes in conversion, and from then on in the strategy.
    defaults: &[RunAs(|budget, release| {
        if !release.since(37) {
            drop_beta_marker(budget);
        }
    })],
    on_create: |budget, _| drop_beta_marker(budget),
    on_update: |budget, before| {
        if before.differs(budget, "spec.selector") {
            // It counts as a change, even if the marker is all that is new.
            budget.set_in(&GENERATION, next_generation(before.old));
            drop_beta_marker(budget);
        }
    },
    name: names::path_segment,
    ..Rules::COUNTED
}];

/// In `v1beta1` an empty selector matched nothing, and this key is how `v1` said so. It may only
/// stand alone, with that meaning.
fn drop_beta_marker(budget: &mut Value) {
    const KEY: &str = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match";
    let marker = Value::map([("key", KEY.into()), ("operator", "Exists".into())]);
    let matches_nothing = Value::map([("matchExpressions", Value::list([marker]))]);
    if budget["spec"]["selector"] != matches_nothing {
        edit(budget, "spec.selector", &|selector| {
            retain(selector, "matchExpressions", &|term| {
                term["key"].text() != KEY
            })
        });
    }
}
