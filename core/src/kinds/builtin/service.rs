//! Services: their defaults, and the addresses and ports that the server allocates, keeps and takes
//! back.
//!
//! The cluster is taken to be single-stack IPv4, except where an object's own addresses say
//! otherwise.

use std::collections::{HashMap, HashSet};

use super::rule::Rule::{Bool, Empty, If, In, Int, Remove, Run, Text};
use super::rule::{edit, fill, has, is_blank, place, put};
use super::{Allocations, Before, Rules};
use crate::kinds::{FieldError, names};
use crate::release::Gate;
use crate::value::{Map, Value};

pub(super) const SERVICE: Rules = Rules {
    kind: "Service",
    defaults: &[
        In(
            "spec",
            &[
                Text("type", "ClusterIP"),
                Text("sessionAffinity", "None"),
                If(
                    "sessionAffinity",
                    "None",
                    &[Remove("sessionAffinityConfig")],
                ),
                If(
                    "sessionAffinity",
                    "ClientIP",
                    &[
                        Empty("sessionAffinityConfig"),
                        In(
                            "sessionAffinityConfig",
                            &[
                                Empty("clientIP"),
                                In("clientIP", &[Int("timeoutSeconds", 10800)]),
                            ],
                        ),
                    ],
                ),
                In(
                    "ports",
                    &[
                        Text("protocol", "TCP"),
                        Run(|port| fill(port, "targetPort", port["port"].clone())),
                    ],
                ),
                Run(default_traffic_policies),
                If(
                    "type",
                    "LoadBalancer",
                    &[Bool("allocateLoadBalancerNodePorts", true)],
                ),
            ],
        ),
        Run(default_ip_modes),
    ],
    create_on_update: true,
    on_create: |service, _| {
        edit(service, "spec", &|spec| {
            settle_addresses(spec, &Value::Null);
            share_node_ports(spec);
        })
    },
    on_update,
    name: names::dns_1035_label,
    relaxed_name: Some((Gate::RelaxedServiceNameValidation, names::dns_label)),
    allocations,
    hides: &[In(
        "spec",
        &[If(
            "type",
            "ExternalName",
            &[Remove("internalTrafficPolicy")],
        )],
    )],
    ..Rules::USUAL
};

fn has_cluster_ip(spec: &Value) -> bool {
    !matches!(spec["type"].text(), "ExternalName" | "")
}

fn is_balanced(spec: &Value) -> bool {
    spec["type"].text() == "LoadBalancer"
}

fn has_node_ports(spec: &Value) -> bool {
    spec["type"].text() == "NodePort" || is_balanced(spec)
}

fn allocates_node_ports(spec: &Value) -> bool {
    has_node_ports(spec)
        && !(is_balanced(spec) && spec["allocateLoadBalancerNodePorts"] == false.into())
}

fn has_health_check(spec: &Value) -> bool {
    is_balanced(spec) && spec["externalTrafficPolicy"].text() == "Local"
}

fn is_external(spec: &Value) -> bool {
    has_node_ports(spec) || spec["type"].text() == "ClusterIP" && has(spec, "externalIPs")
}

fn default_traffic_policies(spec: &mut Value) {
    if is_external(spec) {
        fill(spec, "externalTrafficPolicy", "Cluster");
    }
    if has_cluster_ip(spec) && !has(spec, "internalTrafficPolicy") {
        spec.set("internalTrafficPolicy", "Cluster");
    }
}

fn default_ip_modes(service: &mut Value) {
    if is_balanced(&service["spec"]) {
        edit(service, "status.loadBalancer.ingress", &|ingress| {
            if has(ingress, "ip") && !has(ingress, "ipMode") {
                ingress.set("ipMode", "VIP");
            }
        });
    }
}

fn on_update(service: &mut Value, before: &Before) {
    let old = &before.old["spec"];
    edit(service, "spec", &|spec| {
        keep_allocated(spec, old);
        settle_addresses(spec, old);
        drop_what_the_old_type_needed(spec, old);
    });
    if !is_balanced(&service["spec"]) && has(service, "status.loadBalancer.ingress") {
        service.set_in(&["status", "loadBalancer"], Value::empty_map());
    }
}

fn node_ports(spec: &Value) -> HashSet<&Value> {
    spec["ports"]
        .items()
        .iter()
        .filter_map(|port| port.get("nodePort"))
        .collect()
}

/// In a new Service, a port with no node port gets the first one that is named for its number.
fn share_node_ports(spec: &mut Value) {
    if !allocates_node_ports(spec) {
        return;
    }
    let ports = spec["ports"].items().iter().rev();
    let named =
        ports.filter_map(|port| Some((port["port"].as_i64()?, port.get("nodePort")?.clone())));
    let named: HashMap<i64, Value> = named.collect();
    edit(spec, "ports", &|port| {
        if let Some(shared) = port["port"].as_i64().and_then(|number| named.get(&number)) {
            fill(port, "nodePort", shared.clone());
        }
    });
}

/// A write that leaves out what was allocated keeps it. Node ports go by the port's name.
fn keep_allocated(spec: &mut Value, old: &Value) {
    if has_cluster_ip(old) && has_cluster_ip(spec) {
        fill(spec, "clusterIP", old["clusterIP"].clone());
        fill(spec, "clusterIPs", old["clusterIPs"].clone());
    }
    if allocates_node_ports(old) && allocates_node_ports(spec) {
        let by_name = old["ports"]
            .items()
            .iter()
            .map(|port| (port["name"].text().into(), port["nodePort"].clone()));
        let (by_name, sent) = (Value::from(by_name.collect::<Map>()), spec.clone());
        let taken = node_ports(&sent);
        edit(spec, "ports", &|port| {
            let earlier = &by_name[port["name"].text()];
            if !taken.contains(earlier) {
                fill(port, "nodePort", earlier.clone());
            }
        });
    }
    if has_health_check(old) && has_health_check(spec) {
        fill(
            spec,
            "healthCheckNodePort",
            old["healthCheckNodePort"].clone(),
        );
    }
}

/// Keeps `clusterIP` and `clusterIPs` in step, and derives the IP families.
fn settle_addresses(spec: &mut Value, old: &Value) {
    let address = spec["clusterIP"].clone();
    if address == old["clusterIP"] {
        fill(spec, "clusterIPs", old["clusterIPs"].clone());
    } else if spec["clusterIPs"] == old["clusterIPs"] {
        put(
            spec,
            "clusterIPs",
            if address.is_null() {
                Value::Null
            } else {
                Value::list([address.clone()])
            },
        );
    }
    if !has_cluster_ip(spec) {
        return;
    }
    // A preference is acted on once, and not again until one of these changes or is left out.
    let is_same = |key: &str| spec[key] == old[key];
    if old["ipFamilyPolicy"].text() == "PreferDualStack"
        && ["ipFamilyPolicy", "ipFamilies", "clusterIPs", "type"]
            .into_iter()
            .all(is_same)
    {
        return;
    }
    let is_bare = address.text() == "None" && !has(spec, "selector");
    // An empty policy is set, and so gets no default.
    if !has(spec, "ipFamilyPolicy") {
        let usual = if is_bare {
            "RequireDualStack"
        } else {
            "SingleStack"
        };
        spec.set(
            "ipFamilyPolicy",
            old["ipFamilyPolicy"].as_str().unwrap_or(usual),
        );
    }
    let is_single = spec["ipFamilyPolicy"].text() == "SingleStack";
    for key in ["clusterIPs", "ipFamilies"] {
        if let [first, _, ..] = old[key].items()
            && is_single
            && spec[key] == old[key]
        {
            spec.set(key, Value::list([first.clone()]));
        }
    }
    let mut families = spec["ipFamilies"].items().to_vec();
    let addresses = spec["clusterIPs"]
        .items()
        .iter()
        .take_while(|address| address.text() != "None");
    let implied = addresses.map(|address| {
        if address.text().contains(':') {
            "IPv6"
        } else {
            "IPv4"
        }
        .into()
    });
    families.extend(implied.skip(families.len()));
    if families.is_empty() {
        families.push("IPv4".into());
    }
    // With neither an address nor a selector, a Service may claim a family that the cluster lacks.
    if is_bare && !is_single && families.len() == 1 {
        families.push(
            if families[0].text() == "IPv4" {
                "IPv6"
            } else {
                "IPv4"
            }
            .into(),
        );
    }
    put(spec, "ipFamilies", families);
}

/// What only the old type allowed is cleared, unless the write changes it.
fn drop_what_the_old_type_needed(spec: &mut Value, old: &Value) {
    type Needs = fn(&Value) -> bool;
    let dependents: [(Needs, &[&str]); 7] = [
        (has_cluster_ip, &["clusterIP", "clusterIPs"]),
        (has_cluster_ip, &["ipFamilies"]),
        (has_cluster_ip, &["ipFamilyPolicy"]),
        (has_health_check, &["healthCheckNodePort"]),
        (is_balanced, &["allocateLoadBalancerNodePorts"]),
        (is_balanced, &["loadBalancerClass"]),
        (is_external, &["externalTrafficPolicy"]),
    ];
    for (needs, keys) in dependents {
        if needs(old) && !needs(spec) && keys.iter().all(|key| spec[*key] == old[*key]) {
            keys.iter().for_each(|key| drop(spec.remove(key)));
        }
    }
    if has_node_ports(old) && !has_node_ports(spec) && node_ports(spec).is_subset(&node_ports(old))
    {
        edit(spec, "ports", &|port| drop(port.remove("nodePort")));
    }
}

/// What the old object lacks as well was allocated by an earlier write, and is not named again.
fn allocations(new: &Value, old: &Value) -> Allocations {
    let (spec, old) = (&new["spec"], &old["spec"]);
    if has_node_ports(spec) && !old.is_null() {
        check_node_ports(spec["ports"].items())?;
    }
    let mut places = Vec::new();
    if has_cluster_ip(spec) && !has_cluster_ip(old) && !has(spec, "clusterIP") {
        places.push(place("spec.clusterIP"));
    }
    if allocates_node_ports(spec) && !(allocates_node_ports(old) && spec["ports"] == old["ports"]) {
        let open = spec["ports"]
            .items()
            .iter()
            .enumerate()
            .filter(|(_, port)| !has(port, "nodePort"));
        places.extend(open.map(|(index, _)| place("spec.ports").index(index).key("nodePort")));
    }
    if has_health_check(spec) && !has_health_check(old) && !has(spec, "healthCheckNodePort") {
        places.push(place("spec.healthCheckNodePort"));
    }
    Ok(places)
}

/// The allocator stumbles on this before validation can. Ports of one name may both have been given
/// that name's port.
fn check_node_ports(ports: &[Value]) -> Result<(), Box<FieldError>> {
    let key = |port: &Value| {
        port.get("nodePort")
            .map(|number| format!("{} {number}", port["protocol"].text()).into())
    };
    let keys: Vec<Value> = ports
        .iter()
        .map(|port| key(port).unwrap_or_default())
        .collect();
    let Some(&(index, first)) = repeats(&keys).first() else {
        return Ok(());
    };
    let field = if ports[index]["name"] == ports[first]["name"] {
        "name"
    } else {
        "nodePort"
    };
    let of = |index| place("spec.ports").index(index).key(field);
    let error = FieldError::duplicate(of(index), ports[index][field].clone(), of(first));
    Err(Box::new(FieldError {
        detail: format!("duplicate nodePort: {{{}}}", keys[index].text()),
        ..error
    }))
}

/// Each position whose key an earlier one has, with the first such. Positions with a blank key are
/// passed over.
fn repeats(keys: &[Value]) -> Vec<(usize, usize)> {
    let mut firsts = HashMap::new();
    let keyed = keys.iter().enumerate().filter(|(_, key)| !is_blank(key));
    let with_first = keyed.map(|(index, key)| (index, *firsts.entry(key).or_insert(index)));
    with_first.filter(|(index, first)| index != first).collect()
}
