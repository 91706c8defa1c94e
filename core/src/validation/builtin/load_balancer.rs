//! The addresses in the status of a Service or an Ingress.

use crate::kinds::names;
use crate::validation::common::ip;
use crate::validation::{Field, Report, Seen};

pub(super) const INGRESS: &str = "status.loadBalancer.ingress";

pub(super) fn status(report: &mut Report, object: &Field, old: &Field) {
    let old_points = old.at(INGRESS);
    let known = Seen::of(old_points.value, "ip");
    for point in object.at(INGRESS).items() {
        if let Some(address) = point.filled("ip") {
            if !known.has(address.text()) {
                ip::legacy_address(report, &address);
            }
            ip::warn_of_address(report, &address.named(""));
        }
        let name = point.at("hostname");
        report.optional_form(&name, names::dns_subdomain);
        not_an_address(report, &name);
    }
}

pub(super) fn not_an_address(report: &mut Report, host: &Field) {
    if ip::parse(host.text()).is_some() {
        report.invalid(host, "must be a DNS name, not an IP address");
    }
}
