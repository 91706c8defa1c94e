//! Cluster IPs and node ports. The cluster is single-stack IPv4.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use super::failure::Failure;
use crate::kinds::{FieldError, Kind};
use crate::server::{Claim, Denial, Refusal, Target};
use crate::value::{Location, Value};

const NODE_PORTS: RangeInclusive<i64> = 30000..=32767;
/// The server takes from the low end of each range last, and leaves it to those who ask for a
/// fixed value.
const LOW_PORTS: i64 = 86;
const LOW_ADDRESSES: u32 = 257;
/// `10.96.0.0/16`, as the first two octets.
const USUAL_NETWORK: u32 = 10 << 8 | 96;

#[derive(Default)]
pub(super) struct Pools {
    /// Addresses as strings, and ports as numbers.
    taken: HashSet<Value>,
    /// The /16 of each Service that the cluster started with, since a dump does not say its range.
    networks: HashSet<u32>,
    next_address: u32,
}

fn address_of(value: &Value) -> Option<u32> {
    value.text().parse::<Ipv4Addr>().ok().map(u32::from)
}

fn held(service: &Value) -> HashSet<Value> {
    let claims = Claim::all(service).into_iter();
    claims.map(|(_, value)| value.clone()).collect()
}

fn at(field: &str) -> Location {
    Location::of_keys(&["spec", field])
}

fn full(what: &str) -> Failure {
    let message = format!("Internal error occurred: failed to allocate a {what}: range is full");
    Failure::new(500, "InternalError", message)
}

impl Pools {
    /// Sets aside what a Service that the cluster starts with holds.
    pub fn learn(&mut self, object: &Value) {
        if object["kind"].text() == "Service" && object["apiVersion"].text() == "v1" {
            self.taken.extend(held(object));
            self.networks
                .extend(address_of(&object["spec"]["clusterIP"]).map(|address| address >> 16));
        }
    }

    pub fn exchange(&mut self, before: &Value, after: &Value) {
        for freed in held(before) {
            self.taken.remove(&freed);
        }
        self.taken.extend(held(after));
    }

    /// Fills in what a Service lacks, and refuses what it may not have. `old` is null for a new one.
    pub fn allocate(
        &mut self,
        kind: &Kind,
        service: &mut Value,
        old: &Value,
        is_dry_run: bool,
    ) -> Result<(), Failure> {
        let (mut spec, own) = (service["spec"].clone(), held(old));
        if spec["type"].text() == "ExternalName" {
            return Ok(());
        }
        if let Some(error) = self.address_fault(service, &old["spec"], &own, is_dry_run) {
            return Err(Refusal::Invalid(Target::kind(kind, service), vec![error]).into());
        }
        if spec["clusterIP"].is_null() {
            let address = self
                .free_address(is_dry_run)
                .ok_or_else(|| full("serviceIP"))?;
            spec.set("clusterIPs", Value::list([address.clone()]));
            spec.set("clusterIP", address);
        }
        let is_balanced = spec["type"].text() == "LoadBalancer";
        if !is_balanced && spec["type"].text() != "NodePort" {
            service.set("spec", spec);
            return Ok(());
        }
        let has_health_check = is_balanced && spec["externalTrafficPolicy"].text() == "Local";
        let mut ports = spec["ports"].items().to_vec();
        let claims = (0..ports.len()).map(Claim::NodePort);
        for claim in claims.chain(has_health_check.then_some(Claim::HealthCheckNodePort)) {
            if let Some(why) = self.port_fault(claim, service, &own, is_dry_run) {
                return Err(Refusal::from(Denial::new(service, claim, why)).into());
            }
        }

        let (asked, first) = (held(service), NODE_PORTS.start() + LOW_PORTS);
        let candidates = (first..=*NODE_PORTS.end())
            .chain(*NODE_PORTS.start()..first)
            .map(Value::from);
        let mut free =
            candidates.filter(|port| !self.taken.contains(port) && !asked.contains(port));
        if !is_balanced || spec["allocateLoadBalancerNodePorts"].is_true() {
            for index in 0..ports.len() {
                if ports[index]["nodePort"].is_null() {
                    // In a new Service, the protocols of one port share a node port.
                    let is_twin =
                        |other: &&Value| old.is_null() && other["port"] == ports[index]["port"];
                    let shared = ports
                        .iter()
                        .filter(is_twin)
                        .find_map(|twin| twin.get("nodePort"))
                        .cloned();
                    let port = shared
                        .or_else(|| free.next())
                        .ok_or_else(|| full("nodePort"))?;
                    ports[index].set("nodePort", port);
                }
            }
            spec.set("ports", ports);
        }
        if has_health_check && spec["healthCheckNodePort"].is_null() {
            spec.set(
                "healthCheckNodePort",
                free.next().ok_or_else(|| full("nodePort"))?,
            );
        }
        service.set("spec", spec);
        Ok(())
    }

    fn address_fault(
        &self,
        service: &Value,
        old: &Value,
        own: &HashSet<Value>,
        is_dry_run: bool,
    ) -> Option<FieldError> {
        let spec = &service["spec"];
        let address = &spec["clusterIP"];
        // With neither an address nor a selector, a Service may claim any family.
        if address.text() == "None" && spec["selector"].is_null() {
            return None;
        }
        let (policy, families) = (&spec["ipFamilyPolicy"], &spec["ipFamilies"]);
        if policy.text() == "RequireDualStack" && *policy != old["ipFamilyPolicy"] {
            let why = "this cluster is not configured for dual-stack services";
            return Some(FieldError::invalid(
                at("ipFamilyPolicy"),
                policy.clone(),
                why,
            ));
        }
        let other = families
            .items()
            .iter()
            .position(|family| family.text() == "IPv6");
        if let Some(index) =
            other.filter(|_| *families != old["ipFamilies"] && !own.contains(address))
        {
            let place = at("ipFamilies").index(index);
            return Some(FieldError::invalid(
                place,
                "IPv6",
                "not configured on this cluster",
            ));
        }
        // One that has an address is given no other, and validation refuses the change.
        let network = address_of(address).filter(|_| old["clusterIP"].is_null())? >> 16;
        let is_in_range = network == USUAL_NETWORK || self.networks.contains(&network);
        // A dry run only asks whether an address is in range.
        let why = match (is_in_range, is_dry_run) {
            (false, true) => format!(
                "the provided IP ({}) is not in the valid range. The range of valid IPs is {}/16",
                address.text(),
                Ipv4Addr::from(self.network())
            ),
            (false, false) => "the provided network does not match the current range".into(),
            (true, false) if self.taken.contains(address) => Claim::ClusterIp.taken().into(),
            (true, _) => return None,
        };
        Some(Denial::new(service, Claim::ClusterIp, &why).error())
    }

    fn port_fault(
        &self,
        claim: Claim,
        service: &Value,
        own: &HashSet<Value>,
        is_dry_run: bool,
    ) -> Option<&'static str> {
        let port = claim.value(service);
        let number = port.as_i64().filter(|_| !own.contains(port))?;
        // A dry run only asks whether a port is taken.
        if !NODE_PORTS.contains(&number) && !is_dry_run {
            return Some(
                "provided port is not in the valid range. The range of valid ports is 30000-32767",
            );
        }
        self.taken.contains(port).then_some(claim.taken())
    }

    /// The first address of the range that new Services get theirs from.
    fn network(&self) -> u32 {
        self.networks.iter().min().unwrap_or(&USUAL_NETWORK) << 16
    }

    /// A dry run gets the network's own address, which is nobody's.
    fn free_address(&mut self, is_dry_run: bool) -> Option<Value> {
        const COUNT: u32 = 0xFFFF - LOW_ADDRESSES;
        let network = self.network();
        if is_dry_run {
            return Some(Ipv4Addr::from(network).to_string().into());
        }
        let base = network + LOW_ADDRESSES;
        (0..COUNT).find_map(|_| {
            let address = Value::from(Ipv4Addr::from(base + self.next_address).to_string());
            self.next_address = (self.next_address + 1) % COUNT;
            Some(address).filter(|address| !self.taken.contains(address))
        })
    }
}
