//! What a Pod's status says of the devices and claims that it was given.

use std::collections::HashSet;

use super::status::STATUS_LISTS;
use crate::kinds::{Reason, names};
use crate::validation::common::{lists, resources};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

pub(super) fn check(report: &mut Report, status: &Field, old: &Value, spec: &Value) {
    claims(report, &status.at("resourceClaimStatuses"), spec);
    if let Some(claim) = status.get("extendedResourceClaimStatus") {
        extended_claim(report, &claim, spec);
    }
    if let Some(claims) = status.filled("nodeAllocatableResourceClaimStatuses") {
        let is_changed = *claims.value != old["nodeAllocatableResourceClaimStatuses"];
        node_claims(report, &claims, status.value, spec, is_changed);
    }
    for (name, list) in STATUS_LISTS {
        let containers = Containers::of(&spec[list]);
        for container in status.at(name).items() {
            let Some(allocated) = container.filled("allocatedResourcesStatus") else {
                continue;
            };
            if list == "ephemeralContainers" {
                report.forbidden(&allocated, "must not be specified in container status");
                continue;
            }
            for resource in allocated.items() {
                if let Some(container) = containers.named(container.at("name").text()) {
                    allocated_name(report, &resource.at("name"), container, status.value);
                }
                devices(report, &resource.at("resources"));
            }
        }
    }
}

struct Containers<'a>(&'a [Value], Seen<'a>);

impl<'a> Containers<'a> {
    fn of(list: &'a Value) -> Containers<'a> {
        Containers(list.items(), Seen::of(list, "name"))
    }

    fn named(&self, name: &str) -> Option<&'a Value> {
        self.0.get(self.1.position(name)?)
    }
}

fn claims(report: &mut Report, claims: &Field, spec: &Value) {
    let declared = Seen::of(&spec["resourceClaims"], "name");
    report.unique(claims, "name");
    for claim in claims.items() {
        let name = claim.at("name");
        if !declared.has(name.text()) {
            let detail = "must match the name of an entry in `spec.resourceClaims`";
            report.invalid(&name, detail);
        }
        if let Some(actual) = claim.get("resourceClaimName") {
            let blamed = if report.release().since(36) {
                actual
            } else {
                actual.blaming(&name)
            };
            report.form(&blamed, names::dns_subdomain);
        }
    }
}

fn extended_claim(report: &mut Report, claim: &Field, spec: &Value) {
    const KEYS: [&str; 3] = ["containerName", "resourceName", "requestName"];
    let mappings = claim.at("requestMappings");
    if mappings.is_blank() {
        report.required(&mappings, "at least one request mapping is required");
    }
    let lists = ["containers", "initContainers"].map(|list| Containers::of(&spec[list]));
    let keys = &KEYS[..if report.release().since(35) { 3 } else { 2 }];
    let mut seen = HashSet::new();
    for mapping in mappings.items() {
        let (name, resource) = (mapping.at("containerName"), mapping.at("resourceName"));
        match lists.iter().find_map(|list| list.named(name.text())) {
            None => report.invalid(
                &name,
                "must match the name of an entry in spec.initContainers.name or \
                 spec.containers.name",
            ),
            Some(container) if container["resources"]["requests"][resource.text()].is_null() => {
                let detail = "must match the extended resource name of an entry in \
                              spec.initContainers.resources.requests or \
                              spec.containers.resources.requests";
                report.invalid(&resource, detail);
            }
            Some(_) => {}
        }
        report.form(&mapping.blaming(claim).at("requestName"), names::dns_label);
        if !seen.insert(Value::list(
            keys.iter().map(|key| mapping.value[*key].clone()),
        )) {
            for field in keys.iter().map(|key| mapping.at(key)) {
                report.add(Reason::Duplicate, &field, Some(field.text().into()), "");
            }
        }
    }
    report.required_form(&claim.at("resourceClaimName"), names::dns_subdomain);
}

/// Claims that take a share of the node's own processors or memory.
fn node_claims(
    report: &mut Report,
    claims: &Field,
    status: &Value,
    spec: &Value,
    is_changed: bool,
) {
    let known = [&spec["resourceClaims"], &status["resourceClaimStatuses"]]
        .map(|list| Seen::of(list, "resourceClaimName"));
    let is_declared = report.release().since(37);
    if is_declared && is_changed {
        lists::unique_by(report, claims, &["resourceClaimName"]);
    }
    for claim in claims.items() {
        let name = claim.at("resourceClaimName");
        if name.is_blank() && is_declared {
            report.required(&name, "");
            continue;
        }
        if name.is_blank() || !known.iter().any(|names| names.has(name.text())) {
            report.invalid(&name, "no mapping found in pod reference");
        }
        if is_declared {
            report.unique(&claim.at("containers"), "");
            node_shares(report, &claim);
            continue;
        }
        for field in ["resourceClaimName", "containers", "resources"].map(|name| claim.at(name)) {
            if field.is_blank() {
                report.required(&field, "must not be empty");
            }
        }
        for (name, quantity) in claim.at("resources").entries() {
            if !resources::is_native(name) {
                report.invalid_as(&quantity, name.into(), NOT_OF_NODE);
            }
            non_negative(report, &quantity);
        }
    }
}

const NOT_OF_NODE: &str = "must be a node allocatable resource name";

fn node_shares(report: &mut Report, claim: &Field) {
    for list in ["mapping", "overhead"] {
        let shares = claim.at(list);
        lists::unique_by(report, &shares, &["name"]);
        for share in shares.items() {
            let name = share.at("name");
            report.require(&name);
            if !matches!(name.text(), "cpu" | "memory") && !resources::is_huge_pages(name.text()) {
                report.invalid(&name, NOT_OF_NODE);
            }
            if list == "mapping" {
                report.require(&share.at("quantity"));
            } else if share.get("perPod").is_none() && share.get("perContainer").is_none() {
                let detail = "at least one of perPod or perContainer must be set";
                report.invalid_as(&share, "".into(), detail);
            }
            for amount in ["quantity", "perPod", "perContainer"] {
                non_negative(report, &share.at(amount));
            }
        }
    }
}

fn non_negative(report: &mut Report, quantity: &Field) {
    if resources::sign(quantity).is_lt() {
        report.invalid(quantity, "must be non-negative");
    }
}

fn allocated_name(report: &mut Report, name: &Field, container: &Value, status: &Value) {
    let requests = &container["resources"]["requests"];
    let Some(reference) = name.text().strip_prefix("claim:") else {
        if requests.get(name.text()).is_none() {
            report.invalid(name, "must match one of the container's resource requests");
        }
        return;
    };
    let (claim, request) = reference.split_once('/').unwrap_or((reference, ""));
    let is_own = |one: &Value| {
        (one["name"].text(), one["request"].text()) == (claim, request) && !reference.ends_with('/')
    };
    if container["resources"]["claims"].items().iter().any(is_own) {
        return;
    }
    if !report.release().since(37) {
        let detail = "must match one of the container's resource claims in a format \
                      'claim:<claimName>/<request>' or 'claim:<claimName>' if request is empty";
        return report.invalid(name, detail);
    }
    let extended = &status["extendedResourceClaimStatus"];
    let is_mapped = |mapping: &Value| {
        mapping["containerName"] == container["name"]
            && mapping["requestName"].text() == request
            && !matches!(requests[mapping["resourceName"].text()].text(), "" | "0")
    };
    if extended["resourceClaimName"].text() != claim
        || !extended["requestMappings"].items().iter().any(is_mapped)
    {
        let detail = "must match one of the container's resource claims as \
                      'claim:<claimName>/<requestName>' when container.resources.claims[*].request \
                      is set or 'claim:<claimName>' when it is empty";
        report.invalid(name, detail);
    }
}

fn devices(report: &mut Report, devices: &Field) {
    for device in devices.items() {
        report.one_of(&device.at("health"), &["Healthy", "Unhealthy", "Unknown"]);
        if let Some(message) = device.get("message") {
            if message.is_blank() {
                report.required(&message, "must be non-empty if specified");
            }
            report.max_bytes(&message, 1024);
        }
    }
    report.unique(devices, "resourceID");
}
