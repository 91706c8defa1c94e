//! How a Job's pods are scheduled as a group.

use crate::kinds::{Nature, names};
use crate::validation::common::lists;
use crate::validation::{Field, Report};
use crate::value::Value;

/// Takes the new spec and the old one. Apart from the size of a gang, nothing here may change.
pub(super) fn check(report: &mut Report, spec: &Field, old_spec: &Field) {
    let (new, old) = (spec.at("scheduling"), old_spec.at("scheduling"));
    let is_update = old_spec.is_set();
    let size = new.at("schedulingPolicy.gang.minCount");
    let parallelism = spec.get("parallelism").map_or(1, |field| field.int());
    if size.is_set() && size.int() > parallelism {
        let detail = format!("must not be greater than parallelism ({parallelism})");
        report.invalid(&size, &detail);
    }
    if new.value == old.value || is_update && comes_or_goes(report, &new, &old) {
        return;
    }
    let (policy, old_policy) = (new.at("schedulingPolicy"), old.at("schedulingPolicy"));
    if !(is_update && comes_or_goes(report, &policy, &old_policy)) && policy.is_set() {
        exactly_one(report, &policy, ["basic", "gang"]);
        if size.is_set() && size.int() < 1 {
            report.invalid(&size, "must be greater than or equal to 1");
        }
        let is_basic = |policy: &Field| policy.get("basic").is_some();
        if is_update
            && report.candidate.kind.name == "Job"
            && is_basic(&policy) != is_basic(&old_policy)
        {
            let detail = "the basic/gang policy variant is immutable after creation; only \
                          schedulingPolicy.gang.minCount may be updated";
            refuse(report, &policy, detail);
        }
    }
    if !is_update {
        return fixed_parts(report, &new);
    }
    for name in ["schedulingConstraints", "disruptionMode", "resourceClaims"] {
        if report.differs(&new.at(name), &old.at(name)) {
            refuse(report, &new.at(name), "field is immutable");
        }
    }
}

fn refuse(report: &mut Report, field: &Field, detail: &str) {
    report.invalid_as(field, Value::Null, detail);
    report.mark(Nature::Immutable);
}

/// Refuses a field that an update adds or removes, and says whether it did.
fn comes_or_goes(report: &mut Report, new: &Field, old: &Field) -> bool {
    match (new.is_set(), old.is_set()) {
        (true, false) => refuse(report, new, "field cannot be set once created"),
        (false, true) => refuse(report, new, "field cannot be cleared once set"),
        _ => return false,
    }
    true
}

fn exactly_one(report: &mut Report, union: &Field, names: [&str; 2]) {
    let [a, b] = names;
    match names.map(|name| union.get(name).is_some()) {
        [false, false] => {
            report.invalid_as(
                union,
                "".into(),
                &format!("must specify one of: `{a}`, `{b}`"),
            );
        }
        [true, true] => {
            let detail = format!("must specify exactly one of: `{a}`, `{b}`");
            report.invalid_as(union, format!("{{{a}, {b}}}").into(), &detail);
            report.clash_among(union, &names);
        }
        _ => {}
    }
}

fn fixed_parts(report: &mut Report, scheduling: &Field) {
    const SOURCES: [&str; 2] = ["resourceClaimName", "resourceClaimTemplateName"];
    let topology = scheduling.at("schedulingConstraints.topology");
    if report.max_items(&topology, 1) && !topology.is_blank() {
        let level = topology.item(0);
        if report.require(&level.at("key")) {
            report.qualified_name(&level.at("key"));
        }
    }
    if let Some(mode) = scheduling.get("disruptionMode") {
        exactly_one(report, &mode, ["single", "all"]);
    }
    let claims = scheduling.at("resourceClaims");
    if !report.max_items(&claims, 4) {
        return;
    }
    lists::unique_by(report, &claims, &["name"]);
    for claim in claims.items() {
        exactly_one(report, &claim, SOURCES);
        report.required_form(&claim.at("name"), names::short_name);
        for source in SOURCES.iter().filter_map(|name| claim.get(name)) {
            report.form(&source, names::long_name);
        }
    }
}
