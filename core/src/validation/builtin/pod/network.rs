//! A pod's ports, host names and DNS.

use std::collections::HashMap;

use super::Pod;
use crate::kinds::{Nature, Reason, names};
use crate::validation::common::ip;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

pub(super) fn ports(report: &mut Report, ports: &Field) {
    let mut seen = Seen::default();
    for (position, port) in ports.items().enumerate() {
        if let Some(name) = port.filled("name") {
            let before = report.count();
            report.form(&name, names::port_name);
            if report.count() == before
                && let Some(first) = seen.repeat(port.value["name"].text(), position)
            {
                report.repeated(ports, "name", position, first);
            }
        }
        let number = port.at("containerPort");
        if report.require(&number) {
            report.port_number(&number);
        }
        if let Some(number) = port.filled("hostPort") {
            report.port_number(&number);
        }
        report.required_one_of(&port.at("protocol"), &["SCTP", "TCP", "UDP"]);
    }
}

/// Among containers that run side by side.
pub(super) fn unique_host_ports(report: &mut Report, containers: &mut dyn Iterator<Item = Field>) {
    let mut taken = HashMap::new();
    for container in containers {
        for port in container.at("ports").items() {
            let Some(number) = port.filled("hostPort") else {
                continue;
            };
            let (protocol, address) = (port.value["protocol"].text(), port.value["hostIP"].text());
            let socket = format!("{protocol}/{address}/{}", number.int());
            let location = number.location();
            let first = taken.entry(socket.clone()).or_insert(location.clone());
            if *first != location {
                let members = vec![first.clone(), location];
                let error = report.add(Reason::Duplicate, &number, Some(socket.into()), "");
                error.nature = Nature::Clash(members);
            }
        }
    }
}

/// On the host's network there is no mapping of ports. A template may leave `hostPort` out.
pub(super) fn host_ports(report: &mut Report, pod: &Pod) {
    if !pod.spec.at("hostNetwork").is_true() {
        return;
    }
    for container in pod.spec.at("containers").items() {
        for port in container.at("ports").items() {
            let host = port.at("hostPort");
            let is_left_out = pod.is_template() && host.is_blank();
            if host.int() != port.at("containerPort").int() && !is_left_out {
                let detail = "must match `containerPort` when `hostNetwork` is true";
                report.invalid_int(&host, detail);
            }
        }
    }
}

pub(super) fn dns(report: &mut Report, spec: &Field) {
    let (policy, config) = (spec.at("dnsPolicy"), spec.at("dnsConfig"));
    let policies = ["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"];
    report.required_one_of(&policy, &policies);
    let (servers, searches) = (config.at("nameservers"), config.at("searches"));
    if policy.text() == "None" && !config.is_set() {
        return report.required(&config, "must provide `dnsConfig` when `dnsPolicy` is None");
    } else if policy.text() == "None" && servers.is_blank() {
        let detail = "must provide at least one DNS nameserver when `dnsPolicy` is None";
        return report.required(&servers, detail);
    }
    if servers.len() > 3 {
        report.invalid(&servers, "must not have more than 3 nameservers");
    }
    for server in servers.items() {
        ip::legacy_address(report, &server);
    }
    search_list(report, &searches);
    for option in config.at("options").items() {
        if option.filled("name").is_none() {
            report.required(&option.at("name").named(""), "must not be empty");
        }
    }
}

fn search_list(report: &mut Report, searches: &Field) {
    if searches.len() > 32 {
        report.invalid(searches, "must not have more than 32 search paths");
    }
    let spaced: usize = searches.items().map(|one| one.text().len() + 1).sum();
    if spaced > 2048 + 1 {
        let detail =
            "must not have more than 2048 characters (including spaces) in the search list";
        report.invalid(searches, detail);
    }
    for search in searches.items().filter(|search| search.text() != ".") {
        let domain = search.text().strip_suffix('.').unwrap_or(search.text());
        for complaint in names::search_domain(domain) {
            report.invalid_as(&search, Value::from(domain), &complaint);
        }
    }
}

pub(super) fn host_names(report: &mut Report, pod: &Pod) {
    let spec = pod.spec;
    if let Some(name) = spec.get("hostnameOverride") {
        for rival in ["setHostnameAsFQDN", "hostNetwork"] {
            if spec.at(rival).is_true() {
                report.forbidden(&name, &format!("may not be specified when {rival} is true"));
                report.clash_among(spec, &["hostnameOverride", rival]);
            }
        }
        report.max_bytes(&name, 64);
        report.form(&name, names::dns_subdomain);
    }
    // A StatefulSet's controller overwrites these two.
    if pod.claims.is_none() {
        report.optional_form(&spec.at("hostname"), names::dns_label);
        report.optional_form(&spec.at("subdomain"), names::dns_label);
    }
    for alias in spec.at("hostAliases").items() {
        ip::legacy_address(report, &alias.at("ip"));
        for name in alias.at("hostnames").items() {
            report.form(&name, names::dns_subdomain);
        }
    }
}
