//! A container's environment, and the references by which it and a volume read the pod's own fields.

use super::{Pod, each_container};
use crate::kinds::names;
use crate::release::Gate;
use crate::validation::builtin::volume_source::no_backsteps;
use crate::validation::common::resources::sign;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

const SOURCES: [&str; 5] = [
    "fieldRef",
    "resourceFieldRef",
    "configMapKeyRef",
    "secretKeyRef",
    "fileKeyRef",
];
const MORE_THAN_ONE: &str = "may not have more than one field specified at a time";

/// The pod's fields that a variable may read.
const READABLE: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

/// Others that the server knows by name, and so refuses in other words.
const KNOWN: &[&str] = &[
    "metadata.annotations",
    "metadata.labels",
    "spec.restartPolicy",
    "spec.schedulerName",
    "status.phase",
];

pub(super) fn check(report: &mut Report, pod: &Pod, container: &Field) {
    for variable in container.at("env").items() {
        report.required_form(&variable.at("name"), variable_name);
        if let Some(from) = variable.get("valueFrom") {
            value_from(report, pod, &variable, &from);
        }
    }
    for source in container.at("envFrom").items() {
        env_from(report, &source);
    }
}

fn variable_name(text: &str) -> Vec<String> {
    let is_allowed = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'=';
    if text.bytes().all(is_allowed) {
        return Vec::new();
    }
    vec![
        "a valid environment variable name must consist only of printable ASCII characters other \
         than '='"
            .into(),
    ]
}

fn value_from(report: &mut Report, pod: &Pod, variable: &Field, from: &Field) {
    for (name, _) in from.entries() {
        let source = from.at(name);
        match name {
            "fieldRef" => field_reference(report, &source, READABLE),
            "resourceFieldRef" => resource_reference(report, &source, false),
            "fileKeyRef" => {
                report.required_form(&source.at("key"), variable_name);
                report.required_form(&source.at("volumeName"), names::dns_label);
                report.require(&source.at("path"));
                no_backsteps(report, &source.at("path"));
            }
            _ => {
                report.form(&source.at("name"), names::dns_subdomain);
                report.required_form(&source.at("key"), names::config_key);
            }
        }
    }
    if from.is_blank() {
        let had_files = |container: &Value| {
            let is_file = |one: &Value| !one["valueFrom"]["fileKeyRef"].is_null();
            container["env"].items().iter().any(is_file)
        };
        let last = if report.is_on(Gate::EnvFiles) || pod.any_old_container(&had_files) {
            ", `secretKeyRef` or `fileKeyRef`"
        } else {
            " or `secretKeyRef`"
        };
        let detail =
            format!("must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef`{last}");
        report.invalid_as(from, "".into(), &detail);
    } else if variable.filled("value").is_some() {
        let detail = "may not be specified when `value` is not empty";
        report.invalid_as(from, "".into(), detail);
        report.clash_among(variable, &["value", "valueFrom"]);
    } else if from.len() > 1 {
        report.invalid_as(from, "".into(), MORE_THAN_ONE);
        report.clash_among(from, &SOURCES);
    }
}

fn env_from(report: &mut Report, source: &Field) {
    const REFERENCES: [&str; 2] = ["configMapRef", "secretRef"];
    report.form(&source.at("prefix"), variable_name);
    let mut count = 0;
    for reference in REFERENCES.iter().filter_map(|name| source.get(name)) {
        count += 1;
        // The server checks this name as it would a `generateName`.
        report.required_form(&reference.at("name"), |name| {
            names::prefix(name, names::dns_subdomain)
        });
    }
    if count == 0 {
        let detail = "must specify one of: `configMapRef` or `secretRef`";
        report.invalid_as(&source.named(""), "".into(), detail);
    } else if count > 1 {
        report.invalid_as(&source.named(""), "".into(), MORE_THAN_ONE);
        report.clash_among(source, &REFERENCES);
    }
}

/// `readable` are the paths that may be read here, apart from single labels and annotations.
pub(super) fn field_reference(report: &mut Report, reference: &Field, readable: &[&str]) {
    let (version, field) = (reference.at("apiVersion"), reference.at("fieldPath"));
    if !report.require(&version) || !report.require(&field) {
        return;
    }
    let path = match field.text() {
        "spec.host" => "spec.nodeName",
        path => path,
    };
    let member = path
        .strip_suffix("']")
        .and_then(|rest| rest.split_once("['"));
    let problem = match member.filter(|(map, _)| !map.is_empty()) {
        _ if version.text() != "v1" => format!("unsupported pod version: {}", version.text()),
        Some(("metadata.labels", key)) => return subscript(report, &field, key),
        Some(("metadata.annotations", key)) => {
            return subscript(report, &field, &key.to_ascii_lowercase());
        }
        Some(_) => format!("field label does not support subscript: {path}"),
        None if readable.contains(&path) => return,
        None if READABLE.contains(&path) || KNOWN.contains(&path) => {
            return report.unsupported(&field.with(&path.into()), readable);
        }
        None => format!("field label not supported: {path}"),
    };
    report.invalid(&field, &format!("error converting fieldPath: {problem}"));
}

fn subscript(report: &mut Report, path: &Field, key: &str) {
    for complaint in names::qualified_name(key, report.release()) {
        report.invalid_as(&path.named(""), key.into(), &complaint);
    }
}

/// A volume belongs to no container, so `in_volume` it must name one.
pub(super) fn resource_reference(report: &mut Report, reference: &Field, in_volume: bool) {
    const RESOURCES: &[&str] = &[
        "limits.cpu",
        "limits.ephemeral-storage",
        "limits.memory",
        "requests.cpu",
        "requests.ephemeral-storage",
        "requests.memory",
    ];
    let resource = reference.at("resource");
    let noun = match resource.text().split_once('.') {
        Some(("limits" | "requests", name @ ("cpu" | "memory"))) => name,
        Some(("limits" | "requests", "ephemeral-storage")) => "local ephemeral storage",
        Some(("limits" | "requests", name)) if name.starts_with("hugepages-") => "hugepages",
        _ => "",
    };
    let has_container = !in_volume || report.require(&reference.at("containerName"));
    if has_container && report.require(&resource) && noun.is_empty() {
        report.unsupported(&resource, RESOURCES);
    }
    let divisor = reference.at("divisor");
    let units = match noun {
        "cpu" => "1m and 1",
        _ => "1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei",
    };
    let is_unit = |unit: &str| unit == divisor.text();
    if !noun.is_empty() && sign(&divisor).is_ne() && !units.split([',', ' ']).any(is_unit) {
        let detail =
            format!("only divisor's values {units} are supported with the {noun} resource");
        report.invalid_as(&divisor, resource.value.clone(), &detail);
    }
}

/// A variable can be read only from a file in an `emptyDir`.
pub(super) fn file_volumes(report: &mut Report, pod: &Pod) {
    let volumes = &pod.spec.value["volumes"];
    let known = std::cell::LazyCell::new(|| {
        let mut claims = Seen::default();
        for claim in pod.claims.map_or(&[][..], |claims| claims.value.items()) {
            claims.repeat(claim["metadata"]["name"].text(), 0);
        }
        (claims, Seen::of(volumes, "name"))
    });
    each_container(pod.spec, &mut |container| {
        for variable in container.at("env").items() {
            let Some(file) = variable.get("valueFrom.fileKeyRef") else {
                continue;
            };
            let (name, (claims, names)) = (file.at("volumeName"), &*known);
            let volume = names.position(name.text()).map(|at| &volumes.items()[at]);
            if claims.has(name.text()) || volume.is_some_and(|one| one["emptyDir"].is_null()) {
                report.invalid(&name, "referenced volume must be of type emptyDir");
            } else if volume.is_none() {
                report.not_found(&name);
            }
        }
    });
}
