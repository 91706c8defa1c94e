//! Requests, limits and claims, of a container and of the pod as a whole.

use std::collections::BTreeSet;

use super::{Pod, any_container};
use crate::kinds::{Reason, container_total, names};
use crate::release::Gate;
use crate::validation::common::in_memory;
use crate::validation::common::resources::{self as common, compare, is_huge_pages, millis};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

/// Checks the name of a resource, given its entry in a list.
type NameRule = fn(&mut Report, &str, &Field);

pub(super) fn of_container(report: &mut Report, pod: &Pod, container: &Field) {
    requirements(
        report,
        pod,
        &container.at("resources"),
        common::container_name,
    );
    if let Some(policies) = container.filled("resizePolicy") {
        resize_policies(report, pod, &policies);
    }
}

/// The server checks an overhead as if it were a container's limits. `whole` is what it blames for
/// the list as such, and `old` is the pod's spec before the write, or `null`.
pub(in crate::validation::builtin) fn overhead(
    report: &mut Report,
    limits: &Field,
    whole: &Field,
    old: &Value,
) {
    amounts(report, old, limits, common::container_name);
    huge_pages_alone(report, whole, [limits.value, &Value::Null]);
}

fn requirements(report: &mut Report, pod: &Pod, resources: &Field, name_rule: NameRule) {
    if resources.is_blank() {
        return;
    }
    let (limits, requests) = (resources.at("limits"), resources.at("requests"));
    amounts(report, pod.old, &limits, name_rule);
    amounts(report, pod.old, &requests, name_rule);
    for (name, request) in requests.entries() {
        let (limit, may_differ) = (limits.key(name), common::may_overcommit(name));
        if !limit.is_set() {
            if !may_differ {
                let detail = "Limit must be set for non overcommitable resources";
                report.required(&limit.named(""), detail);
            }
            continue;
        }
        let relation = match compare(&request, &limit) {
            order if order.is_ne() && !may_differ => "equal to",
            order if order.is_gt() => "less than or equal to",
            _ => continue,
        };
        let detail = format!("must be {relation} {name} limit of {}", limit.text());
        report.invalid(&request.named(""), &detail);
        report.clash(&[&request, &limit]);
    }
    huge_pages_alone(report, resources, [limits.value, requests.value]);
    if let Some(list) = resources.filled("claims") {
        claims(report, pod, &list);
    }
}

fn amounts(report: &mut Report, old: &Value, list: &Field, name_rule: NameRule) {
    for (name, quantity) in list.entries() {
        name_rule(report, name, &quantity);
        common::amount(report, name, &quantity);
        if splits_pages(name, quantity.text()) && !has_split_pages(old) {
            let detail = format!(
                "{} is not positive integer multiple of {name}",
                quantity.text()
            );
            report.invalid(&quantity, &detail);
        }
    }
}

/// Whether this is an amount of huge pages that is no whole number of them.
fn splits_pages(name: &str, quantity: &str) -> bool {
    let Some(size) = name.strip_prefix("hugepages-") else {
        return false;
    };
    let size = millis(size).filter(|size| *size > 0 && size % 1000 == 0);
    size.zip(millis(quantity))
        .is_none_or(|(size, amount)| (amount.abs() + 999) / 1000 % (size / 1000) != 0)
}

fn has_split_pages(spec: &Value) -> bool {
    let splits = |list: &Value| {
        let mut entries = list.entries().iter();
        entries.any(|(name, quantity)| splits_pages(name, quantity.text()))
    };
    splits(&spec["overhead"])
        || any_container(spec, &|container| {
            splits(&container["resources"]["limits"]) || splits(&container["resources"]["requests"])
        })
}

fn huge_pages_alone(report: &mut Report, resources: &Field, lists: [&Value; 2]) {
    let has = |test: fn(&str) -> bool| {
        (lists.iter()).any(|list| list.entries().iter().any(|(name, _)| test(name)))
    };
    if has(is_huge_pages) && !has(|name| matches!(name, "cpu" | "memory")) {
        report.forbidden(resources, "HugePages require cpu or memory");
    }
}

fn claims(report: &mut Report, pod: &Pod, claims: &Field) {
    /// So that a long list is not repeated in full for each of many errors.
    const MAX_LISTED: usize = 100;
    let declared = pod.spec.value["resourceClaims"].items().iter();
    let declared: BTreeSet<&str> = declared
        .map(|claim| claim["name"].text())
        .filter(|name| !name.is_empty())
        .collect();
    // A claim may be used whole or by its requests, and no part of it twice.
    let (mut whole, mut named, mut parts) = (Seen::default(), Seen::default(), BTreeSet::new());
    for (position, claim) in claims.items().enumerate() {
        let (name, request) = (claim.value["name"].text(), claim.at("request"));
        let field = claim.at("name").named("");
        if !report.require(&field) {
            continue;
        }
        let first = named.repeat(name, position).map(|first| claims.item(first));
        let mut repeated = first.map(|_| name.to_owned());
        if request.is_blank() {
            whole.repeat(name, position);
        } else if !whole.has(name) {
            report.form(&request, names::dns_label);
            let part = format!("{name}/{}", request.text());
            repeated = (!parts.insert(part.clone())).then_some(part);
        }
        if let Some((shown, first)) = repeated.zip(first) {
            report.duplicate_as(&claim, shown.into(), &first);
        }
        if !declared.contains(name) {
            let listed: Vec<&str> = declared.iter().copied().take(MAX_LISTED).collect();
            let ending = match listed[..] {
                [] => " which is empty".into(),
                _ => format!(": {}", listed.join(", ")),
            };
            let detail = format!("must be one of the names in pod.spec.resourceClaims{ending}");
            report.add(Reason::NotFound, &field, Some(name.into()), &detail);
        }
    }
}

fn resize_policies(report: &mut Report, pod: &Pod, policies: &Field) {
    let mut seen = Seen::default();
    for (position, policy) in policies.items().enumerate() {
        let name = &policy.value["resourceName"];
        if let Some(first) = seen.repeat(name.text(), position) {
            report.duplicate_as(&policy, name.text().into(), &policies.item(first));
        }
        let restart = policy.at("restartPolicy").blaming(policies);
        report.required_one_of(
            &policy.at("resourceName").blaming(policies),
            &["cpu", "memory"],
        );
        report.required_one_of(&restart, &["NotRequired", "RestartContainer"]);
        if pod.spec.at("restartPolicy").text() == "Never" && restart.text() != "NotRequired" {
            let whose = if report.release().since(36) {
                "pod "
            } else {
                ""
            };
            let detail = format!("must be 'NotRequired' when {whose}`restartPolicy` is 'Never'");
            report.invalid(&restart, &detail);
        }
    }
}

pub(super) fn pod_level(report: &mut Report, pod: &Pod) {
    let (spec, resources) = (pod.spec, pod.spec.at("resources"));
    if !resources.is_set() || !report.is_on(Gate::PodLevelResources) {
        return;
    }
    if spec.at("os.name").text() == "windows" {
        return report.forbidden(&resources, "may not be set for a windows pod");
    }
    let claims = resources.at("claims");
    if in_memory::is_given(report, &claims) {
        report.forbidden(&claims, "claims may not be set for Resources at pod-level");
    }
    requirements(report, pod, &resources, pod_level_name);
    covers_containers(report, spec, "requests", &|_| true);
    covers_containers(report, spec, "limits", &is_huge_pages);

    let limits = resources.at("limits");
    for (position, container) in spec.at("containers").items().enumerate() {
        for (name, limit) in container.at("resources.limits").entries() {
            let whole = limits.key(name);
            if whole.is_set() && compare(&limit, &whole).is_gt() {
                let detail = format!(
                    "must be less than or equal to pod limits of {}",
                    whole.text()
                );
                let error = report.add(Reason::Invalid, &limit, Some(limit.value.clone()), &detail);
                error.field = format!("{}.containers[{position}][{name}].limits", resources.name());
                report.clash(&[&limit, &whole]);
            }
        }
    }
}

fn pod_level_name(report: &mut Report, name: &str, entry: &Field) {
    let before = report.count();
    common::name(report, name, entry);
    if report.count() == before && !is_huge_pages(name) {
        report.one_of(&entry.with(&name.into()), &["cpu", "hugepages-", "memory"]);
    }
}

/// The pod's own requests or limits must be enough for all of its containers at once.
fn covers_containers(report: &mut Report, spec: &Field, side: &str, wanted: &dyn Fn(&str) -> bool) {
    let (resources, totals) = (
        spec.at("resources"),
        container_total(spec.value, side, wanted),
    );
    for (name, own) in resources.at(side).entries() {
        let total = Field::root(&totals[name]);
        if total.is_set() && compare(&total, &own).is_gt() {
            let detail = format!(
                "must be greater than or equal to aggregate container {side} of {}",
                total.text()
            );
            report.invalid(&own, &detail);
        }
    }
}
