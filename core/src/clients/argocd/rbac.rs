//! `kubectl auth reconcile`, which Argo CD runs on a role or a binding before a client-side apply.
//! It only adds.

use std::collections::HashSet;

use crate::value::Value;

pub(super) enum Reconciliation {
    Nothing,
    Create,
    /// A binding's `roleRef` cannot be changed.
    Recreate,
    Update(Value),
}

/// `wanted` has no defaults, so a `roleRef` without its `apiGroup` never equals the live one.
pub(super) fn reconcile(wanted: &Value, live: Option<&Value>) -> Reconciliation {
    let Some(live) = live else {
        return Reconciliation::Create;
    };
    if live["metadata"]["annotations"]["rbac.authorization.kubernetes.io/autoupdate"].text()
        == "false"
    {
        return Reconciliation::Nothing;
    }
    if wanted["roleRef"] != live["roleRef"] {
        return Reconciliation::Recreate;
    }
    let mut object = live.clone();
    for place in ["labels", "annotations"] {
        let entries = [wanted, live]
            .into_iter()
            .flat_map(|object| object["metadata"][place].entries());
        let merged = Value::Map(entries.cloned().collect());
        if !merged.entries().is_empty() {
            object.set_in(&["metadata", place], merged);
        }
    }
    let permissions = wanted["rules"].items().iter().flat_map(permissions);
    let is_granted = |permission: &Value| {
        live["rules"]
            .items()
            .iter()
            .any(|rule| grants(rule, permission))
    };
    append(
        &mut object,
        &["rules"],
        permissions
            .filter(|permission| !is_granted(permission))
            .collect(),
    );
    for keys in [
        &["subjects"][..],
        &["aggregationRule", "clusterRoleSelectors"],
    ] {
        let mut known: HashSet<_> = items_in(live, keys).iter().collect();
        append(
            &mut object,
            keys,
            items_in(wanted, keys)
                .iter()
                .filter(|item| known.insert(item))
                .cloned()
                .collect(),
        );
    }
    if wanted["aggregationRule"].is_null() {
        object.remove("aggregationRule");
    }
    if object == *live {
        Reconciliation::Nothing
    } else {
        Reconciliation::Update(object)
    }
}

fn items_in<'v>(object: &'v Value, keys: &[&str]) -> &'v [Value] {
    object.get_in(keys).map(Value::items).unwrap_or_default()
}

fn append(object: &mut Value, keys: &[&str], added: Vec<Value>) {
    if !added.is_empty() {
        let all = Value::list(items_in(object, keys).iter().cloned().chain(added));
        object.set_in(keys, all);
    }
}

/// A rule as rules of one verb on one thing each.
fn permissions(rule: &Value) -> Vec<Value> {
    let product = |members: &[&str]| {
        members.iter().fold(vec![Value::Null], |partial, member| {
            let extended = |permission: &Value, item: &Value| {
                let mut permission = permission.clone();
                permission.set(member, Value::list([item.clone()]));
                permission
            };
            let items = rule[member].items();
            partial
                .iter()
                .flat_map(|permission| items.iter().map(move |item| extended(permission, item)))
                .collect()
        })
    };
    let mut all = match rule["resourceNames"].items() {
        [] => product(&["apiGroups", "resources", "verbs"]),
        _ => product(&["apiGroups", "resources", "verbs", "resourceNames"]),
    };
    all.extend(product(&["nonResourceURLs", "verbs"]));
    all
}

fn grants(rule: &Value, permission: &Value) -> bool {
    let allows = |member: &str, fits: fn(&str, &str) -> bool| {
        let is_allowed = |asked: &Value| {
            rule[member]
                .items()
                .iter()
                .any(|given| fits(given.text(), asked.text()))
        };
        permission[member].items().iter().all(is_allowed)
    };
    let by_name: fn(&str, &str) -> bool = |given, asked| given == asked || given == "*";
    let by_resource = |given: &str, asked: &str| {
        let subresource = asked.split_once('/').map(|(_, subresource)| subresource);
        given == asked
            || given == "*"
            || subresource.is_some() && given.strip_prefix("*/") == subresource
    };
    let by_prefix = |given: &str, asked: &str| {
        given == asked || given.ends_with('*') && asked.starts_with(given.trim_end_matches('*'))
    };
    let has_names = |rule: &Value| !rule["resourceNames"].items().is_empty();
    allows("verbs", by_name)
        && allows("apiGroups", by_name)
        && allows("resources", by_resource)
        && allows("nonResourceURLs", by_prefix)
        && (!has_names(rule)
            || has_names(permission) && allows("resourceNames", |given, asked| given == asked))
}
