//! The node ports that a Service asks for.

use std::collections::{HashMap, HashSet};

use super::{has_health_check, has_node_ports};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) fn requests(report: &mut Report, spec: &Field, old: &Field) {
    if !has_node_ports(spec) {
        return;
    }
    if !old.is_set() {
        taken_twice(report, spec);
    }
    let held = old.value["ports"].items().iter();
    let held: HashSet<&Value> = held.map(|port| &port["nodePort"]).collect();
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
fn taken_twice(report: &mut Report, spec: &Field) {
    let ports = spec.at("ports");
    // Positions in the list: by number, of the first to name a node port and the first to be met.
    let (mut naming, mut met, mut taken) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (index, port) in ports.items().enumerate() {
        if port.at("nodePort").is_set() {
            naming.entry(port.at("port").int()).or_insert(index);
        }
    }
    let allocates = spec.value["allocateLoadBalancerNodePorts"] != Value::Bool(false);
    for (index, port) in ports.items().enumerate() {
        let (number, own) = (port.at("port").int(), port.at("nodePort"));
        let Some(&first) = naming.get(&number).filter(|_| allocates || own.is_set()) else {
            continue;
        };
        let shared = ports.item(first).at("nodePort").int();
        let wanted = match met.insert(number, index) {
            None => shared,
            Some(_) if own.is_set() && own.int() != shared => own.int(),
            Some(_) => continue,
        };
        if let Some(holder) = taken.insert(wanted, index) {
            report.invalid_as(&own, wanted.into(), "provided port is already allocated");
            return report.clash(&[&ports.item(holder).at("nodePort"), &own]);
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
