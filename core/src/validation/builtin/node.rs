//! Nodes.

use crate::kinds::{Nature, names};
use crate::validation::common::node_selector::TAINT_EFFECTS;
use crate::validation::common::{ip, json, labels, lists, resources};
use crate::validation::{Field, Report};
use crate::value::{Quoted, Value};

pub(super) fn node(report: &mut Report, node: &Field, old: &Field) {
    status(report, node, old);
    let swap = node.at("status.nodeInfo.swap.capacity");
    if swap.is_set() && swap.int() <= 0 {
        let swap = swap.named("metadata.nodeSwapStatus.capacity");
        report.invalid(&swap, "must be greater than zero");
    }
    let spec = node.at("spec");
    if let Some(source) = spec.get("configSource") {
        report.warn(&source, "the feature is removed");
    }
    if let Some(id) = spec.filled("externalID") {
        report.warn(&id, "this field is deprecated, and is unused by Kubernetes");
    }
    pod_ranges(report, &spec.at("podCIDRs"));
    let exempt = spec.at("podPreemptionPolicy.disableResizePreemption");
    let old_exempt = old.at("spec.podPreemptionPolicy.disableResizePreemption");
    if exempt.value != old_exempt.value && report.max_items(&exempt, 20) {
        report.unique(&exempt, "");
        for owner in exempt.items() {
            report.qualified_name(&owner);
        }
    }
}

/// What both endpoints check.
pub(super) fn status(report: &mut Report, node: &Field, old: &Field) {
    labels::known_finalizers(report, node);
    annotations(report, &node.at("metadata.annotations"));
    taints(report, &node.at("spec.taints").named("metadata.taints"));
    for list in [node.at("status.capacity"), node.at("status.allocatable")] {
        for (name, amount) in list.entries() {
            resources::amount(report, name, &amount.named(name));
        }
    }
    declared_features(report, &node.at("status.declaredFeatures"));
    if old.is_set() {
        update(report, node, old);
    }
}

/// Two annotations hold JSON from before there were fields for it.
fn annotations(report: &mut Report, annotations: &Field) {
    for (key, step) in [
        ("scheduler.alpha.kubernetes.io/taints", ""),
        ("scheduler.alpha.kubernetes.io/preferAvoidPods", "AvoidPods"),
    ] {
        let annotation = annotations.key(key);
        if annotation.is_blank() {
            continue;
        }
        match json::syntax_fault(annotation.text().as_bytes()) {
            Some(fault) => report.invalid_as(&annotation.named(step), key.into(), &fault),
            None => report.not_checked(&annotation, "what the annotation's JSON holds"),
        }
    }
}

fn taints(report: &mut Report, taints: &Field) {
    for taint in taints.items() {
        report.qualified_name(&taint.at("key"));
        let value = taint.at("value");
        let complaints = names::label_value(value.text(), report.release());
        if !complaints.is_empty() {
            report.invalid(&value, &complaints.join(";"));
        }
        report.required_one_of(&taint.at("effect"), TAINT_EFFECTS);
    }
    for (taint, first) in lists::repeats(taints, &["key", "effect"]) {
        let error = report.duplicate_as(&taint, taint.value.clone(), &first);
        error.detail = "taints must be unique by key and effect pair".into();
    }
}

fn pod_ranges(report: &mut Report, ranges: &Field) {
    let mut families = Vec::new();
    for range in ranges.items() {
        ip::legacy_cidr(report, &range);
        ip::warn_of_cidr(report, &range);
        let cidr = ip::Cidr::parse(range.text());
        families.push(cidr.map(|cidr| cidr.network().address.is_ipv4()));
    }
    if ranges.len() < 2 {
        return;
    }
    if let Some(bad) = families.iter().position(Option::is_none) {
        let detail = format!(
            "invalid PodCIDRs. failed to check with dual stack with error:invalid CIDR[{bad}]: \
             <nil> (invalid CIDR address: {})",
            ranges.item(bad).text()
        );
        report.add(crate::kinds::Reason::Internal, ranges, None, &detail);
    }
    if !matches!(families[..], [Some(first), Some(second)] if first != second) {
        let detail = "may specify no more than one CIDR for each IP family";
        report.invalid(ranges, detail);
    }
}

fn declared_features(report: &mut Report, features: &Field) {
    let is_word = |word: &str| {
        names::is_made_of(word, b"") && word.starts_with(|one: char| one.is_ascii_alphabetic())
    };
    for feature in features.items() {
        let name = feature.text();
        let fault = if name.len() > 253 {
            "must be no more than 253 characters"
        } else if !name.starts_with(|one: char| one.is_ascii_uppercase())
            || !name.split('/').all(is_word)
        {
            "must start with an UpperCamelCase segment, with subsequent segments separated by '/' \
             (e.g., MyFeature or MyFeature/mySubFeature), and contain only alphanumeric characters \
             and slashes"
        } else {
            continue;
        };
        let detail = format!("invalid feature name {}: {fault}", Quoted(name));
        report.invalid(&feature, &detail);
    }
    for (feature, next) in features.items().zip(features.items().skip(1)) {
        if feature.text() == next.text() {
            report.duplicate(&next, &feature);
        } else if feature.text() > next.text() {
            report.invalid(&next, "list must be sorted alphabetically");
        }
    }
}

fn update(report: &mut Report, node: &Field, old: &Field) {
    lists::unique_by(report, &node.at("status.addresses"), &["type", "address"]);
    let (spec, old) = (node.at("spec"), old.at("spec"));
    let changes = |name: &str| !old.at(name).is_blank() && spec.value[name] != old.value[name];
    if changes("podCIDRs") {
        let detail = r#"node updates may not change podCIDR except from "" to valid"#;
        report.forbidden(&spec.at("podCIDRs"), detail);
        report.mark(Nature::Immutable);
    }
    if changes("providerID") {
        let id = spec.at("providerID");
        if !report.release().since(37) {
            let detail = r#"node updates may not change providerID except from "" to valid"#;
            report.forbidden(&id, detail);
        } else if id.is_blank() {
            report.invalid_as(&id, Value::Null, "field cannot be cleared once set");
        } else {
            report.invalid_as(&id, Value::Null, "field cannot be modified once set");
        }
        report.mark(Nature::Immutable);
    }
    report.frozen(
        &spec.at("externalID"),
        &old.at("externalID"),
        "may not be updated",
    );
    // These are dropped unless the live object has them, from before the feature was removed.
    for path in ["spec.configSource", "status.config"] {
        if let Some(config) = node.get(path) {
            report.not_checked(&config, "the references to the kubelet's ConfigMap");
        }
    }
}
