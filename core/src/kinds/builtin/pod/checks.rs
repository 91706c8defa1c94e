//! What merging tends to break in a pod spec.

use std::collections::BTreeSet;

use crate::kinds::builtin::check::Check::{self, AnyOf, If, In, Required, Run, Union, Unique};
use crate::kinds::builtin::check::{Report, members, repeats};
use crate::kinds::builtin::volume::POD_VOLUME_CHECKS;
use crate::kinds::{FieldError, Reason};
use crate::value::{Location, Trail, Value};

const ONE_HANDLER: &str = "may not specify more than 1 handler type";
const EXEC: (&str, &[Check]) = ("exec", &[Required("command", "")]);

const HANDLERS: &[Check] = &[
    In(
        "lifecycle.postStart|preStop",
        &[
            Union(
                &[EXEC, ("httpGet", &[]), ("tcpSocket", &[]), ("sleep", &[])],
                ONE_HANDLER,
            ),
            AnyOf(
                "exec|httpGet|tcpSocket|sleep",
                "must specify a handler type",
            ),
        ],
    ),
    In(
        "livenessProbe|readinessProbe|startupProbe",
        &[
            Union(
                &[EXEC, ("httpGet", &[]), ("tcpSocket", &[]), ("grpc", &[])],
                ONE_HANDLER,
            ),
            AnyOf("exec|httpGet|tcpSocket|grpc", "must specify a handler type"),
        ],
    ),
];

const ENV: &[Check] = &[
    Required("name", ""),
    In(
        "valueFrom",
        &[
            In("fieldRef", &[Required("fieldPath", "")]),
            In("resourceFieldRef", &[Required("resource", "")]),
            In("configMapKeyRef|secretKeyRef", &[Required("key", "")]),
        ],
    ),
    Run(check_env_source),
];

const SECCOMP: Check = In(
    "securityContext.seccompProfile",
    &[
        Required("type", "type is required when seccompProfile is set"),
        Run(check_seccomp_file),
    ],
);

const CONTAINER: &[Check] = &[
    Required("name|image", ""),
    Unique("ports", "name"),
    In("ports", &[Required("containerPort", "")]),
    In("env", ENV),
    In("envFrom.configMapRef|secretRef", &[Required("name", "")]),
    SECCOMP,
    In("volumeMounts", &[Required("name|mountPath", "")]),
    Run(check_requests),
];

pub(in crate::kinds::builtin) const CONTAINERS: &[Check] = &[
    Required("containers", ""),
    In("containers", &[In("", CONTAINER), In("", HANDLERS)]),
    In(
        "initContainers",
        &[
            In("", CONTAINER),
            If("restartPolicy", "Always", HANDLERS),
            Run(check_init_container),
        ],
    ),
    Run(check_container_names),
    SECCOMP,
];

pub(in crate::kinds::builtin) const SPEC_CHECKS: &[Check] = &[Run(|report, spec, here| {
    check_spec_with_claims(report, spec, &[], here)
})];

/// A StatefulSet's claims count as volumes. They come first in the server's count, and hide volumes
/// of their names.
pub(in crate::kinds::builtin) fn check_spec_with_claims(
    report: &mut Report,
    spec: &Value,
    claims: &[Value],
    here: &Trail,
) {
    let mut usable: BTreeSet<Value> = claims
        .iter()
        .map(|claim| claim["metadata"]["name"].clone())
        .collect();
    let (list, claimed) = (here.key("volumes"), usable.len());
    let volumes = spec["volumes"].items().iter().enumerate();
    let volumes: Vec<_> = volumes
        .filter(|(_, volume)| !usable.contains(&volume["name"]))
        .collect();
    let from = report.errors.len();
    // A volume with a fault is not there for mounts to find, or for later volumes to repeat.
    let mut names = Vec::new();
    for (index, volume) in &volumes {
        let count = report.errors.len();
        report.check(POD_VOLUME_CHECKS, volume, &list.index(*index));
        names.push(if report.errors.len() == count {
            volume["name"].clone()
        } else {
            Value::Null
        });
    }
    for (repeat, first) in repeats(&names) {
        let of = |position: usize| list.index(volumes[position].0).key("name").location();
        report.add(FieldError::duplicate(
            of(repeat),
            names[repeat].clone(),
            of(first),
        ));
    }
    for error in &mut report.errors[from..] {
        let depth = list.location().len();
        if let Some(&crate::value::Step::Index(index)) = error.location.get(depth) {
            let counted = claimed + volumes.partition_point(|(earlier, _)| *earlier < index);
            error.field = error
                .field
                .replacen(&format!("[{index}]"), &format!("[{counted}]"), 1);
        }
    }
    usable.extend(names);

    report.check(CONTAINERS, spec, here);
    for key in ["containers", "initContainers"] {
        for (index, container) in spec[key].items().iter().enumerate() {
            check_mounts(
                report,
                &container["volumeMounts"],
                &usable,
                &here.key(key).index(index).key("volumeMounts"),
            );
        }
    }
}

fn check_mounts(report: &mut Report, mounts: &Value, volumes: &BTreeSet<Value>, here: &Trail) {
    for (index, mount) in mounts.items().iter().enumerate() {
        if !volumes.contains(&mount["name"]) {
            let location = here.index(index).key("name").location();
            report.add(FieldError::new(
                Reason::NotFound,
                location,
                Some(mount["name"].clone()),
                "",
            ));
        }
    }
    let paths: Vec<Value> = mounts
        .items()
        .iter()
        .map(|mount| mount["mountPath"].clone())
        .collect();
    for (index, first) in repeats(&paths) {
        let both = [first, index].map(|index| here.index(index).key("mountPath").location());
        report.clash(
            &here.index(index).key("mountPath"),
            Some(&paths[index]),
            "must be unique",
            both.into(),
        );
    }
}

fn check_env_source(report: &mut Report, variable: &Value, here: &Trail) {
    let Some(source) = variable.get("valueFrom") else {
        return;
    };
    let (at, blank) = (here.key("valueFrom"), Value::from(""));
    if source.entries().is_empty() {
        let detail = "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or \
                      `secretKeyRef`";
        report.invalid(&at, &blank, detail);
    } else if !variable["value"].is_null() {
        let detail = "may not be specified when `value` is not empty";
        report.clash(
            &at,
            Some(&blank),
            detail,
            members(variable, "value|valueFrom", here),
        );
    } else if source.entries().len() > 1 {
        let sources = source
            .entries()
            .iter()
            .map(|(key, _)| at.key(key).location())
            .collect();
        report.clash(
            &at,
            Some(&blank),
            "may not have more than one field specified at a time",
            sources,
        );
    }
}

fn check_seccomp_file(report: &mut Report, profile: &Value, here: &Trail) {
    let at = here.key("localhostProfile");
    match (
        profile["type"].text() == "Localhost",
        profile.get("localhostProfile"),
    ) {
        (true, None) => report.required(&at, "must be set when seccomp type is Localhost"),
        (false, Some(_)) => {
            let both = members(profile, "type|localhostProfile", here);
            report.clash(
                &at,
                Some(profile),
                "can only be set when seccomp type is Localhost",
                both,
            );
        }
        _ => {}
    }
}

/// One manager's request meets another's limit.
fn check_requests(report: &mut Report, container: &Value, here: &Trail) {
    let (resources, at) = (&container["resources"], here.key("resources"));
    for (name, request) in resources["requests"].entries() {
        let limit = &resources["limits"][name.as_str()];
        // Other resources cannot be overcommitted, and get another message.
        if matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage")
            && crate::kinds::Quantity::compare_values(request, limit)
                .is_some_and(|order| order.is_gt())
        {
            let detail = format!(
                "must be less than or equal to {name} limit of {}",
                limit.text()
            );
            let both = ["limits", "requests"].map(|key| at.key(key).key(name).location());
            report.clash(&at.key("requests"), Some(request), &detail, both.into());
        }
    }
}

fn check_init_container(report: &mut Report, container: &Value, here: &Trail) {
    if container["restartPolicy"].text() != "Always" {
        for location in members(
            container,
            "lifecycle|livenessProbe|readinessProbe|startupProbe",
            here,
        ) {
            report.add(FieldError::forbidden(
                location,
                "may not be set for init containers without restartPolicy=Always",
            ));
        }
    }
}

fn check_container_names(report: &mut Report, spec: &Value, here: &Trail) {
    let regular = spec["containers"].items();
    let names: Vec<Value> = regular
        .iter()
        .chain(spec["initContainers"].items())
        .map(|one| one["name"].clone())
        .collect();
    let of = |index: usize| -> Location {
        let (key, index) = index
            .checked_sub(regular.len())
            .map_or(("containers", index), |at| ("initContainers", at));
        here.key(key).index(index).key("name").location()
    };
    for (index, first) in repeats(&names) {
        report.add(FieldError::duplicate(
            of(index),
            names[index].clone(),
            of(first),
        ));
    }
}
