//! How little of a Pod's spec may change.

use std::collections::HashSet;

use super::affinity::REQUIRED;
use crate::kinds::{Nature, Reason};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

const FROZEN: &str = "pod updates may not change fields other than `spec.containers[*].image`,\
                      `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,\
                      `spec.tolerations` (only additions to existing tolerations),\
                      `spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was \
                      previously negative)";

pub(super) fn check(report: &mut Report, spec: &Field, old: &Field) {
    if !report.differs(spec, old) {
        return;
    }
    // The spec with every change that is allowed undone.
    let mut rest = spec.value.clone();
    for name in ["containers", "initContainers"] {
        let (list, old) = (spec.at(name), old.value[name].items());
        if list.len() != old.len() {
            return forbid(
                report,
                &list,
                "pod updates may not add or remove containers",
            );
        }
        let containers = rest.get_mut(name).map(Value::items_mut).unwrap_or_default();
        for (container, old) in containers.iter_mut().zip(old) {
            undo(container, old, "image");
        }
    }
    if !deadline(
        report,
        &spec.at("activeDeadlineSeconds"),
        &old.at("activeDeadlineSeconds"),
    ) {
        return;
    }
    tolerations(report, &spec.at("tolerations"), &old.value["tolerations"]);
    // Of several new gates with one name, the server names the last.
    let (mut known, gates) = (
        Seen::of(&old.value["schedulingGates"], "name"),
        spec.at("schedulingGates"),
    );
    for (index, value) in gates.value.items().iter().enumerate().rev() {
        let gate = gates.item(index);
        let name = gate.at("name");
        if known.repeat(value["name"].text(), index).is_none() {
            let detail = format!(
                "only deletion is allowed, but found new scheduling gate '{}'",
                name.text()
            );
            forbid(report, &name, &detail);
        }
    }
    for name in ["activeDeadlineSeconds", "tolerations", "schedulingGates"] {
        undo(&mut rest, old.value, name);
    }
    let grace = "terminationGracePeriodSeconds";
    if old.at(grace).int() < 0 && spec.at(grace).int() == 1 {
        undo(&mut rest, old.value, grace);
    }
    // Until it is scheduled, a gated pod may narrow its choice of nodes.
    if old.filled("schedulingGates").is_some() {
        node_selector(report, &spec.at("nodeSelector"), &old.value["nodeSelector"]);
        undo(&mut rest, old.value, "nodeSelector");
        let (nodes, old_nodes) = (
            spec.at("affinity.nodeAffinity"),
            old.at("affinity.nodeAffinity"),
        );
        if report.differs(&nodes, &old_nodes) {
            node_terms(report, &nodes.at(REQUIRED), &old_nodes.value[REQUIRED]);
            copy_node_affinity(&mut rest, old.value);
        }
    }
    if let Some(location) = report.change(&spec.with(&rest), old.value) {
        let error = report.add(Reason::Forbidden, spec, None, FROZEN);
        (error.location, error.nature) = (location, Nature::Immutable);
    }
}

fn undo(new: &mut Value, old: &Value, name: &str) {
    if !new[name].is_same(&old[name]) {
        new.copy_in(&[name], old);
    }
}

/// Gives one spec the node affinity of another. An `affinity` with nothing else in it comes and goes
/// with that.
pub(in crate::validation::builtin) fn copy_node_affinity(spec: &mut Value, source: &Value) {
    spec.copy_in(&["affinity", "nodeAffinity"], source);
    if spec["affinity"].entries().is_empty() && source["affinity"].entries().is_empty() {
        spec.copy_in(&["affinity"], source);
    }
}

fn forbid(report: &mut Report, field: &Field, detail: &str) {
    report.forbidden(field, detail);
    report.mark(Nature::Immutable);
}

fn refuse(report: &mut Report, field: &Field, detail: &str) {
    report.invalid_pointer(field, detail);
    report.mark(Nature::Immutable);
}

/// Says whether the server goes on to the rest.
fn deadline(report: &mut Report, new: &Field, old: &Field) -> bool {
    let before = report.count();
    report.range(new, 0, i32::MAX.into());
    if report.count() > before {
        return false;
    }
    if old.is_set() && !new.is_set() {
        refuse(
            report,
            new,
            "must not update from a positive integer to nil value",
        );
    } else if old.is_set() && new.int() > old.int() {
        refuse(report, new, "must be less than or equal to previous value");
        return false;
    }
    true
}

fn tolerations(report: &mut Report, new: &Field, old: &Value) {
    let timeless = |list: &Value| -> HashSet<Value> {
        let mut items = list.items().to_vec();
        for item in &mut items {
            item.remove("tolerationSeconds");
        }
        items.into_iter().collect()
    };
    if new.value != old && !timeless(old).is_subset(&timeless(new.value)) {
        let detail = "existing toleration can not be modified except its tolerationSeconds";
        forbid(report, new, detail);
    }
}

fn node_selector(report: &mut Report, new: &Field, old: &Value) {
    if (old.entries().iter()).any(|(key, value)| new.value.get(key) != Some(value)) {
        let detail = "only additions to spec.nodeSelector are allowed (no mutations or deletions)";
        refuse(report, new, detail);
    }
}

fn node_terms(report: &mut Report, selector: &Field, old: &Value) {
    let (terms, old) = (
        selector.at("nodeSelectorTerms"),
        old["nodeSelectorTerms"].items(),
    );
    if !old.is_empty() && terms.len() != old.len() {
        let detail = "no additions/deletions to non-empty NodeSelectorTerms list are allowed";
        return refuse(report, &terms, detail);
    }
    for (term, old) in terms.items().zip(old) {
        let extends = |name: &&str| term.value[*name].items().starts_with(old[*name].items());
        // An empty term matches no node, so any addition would widen the choice.
        let widens = old.entries().is_empty() && !term.is_blank();
        if widens || !["matchExpressions", "matchFields"].iter().all(extends) {
            let detail = "only additions are allowed (no mutations or deletions)";
            refuse(report, &term, detail);
        }
    }
}
