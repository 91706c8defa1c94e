//! The core group. Pods, Services and volumes have files of their own.

use super::check::{Check, Report, place, repeats};
use super::pod::{POD, SPEC_CHECKS, TEMPLATE};
use super::rule::Rule::{If, In, Int, Round, Run, Text};
use super::rule::{at, edit, has, include, inherit, keep, pair_with_list, put};
use super::{Before, Rules, service, volume};
use crate::kinds::{FieldError, Nature, Reason, encode_base64, names};
use crate::release::Gate;
use crate::value::{Map, Trail, Value};
use Check::{Frozen, Immutable, Required};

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
    checks: &[Check::Update(check_sealed), Check::Run(check_binary_keys)],
    ..Rules::USUAL
};

fn check_sealed(report: &mut Report, new: &Value, before: &Before) {
    const SEALED: &str = "field is immutable when `immutable` is set";
    if before.old["immutable"].is_true() {
        let checks = &[
            Frozen("immutable", SEALED),
            Frozen("data", SEALED),
            Frozen("binaryData", SEALED),
        ];
        report.check(checks, new, &Trail::Root);
    }
}

fn check_binary_keys(report: &mut Report, map: &Value, _: &Trail) {
    for (key, _) in map["binaryData"]
        .entries()
        .iter()
        .filter(|(key, _)| map["data"].get(key).is_some())
    {
        let both = ["data", "binaryData"].map(|field| place(field).key(key));
        let error = FieldError::invalid(
            both[0].clone(),
            key.clone(),
            "duplicate of key present in binaryData",
        );
        report.add(
            error
                .named(format!("data[{key}]"))
                .of(Nature::Clash(both.into())),
        );
    }
}

const SECRET: Rules = Rules {
    kind: "Secret",
    defaults: &[Text("type", "Opaque"), Run(encode_string_data)],
    checks: &[Immutable("type"), Check::Update(check_sealed)],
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
    checks: &[Check::In("spec", &[Check::Unique("limits", "type")])],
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
    checks: &[Check::Update(check_scopes)],
    ..Rules::USUAL
};

fn check_scopes(report: &mut Report, new: &Value, before: &Before) {
    let scopes = |quota: &Value| {
        let mut scopes = quota["spec"]["scopes"].items().to_vec();
        scopes.sort();
        scopes.dedup();
        scopes
    };
    if scopes(new) != scopes(before.old) {
        report.check(&[Immutable("spec.scopes")], new, &Trail::Root);
    }
}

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
    // A create may set this whatever its gate says.
    on_status: |node, old, _, release| {
        let gated = [(
            Gate::KubeletInUserNamespace,
            &["status.nodeInfo.runningInUserNamespace"][..],
        )];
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
    checks: &[Check::Run(check_taints), Check::Update(check_node_update)],
    ..Rules::USUAL
};

fn default_allocatable(status: &mut Value) {
    if status["allocatable"].is_null() {
        put(status, "allocatable", status["capacity"].clone());
    }
}

fn check_taints(report: &mut Report, node: &Value, _: &Trail) {
    let taints = node["spec"]["taints"].items();
    let keys: Vec<Value> = taints
        .iter()
        .map(|taint| Value::list([taint["key"].clone(), taint["effect"].clone()]))
        .collect();
    for (index, first) in repeats(&keys) {
        let both = [first, index].map(|index| place("spec.taints").index(index));
        let detail = "taints must be unique by key and effect pair";
        let error = FieldError::new(
            Reason::Duplicate,
            both[1].clone(),
            Some(taints[index].clone()),
            detail,
        );
        report.add(
            error
                .named(format!("metadata.taints[{index}]"))
                .of(Nature::Clash(both.into())),
        );
    }
}

fn check_node_update(report: &mut Report, new: &Value, before: &Before) {
    for (path, name) in [
        ("spec.podCIDRs", "podCIDR"),
        ("spec.providerID", "providerID"),
    ] {
        if has(before.old, path) && before.differs(new, path) {
            report.frozen(
                place(path),
                path,
                &format!(r#"node updates may not change {name} except from "" to valid"#),
            );
        }
    }
}

const POD_TEMPLATE: Rules = Rules {
    kind: "PodTemplate",
    defaults: &[In("template", TEMPLATE)],
    pod_spec: Some("template.spec"),
    generation: Some(&["template"]),
    checks: &[Check::In("template.spec", SPEC_CHECKS)],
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
    checks: &[Check::In(
        "spec",
        &[
            Required("selector|template", ""),
            Check::In("template.spec", SPEC_CHECKS),
        ],
    )],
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
