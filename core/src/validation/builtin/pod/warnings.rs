//! What the server accepts in a pod and warns of.

use super::affinity::{PREFERRED, REQUIRED, each_pod_term};
use super::annotations::{APP_ARMOR, SECCOMP, SECCOMP_POD, profile};
use super::{CONTAINER_LISTS, each_container, overlaps};
use crate::kinds::names;
use crate::release::Gate;
use crate::validation::builtin::claim;
use crate::validation::common::{ip, node_selector, resources};
use crate::validation::{Field, Report, Seen};
use crate::value::{Quoted, Value};

const NO_SELECTOR: &str = "a null labelSelector results in matching no pod";
const OLD_SECCOMP: &str = "non-functional in v1.27+; use the \"seccompProfile\" field instead";
const OLD_APP_ARMOR: &str = "deprecated since v1.30; use the \"appArmorProfile\" field instead";

/// Of a name that is no DNS label. `usage` is what the server says that it is used in.
fn warn_of_usage(report: &mut Report, object: &Field, usage: &str) {
    let name = object.at("metadata.name");
    let complaints = names::dns_label(name.text());
    if !complaints.is_empty() {
        let text = format!(
            "this is used in {usage}, which can result in surprising behavior; a DNS label is \
             recommended: [{}]",
            complaints.join(" ")
        );
        report.warn(&name, &text);
    }
}

/// For a workload, whose pods are named after it.
pub(in crate::validation::builtin) fn warn_of_name(report: &mut Report, object: &Field) {
    warn_of_usage(report, object, "Pod names and hostnames");
}

pub(super) fn of_new_pod(report: &mut Report, pod: &Field) {
    let (annotations, spec) = (pod.at("metadata.annotations"), pod.at("spec"));
    if spec.at("os.name").text() != "windows" {
        // By now the annotation has been copied into the field, so only the request tells them apart.
        let (sent, before) = (report.candidate.sent, report.verdict.warnings.len());
        old_app_armor(report, &annotations, &sent["spec"]);
        for advice in &mut report.verdict.warnings[before..] {
            advice.precedes_validation = true;
        }
    }
    warn_of_usage(report, pod, "the Pod's hostname");
    of_spec(report, &annotations, &spec);
}

pub(in crate::validation::builtin) fn warn_of_template(report: &mut Report, template: &Field) {
    let (annotations, spec) = (template.at("metadata.annotations"), template.at("spec"));
    of_spec(report, &annotations, &spec);
    old_app_armor(report, &annotations, spec.value);
}

fn of_spec(report: &mut Report, annotations: &Field, spec: &Field) {
    placement(report, spec);
    old_annotations(report, annotations, spec);
    for volume in spec.at("volumes").items() {
        old_volume(report, &volume);
        overlaps::of_files(report, &volume);
    }
    repeats(report, &spec.at("hostAliases"), "ip");
    let secrets = spec.at("imagePullSecrets");
    repeats(report, &secrets, "name");
    for secret in secrets.items().filter(|one| one.filled("name").is_none()) {
        report.warn(&secret.at("name"), "invalid empty name \"\"");
    }
    fractional_bytes(report, &spec.at("overhead"));
    each_container(spec, &mut |container| {
        fractional_bytes(report, &container.at("resources.limits"));
        fractional_bytes(report, &container.at("resources.requests"));
        hidden_variables(report, &container.at("env"));
    });
    overlaps::of_ports(report, spec);
    let grace = spec.at("terminationGracePeriodSeconds");
    if grace.int() < 0 {
        let text = "must be >= 0; negative values are invalid and will be treated as 1";
        report.warn(&grace, text);
    }
    each_pod_term(&spec.at("affinity"), &mut |term, _| {
        null_selector(report, term)
    });
    for server in spec.at("dnsConfig.nameservers").items() {
        ip::warn_of_address(report, &server);
    }
    for alias in spec.at("hostAliases").items() {
        ip::warn_of_address(report, &alias.at("ip"));
    }
}

fn placement(report: &mut Report, spec: &Field) {
    node_selector::warn_of_labels(report, &spec.at("nodeSelector"));
    let nodes = spec.at("affinity.nodeAffinity");
    for term in nodes.at(REQUIRED).at("nodeSelectorTerms").items() {
        node_selector::warn_of_term(report, &term, false);
    }
    for term in nodes.at(PREFERRED).items() {
        node_selector::warn_of_term(report, &term.at("preference"), true);
    }
    for constraint in spec.at("topologySpreadConstraints").items() {
        node_selector::warn_of_key(report, &constraint.at("topologyKey"));
        null_selector(report, &constraint);
    }
}

fn null_selector(report: &mut Report, term: &Field) {
    let selector = term.at("labelSelector");
    if !selector.is_set() {
        report.warn(&selector, NO_SELECTOR);
    }
}

fn old_annotations(report: &mut Report, annotations: &Field, spec: &Field) {
    let lacks_seccomp = |part: &Field| part.get("securityContext.seccompProfile").is_none();
    let mut has_seccomp = false;
    for (key, annotation) in annotations.entries() {
        has_seccomp |= key.starts_with(SECCOMP);
        let text = match key {
            "scheduler.alpha.kubernetes.io/critical-pod" => {
                "non-functional in v1.16+; use the \"priorityClassName\" field instead"
            }
            "security.alpha.kubernetes.io/sysctls"
            | "security.alpha.kubernetes.io/unsafe-sysctls" => {
                "non-functional in v1.11+; use the \"sysctls\" field instead"
            }
            SECCOMP_POD if lacks_seccomp(spec) => OLD_SECCOMP,
            _ => continue,
        };
        report.warn(&annotation, text);
    }
    if has_seccomp {
        each_container(spec, &mut |container| {
            let key = format!("{SECCOMP}{}", container.at("name").text());
            if annotations.key(&key).is_set() && lacks_seccomp(container) {
                report.warn(&annotations.key(&key), OLD_SECCOMP);
            }
        });
    }
}

/// An annotation that only repeats the pod's profile passes in silence.
fn old_app_armor(report: &mut Report, annotations: &Field, spec: &Value) {
    if !annotations
        .entries()
        .any(|(key, _)| key.starts_with(APP_ARMOR))
    {
        return;
    }
    let whole = &spec["securityContext"]["appArmorProfile"];
    let whole = (whole["type"].text(), whole["localhostProfile"].text());
    for container in CONTAINER_LISTS.iter().flat_map(|list| spec[*list].items()) {
        let key = format!("{APP_ARMOR}{}", container["name"].text());
        let annotation = annotations.key(&key);
        if annotation.is_set()
            && container["securityContext"]["appArmorProfile"].is_null()
            && profile(annotation.text()) != Some(whole)
        {
            report.warn(&annotation, OLD_APP_ARMOR);
        }
    }
}

fn old_volume(report: &mut Report, volume: &Field) {
    for (name, _) in volume.entries() {
        let source = volume.at(name);
        let (deprecated, removed) = match name {
            "photonPersistentDisk" => (11, 16),
            "scaleIO" => (16, 22),
            "flocker" | "storageos" | "quobyte" => (22, 25),
            "glusterfs" => (25, 26),
            "cephfs" | "rbd" => (28, 31),
            "gitRepo" if report.is_on(Gate::GitRepoVolumeDriver) => {
                return report.warn(&source, "deprecated in v1.11");
            }
            "gitRepo" => {
                let text = "deprecated in v1.11, and disabled by default in v1.33+";
                return report.warn(&source, text);
            }
            "ephemeral" => return claim::warnings(report, &source.at("volumeClaimTemplate.spec")),
            _ => continue,
        };
        let shown = if name == "storageos" {
            "storageOS"
        } else {
            name
        };
        let text = format!("deprecated in v1.{deprecated}, non-functional in v1.{removed}+");
        report.warn(&source.named(shown), &text);
    }
}

fn repeats(report: &mut Report, list: &Field, key: &str) {
    let mut seen = Seen::default();
    for item in list.items() {
        let text = item.value[key].text();
        if seen.repeat(text, 0).is_some() {
            report.warn(&item.at(key), &format!("duplicate {key} {}", Quoted(text)));
        }
    }
}

fn fractional_bytes(report: &mut Report, list: &Field) {
    for (name, quantity) in list.entries() {
        if matches!(name, "memory" | "ephemeral-storage") && resources::is_fractional(&quantity) {
            let text = format!(
                "fractional byte value {} is invalid, must be an integer",
                Quoted(quantity.text())
            );
            report.warn(&quantity, &text);
        }
    }
}

/// A second definition passes if it builds on the first, as in `PATH=$(PATH):/opt`.
fn hidden_variables(report: &mut Report, variables: &Field) {
    let mut seen = Seen::default();
    for variable in variables.items() {
        let (name, value) = (
            variable.value["name"].text(),
            variable.value["value"].text(),
        );
        if seen.repeat(name, 0).is_none() {
            continue;
        }
        let reference = format!("$({name})");
        if value == reference || !value.contains(&reference) {
            let text = format!(
                "hides previous definition of {}, which may be dropped when using apply",
                Quoted(name)
            );
            report.warn(&variable, &text);
        }
    }
}
