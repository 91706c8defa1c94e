//! Endpoints and EndpointSlices.
//!
//! Addresses that an update leaves alone are not checked again, and a controller's own get no
//! warnings.

use std::net::IpAddr;

use crate::kinds::names;
use crate::validation::common::{declarative, ip, labels};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) fn endpoints(report: &mut Report, endpoints: &Field, old: &Field) {
    labels::known_finalizers(report, endpoints);
    let subsets = endpoints.at("subsets");
    let is_new = report.differs(&subsets, &old.at("subsets"));
    let manager = &endpoints.value["metadata"]["labels"]["endpoints.kubernetes.io/managed-by"];
    for subset in subsets.items() {
        let lists = [subset.at("addresses"), subset.at("notReadyAddresses")];
        if is_new && lists.iter().all(Field::is_blank) {
            report.required(&subset, "must specify `addresses` or `notReadyAddresses`");
        }
        for one in lists.iter().flat_map(Field::items) {
            if is_new {
                address(report, &one);
            }
            if manager.text() != "endpoint-controller" {
                ip::warn_of_address(report, &one.at("ip"));
            }
        }
        let ports = subset.at("ports");
        for one in ports.items().filter(|_| is_new) {
            port(report, &one, ports.len() > 1);
        }
    }
}

fn address(report: &mut Report, address: &Field) {
    ip::legacy_address(report, &address.at("ip"));
    report.optional_form(&address.at("hostname"), names::dns_label);
    if let Some(node) = address.get("nodeName") {
        report.form(&node, names::dns_subdomain);
    }
    reachable(report, &address.at("ip"));
}

/// An address that means the same on every node.
pub(super) fn reachable(report: &mut Report, field: &Field) {
    let Some(address) = ip::parse(field.text()) else {
        return report.invalid(field, "must be a valid IP address");
    };
    let (is_link_local, is_link_local_multicast) = match address {
        IpAddr::V4(v4) => (v4.is_link_local(), v4.octets()[..3] == [224, 0, 0]),
        IpAddr::V6(v6) => (
            v6.is_unicast_link_local(),
            v6.segments()[0] & 0xff0f == 0xff02,
        ),
    };
    let detail = if address.is_unspecified() {
        &format!("may not be unspecified ({})", field.text())
    } else if address.is_loopback() {
        "may not be in the loopback range (127.0.0.0/8, ::1/128)"
    } else if is_link_local {
        "may not be in the link-local range (169.254.0.0/16, fe80::/10)"
    } else if is_link_local_multicast {
        "may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)"
    } else {
        return;
    };
    report.invalid(field, detail);
}

/// A port of Endpoints or of a Service.
pub(super) fn port(report: &mut Report, port: &Field, needs_name: bool) {
    if needs_name {
        report.require(&port.at("name"));
    }
    report.optional_form(&port.at("name"), names::dns_label);
    report.port_number(&port.at("port"));
    protocols(report, port);
}

fn protocols(report: &mut Report, port: &Field) {
    report.one_of(&port.at("protocol"), &["SCTP", "TCP", "UDP"]);
    if let Some(protocol) = port.get("appProtocol") {
        report.qualified_name(&protocol);
    }
}

pub(super) fn slice(report: &mut Report, slice: &Field, old: &Field) {
    labels::known_finalizers(report, slice);
    let (family, ports) = (slice.at("addressType"), slice.at("ports"));
    report.required_one_of(&family, &["FQDN", "IPv4", "IPv6"]);
    if report.max_items(&ports, 20_000) {
        for port in ports.items() {
            report.optional_form(&port.at("name"), names::dns_label);
            protocols(report, &port);
        }
        report.unique(&ports, "name");
    }
    let endpoints = slice.at("endpoints");
    if report.differs(&endpoints, &old.at("endpoints")) && report.max_items(&endpoints, 1000) {
        for one in endpoints.items() {
            endpoint(report, &one, family.text());
        }
    }
    if old.is_set() {
        declarative::immutable(report, &family, &old.at("addressType"));
    } else if family.text() == "FQDN" {
        let family = family.named("spec.addressType");
        report.warn(&family, "FQDN endpoints are deprecated");
    }
    let manager = &slice.value["metadata"]["labels"]["endpointslice.kubernetes.io/managed-by"];
    if let "endpointslice-controller.k8s.io" | "endpointslicemirroring-controller.k8s.io" =
        manager.text()
    {
        return;
    }
    for one in endpoints.items() {
        for address in one.at("addresses").items() {
            ip::warn_of_address(report, &address);
        }
    }
}

fn endpoint(report: &mut Report, endpoint: &Field, family: &str) {
    let addresses = endpoint.at("addresses");
    declarative::require(report, &addresses, "must contain at least 1 address");
    report.max_items(&addresses, 100);
    for address in addresses.items() {
        match family {
            "IPv4" | "IPv6" => address_of_family(report, &address, family),
            "FQDN" => domain_name(report, &address),
            _ => {}
        }
    }
    if let Some(node) = endpoint.get("nodeName") {
        report.form(&node, names::dns_subdomain);
    }
    if let Some(name) = endpoint.get("hostname") {
        report.form(&name, names::dns_label);
    }
    let (zones, nodes) = (endpoint.at("hints.forZones"), endpoint.at("hints.forNodes"));
    if !report.max_items(&zones, 8) {
        return;
    }
    report.unique(&zones, "name");
    for zone in zones.items() {
        report.label_value(&zone.at("name"));
    }
    if report.max_items(&nodes, 8) {
        report.unique(&nodes, "name");
        for node in nodes.items() {
            report.form(&node.at("name"), names::dns_subdomain);
        }
    }
}

fn address_of_family(report: &mut Report, address: &Field, family: &str) {
    let (count, is_v4) = (report.count(), family == "IPv4");
    if is_v4 {
        ip::legacy_address(report, address);
    } else {
        ip::canonical_address(report, address);
    }
    if report.count() > count {
        return;
    }
    if ip::parse(address.text()).is_some_and(|address| address.is_ipv4() != is_v4) {
        report.invalid(&address.named(""), &format!("must be an {family} address"));
    }
    reachable(report, address);
}

fn domain_name(report: &mut Report, field: &Field) {
    if !report.require(field) {
        return;
    }
    let name = field.text().strip_suffix('.').unwrap_or(field.text());
    let long_label = name.split('.').find(|label| label.len() > 63);
    let (shown, complaints) = match (names::dns_subdomain(name), long_label) {
        (complaints, _) if !complaints.is_empty() => (name, complaints.join(",")),
        _ if !name.contains('.') => (
            name,
            "should be a domain with at least two segments separated by dots".into(),
        ),
        (_, Some(label)) => (label, names::dns_label(label).join(",")),
        (_, None) => return,
    };
    report.invalid_as(field, Value::from(shown), &complaints);
}
