//! What a Service holds for itself alone: its cluster IP and its node ports.

use crate::kinds::FieldError;
use crate::value::{Location, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    ClusterIp,
    /// The port's position.
    NodePort(usize),
    HealthCheckNodePort,
}

/// A claim that the server's allocator turns down.
#[derive(Clone, Debug)]
pub(crate) struct Denial {
    pub service: Value,
    pub claim: Claim,
    /// The allocator's words.
    why: String,
    /// The Service that has it, if that is known to be the cause.
    pub holder: Option<String>,
}

impl Claim {
    /// Those of a Service, in the order in which the server allocates them. An address is a string,
    /// and a port a number.
    pub fn all(service: &Value) -> Vec<(Claim, &Value)> {
        let ports = service["spec"]["ports"].items();
        let mut claims = vec![Claim::ClusterIp];
        claims.extend((0..ports.len()).map(Claim::NodePort));
        claims.push(Claim::HealthCheckNodePort);
        (claims.into_iter())
            .map(|claim| (claim, claim.value(service)))
            .filter(|(_, value)| !value.is_null() && value.text() != "None")
            .collect()
    }

    pub fn value(self, service: &Value) -> &Value {
        let spec = &service["spec"];
        match self {
            Claim::ClusterIp => &spec["clusterIP"],
            Claim::NodePort(index) => &spec["ports"].items()[index]["nodePort"],
            Claim::HealthCheckNodePort => &spec["healthCheckNodePort"],
        }
    }

    pub fn location(self) -> Location {
        let at = |field| Location::of_keys(&["spec", field]);
        match self {
            Claim::ClusterIp => at("clusterIP"),
            Claim::NodePort(index) => at("ports").index(index).key("nodePort"),
            Claim::HealthCheckNodePort => at("healthCheckNodePort"),
        }
    }

    /// The allocator's words when another Service has it.
    pub fn taken(self) -> &'static str {
        match self {
            Claim::ClusterIp => "provided IP is already allocated",
            _ => "provided port is already allocated",
        }
    }
}

impl Denial {
    pub fn new(service: &Value, claim: Claim, why: &str) -> Denial {
        Denial {
            service: service.clone(),
            claim,
            why: why.into(),
            holder: None,
        }
    }

    pub fn error(&self) -> FieldError {
        let (value, why) = (self.claim.value(&self.service), &self.why);
        let (location, value, why) = match self.claim {
            Claim::ClusterIp => (
                Location::of_keys(&["spec", "clusterIPs"]),
                &self.service["spec"]["clusterIPs"],
                format!("failed to allocate IP {}: {why}", value.text()),
            ),
            Claim::NodePort(_) => (self.claim.location(), value, why.clone()),
            Claim::HealthCheckNodePort => (
                self.claim.location(),
                value,
                format!("failed to allocate requested HealthCheck NodePort {value}: {why}"),
            ),
        };
        FieldError::invalid(location, value.clone(), why)
    }

    /// Whether the server answers 500 in place of 422.
    pub fn is_internal(&self) -> bool {
        self.claim == Claim::HealthCheckNodePort
    }
}
