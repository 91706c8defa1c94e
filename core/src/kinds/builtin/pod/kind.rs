//! The Pod itself: what it gets that a template does not, and how little of it may change.

use super::gated::GATED_STATUS;
use super::{TEMPLATE, resources};
use crate::kinds::builtin::rule::Rule::{self, Bool, Gated, In, Round, Run, RunAs, Text};
use crate::kinds::builtin::rule::{edit, fill, has, keep, pair_with_list};
use crate::kinds::builtin::{Creation, Rules};
use crate::release::{Gate, Release};
use crate::value::{Time, Value};

pub(in crate::kinds::builtin) const POD: Rules = Rules {
    kind: "Pod",
    defaults: &[
        In(
            "spec",
            &[
                RunAs(resources::default_requests),
                Gated(
                    Gate::H2CContainerProbe,
                    &[In(
                        "containers|initContainers|ephemeralContainers",
                        HTTP_PROTOCOL,
                    )],
                ),
                Bool("enableServiceLinks", true),
                Run(default_spec),
            ],
        ),
        In("", TEMPLATE),
        In(
            "status",
            &[
                Run(|status| pair_with_list(status, "podIP", "podIPs")),
                Gated(
                    Gate::InPlacePodLevelResourcesVerticalScaling,
                    &[
                        Round("allocatedResources"),
                        Round("resources.limits|requests"),
                    ],
                ),
                In(
                    "containerStatuses|initContainerStatuses|ephemeralContainerStatuses",
                    &[
                        Round("allocatedResources"),
                        Round("resources.limits|requests"),
                    ],
                ),
            ],
        ),
    ],
    status_unowned: &[
        "spec",
        "metadata.deletionTimestamp",
        "metadata.ownerReferences",
    ],
    gated: GATED_STATUS,
    pod_spec: Some("spec"),
    on_create,
    on_update: |pod, before| {
        if before.release.is_on(Gate::PodLevelResourcesFixDefaulting) && !has(pod, "spec.resources")
        {
            keep(pod, before.old, &["spec", "resources"]);
        }
    },
    on_status,
    ..Rules::COUNTED
};

const HTTP_PROTOCOL: &[Rule] = &[
    In(
        "livenessProbe|readinessProbe|startupProbe.httpGet",
        &[Text("protocol", "HTTP1")],
    ),
    In(
        "lifecycle.postStart|preStop.httpGet",
        &[Text("protocol", "HTTP1")],
    ),
];

fn default_spec(spec: &mut Value) {
    if spec["hostNetwork"].is_true() {
        edit(spec, "containers|initContainers.ports", &|port| {
            if port["containerPort"] != 0.into() {
                fill(port, "hostPort", port["containerPort"].clone());
            }
        });
    }
    if spec["terminationGracePeriodSeconds"]
        .as_i64()
        .is_some_and(|seconds| seconds < 0)
    {
        spec.set("terminationGracePeriodSeconds", 1);
    }
}

fn on_create(pod: &mut Value, creation: &Creation) {
    if creation.release.is_on(Gate::PodLevelResourcesFixDefaulting) {
        edit(pod, "spec", &resources::default_for_new_pod);
    }
    // Up to 1.36 the server asks for the class before it clears the status, and so keeps the writer's.
    let class = match creation.sent["status"]["qosClass"].text() {
        given if !given.is_empty() && !creation.release.since(37) => given,
        _ => resources::quality_of_service(&pod["spec"], creation.release),
    };
    let mut status = Value::map([("phase", "Pending".into()), ("qosClass", class.into())]);
    if has(pod, "spec.schedulingGates") {
        let condition = Value::map([
            ("type", "PodScheduled".into()),
            ("status", "False".into()),
            ("reason", "SchedulingGated".into()),
            (
                "message",
                "Scheduling is blocked due to non-empty scheduling gates".into(),
            ),
            ("lastTransitionTime", creation.now.to_string().into()),
        ]);
        status.set("conditions", Value::list([condition]));
    }
    pod.set("status", status);

    let labels = pod["metadata"]["labels"].clone();
    for path in [
        "spec.affinity.podAffinity|podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution",
        "spec.affinity.podAffinity|podAntiAffinity.\
         preferredDuringSchedulingIgnoredDuringExecution.podAffinityTerm",
        "spec.topologySpreadConstraints",
    ] {
        edit(pod, path, &|term| expand_label_keys(term, &labels));
    }
    let (annotations, whole) = (
        pod["metadata"]["annotations"].clone(),
        pod["spec"]["securityContext"].clone(),
    );
    if pod["spec"]["os"]["name"].text() != "windows" && !annotations.is_null() {
        edit(pod, "spec.containers|initContainers", &|container| {
            adopt_app_armor(container, &annotations, &whole)
        });
    }
}

/// Turns `matchLabelKeys` and `mismatchLabelKeys` into expressions on the pod's own labels.
fn expand_label_keys(term: &mut Value, labels: &Value) {
    let mut expressions = term["labelSelector"]["matchExpressions"].items().to_vec();
    for (keys, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        expressions.extend(term[keys].items().iter().filter_map(|key| {
            let values = Value::list([labels.get(key.text())?.clone()]);
            Some(Value::map([
                ("key", key.clone()),
                ("operator", operator.into()),
                ("values", values),
            ]))
        }));
    }
    if !term["labelSelector"].is_null() && !expressions.is_empty() {
        term.set_in(&["labelSelector", "matchExpressions"], expressions);
    }
}

/// Copies the profile from the annotation that came before the field.
fn adopt_app_armor(container: &mut Value, annotations: &Value, pod_context: &Value) {
    let key = format!(
        "container.apparmor.security.beta.kubernetes.io/{}",
        container["name"].text()
    );
    let profile = match annotations[key.as_str()].text() {
        "unconfined" => Value::map([("type", "Unconfined".into())]),
        "runtime/default" => Value::map([("type", "RuntimeDefault".into())]),
        other => match other
            .strip_prefix("localhost/")
            .filter(|name| !name.is_empty() && name.trim() == *name)
        {
            Some(name) => Value::map([
                ("type", "Localhost".into()),
                ("localhostProfile", name.into()),
            ]),
            None => return,
        },
    };
    if !has(container, "securityContext.appArmorProfile")
        && profile != pod_context["appArmorProfile"]
    {
        container.set_in(&["securityContext", "appArmorProfile"], profile);
    }
}

/// Older clients do not know these fields, so leaving them out does not clear them.
fn on_status(pod: &mut Value, old: &Value, _: Time, release: Release) {
    let (Some(status), old) = (pod.get_mut("status"), &old["status"]) else {
        return;
    };
    for key in ["qosClass", "observedGeneration"] {
        fill(status, key, old[key].clone());
    }
    if release.since(37) {
        for key in [
            "resourceClaimStatuses",
            "extendedResourceClaimStatus",
            "nodeAllocatableResourceClaimStatuses",
        ] {
            fill(status, key, old[key].clone());
        }
    }
    // The nth condition of a type goes with the nth old one of that type.
    let by_type = |status: &Value| {
        let conditions = status["conditions"].items();
        let mut order: Vec<usize> = (0..conditions.len()).collect();
        order.sort_by(|&a, &b| conditions[a]["type"].cmp(&conditions[b]["type"]));
        order
    };
    let mut earlier = by_type(old)
        .into_iter()
        .map(|index| &old["conditions"].items()[index])
        .peekable();
    for index in by_type(status) {
        let Some(condition) = status
            .get_mut("conditions")
            .map(|list| &mut list.items_mut()[index])
        else {
            return;
        };
        while earlier
            .next_if(|old| old["type"] < condition["type"])
            .is_some()
        {}
        if let Some(old) = earlier.next_if(|old| old["type"] == condition["type"]) {
            fill(
                condition,
                "observedGeneration",
                old["observedGeneration"].clone(),
            );
        }
    }
}
