//! The node ports that a Service asks for.

use std::collections::BTreeSet;

use super::{has_health_check, has_node_ports};
use crate::validation::common::lists;
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) fn requests(report: &mut Report, spec: &Field, old: &Field) {
    if !has_node_ports(spec) {
        return;
    }
    if !old.is_set() {
        taken_twice(report, &spec.at("ports"));
    }
    let held = old.value["ports"].items().iter();
    let held: BTreeSet<&Value> = held.map(|port| &port["nodePort"]).collect();
    for port in spec.at("ports").items() {
        if !held.contains(&port.value["nodePort"]) {
            of_the_cluster(report, &port.at("nodePort"));
        }
    }
    if has_health_check(spec) && !has_health_check(old) {
        of_the_cluster(report, &spec.at("healthCheckNodePort"));
    }
}

/// On a create, ports share a node port only if they have one number. The first node port that is
/// named for a number is taken when the allocator first meets that number.
fn taken_twice(report: &mut Report, ports: &Field) {
    for (port, first) in lists::repeats(ports, &["nodePort"]) {
        if let Some(number) = port.get("nodePort")
            && port.value["port"] != first.value["port"]
        {
            report.invalid(&number, "provided port is already allocated");
            return report.clash(&[&first.at("nodePort"), &number]);
        }
    }
}

fn of_the_cluster(report: &mut Report, port: &Field) {
    let question = match port.int() {
        0 => return,
        30000..=32767 => "whether the port is free, and in the cluster's range for node ports",
        _ => {
            "whether the port is in the cluster's range for node ports. It is outside the default, \
             30000-32767, so most clusters refuse the write, although a dry run passes"
        }
    };
    report.not_checked(port, question);
}
