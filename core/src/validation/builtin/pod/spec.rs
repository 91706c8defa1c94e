//! A pod's spec as a whole, and those of its fields that need no file of their own.

use super::{
    Pod, affinity, annotations, containers, env, eviction, network, os, resources, security,
    tolerations, volumes,
};
use crate::kinds::{Reason, names};
use crate::validation::common::labels;
use crate::validation::{Field, Report, Seen};

pub(super) fn check(report: &mut Report, pod: &Pod) {
    let spec = pod.spec;
    let volumes = volumes::check(report, pod);
    resource_claims(report, pod);
    containers::check(report, pod, &volumes);
    resources::pod_level(report, pod);
    network::host_ports(report, pod);
    let policies = ["Always", "OnFailure", "Never"];
    report.required_one_of(&spec.at("restartPolicy"), &policies);
    network::dns(report, spec);
    labels::labels(report, &spec.at("nodeSelector"));
    security::of_pod(report, pod);
    affinity::check(report, pod);
    gates(report, spec);
    affinity::spread(report, pod);
    os::host_process(report, spec);
    security::user_namespace(report, pod);
    network::host_names(report, pod);
    for name in ["serviceAccountName", "nodeName", "priorityClassName"] {
        report.optional_form(&spec.at(name), names::dns_subdomain);
    }
    if let Some(deadline) = spec.get("activeDeadlineSeconds") {
        report.range(&deadline, 1, i32::MAX.into());
    }
    tolerations::check(report, &spec.at("tolerations"), pod.old);
    if let Some(class) = spec.get("runtimeClassName") {
        report.form(&class, names::dns_subdomain);
    }
    if let Some(policy) = spec.get("preemptionPolicy") {
        report.required_one_of(&policy, &["PreemptLowerPriority", "Never"]);
    }
    let overhead = spec.at("overhead");
    resources::overhead(
        report,
        &overhead.named("overhead.limits"),
        &overhead,
        pod.old,
    );
    os::check(report, spec);
    group(report, spec);
    env::file_volumes(report, pod);
    eviction::responders(report, pod);
}

fn resource_claims(report: &mut Report, pod: &Pod) {
    const SOURCES: [&str; 2] = ["resourceClaimName", "resourceClaimTemplateName"];
    let Some(claims) = pod.spec.filled("resourceClaims") else {
        return;
    };
    if pod.metadata["annotations"]
        .get(annotations::MIRROR)
        .is_some()
    {
        let detail = "static pods do not support resource claims";
        report.add(Reason::Forbidden, &claims, None, detail).field = "[]".into();
        return;
    }
    let mut seen = Seen::default();
    for (position, claim) in claims.items().enumerate() {
        if report.require(&claim.at("name")) {
            match seen.repeat(claim.value["name"].text(), position) {
                Some(first) => report.repeated(&claims, "name", position, first),
                None => report.form(&claim.at("name"), names::dns_label),
            }
        }
        match SOURCES.map(|name| claim.get(name).is_some()) {
            [true, true] => {
                let detail = "at most one of `resourceClaimName` or `resourceClaimTemplateName` \
                              may be specified";
                report.invalid(&claim, detail);
                report.clash_among(&claim, &SOURCES);
            }
            [false, false] => report.invalid(
                &claim,
                "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`",
            ),
            _ => {}
        }
        for source in SOURCES.iter().filter_map(|name| claim.get(name)) {
            report.form(&source, names::dns_subdomain);
        }
    }
}

fn gates(report: &mut Report, spec: &Field) {
    for gate in spec.at("readinessGates").items() {
        report.qualified_name(&gate.at("conditionType"));
    }
    let Some(gates) = spec.filled("schedulingGates") else {
        return;
    };
    let mut seen = Seen::default();
    for (position, gate) in gates.items().enumerate() {
        let name = gate.at("name").named("");
        report.qualified_name(&name);
        if let Some(first) = seen.repeat(gate.value["name"].text(), position) {
            report.duplicate(&name, &gates.item(first).at("name"));
        }
    }
}

/// The pods that this one is scheduled together with: `workloadRef` in 1.35, and then
/// `schedulingGroup`.
fn group(report: &mut Report, spec: &Field) {
    if let Some(workload) = spec.get("workloadRef") {
        report.form(&workload.at("name"), names::dns_subdomain);
        report.form(&workload.at("podGroup"), names::dns_label);
        report.optional_form(&workload.at("podGroupReplicaKey"), names::dns_label);
    }
    let Some(group) = spec.get("schedulingGroup") else {
        return;
    };
    let name = group.at("podGroupName");
    if name.is_set() {
        report.form(&name, names::dns_subdomain);
    } else {
        report.invalid_pointer(&name, "must specify one of: `podGroupName`");
    }
    if spec.filled("evictionResponders").is_some() {
        report.forbidden(&group, "may not be set when evictionResponders is set");
        report.clash_among(spec, &["schedulingGroup", "evictionResponders"]);
    }
}
