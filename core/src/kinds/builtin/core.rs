//! The core group. Pods, Services and volumes have files of their own.

use super::pod::{POD, TEMPLATE};
use super::rule::Rule::{If, In, Int, Round, Run, Text};
use super::rule::{at, edit, fill, has, include, inherit, keep, pair_with_list, put};
use super::{Rules, service, volume};
use crate::kinds::{encode_base64, names};
use crate::release::Gate;
use crate::value::{Map, Value};

pub(super) const KINDS: &[Rules] = &[
    CONFIG_MAP,
    ENDPOINTS,
    LIMIT_RANGE,
    NAMESPACE,
    NODE,
    volume::PERSISTENT_VOLUME,
    volume::CLAIM,
    POD,
    POD_TEMPLATE,
    REPLICATION_CONTROLLER,
    RESOURCE_QUOTA,
    SECRET,
    service::SERVICE,
    SERVICE_ACCOUNT,
];

const CONFIG_MAP: Rules = Rules {
    kind: "ConfigMap",
    ..Rules::USUAL
};

const SECRET: Rules = Rules {
    kind: "Secret",
    defaults: &[Text("type", "Opaque"), Run(encode_string_data)],
    ..Rules::USUAL
};

fn encode_string_data(secret: &mut Value) {
    if let Some(plain) = secret.remove("stringData") {
        let encoded = plain
            .entries()
            .iter()
            .map(|(key, text)| (key.clone(), encode_base64(text.text().as_bytes()).into()));
        let data: Map = secret["data"]
            .entries()
            .iter()
            .cloned()
            .chain(encoded)
            .collect();
        secret.set("data", data);
    }
}

const SERVICE_ACCOUNT: Rules = Rules {
    kind: "ServiceAccount",
    on_create: |account, _| keep_secret_names(account),
    on_update: |account, _| keep_secret_names(account),
    ..Rules::USUAL
};

fn keep_secret_names(account: &mut Value) {
    edit(account, "secrets", &|secret| {
        *secret = Value::map(secret.get("name").map(|name| ("name", name.clone())))
    });
}

const ENDPOINTS: Rules = Rules {
    kind: "Endpoints",
    defaults: &[In("subsets.ports", &[Text("protocol", "TCP")])],
    create_on_update: true,
    ..Rules::USUAL
};

const LIMIT_RANGE: Rules = Rules {
    kind: "LimitRange",
    defaults: &[In(
        "spec.limits",
        &[
            If("type", "Container", &[Run(derive_limits)]),
            Round("max|min|default|defaultRequest|maxLimitRequestRatio"),
        ],
    )],
    create_on_update: true,
    // The server names a nameless one with a fresh uid.
    on_create: |range, _| {
        edit(range, "metadata", &|metadata| {
            fill(metadata, "name", metadata["uid"].clone())
        })
    },
    ..Rules::USUAL
};

fn derive_limits(limit: &mut Value) {
    for (key, source) in [
        ("default", "max"),
        ("defaultRequest", "default"),
        ("defaultRequest", "min"),
    ] {
        let source = limit[source].clone();
        inherit(limit, key, &source);
    }
}

const RESOURCE_QUOTA: Rules = Rules {
    kind: "ResourceQuota",
    defaults: &[Round("spec|status.hard|used")],
    ..Rules::USUAL
};

const NAMESPACE: Rules = Rules {
    kind: "Namespace",
    defaults: &[
        Run(label_with_name),
        In("status", &[Text("phase", "Active")]),
    ],
    on_create: |namespace, _| {
        label_with_name(namespace);
        edit(namespace, "spec", &|spec| {
            include(spec, "finalizers", "kubernetes".into())
        });
    },
    on_update: |namespace, before| keep(namespace, before.old, &["spec", "finalizers"]),
    name: names::dns_label,
    ..Rules::USUAL
};

fn label_with_name(namespace: &mut Value) {
    const LABEL: [&str; 3] = ["metadata", "labels", "kubernetes.io/metadata.name"];
    let name = namespace["metadata"]["name"].clone();
    if !name.is_null() && namespace.get_in(&LABEL) != Some(&name) {
        namespace.set_in(&LABEL, name);
    }
}

const NODE: Rules = Rules {
    kind: "Node",
    defaults: &[
        In(
            "spec",
            &[Run(|spec| pair_with_list(spec, "podCIDR", "podCIDRs"))],
        ),
        In(
            "status",
            &[Run(default_allocatable), Round("capacity|allocatable")],
        ),
    ],
    status_on_create: true,
    // The status has gates of its own. A create may set the second of these whatever its gate says.
    gates_status: false,
    on_status: |node, old, _, release| {
        let gated = [
            (Gate::DynamicKubeletConfig, &["status.config"][..]),
            (
                Gate::KubeletInUserNamespace,
                &["status.nodeInfo.runningInUserNamespace"],
            ),
        ];
        super::rule::drop_gated(&gated, release, node, old);
    },
    gated: &[
        (Gate::DynamicKubeletConfig, &["spec.configSource"]),
        (Gate::DynamicKubeletConfig, &["status.config"]),
        (
            Gate::InPlacePodVerticalScalingSchedulerPreemption,
            &["spec.podPreemptionPolicy"],
        ),
        (Gate::NodeDeclaredFeatures, &["status.declaredFeatures"]),
    ],
    ..Rules::USUAL
};

fn default_allocatable(status: &mut Value) {
    if status["allocatable"].is_null() {
        put(status, "allocatable", status["capacity"].clone());
    }
}

const POD_TEMPLATE: Rules = Rules {
    kind: "PodTemplate",
    defaults: &[In("template", TEMPLATE)],
    pod_spec: Some("template.spec"),
    generation: Some(&["template"]),
    ..Rules::USUAL
};

const REPLICATION_CONTROLLER: Rules = Rules {
    kind: "ReplicationController",
    defaults: &[
        Run(borrow_template_labels),
        In(
            "spec",
            &[
                Run(select_template),
                Int("replicas", 1),
                In("template", TEMPLATE),
            ],
        ),
    ],
    pod_spec: Some("spec.template.spec"),
    ..Rules::COUNTED
};

/// An object without labels gets those of its pod template.
pub(super) fn borrow_template_labels(object: &mut Value) {
    let labels = at(object, "spec.template.metadata.labels");
    if !labels.is_null() && !has(object, "metadata.labels") {
        object.set_in(&["metadata", "labels"], labels.clone());
    }
}

fn select_template(spec: &mut Value) {
    if spec["selector"].is_null() {
        put(
            spec,
            "selector",
            at(spec, "template.metadata.labels").clone(),
        );
    }
}
