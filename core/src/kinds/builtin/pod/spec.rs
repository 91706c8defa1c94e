//! The defaults of every pod spec.

use crate::kinds::builtin::rule::Rule::{
    self, Bool, Empty, Gated, In, Int, Remove, Round, Run, RunAs, Text,
};
use crate::kinds::builtin::rule::{apply, put};
use crate::kinds::builtin::volume::POD_VOLUME;
use crate::release::{Gate, Release};
use crate::value::Value;

const HTTP_GET: Rule = In("httpGet", &[Text("path", "/"), Text("scheme", "HTTP")]);

const CONTAINER: &[Rule] = &[
    Run(|container| default_pull_policy(container, "image", "imagePullPolicy")),
    Text("terminationMessagePath", "/dev/termination-log"),
    Text("terminationMessagePolicy", "File"),
    In("ports", &[Text("protocol", "TCP")]),
    In(
        "env.valueFrom",
        &[
            In("fieldRef", &[Text("apiVersion", "v1")]),
            In("fileKeyRef", &[Bool("optional", false)]),
        ],
    ),
    Round("resources.limits|requests"),
    In(
        "livenessProbe|readinessProbe|startupProbe",
        &[
            Int("timeoutSeconds", 1),
            Int("periodSeconds", 10),
            Int("successThreshold", 1),
            Int("failureThreshold", 3),
            HTTP_GET,
            In("grpc", &[Text("service", "")]),
        ],
    ),
    In("lifecycle.postStart|preStop", &[HTTP_GET]),
];

const IMAGE_VOLUME: &[Rule] = &[Run(|source| {
    default_pull_policy(source, "reference", "pullPolicy")
})];

/// A pod, or a template of one.
pub(in crate::kinds::builtin) const TEMPLATE: &[Rule] = &[
    In(
        "spec",
        &[
            Text("dnsPolicy", "ClusterFirst"),
            Text("restartPolicy", "Always"),
            Text("schedulerName", "default-scheduler"),
            Empty("securityContext"),
            Int("terminationGracePeriodSeconds", 30),
            Run(mirror_service_account),
            In("containers|initContainers|ephemeralContainers", CONTAINER),
            In("volumes", POD_VOLUME),
            Gated(Gate::ImageVolume, &[In("volumes.image", IMAGE_VOLUME)]),
            Round("overhead"),
            Round("resources.limits|requests"),
        ],
    ),
    // From 1.37 the strategy does this, by when the writer owns them.
    RunAs(|pod, release| {
        if !release.since(37) {
            drop_init_annotations(pod, release);
        }
    }),
];

/// The annotations that came before `initContainers`.
pub(in crate::kinds::builtin) fn drop_init_annotations(pod: &mut Value, release: Release) {
    const ANNOTATIONS: &[Rule] = &[
        Remove("pod.alpha.kubernetes.io/init-containers"),
        Remove("pod.alpha.kubernetes.io/init-container-statuses"),
        Remove("pod.beta.kubernetes.io/init-containers"),
        Remove("pod.beta.kubernetes.io/init-container-statuses"),
    ];
    apply(&[In("metadata.annotations", ANNOTATIONS)], pod, release);
    if pod["metadata"]["annotations"]
        .as_map()
        .is_some_and(|left| left.is_empty())
    {
        pod.remove_in(&["metadata", "annotations"]);
    }
}

/// The server holds one field for both names, which is why removing only the newer one removes
/// nothing.
fn mirror_service_account(spec: &mut Value) {
    if let Some(name) = spec
        .get("serviceAccountName")
        .or(spec.get("serviceAccount"))
        .cloned()
    {
        put(spec, "serviceAccountName", name.clone());
        put(spec, "serviceAccount", name);
    }
}

fn default_pull_policy(parent: &mut Value, image: &str, policy: &str) {
    if parent[policy].is_null() {
        let is_latest = is_latest(parent[image].text());
        parent.set(policy, if is_latest { "Always" } else { "IfNotPresent" });
    }
}

/// Whether an image's tag is `latest`, said or implied. A reference that cannot be parsed has no
/// tag.
fn is_latest(image: &str) -> bool {
    let is_hex = |text: &str| {
        text.bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let name = match image.split_once('@') {
        None => image.strip_suffix(":latest").unwrap_or(image),
        Some((tagged, digest)) => match (tagged.strip_suffix(":latest"), digest.split_once(':')) {
            (Some(name), Some((hash, hex)))
                if is_hex(hex)
                    && matches!(
                        (hash, hex.len()),
                        ("sha256", 64) | ("sha384", 96) | ("sha512", 128)
                    ) =>
            {
                name
            }
            _ => return false,
        },
    };
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let is_component = |component: &str| {
        let is_separator =
            |text: &str| matches!(text, "." | "_" | "__") || text.bytes().all(|byte| byte == b'-');
        component.starts_with(is_plain)
            && component.ends_with(is_plain)
            && component.split(is_plain).all(is_separator)
    };
    let (host, path) =
        (name.split_once('/').filter(|(host, _)| is_registry(host))).unwrap_or(("docker.io", name));
    // The default registry puts `library/` before a lone name.
    let is_lone = matches!(host, "docker.io" | "index.docker.io") && !path.contains('/');
    path.len() <= if is_lone { 247 } else { 255 }
        && path.split('/').all(is_component)
        && !(image.len() == 64 && is_hex(image))
}

/// Whether the first part of an image's name is a host, with or without a port.
fn is_registry(text: &str) -> bool {
    let is_made_of = |text: &str, has: fn(u8) -> bool| !text.is_empty() && text.bytes().all(has);
    let host = match text.rsplit_once(':') {
        Some((host, port)) if is_made_of(port, |byte| byte.is_ascii_digit()) => host,
        _ => text,
    };
    let is_label = |label: &str| {
        is_made_of(label, |byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    match host
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    {
        Some(address) => is_made_of(address, |byte| byte.is_ascii_hexdigit() || byte == b':'),
        None => {
            let is_marked = |letter: char| ".:".contains(letter) || letter.is_ascii_uppercase();
            (text == "localhost" || text.contains(is_marked)) && host.split('.').all(is_label)
        }
    }
}
