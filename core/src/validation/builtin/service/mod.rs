//! Services.

mod addresses;
mod node_ports;
mod warnings;

use super::{endpoints, load_balancer};
use crate::kinds::{Nature, names};
use crate::release::Gate;
use crate::validation::common::{ip, labels, lists};
use crate::validation::{Field, Report};
use crate::value::Value;

const TOPOLOGY_HINTS: &str = "service.kubernetes.io/topology-aware-hints";
const TOPOLOGY_MODE: &str = "service.kubernetes.io/topology-mode";
const POLICIES: &[&str] = &["Cluster", "Local"];
const ONLY_BALANCED: &str = "may only be used when `type` is 'LoadBalancer'";
const ONCE: &str = "may not change once set";

fn is_type(spec: &Field, name: &str) -> bool {
    spec.value["type"].text() == name
}

fn is_balanced(spec: &Field) -> bool {
    is_type(spec, "LoadBalancer")
}

fn has_node_ports(spec: &Field) -> bool {
    is_type(spec, "NodePort") || is_balanced(spec)
}

fn is_headless(spec: &Field) -> bool {
    matches!(spec.value["clusterIPs"].items(), [only] if only.text() == "None")
}

fn has_health_check(spec: &Field) -> bool {
    is_balanced(spec) && spec.at("externalTrafficPolicy").text() == "Local"
}

pub(super) fn service(report: &mut Report, service: &Field, old: &Field) {
    let (spec, old_spec) = (service.at("spec"), old.at("spec"));
    // The allocators come before validation, that of the metadata too, and the first to fail has
    // the only word.
    let of_metadata = std::mem::take(&mut report.verdict.errors);
    for allocate in [addresses::form, addresses::families, node_ports::requests] {
        allocate(report, &spec, &old_spec);
        if report.count() > 0 {
            return;
        }
    }
    report.verdict.errors = of_metadata;
    labels::known_finalizers(report, service);
    if old.is_set() {
        update(report, &spec, &old_spec);
    }
    topology_mode(report, &service.at("metadata.annotations"));
    of_type(report, &spec);
    ports(report, &spec);
    labels::labels(report, &spec.at("selector"));
    session_affinity(report, &spec);
    external_addresses(report, &spec, &old_spec);
    source_ranges(report, service, old);
    traffic(report, &spec);
    warnings::warnings(report, service);
}

pub(super) fn status(report: &mut Report, service: &Field, old: &Field) {
    labels::known_finalizers(report, service);
    let points = service.at(load_balancer::INGRESS);
    let is_any_type =
        !report.release().since(35) && report.is_on(Gate::AllowServiceLBStatusOnNonLB);
    if !points.is_blank() && !is_balanced(&service.at("spec")) && !is_any_type {
        let detail = "may only be used when `spec.type` is 'LoadBalancer'";
        return report.forbidden(&points, detail);
    }
    load_balancer::status(report, service, old);
    for point in points.items() {
        let mode = point.at("ipMode");
        match (point.at("ip").is_blank(), mode.is_set()) {
            (false, false) => report.required(&mode, "must be specified when `ip` is set"),
            (false, true) => report.one_of(&mode, &["Proxy", "VIP"]),
            (true, true) => report.forbidden(&mode, "may not be specified when `ip` is not set"),
            (true, false) => {}
        }
    }
}

fn update(report: &mut Report, spec: &Field, old: &Field) {
    addresses::update(report, spec, old);
    let class = spec.at("loadBalancerClass");
    if is_balanced(spec) && is_balanced(old) && class.value != old.at("loadBalancerClass").value {
        report.invalid_as(&class, class.value.clone(), ONCE);
        report.mark(Nature::Immutable);
    }
    // The live object lacks the port if it was this engine that left it to be allocated.
    if let Some(port) = old.get("healthCheckNodePort")
        && has_health_check(spec)
        && has_health_check(old)
    {
        report.frozen(&spec.at("healthCheckNodePort"), &port, "field is immutable");
    }
}

fn topology_mode(report: &mut Report, annotations: &Field) {
    let (mode, hints) = (
        annotations.key(TOPOLOGY_MODE),
        annotations.key(TOPOLOGY_HINTS),
    );
    if mode.is_set() && hints.is_set() && mode.value != hints.value {
        let detail = format!("must match annotations[{TOPOLOGY_HINTS}] when both are specified");
        report.invalid(&mode, &detail);
        report.clash(&[&mode, &hints]);
    }
}

/// Forbids a field that the Service's type has no use for.
fn misplaced(report: &mut Report, spec: &Field, field: &Field, detail: &str) {
    if field.is_set() {
        report.forbidden(field, detail);
        report.clash(&[&spec.at("type"), field]);
    }
}

fn of_type(report: &mut Report, spec: &Field) {
    let kind = spec.at("type");
    report.required_one_of(
        &kind,
        &["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"],
    );
    if has_node_ports(spec) && is_headless(spec) {
        let detail = format!("may not be set to 'None' for {} services", kind.text());
        report.invalid(&spec.at("clusterIPs").item(0), &detail);
        report.clash_among(spec, &["type", "clusterIP"]);
    }
    if is_type(spec, "ExternalName") {
        for name in ["clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
            let detail = "may not be set for ExternalName services";
            misplaced(report, spec, &spec.at(name), detail);
        }
        let name = spec.at("externalName");
        let relative = Value::from(name.text().strip_suffix('.').unwrap_or(name.text()));
        report.required_form(&name.with(&relative), names::dns_subdomain);
    }
    if !is_balanced(spec) {
        for name in ["allocateLoadBalancerNodePorts", "loadBalancerClass"] {
            misplaced(report, spec, &spec.at(name), ONLY_BALANCED);
        }
    } else if let Some(class) = spec.get("loadBalancerClass") {
        report.qualified_name(&class);
    }
}

fn ports(report: &mut Report, spec: &Field) {
    let ports = spec.at("ports");
    if !is_headless(spec) && !is_type(spec, "ExternalName") {
        report.require(&ports);
    }
    for port in ports.items() {
        endpoints::port(report, &port, ports.len() > 1);
        report.port_number_or_name(&port.at("targetPort"));
        if is_type(spec, "ClusterIP") {
            let detail = "may not be used when `type` is 'ClusterIP'";
            misplaced(report, spec, &port.at("nodePort"), detail);
        }
    }
    lists::unique_names(report, &ports);
    for (port, first) in lists::repeats(&ports, &["protocol", "nodePort"]) {
        if let Some(number) = port.get("nodePort") {
            report.duplicate(&number, &first.at("nodePort"));
        }
    }
    for (port, first) in lists::repeats(&ports, &["protocol", "port"]) {
        let key = Value::map([
            ("Port", port.value["port"].clone()),
            ("Protocol", port.value["protocol"].clone()),
        ]);
        report.duplicate_as(&port, key, &first);
    }
}

/// Defaulting has given `ClientIP` its config, and taken that of `None` away.
fn session_affinity(report: &mut Report, spec: &Field) {
    let affinity = spec.at("sessionAffinity");
    report.required_one_of(&affinity, &["ClientIP", "None"]);
    let timeout = spec.at("sessionAffinityConfig.clientIP.timeoutSeconds");
    if affinity.text() == "ClientIP" && !(1..=86400).contains(&timeout.int()) {
        report.invalid_int(&timeout, "must be greater than 0 and less than 86400");
    }
}

fn external_addresses(report: &mut Report, spec: &Field, old: &Field) {
    let known = lists::texts(&old.at("externalIPs"));
    for address in spec.at("externalIPs").items() {
        if known.has(address.text()) || ip::legacy_address(report, &address) {
            endpoints::reachable(report, &address);
        }
    }
}

/// The annotation counts only where the field is empty.
fn source_ranges(report: &mut Report, service: &Field, old: &Field) {
    const ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
    let (spec, annotations) = (service.at("spec"), service.at("metadata.annotations"));
    let ranges = spec.at("loadBalancerSourceRanges");
    let (ranges, annotation) = (
        ranges.named("LoadBalancerSourceRanges"),
        annotations.key(ANNOTATION),
    );
    if !is_balanced(&spec) {
        let given = if ranges.is_set() { ranges } else { annotation };
        misplaced(report, &spec, &given, ONLY_BALANCED);
    }
    let old_ranges = old.value["spec"]["loadBalancerSourceRanges"].items();
    let known = Value::list(old_ranges.iter().map(|range| range.text().trim().into()));
    let known = lists::texts(&Field::root(&known));
    for range in ranges.items() {
        if !known.has(range.text().trim()) {
            ip::legacy_cidr(report, &range.with(&range.text().trim().into()));
        }
    }
    let is_new = *annotation.value != old.value["metadata"]["annotations"][ANNOTATION];
    if !ranges.is_set() && is_new && !annotation.text().trim().is_empty() {
        for range in annotation.text().split(',') {
            ip::legacy_cidr(report, &annotation.with(&range.trim().into()));
        }
    }
}

fn traffic(report: &mut Report, spec: &Field) {
    let external = spec.at("externalTrafficPolicy");
    if has_node_ports(spec) || is_type(spec, "ClusterIP") && spec.at("externalIPs").is_set() {
        report.required_one_of(&external, POLICIES);
    } else if !external.is_blank() {
        let detail = "may only be set for externally-accessible services";
        report.invalid(&external, detail);
        report.clash(&[&spec.at("type"), &external]);
    }
    match spec.filled("healthCheckNodePort") {
        Some(port) if has_health_check(spec) => report.port_number(&port),
        Some(port) => {
            let detail = "may only be set when `type` is 'LoadBalancer' and \
                          `externalTrafficPolicy` is 'Local'";
            report.invalid(&port, detail);
        }
        None => {}
    }
    report.optional_one_of(&spec.at("internalTrafficPolicy"), POLICIES);
    let distributions = ["PreferClose", "PreferSameZone", "PreferSameNode"];
    let supported = match report.is_on(Gate::PreferSameTrafficDistribution) {
        true => &distributions[..],
        false => &distributions[..1],
    };
    report.optional_one_of(&spec.at("trafficDistribution"), supported);
}
