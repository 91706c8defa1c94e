//! A Service's cluster IPs and IP families.
//!
//! The server checks them twice before it allocates: their form as written, and then whether they
//! fit the policy. What turns on the cluster's own ranges and families gets a caveat.

use super::{ONCE, is_headless, is_type};
use crate::kinds::Nature;
use crate::validation::common::{ip, lists};
use crate::validation::{Field, Report};
use crate::value::Value;

fn family_of(address: &Field) -> &'static str {
    match ip::parse(address.text()) {
        Some(address) if address.is_ipv6() => "IPv6",
        _ => "IPv4",
    }
}

/// The families that the writer named. Preparing the object has added those that follow.
fn written_families(report: &Report, spec: &Field) -> Value {
    let count = report.candidate.sent["spec"]["ipFamilies"].items().len();
    Value::list(spec.value["ipFamilies"].items().iter().take(count).cloned())
}

pub(super) fn form(report: &mut Report, spec: &Field, old: &Field) {
    if is_type(spec, "ExternalName") {
        return;
    }
    let (first, addresses) = (spec.at("clusterIP"), spec.at("clusterIPs"));
    if addresses.is_set() && (first.is_blank() || first.text() != addresses.item(0).text()) {
        let detail = match first.is_blank() {
            true => "must be empty when `clusterIP` is not specified",
            false => "first value must match `clusterIP`",
        };
        report.invalid(&addresses, detail);
        report.clash_among(spec, &["clusterIP", "clusterIPs"]);
    }
    let written = written_families(report, spec);
    let families = spec.at("ipFamilies").with(&written);
    for family in families.items() {
        report.one_of(&family, &["IPv4", "IPv6"]);
    }
    report.unique(&families, "");
    report.optional_one_of(
        &spec.at("ipFamilyPolicy"),
        &["PreferDualStack", "RequireDualStack", "SingleStack"],
    );
    if !are_addresses(report, &addresses, &old.at("clusterIPs")) || is_headless(spec) {
        return;
    }
    let has = |family| addresses.items().any(|one| family_of(&one) == family);
    if addresses.len() > 1 && !(has("IPv4") && has("IPv6")) {
        let detail = "may specify no more than one IP for each IP family";
        report.invalid(&addresses, detail);
    }
    for (index, (address, family)) in addresses.items().zip(families.items()).enumerate() {
        if matches!(family.text(), "IPv4" | "IPv6") && family.text() != family_of(&address) {
            let detail = format!(
                "expected an {} value as indicated by `ipFamilies[{index}]`",
                family.text()
            );
            report.invalid(&address, &detail);
            report.clash(&[&address, &family]);
        }
    }
}

/// Says whether each is an address, or the only one is `None`.
fn are_addresses(report: &mut Report, addresses: &Field, old: &Field) -> bool {
    let (count, known) = (report.count(), lists::texts(old));
    for (index, address) in addresses.items().enumerate() {
        if index == 0 && address.text() == "None" {
            if addresses.len() > 1 {
                report.invalid(addresses, "'None' must be the first and only value");
            }
        } else if !known.has(address.text()) {
            ip::legacy_address(report, &address);
            if index == 0 && report.count() > count {
                report.choice(&["None"]);
            }
        }
    }
    let are_addresses = report.count() == count;
    if addresses.len() > 2 {
        report.invalid(addresses, "may only hold up to 2 values");
    }
    are_addresses
}

pub(super) fn families(report: &mut Report, spec: &Field, old: &Field) {
    if is_type(spec, "ExternalName") {
        return;
    }
    let (policy, addresses) = (spec.at("ipFamilyPolicy"), spec.at("clusterIPs"));
    let is_single = policy.text() == "SingleStack";
    let families = written_families(report, spec).items().len();
    for (name, count, one, many) in [
        ("clusterIPs", addresses.len(), "cluster IP", "cluster IPs"),
        ("ipFamilies", families, "IP family", "IP families"),
    ] {
        if is_single && count == 2 {
            let detail = format!(
                "must be 'RequireDualStack' or 'PreferDualStack' when multiple {many} are specified"
            );
            report.invalid(&policy, &detail);
            report.clash_among(spec, &["ipFamilyPolicy", name]);
        } else if !is_single && (1..old.at(name).len()).contains(&count) {
            let detail = format!("must be 'SingleStack' to release the secondary {one}");
            report.invalid(&policy, &detail);
        }
    }
    of_the_cluster(report, spec, old);
}

fn of_the_cluster(report: &mut Report, spec: &Field, old: &Field) {
    // With neither an address nor a selector, a Service may claim a family that the cluster lacks.
    let is_exempt = |spec: &Field| is_headless(spec) && !spec.at("selector").is_set();
    if is_exempt(spec) {
        return;
    }
    let known = lists::texts(&old.at("clusterIPs"));
    for address in spec.at("clusterIPs").items() {
        if address.text() != "None" && !known.has(address.text()) {
            let question = "whether the address is free, and in the cluster's range for Services";
            report.not_checked(&address, question);
        }
    }
    let (policy, families) = (spec.at("ipFamilyPolicy"), spec.at("ipFamilies"));
    let had = old.at("ipFamilies");
    let proven = if is_exempt(old) {
        had.with(&Value::Null)
    } else {
        had
    };
    if policy.text() == "RequireDualStack" && proven.len() < 2 {
        let question = "whether the cluster is dual-stack. If not, the server refuses the write";
        report.not_checked(&policy, question);
    }
    if lists::has(&families, "IPv6") && !lists::has(&proven, "IPv6") {
        let question = "whether the cluster has IPv6. If not, the server refuses the write";
        report.not_checked(&families, question);
    }
}

/// A Service may gain or lose a second family, and nothing else may change.
pub(super) fn update(report: &mut Report, spec: &Field, old: &Field) {
    if is_type(spec, "ExternalName") || is_type(old, "ExternalName") {
        return;
    }
    let (addresses, families) = (spec.at("clusterIPs"), spec.at("ipFamilies"));
    let (old_addresses, old_families) = (old.at("clusterIPs"), old.at("ipFamilies"));
    for (index, (address, before)) in addresses.items().zip(old_addresses.items()).enumerate() {
        if address.value != before.value {
            // The first address is usually written as `clusterIP`.
            let written = match index {
                0 => spec.at("clusterIP").blaming(&address),
                _ => address,
            };
            report.invalid_as(&written, addresses.value.clone(), ONCE);
            report.mark(Nature::Immutable);
        }
    }
    let mut pairs = families.items().zip(old_families.items());
    if !is_headless(spec) && !is_headless(old) && pairs.any(|(new, old)| new.value != old.value) {
        let is_as_long = families.len() == old_families.len();
        let shown = if is_as_long { families } else { addresses };
        report.invalid_as(&families.item(0), shown.value.clone(), ONCE);
        report.mark(Nature::Immutable);
    }
}
