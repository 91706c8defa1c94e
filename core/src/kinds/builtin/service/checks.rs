//! What merging tends to break in a Service.

use super::{has_cluster_ip, has_node_ports, is_balanced, is_external};
use crate::kinds::builtin::Before;
use crate::kinds::builtin::check::Check::{self, If, In, Required, Run, Unique, Update};
use crate::kinds::builtin::check::{Report, members, place, repeats};
use crate::kinds::builtin::rule::has;
use crate::kinds::{FieldError, Nature};
use crate::value::{Trail, Value};

pub(super) const CHECKS: &[Check] = &[In("spec", &[Run(check_spec)])];

pub(super) const STATUS_CHECKS: &[Check] = &[Run(|report, service, _| {
    if !is_balanced(&service["spec"]) && has(service, "status.loadBalancer.ingress") {
        let detail = "may only be used when `spec.type` is 'LoadBalancer'";
        report.add(FieldError::forbidden(
            place("status.loadBalancer.ingress"),
            detail,
        ));
    }
})];

/// The server settles addresses before it validates, and stops there if they disagree.
fn check_spec(report: &mut Report, spec: &Value, here: &Trail) {
    let (addresses, at) = (&spec["clusterIPs"], here.key("clusterIPs"));
    if has_cluster_ip(spec) && addresses.items().first() != spec.get("clusterIP") {
        let detail = match spec.get("clusterIP") {
            Some(_) => "first value must match `clusterIP`",
            None => "must be empty when `clusterIP` is not specified",
        };
        return report.clash(
            &at,
            Some(addresses),
            detail,
            members(spec, "clusterIP|clusterIPs", here),
        );
    }
    if let [first, second] = addresses.items()
        && has_cluster_ip(spec)
        && first.text().contains(':') == second.text().contains(':')
    {
        return report.invalid(
            &at,
            addresses,
            "may specify no more than one IP for each IP family",
        );
    }
    let count = report.errors.len();
    if has_cluster_ip(spec) {
        check_families(report, spec, here);
    }
    if report.errors.len() == count {
        report.check(REST, spec, here);
    }
}

fn check_families(report: &mut Report, spec: &Value, here: &Trail) {
    let (families, known) = (
        spec["ipFamilies"].items(),
        ["IPv4", "IPv6"].map(Value::from),
    );
    let of = |index| here.key("ipFamilies").index(index).location();
    for (index, family) in families
        .iter()
        .enumerate()
        .filter(|(_, family)| !known.contains(family))
    {
        report.add(FieldError::not_supported(of(index), family, &known));
    }
    for (index, first) in repeats(families) {
        report.add(FieldError::duplicate(
            of(index),
            families[index].clone(),
            of(first),
        ));
    }
    report.check(
        &[Check::Among(
            "ipFamilyPolicy",
            "PreferDualStack|RequireDualStack|SingleStack",
        )],
        spec,
        here,
    );
}

fn check_type(report: &mut Report, spec: &Value, here: &Trail) {
    let with_type = |key| vec![here.key("type").location(), here.key(key).location()];
    if spec["clusterIP"].text() == "None" && has_node_ports(spec) {
        let detail = format!(
            "may not be set to 'None' for {} services",
            spec["type"].text()
        );
        report.clash(
            &here.key("clusterIPs").index(0),
            Some(&spec["clusterIP"]),
            &detail,
            with_type("clusterIP"),
        );
    }
    let (named, unbalanced) = (spec["type"].text() == "ExternalName", !is_balanced(spec));
    const NAMED: &str = "may not be set for ExternalName services";
    const UNBALANCED: &str = "may only be used when `type` is 'LoadBalancer'";
    for (key, field, is_misplaced, detail) in [
        ("clusterIPs", "clusterIPs", named, NAMED),
        ("ipFamilies", "ipFamilies", named, NAMED),
        ("ipFamilyPolicy", "ipFamilyPolicy", named, NAMED),
        (
            "loadBalancerSourceRanges",
            "LoadBalancerSourceRanges",
            unbalanced,
            UNBALANCED,
        ),
        (
            "allocateLoadBalancerNodePorts",
            "allocateLoadBalancerNodePorts",
            unbalanced,
            UNBALANCED,
        ),
        (
            "loadBalancerClass",
            "loadBalancerClass",
            unbalanced,
            UNBALANCED,
        ),
    ] {
        if is_misplaced && has(spec, key) {
            let error = FieldError::forbidden(here.key(key).location(), detail)
                .named(format!("spec.{field}"));
            report.add(error.of(Nature::Clash(with_type(key))));
        }
    }
    if let Some(policy) = spec
        .get("externalTrafficPolicy")
        .filter(|_| !is_external(spec))
    {
        let (key, detail) = (
            "externalTrafficPolicy",
            "may only be set for externally-accessible services",
        );
        report.clash(&here.key(key), Some(policy), detail, with_type(key));
    }
}

fn check_ports(report: &mut Report, spec: &Value, here: &Trail) {
    let (ports, list) = (spec["ports"].items(), here.key("ports"));
    if ports.is_empty() && has_cluster_ip(spec) && spec["clusterIP"].text() != "None" {
        report.required(&list, "");
    }
    for (index, port) in ports.iter().enumerate() {
        let at = list.index(index);
        if ports.len() > 1 && !has(port, "name") {
            report.required(&at.key("name"), "");
        }
        if spec["type"].text() == "ClusterIP" && has(port, "nodePort") {
            let both = vec![here.key("type").location(), at.key("nodePort").location()];
            report.clash(
                &at.key("nodePort"),
                None,
                "may not be used when `type` is 'ClusterIP'",
                both,
            );
        }
    }
    let key = |port: &Value| {
        Value::map([
            ("Port", port["port"].clone()),
            ("Protocol", port["protocol"].clone()),
        ])
    };
    let keys: Vec<Value> = ports.iter().map(key).collect();
    for (index, first) in repeats(&keys) {
        report.add(FieldError::duplicate(
            list.index(index).location(),
            keys[index].clone(),
            list.index(first).location(),
        ));
    }
}

fn check_update(report: &mut Report, new: &Value, before: &Before) {
    const ONCE: &str = "may not change once set";
    let (spec, old) = (&new["spec"], &before.old["spec"]);
    if has_cluster_ip(spec)
        && has(spec, "clusterIP")
        && has(old, "clusterIP")
        && spec["clusterIP"] != old["clusterIP"]
    {
        let error = FieldError::invalid(place("spec.clusterIP"), spec["clusterIPs"].clone(), ONCE);
        report.add(error.named("spec.clusterIPs[0]").of(Nature::Immutable));
    }
    if is_balanced(spec) && is_balanced(old) {
        report.immutable("spec.loadBalancerClass", "spec.loadBalancerClass", ONCE);
    }
}

pub(in crate::kinds::builtin) const REST: &[Check] = &[
    Update(check_update),
    Run(check_type),
    If("type", "ExternalName", &[Required("externalName", "")]),
    Unique("ports", "name"),
    Run(check_ports),
];
