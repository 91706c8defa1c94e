//! The columns of the built-in kinds that people list most. Any other has its name and its age.

use crate::cluster::is_terminating;
use crate::http::json_path::{find, print};
use crate::http::labels::selector_text;
use crate::http::resource::Resource;
use crate::value::{Time, Value};

/// A heading has its type after `:` unless that is `string`, and ends in `+` if only `-o wide`
/// shows it.
pub(super) type Column = (&'static str, fn(&Value, Time) -> Value);

const NONE: &str = "<none>";

const NAME: Column = ("Name", |o, _| o["metadata"]["name"].clone());
const AGE: Column = ("Age", |o, now| {
    age(&o["metadata"]["creationTimestamp"], now).into()
});
const CREATED: Column = ("Created At:date", |o, _| {
    o["metadata"]["creationTimestamp"].clone()
});
const CONTAINERS: Column = ("Containers+", |o, _| {
    all(template(o), ".template.spec.containers[*].name", "")
});
const IMAGES: Column = ("Images+", |o, _| {
    all(template(o), ".template.spec.containers[*].image", "")
});
const SELECTOR: Column = ("Selector+", |o, _| selector(&template(o)["selector"]));
const READY: Column = ("Ready", |o, _| {
    format!(
        "{}/{}",
        number(o, ".status.readyReplicas"),
        number(o, ".spec.replicas")
    )
    .into()
});

const DEPLOYMENT: &[Column] = &[
    READY,
    ("Up-to-date", |o, _| number(o, ".status.updatedReplicas")),
    ("Available", |o, _| number(o, ".status.availableReplicas")),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const REPLICA_SET: &[Column] = &[
    ("Desired:integer", |o, _| number(o, ".spec.replicas")),
    ("Current:integer", |o, _| number(o, ".status.replicas")),
    ("Ready:integer", |o, _| number(o, ".status.readyReplicas")),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const DAEMON_SET: &[Column] = &[
    ("Desired:integer", |o, _| {
        number(o, ".status.desiredNumberScheduled")
    }),
    ("Current:integer", |o, _| {
        number(o, ".status.currentNumberScheduled")
    }),
    ("Ready:integer", |o, _| number(o, ".status.numberReady")),
    ("Up-to-date:integer", |o, _| {
        number(o, ".status.updatedNumberScheduled")
    }),
    ("Available:integer", |o, _| {
        number(o, ".status.numberAvailable")
    }),
    ("Node Selector", |o, _| {
        selector(&o["spec"]["template"]["spec"]["nodeSelector"])
    }),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const JOB: &[Column] = &[
    ("Status", |o, _| job_status(o).into()),
    ("Completions", |o, _| job_completions(o).into()),
    ("Duration", |o, now| match &o["status"]["startTime"] {
        Value::Null => "".into(),
        start => age(
            start,
            o["status"]["completionTime"].text().parse().unwrap_or(now),
        )
        .into(),
    }),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const CRON_JOB: &[Column] = &[
    ("Schedule", |o, _| all(o, ".spec.schedule", "")),
    ("Timezone", |o, _| all(o, ".spec.timeZone", NONE)),
    ("Suspend:boolean", |o, _| {
        if o["spec"]["suspend"].is_true() {
            "True"
        } else {
            "False"
        }
        .into()
    }),
    ("Active:integer", |o, _| {
        count(o, ".status.active[*]").into()
    }),
    (
        "Last Schedule",
        |o, now| match &o["status"]["lastScheduleTime"] {
            Value::Null => NONE.into(),
            time => age(time, now).into(),
        },
    ),
    AGE,
    CONTAINERS,
    IMAGES,
    SELECTOR,
];

const POD: &[Column] = &[
    ("Ready", |o, _| {
        let ready = count(o, ".status.containerStatuses[?(@.ready==true)]");
        format!("{ready}/{}", count(o, ".spec.containers[*]")).into()
    }),
    ("Status", |o, _| pod_status(o)),
    ("Restarts", |o, _| {
        let counts = find(o, ".status.containerStatuses[*].restartCount");
        counts
            .into_iter()
            .filter_map(Value::as_i64)
            .sum::<i64>()
            .to_string()
            .into()
    }),
    AGE,
    ("IP+", |o, _| all(o, ".status.podIP", NONE)),
    ("Node+", |o, _| all(o, ".spec.nodeName", NONE)),
    ("Nominated Node+", |o, _| {
        all(o, ".status.nominatedNodeName", NONE)
    }),
    ("Readiness Gates+", |o, _| readiness_gates(o)),
];

const SERVICE: &[Column] = &[
    ("Type", |o, _| all(o, ".spec.type", "")),
    ("Cluster-IP", |o, _| all(o, ".spec.clusterIP", NONE)),
    ("External-IP", |o, _| match o["spec"]["type"].text() {
        "ExternalName" => all(o, ".spec.externalName", ""),
        "LoadBalancer" => joined(
            addresses(o)
                .chain(find(o, ".spec.externalIPs[*]"))
                .map(print),
            "<pending>",
        ),
        _ => all(o, ".spec.externalIPs[*]", NONE),
    }),
    ("Port(s)", |o, _| {
        joined(o["spec"]["ports"].items().iter().map(service_port), NONE)
    }),
    AGE,
    SELECTOR,
];

const INGRESS: &[Column] = &[
    ("Class", |o, _| all(o, ".spec.ingressClassName", NONE)),
    ("Hosts", |o, _| all(o, ".spec.rules[*].host", "*")),
    ("Address", |o, _| joined(addresses(o).map(print), "")),
    ("Ports", |o, _| {
        if count(o, ".spec.tls[*]") > 0 {
            "80, 443"
        } else {
            "80"
        }
        .into()
    }),
    AGE,
];

const CLAIM: &[Column] = &[
    ("Status", |o, _| match is_terminating(o) {
        true => "Terminating".into(),
        false => all(o, ".status.phase", ""),
    }),
    ("Volume", |o, _| all(o, ".spec.volumeName", "")),
    ("Capacity", |o, _| all(o, ".status.capacity.storage", "")),
    ("Access Modes", |o, _| {
        joined(
            o["status"]["accessModes"].items().iter().map(access_mode),
            "",
        )
    }),
    ("StorageClass", |o, _| all(o, ".spec.storageClassName", "")),
    ("VolumeAttributesClass", |o, _| {
        all(o, ".spec.volumeAttributesClassName", "<unset>")
    }),
    AGE,
    ("VolumeMode+", |o, _| all(o, ".spec.volumeMode", "<unset>")),
];

const BUDGET: &[Column] = &[
    ("Min Available", |o, _| all(o, ".spec.minAvailable", "N/A")),
    ("Max Unavailable", |o, _| {
        all(o, ".spec.maxUnavailable", "N/A")
    }),
    ("Allowed Disruptions:integer", |o, _| {
        number(o, ".status.disruptionsAllowed")
    }),
    AGE,
];

const BINDING: &[Column] = &[
    ("Role", |o, _| {
        format!(
            "{}/{}",
            o["roleRef"]["kind"].text(),
            o["roleRef"]["name"].text()
        )
        .into()
    }),
    AGE,
];

const EVENT: &[Column] = &[
    ("Last Seen", |o, now| {
        let paths = [
            ".series.lastObservedTime",
            ".lastTimestamp",
            ".firstTimestamp",
            ".eventTime",
        ];
        age(first(o, &paths), now).into()
    }),
    ("Type", |o, _| all(o, ".type", "")),
    ("Reason", |o, _| all(o, ".reason", "")),
    ("Object", |o, _| {
        let about = first(o, &[".involvedObject", ".regarding"]);
        format!(
            "{}/{}",
            about["kind"].text().to_lowercase(),
            about["name"].text()
        )
        .into()
    }),
    ("Message", |o, _| {
        first(o, &[".message", ".note"]).text().trim().into()
    }),
    ("Name+", NAME.1),
];

const CONFIG_MAP: &[Column] = &[
    ("Data", |o, _| {
        (count(o, ".data.*") + count(o, ".binaryData.*")).into()
    }),
    AGE,
];
const SECRET: &[Column] = &[
    ("Type", |o, _| all(o, ".type", "")),
    ("Data", |o, _| count(o, ".data.*").into()),
    AGE,
];
const NAMESPACE: &[Column] = &[("Status", |o, _| all(o, ".status.phase", "")), AGE];
const LEASE: &[Column] = &[("Holder", |o, _| all(o, ".spec.holderIdentity", "")), AGE];
const NETWORK_POLICY: &[Column] = &[
    ("Pod-Selector", |o, _| selector(&o["spec"]["podSelector"])),
    AGE,
];

/// A custom kind has only its name here, and the rest in its CRD.
pub(super) fn of(resource: &Resource) -> Vec<Column> {
    let own: &[Column] = match resource.kind.as_str() {
        _ if !resource.is_builtin => &[],
        "Event" => return EVENT.to_vec(),
        "ClusterRole" | "CustomResourceDefinition" | "LimitRange" | "Role" => &[CREATED],
        "ClusterRoleBinding" | "RoleBinding" => BINDING,
        "ConfigMap" => CONFIG_MAP,
        "CronJob" => CRON_JOB,
        "DaemonSet" => DAEMON_SET,
        "Deployment" => DEPLOYMENT,
        "Ingress" => INGRESS,
        "Job" => JOB,
        "Lease" => LEASE,
        "Namespace" => NAMESPACE,
        "NetworkPolicy" => NETWORK_POLICY,
        "PersistentVolumeClaim" => CLAIM,
        "Pod" => POD,
        "PodDisruptionBudget" => BUDGET,
        "ReplicaSet" | "ReplicationController" => REPLICA_SET,
        "Secret" => SECRET,
        "Service" => SERVICE,
        "StatefulSet" => &[READY, AGE, CONTAINERS, IMAGES],
        _ => &[AGE],
    };
    [&[NAME], own].concat()
}

fn joined(texts: impl Iterator<Item = String>, otherwise: &str) -> Value {
    let text = texts.collect::<Vec<_>>().join(",");
    if text.is_empty() { otherwise } else { &text }.into()
}

fn all(object: &Value, path: &str, otherwise: &str) -> Value {
    joined(find(object, path).into_iter().map(print), otherwise)
}

fn first<'a>(object: &'a Value, paths: &[&str]) -> &'a Value {
    let mut found = paths.iter().flat_map(|path| find(object, path));
    found.next().unwrap_or(&Value::Null)
}

fn number(object: &Value, path: &str) -> Value {
    first(object, &[path]).as_i64().unwrap_or(0).into()
}

fn count(object: &Value, path: &str) -> i64 {
    find(object, path).len() as i64
}

fn selector(selector: &Value) -> Value {
    joined([selector_text(selector)].into_iter(), NONE)
}

/// The spec that has a workload's selector and its Pods' template.
fn template(object: &Value) -> &Value {
    first(object, &[".spec.jobTemplate.spec", ".spec"])
}

fn addresses(object: &Value) -> impl Iterator<Item = &Value> {
    let points = object["status"]["loadBalancer"]["ingress"].items().iter();
    points.filter_map(|point| point.get("ip").or(point.get("hostname")))
}

fn service_port(port: &Value) -> String {
    let node_port = port.get("nodePort").map(|number| format!(":{number}"));
    format!(
        "{}{}/{}",
        port["port"],
        node_port.unwrap_or_default(),
        port["protocol"].text()
    )
}

fn access_mode(mode: &Value) -> String {
    let initials = mode.text().chars().filter(char::is_ascii_uppercase);
    initials.collect::<String>().replace('M', "X")
}

fn holds(object: &Value, condition: &str) -> bool {
    let mut conditions = object["status"]["conditions"].items().iter();
    conditions.any(|one| one["type"].text() == condition && one["status"].text() == "True")
}

fn job_status(job: &Value) -> &'static str {
    let among =
        |conditions: &[&'static str]| conditions.iter().copied().find(|one| holds(job, one));
    let ending = is_terminating(job).then_some("Terminating");
    let held = among(&["Suspended", "FailureTarget", "SuccessCriteriaMet"]);
    among(&["Complete", "Failed"])
        .or(ending)
        .or(held)
        .unwrap_or("Running")
}

fn job_completions(job: &Value) -> String {
    let (done, spec) = (number(job, ".status.succeeded"), &job["spec"]);
    match (spec["completions"].as_i64(), spec["parallelism"].as_i64()) {
        (Some(wanted), _) => format!("{done}/{wanted}"),
        (None, Some(parallel @ 2..)) => format!("{done}/1 of {parallel}"),
        (None, _) => format!("{done}/1"),
    }
}

fn pod_status(pod: &Value) -> Value {
    let has_ended = matches!(pod["status"]["phase"].text(), "Failed" | "Succeeded");
    if is_terminating(pod) && !has_ended {
        return "Terminating".into();
    }
    first(
        pod,
        &[
            ".status.containerStatuses[*].state.*.reason",
            ".status.reason",
            ".status.phase",
        ],
    )
    .clone()
}

fn readiness_gates(pod: &Value) -> Value {
    let gates = find(pod, ".spec.readinessGates[*].conditionType");
    let open = gates.iter().filter(|gate| holds(pod, gate.text())).count();
    match gates.len() {
        0 => NONE.into(),
        all => format!("{open}/{all}").into(),
    }
}

/// In two units at most, and the fewer the longer ago it is.
pub(super) fn age(time: &Value, now: Time) -> String {
    const MINUTE: i64 = 60;
    const HOUR: i64 = 60 * MINUTE;
    const DAY: i64 = 24 * HOUR;
    const YEAR: i64 = 365 * DAY;
    let Ok(time) = time.text().parse::<Time>() else {
        return if time.is_null() {
            "<unknown>"
        } else {
            "<invalid>"
        }
        .into();
    };
    let seconds = now.unix_seconds() - time.unix_seconds();
    let (large, small) = match seconds {
        ..-1 => return "<invalid>".into(),
        -1..120 => return format!("{}s", seconds.max(0)),
        _ if seconds < 10 * MINUTE => ((MINUTE, 'm'), Some((1, 's'))),
        _ if seconds < 3 * HOUR => ((MINUTE, 'm'), None),
        _ if seconds < 8 * HOUR => ((HOUR, 'h'), Some((MINUTE, 'm'))),
        _ if seconds < 2 * DAY => ((HOUR, 'h'), None),
        _ if seconds < 8 * DAY => ((DAY, 'd'), Some((HOUR, 'h'))),
        _ if seconds < 2 * YEAR => ((DAY, 'd'), None),
        _ if seconds < 8 * YEAR => ((YEAR, 'y'), Some((DAY, 'd'))),
        _ => ((YEAR, 'y'), None),
    };
    let rest = small.map(|(unit, letter)| (seconds % large.0 / unit, letter));
    let rest = rest
        .filter(|(count, _)| *count > 0)
        .map(|(count, letter)| format!("{count}{letter}"));
    format!(
        "{}{}{}",
        seconds / large.0,
        large.1,
        rest.unwrap_or_default()
    )
}
