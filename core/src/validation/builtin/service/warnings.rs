//! What the server says of a Service that it accepts.

use super::{TOPOLOGY_HINTS, TOPOLOGY_MODE, is_headless, is_type};
use crate::validation::common::ip;
use crate::validation::{Field, Report};

pub(super) fn warnings(report: &mut Report, service: &Field) {
    let (spec, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    let hints = annotations.key(TOPOLOGY_HINTS);
    if hints.is_set() {
        let text = format!(
            "annotation {TOPOLOGY_HINTS} is deprecated, please use {TOPOLOGY_MODE} instead"
        );
        report.advise(&hints, text);
    }
    for address in spec.at("clusterIPs").items() {
        ip::warn_of_address(report, &address);
    }
    let (external, balancer) = (spec.at("externalIPs"), spec.at("loadBalancerIP"));
    if is_headless(&spec) {
        const IGNORED: &str = "is ignored for headless services";
        remark(report, &balancer, IGNORED);
        remark(report, &external, IGNORED);
        let affinity = spec.at("sessionAffinity").named("SessionAffinity");
        if affinity.text() != "None" {
            remark(report, &affinity, IGNORED);
        }
    }
    for address in external.items() {
        ip::warn_of_address(report, &address);
    }
    let is_alias = is_type(&spec, "ExternalName");
    if report.release().since(36) && !is_headless(&spec) && !is_alias {
        let text = "is deprecated and may no longer be implemented in some clusters";
        remark(report, &external, text);
    }
    ip::warn_of_address(report, &balancer);
    for range in spec.at("loadBalancerSourceRanges").items() {
        ip::warn_of_cidr(report, &range);
    }
    if is_alias {
        let text = r#"is ignored when spec.type is "ExternalName""#;
        remark(report, &external, text);
    } else {
        let text = r#"is ignored when spec.type is not "ExternalName""#;
        remark(report, &spec.at("externalName"), text);
    }
    let distribution = spec.at("trafficDistribution");
    if report.release().since(35) && distribution.text() == "PreferClose" {
        let text = r#""PreferClose" is deprecated; use "PreferSameZone""#;
        report.warn(&distribution, text);
    }
}

/// A sentence about a field, if that has a value.
fn remark(report: &mut Report, field: &Field, predicate: &str) {
    if !field.is_blank() {
        report.advise(field, format!("{} {predicate}", field.name()));
    }
}
