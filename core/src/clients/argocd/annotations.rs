//! What an object's annotations tell Argo CD: its sync options, its wave, and whether it is a hook.

use crate::value::Value;

pub(crate) const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    PreSync,
    Sync,
    PostSync,
    SyncFail,
}

/// When a hook's object is deleted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeletePolicy {
    BeforeHookCreation,
    HookSucceeded,
    HookFailed,
}

pub(super) enum Role {
    Resource,
    /// `hook: Skip`: neither applied nor pruned.
    Skipped,
    /// It has no phase if it runs at another time, such as a chart's test.
    Hook(Vec<Phase>),
}

fn annotation<'v>(object: &'v Value, key: &str) -> Option<&'v str> {
    object["metadata"]["annotations"].get(key).map(Value::text)
}

fn listed<'v>(object: &'v Value, key: &str) -> impl Iterator<Item = &'v str> + use<'v> {
    annotation(object, key)
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

pub(crate) fn sync_options(object: &Value) -> impl Iterator<Item = &str> {
    listed(object, SYNC_OPTIONS)
}

pub(super) fn has_option(object: &Value, option: &str) -> bool {
    sync_options(object).any(|own| own == option)
}

pub(super) fn wave(object: &Value) -> i64 {
    let keys = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"];
    keys.into_iter()
        .find_map(|key| annotation(object, key)?.parse().ok())
        .unwrap_or(0)
}

/// Helm's annotations count where Argo CD's own name no phase. Every sync is both an install and an
/// upgrade.
pub(super) fn role(object: &Value) -> Role {
    let own = |name| match name {
        "PreSync" => Some(Phase::PreSync),
        "Sync" => Some(Phase::Sync),
        "PostSync" => Some(Phase::PostSync),
        "SyncFail" => Some(Phase::SyncFail),
        _ => None,
    };
    let of_helm = |name| match name {
        "pre-install" | "pre-upgrade" => Some(Phase::PreSync),
        "post-install" | "post-upgrade" => Some(Phase::PostSync),
        _ => None,
    };
    let in_order = |mut phases: Vec<Phase>| {
        phases.sort();
        phases.dedup();
        phases
    };
    let phases = in_order(listed(object, HOOK).filter_map(own).collect());
    if !phases.is_empty() {
        Role::Hook(phases)
    } else if listed(object, HOOK).any(|name| name == "Skip") {
        Role::Skipped
    } else if annotation(object, HOOK).is_some()
        || annotation(object, HELM_HOOK).is_some_and(|at| at != "crd-install")
    {
        Role::Hook(in_order(
            listed(object, HELM_HOOK).filter_map(of_helm).collect(),
        ))
    } else {
        Role::Resource
    }
}

pub(super) fn has_delete_policy(hook: &Value, policy: DeletePolicy) -> bool {
    let names = [
        (
            DeletePolicy::BeforeHookCreation,
            "BeforeHookCreation",
            "before-hook-creation",
        ),
        (
            DeletePolicy::HookSucceeded,
            "HookSucceeded",
            "hook-succeeded",
        ),
        (DeletePolicy::HookFailed, "HookFailed", "hook-failed"),
    ];
    let has = |key, wanted| listed(hook, key).any(|name| name == wanted);
    let is_named = |own, of_helm| {
        has("argocd.argoproj.io/hook-delete-policy", own)
            || has("helm.sh/hook-delete-policy", of_helm)
    };
    let named: Vec<_> = names
        .into_iter()
        .filter(|(_, own, of_helm)| is_named(*own, *of_helm))
        .collect();
    named.iter().any(|(named, ..)| *named == policy)
        || named.is_empty() && policy == DeletePolicy::BeforeHookCreation
}

pub(crate) fn is_hook(object: &Value) -> bool {
    matches!(role(object), Role::Hook(_))
}
