//! NetworkPolicies.

use crate::validation::common::ip::{self, Cidr};
use crate::validation::common::labels;
use crate::validation::{Field, Report, Seen};

/// Each list of rules, with its name for their peers.
const DIRECTIONS: [(&str, &str); 2] = [("ingress", "from"), ("egress", "to")];

pub(super) fn policy(report: &mut Report, policy: &Field, old: &Field) {
    labels::known_finalizers(report, policy);
    let (spec, old) = (policy.at("spec"), old.at("spec"));
    let any_values = report.would_fail(&|trial| labels::selector(trial, &old.at("podSelector")));
    // Up to 1.35 an update is checked as a create too, which takes no old range as given.
    let known = match report.release().since(36) {
        true => ranges(&old),
        false => Seen::default(),
    };
    labels::lenient_selector(report, &spec.at("podSelector"), any_values);
    for (direction, peers) in DIRECTIONS {
        for rule in spec.at(direction).items() {
            for one in rule.at("ports").items() {
                port(report, &one);
            }
            for one in rule.at(peers).items() {
                peer(report, &one, any_values, &known);
            }
        }
    }
    let types = spec.at("policyTypes");
    if types.len() > 2 {
        return report.invalid(&types, "may not specify more than two policyTypes");
    }
    for one in types.items() {
        report.one_of(&one, &["Ingress", "Egress"]);
    }
}

fn ranges<'a>(spec: &Field<'a>) -> Seen<'a> {
    let mut ranges = Seen::default();
    for (direction, peers) in DIRECTIONS {
        let rules = spec.value[direction].items().iter();
        for peer in rules.flat_map(|rule| rule[peers].items()) {
            let block = &peer["ipBlock"];
            for range in block["except"].items().iter().chain(block.get("cidr")) {
                ranges.repeat(range.text(), 0);
            }
        }
    }
    ranges
}

fn port(report: &mut Report, port: &Field) {
    report.optional_one_of(&port.at("protocol"), &["TCP", "UDP", "SCTP"]);
    let (first, last) = (port.at("port"), port.at("endPort"));
    if first.is_set() {
        report.port_number_or_name(&first);
    }
    if !last.is_set() {
        return;
    }
    if !first.is_set() {
        report.invalid(&last, "may not be specified when `port` is not specified");
    } else if first.value.as_str().is_some() {
        report.invalid(&last, "may not be specified when `port` is non-numeric");
    } else {
        if last.int() < first.int() {
            let shown = if report.release().since(37) {
                last
            } else {
                first
            };
            let detail = "must be greater than or equal to `port`";
            report.invalid_as(&last, shown.value.clone(), detail);
        }
        report.port_number(&last);
    }
}

fn peer(report: &mut Report, peer: &Field, any_values: bool, known: &Seen) {
    let selectors = [peer.at("podSelector"), peer.at("namespaceSelector")];
    for selector in &selectors {
        labels::lenient_selector(report, selector, any_values);
    }
    let has_selector = selectors.iter().any(Field::is_set);
    if let Some(block) = peer.get("ipBlock") {
        ip_block(report, &block, known);
        if has_selector {
            report.forbidden(peer, "may not specify both ipBlock and another peer");
            report.clash_among(peer, &["ipBlock", "podSelector", "namespaceSelector"]);
        }
    } else if !has_selector {
        report.required(peer, "must specify a peer");
    }
}

fn ip_block(report: &mut Report, block: &Field, known: &Seen) {
    let read = |report: &mut Report, range: &Field| {
        if !known.has(range.text()) {
            ip::legacy_cidr(report, range);
        }
        ip::warn_of_cidr(report, range);
        Cidr::parse(range.text())
    };
    let range = block.at("cidr");
    if !report.require(&range) {
        return;
    }
    let Some(whole) = read(report, &range) else {
        return;
    };
    for exception in block.at("except").items() {
        if let Some(part) = read(report, &exception)
            && (!whole.contains(part.network().address) || whole.length >= part.length)
        {
            report.invalid(&exception, "must be a strict subset of `cidr`");
        }
    }
}
