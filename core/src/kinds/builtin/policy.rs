//! The `policy` group.

use super::Rules;
use super::rule::{edit, retain};
use crate::kinds::names;
use crate::release::Release;
use crate::value::Value;

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "PodDisruptionBudget",
    unconditional_update: false,
    on_create: |budget, creation| drop_beta_marker(budget, creation.release),
    on_update: |budget, before| {
        if before.differs(budget, "spec.selector") {
            drop_beta_marker(budget, before.release);
        }
    },
    name: names::path_segment,
    ..Rules::COUNTED
}];

/// In `v1beta1` an empty selector matched nothing, and this key is how `v1` said so. It may only
/// stand alone, with that meaning.
fn drop_beta_marker(budget: &mut Value, release: Release) {
    const KEY: &str = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match";
    let marker = Value::map([("key", KEY.into()), ("operator", "Exists".into())]);
    let matches_nothing = Value::map([("matchExpressions", Value::list([marker]))]);
    if release.since(37) && budget["spec"]["selector"] != matches_nothing {
        edit(budget, "spec.selector", &|selector| {
            retain(selector, "matchExpressions", &|term| {
                term["key"].text() != KEY
            })
        });
    }
}
