//! Volumes whose files the kubelet writes: ConfigMaps, Secrets, the pod's own fields, and
//! projections of these and of credentials.

use super::{MAX_ID, Pod, env};
use crate::kinds::names;
use crate::ownership::{MAX_ANNOTATION_BYTES, annotation_bytes};
use crate::validation::builtin::volume_source::descending_path;
use crate::validation::common::{labels, signer};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

const SOURCES: [&str; 6] = [
    "secret",
    "configMap",
    "downwardAPI",
    "serviceAccountToken",
    "clusterTrustBundle",
    "podCertificate",
];

pub(super) fn secret_volume(report: &mut Report, source: &Field) {
    report.require(&source.at("secretName"));
    defaults(report, source);
    keys(report, source);
}

pub(super) fn config_map_volume(report: &mut Report, source: &Field) {
    report.require(&source.at("name"));
    defaults(report, source);
    keys(report, source);
}

pub(super) fn downward_volume(report: &mut Report, source: &Field) {
    defaults(report, source);
    downward_files(report, source);
}

fn defaults(report: &mut Report, source: &Field) {
    permissions(report, &source.at("defaultMode"), &source.at("defaultUser"));
}

fn permissions(report: &mut Report, mode: &Field, user: &Field) {
    if !(0..=0o777).contains(&mode.int()) {
        let detail = "must be a number between 0 and 0777 (octal), both inclusive";
        report.invalid(mode, detail);
    }
    report.range(user, 0, MAX_ID);
}

/// The kubelet keeps names that start with two dots for its own links.
fn file_path(report: &mut Report, path: &Field) {
    descending_path(report, path);
    if path.text().starts_with("..") && !path.text().starts_with("../") {
        report.invalid(path, "must not start with '..'");
    }
}

fn file(report: &mut Report, file: &Field) {
    let path = file.at("path");
    report.require(&path);
    file_path(report, &path);
    permissions(report, &file.at("mode"), &file.at("user"));
}

fn keys(report: &mut Report, source: &Field) {
    for item in source.at("items").items() {
        report.require(&item.at("key"));
        file(report, &item);
    }
}

fn downward_files(report: &mut Report, source: &Field) {
    const READABLE: &[&str] = &[
        "metadata.annotations",
        "metadata.labels",
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
    ];
    for item in source.at("items").items() {
        let item = item.blaming(source);
        file(report, &item);
        match (item.get("fieldRef"), item.get("resourceFieldRef")) {
            (Some(field), resource) => {
                env::field_reference(report, &field, READABLE);
                if let Some(resource) = resource {
                    let detail =
                        "fieldRef and resourceFieldRef can not be specified simultaneously";
                    report.invalid_as(&item, "resource".into(), detail);
                    report.clash(&[&field, &resource]);
                }
            }
            (None, Some(resource)) => env::resource_reference(report, &resource, true),
            (None, None) => {
                report.required(&item, "one of fieldRef and resourceFieldRef is required");
            }
        }
    }
}

/// The paths that a projected volume's sources have taken.
struct Paths<'a> {
    volume: &'a Field<'a>,
    seen: Seen<'a>,
}

impl<'a> Paths<'a> {
    /// The server shows `shown` for a conflict, or else the path.
    fn take(&mut self, report: &mut Report, path: &Field, text: &'a str, shown: Option<&str>) {
        if self.seen.repeat(text, 0).is_some() {
            let shown = shown.unwrap_or(text).into();
            let detail = "conflicting duplicate paths";
            report.invalid_as(&path.blaming(self.volume), shown, detail);
        }
    }
}

pub(super) fn volume(report: &mut Report, pod: &Pod, volume: &Field) {
    defaults(report, volume);
    let sources = volume.at("sources");
    let mut paths = Paths {
        volume,
        seen: Seen::default(),
    };
    for source in sources.items() {
        for name in SOURCES {
            let Some(value) = source.value.get(name) else {
                continue;
            };
            let part = source.at(name);
            match name {
                "serviceAccountToken" => token(report, pod, &part, volume),
                "clusterTrustBundle" => {
                    trust_bundle(report, &part);
                    paths.take(report, &part.at("path"), value["path"].text(), None);
                }
                "podCertificate" => certificate(report, &part, value, &mut paths),
                _ => listed_files(report, &part, value, &mut paths, name == "downwardAPI"),
            }
        }
        if source.len() > 1 {
            let detail = "may not specify more than 1 volume type per source";
            report.forbidden(&source, detail);
            report.clash_among(&source, &SOURCES);
        }
    }
}

/// `value` is that of `source`, and outlives it.
fn listed_files<'a>(
    report: &mut Report,
    source: &Field,
    value: &'a Value,
    paths: &mut Paths<'a>,
    is_downward: bool,
) {
    if is_downward {
        downward_files(report, source);
    } else {
        report.require(&source.at("name"));
        keys(report, source);
    }
    let shown = (!is_downward).then(|| value["name"].text());
    for (item, value) in source.at("items").items().zip(value["items"].items()) {
        if let Some(path) = item.filled("path") {
            paths.take(report, &path, value["path"].text(), shown);
        }
    }
}

fn token(report: &mut Report, pod: &Pod, token: &Field, volume: &Field) {
    let seconds = token.at("expirationSeconds");
    if seconds.int() < 600 {
        report.invalid_int(&seconds, "may not specify a duration less than 10 minutes");
    } else if seconds.int() > 1 << 32 {
        let detail = "may not specify a duration larger than 2^32 seconds";
        report.invalid(&seconds, detail);
    }
    let blamed = token.blaming(volume);
    let path = blamed.at("path");
    let is_foreign = |path: &Field| report.would_fail(&|trial| file_path(trial, path));
    let had_foreign = || {
        let volumes = pod.old["volumes"].items().iter();
        volumes
            .flat_map(|volume| volume["projected"]["sources"].items())
            .any(|source| is_foreign(&Field::root(&source["serviceAccountToken"]["path"])))
    };
    if path.is_blank() || is_foreign(&path) && !had_foreign() {
        report.require(&path);
        file_path(report, &path);
    }
    report.range(&token.at("user"), 0, MAX_ID);
}

fn trust_bundle(report: &mut Report, bundle: &Field) {
    let selector = bundle.at("labelSelector");
    match (bundle.get("name"), bundle.get("signerName")) {
        (Some(name), Some(signer)) => {
            report.invalid(bundle, "only one of name and signerName may be used");
            report.clash(&[&name, &signer]);
        }
        (Some(name), None) => {
            if name.is_blank() {
                report.required(&name, "must be a valid object name");
            }
            let (prefix, _) = name.text().rsplit_once(':').unwrap_or_default();
            for complaint in signer::bundle_name(name.text(), &prefix.replace(':', "/")) {
                let detail = format!("not a valid clustertrustbundlename: {complaint}");
                report.invalid(&name, &detail);
            }
            if selector.is_set() {
                let detail = "labelSelector must be unset if name is specified";
                report.invalid(&selector, detail);
                report.clash(&[&name, &selector]);
            }
        }
        (None, Some(signer)) => {
            if signer.is_blank() {
                report.required(&signer, "must be a valid signer name");
            }
            signer::name(report, &signer);
            labels::selector(report, &selector);
        }
        (None, None) => report.required(bundle, "either name or signerName must be specified"),
    }
    file(report, bundle);
}

/// `value` is that of `source`, and outlives it.
fn certificate<'a>(report: &mut Report, source: &Field, value: &'a Value, paths: &mut Paths<'a>) {
    const KEY_TYPES: &[&str] = &[
        "RSA3072",
        "RSA4096",
        "ECDSAP256",
        "ECDSAP384",
        "ECDSAP521",
        "ED25519",
    ];
    const FILES: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];
    let signer = source.at("signerName");
    signer::name(report, &signer);
    user_annotations(report, &source.at("userAnnotations"));
    report.range(&source.at("user"), 0, MAX_ID);
    report.one_of(&source.at("keyType"), KEY_TYPES);
    if let Some(seconds) = source.get("maxExpirationSeconds") {
        let days = if signer::is_of_kubernetes(signer.text()) {
            1
        } else {
            91
        };
        let max = days * 24 * 3600;
        if seconds.int() < 3600 {
            report.invalid(
                &seconds,
                "if provided, maxExpirationSeconds must be >= 3600",
            );
        } else if seconds.int() > max {
            let detail = format!("if provided, maxExpirationSeconds must be <= {max}");
            report.invalid(&seconds, &detail);
        }
    }
    for name in FILES {
        if let Some(path) = source.filled(name) {
            file_path(report, &path);
            paths.take(report, &path, value[name].text(), None);
        }
    }
    if FILES.iter().all(|name| source.filled(name).is_none()) {
        let detail =
            "specify at least one of credentialBundlePath, keyPath, and certificateChainPath";
        report.required(source, detail);
    }
}

fn user_annotations(report: &mut Report, annotations: &Field) {
    for (key, annotation) in annotations.entries() {
        let key = Value::from(key.to_ascii_lowercase());
        let key = annotation.named("").with(&key);
        if !report.require(&key) {
            continue;
        }
        report.qualified_name(&key);
        if names::is_qualified_name(key.text()) && !key.text().contains('/') {
            let detail = "must be a domain-prefixed key (such as \"acme.io/foo\")";
            report.invalid(&key, detail);
        }
    }
    if annotation_bytes(annotations.value) > MAX_ANNOTATION_BYTES {
        report.too_long(annotations, MAX_ANNOTATION_BYTES);
    }
}
