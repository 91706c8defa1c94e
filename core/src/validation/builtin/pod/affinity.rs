//! Where a pod goes in relation to nodes and to other pods: affinity and topology spread.

use std::collections::HashMap;

use super::Pod;
use crate::kinds::{Reason, names};
use crate::release::Gate;
use crate::validation::common::{labels, lists, node_selector};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

pub(super) const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub(super) const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const IN_BOTH: &str = "exists in both matchLabelKeys and labelSelector";
const NEEDS_SELECTOR: &str = "must not be specified when labelSelector is not set";

pub(super) fn check(report: &mut Report, pod: &Pod) {
    let Some(affinity) = pod.spec.get("affinity") else {
        return;
    };
    let nodes = affinity.at("nodeAffinity");
    if let Some(selector) = nodes.get(REQUIRED) {
        let old = &pod.old["affinity"]["nodeAffinity"][REQUIRED];
        node_selector::selector(report, &selector, node_selector::has_invalid_value(old));
    }
    for term in nodes.at(PREFERRED).items() {
        weight(report, &term);
        node_selector::term(report, &term.at("preference"), true);
    }
    let any_values = has_invalid_selector(report, pod.old);
    each_pod_term(&affinity, &mut |term, weighted| {
        if let Some(weighted) = weighted {
            weight(report, weighted);
        }
        pod_term(report, term, any_values);
    });
}

/// Visits each term about other pods, and for a preferred one the item that has its weight.
pub(super) fn each_pod_term(affinity: &Field, visit: &mut dyn FnMut(&Field, Option<&Field>)) {
    for side in ["podAffinity", "podAntiAffinity"]
        .iter()
        .filter_map(|name| affinity.get(name))
    {
        for term in side.at(REQUIRED).items() {
            visit(&term, None);
        }
        for weighted in side.at(PREFERRED).items() {
            visit(&weighted.at("podAffinityTerm"), Some(&weighted));
        }
    }
}

/// Whether a spec's terms about other pods have a selector that would be refused today.
pub(super) fn has_invalid_selector(report: &Report, spec: &Value) -> bool {
    report.would_fail(&|trial| {
        let affinity = Field::root(&spec["affinity"]);
        each_pod_term(&affinity, &mut |term, _| selectors(trial, term, false));
    })
}

fn weight(report: &mut Report, term: &Field) {
    let weight = term.at("weight");
    if !(1..=100).contains(&weight.int()) {
        report.invalid_int(&weight, "must be in the range 1-100");
    }
}

fn selectors(report: &mut Report, term: &Field, any_values: bool) {
    labels::lenient_selector(report, &term.at("labelSelector"), any_values);
    labels::lenient_selector(report, &term.at("namespaceSelector"), any_values);
}

fn pod_term(report: &mut Report, term: &Field, any_values: bool) {
    selectors(report, term, any_values);
    for name in term.at("namespaces").named("namespace").items() {
        report.form(&name.named(""), names::dns_label);
    }
    label_keys(report, term);
    let key = term.at("topologyKey");
    if key.is_blank() {
        report.required(&key, "can not be empty");
    }
    report.qualified_name(&key);
}

/// The keys of the pod's own labels that are added to a selector. A Pod has had them added by now,
/// so the selector may name each once.
fn label_keys(report: &mut Report, term: &Field) {
    let (matching, mismatching) = (term.at("matchLabelKeys"), term.at("mismatchLabelKeys"));
    let selector = &term.value["labelSelector"];
    for keys in [&matching, &mismatching] {
        if selector.is_null() && !keys.is_blank() {
            report.forbidden(keys, NEEDS_SELECTOR);
            continue;
        }
        for key in keys.items() {
            report.qualified_name(&key);
        }
    }
    if matching.is_blank() {
        return;
    }
    let (positions, mut named) = (lists::texts(&matching), Seen::default());
    for expression in selector["matchExpressions"].items() {
        let key = expression["key"].text();
        let is_repeat =
            named.repeat(key, 0).is_some() || selector["matchLabels"].get(key).is_some();
        if let Some(position) = positions.position(key).filter(|_| is_repeat) {
            report.invalid(&matching.named("").item(position), IN_BOTH);
        }
    }
    let opposed = lists::texts(&mismatching);
    for key in matching.items().filter(|key| opposed.has(key.text())) {
        report.invalid(&key, "exists in both matchLabelKeys and mismatchLabelKeys");
    }
}

/// The rule from before keys were added to the selector: it may not name them at all.
fn unmerged_label_keys(report: &mut Report, constraint: &Field) {
    let Some(keys) = constraint.filled("matchLabelKeys") else {
        return;
    };
    let selector = &constraint.value["labelSelector"];
    if selector.is_null() {
        report.forbidden(&keys, NEEDS_SELECTOR);
    }
    let named = Seen::of(&selector["matchExpressions"], "key");
    for key in keys.items() {
        report.qualified_name(&key);
        if named.has(key.text()) || selector["matchLabels"].get(key.text()).is_some() {
            report.invalid(&key, IN_BOTH);
        }
    }
}

pub(super) fn spread(report: &mut Report, pod: &Pod) {
    let Some(constraints) = pod.spec.filled("topologySpreadConstraints") else {
        return;
    };
    let old = Field::root(&pod.old["topologySpreadConstraints"]);
    let old_breaks = |rule: fn(&mut Report, &Field)| {
        report.would_fail(&|trial| old.items().for_each(|one| rule(trial, &one)))
    };
    let selector: fn(&mut Report, &Field) =
        |report, constraint| labels::selector(report, &constraint.at("labelSelector"));
    let checks_selectors = !old_breaks(selector);
    // An old object that breaks today's rule for keys is held to the other one.
    let merges_keys = report.is_on(Gate::MatchLabelKeysInPodTopologySpread)
        && if report.is_on(Gate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            !old_breaks(label_keys)
        } else {
            old_breaks(unmerged_label_keys)
        };
    for constraint in constraints.items() {
        spread_constraint(report, &constraint);
        if merges_keys {
            label_keys(report, &constraint);
        } else {
            unmerged_label_keys(report, &constraint);
        }
        if checks_selectors {
            selector(report, &constraint);
        }
    }
    distinct_constraints(report, &constraints);
}

fn spread_constraint(report: &mut Report, constraint: &Field) {
    let (key, action) = (
        constraint.at("topologyKey"),
        constraint.at("whenUnsatisfiable"),
    );
    positive(report, &constraint.at("maxSkew"));
    if key.is_blank() {
        report.required(&key, "can not be empty");
    }
    report.one_of(&action, &["DoNotSchedule", "ScheduleAnyway"]);
    if let Some(domains) = constraint.get("minDomains") {
        positive(report, &domains);
        if action.text() != "DoNotSchedule" {
            let detail = format!(
                "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not {}",
                action.text()
            );
            report.invalid(&domains, &detail);
        }
    }
    for name in ["nodeAffinityPolicy", "nodeTaintsPolicy"] {
        report.optional_one_of(&constraint.at(name), &["Honor", "Ignore"]);
    }
}

fn positive(report: &mut Report, number: &Field) {
    if number.int() <= 0 {
        report.invalid_int(number, "must be greater than zero");
    }
}

/// The server blames the earlier of two constraints that are alike.
fn distinct_constraints(report: &mut Report, constraints: &Field) {
    if constraints.len() < 2 {
        return;
    }
    let mut latest = HashMap::new();
    for (position, constraint) in constraints.items().enumerate() {
        let text = |name| constraint.value[name].text();
        let pair = format!("{{{}, {}}}", text("topologyKey"), text("whenUnsatisfiable"));
        if let Some(earlier) = latest.insert(pair.clone(), position) {
            let earlier = constraints.item(earlier);
            let error = report.add(Reason::Duplicate, &earlier, Some(pair.into()), "");
            error.field += ".{topologyKey, whenUnsatisfiable}";
            report.clash(&[&earlier, &constraint]);
        }
    }
}
