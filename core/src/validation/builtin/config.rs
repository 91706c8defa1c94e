//! ConfigMaps and Secrets.

use super::key_pair;
use crate::kinds::{Nature, decode_base64, names};
use crate::validation::common::{in_memory, json, labels};
use crate::validation::{Field, Report};

const MAX_BYTES: usize = 1 << 20;

pub(super) fn config_map(report: &mut Report, map: &Field, old: &Field) {
    labels::known_finalizers(report, map);
    let (data, binary) = (map.at("data"), map.at("binaryData"));
    // Defaulting gives both objects a `data`, so only `binaryData` can be empty in one alone.
    if is_sealed(report, map, old) {
        unchanged(report, &data, report.differs(&data, &old.at("data")));
        let differs = in_memory::differs(report, &binary, &old.at("binaryData"));
        unchanged(report, &binary, differs);
    }
    keys(report, &data);
    keys(report, &binary);
    let mut size = decoded_size(&binary);
    for (key, text) in data.entries() {
        size += text.text().len();
        if binary.key(key).is_set() {
            report.invalid_as(&text, key.into(), "duplicate of key present in binaryData");
            report.clash(&[&text, &binary.key(key)]);
        }
    }
    if size > MAX_BYTES {
        let larger = if data.is_set() { data } else { binary };
        // This is how the server prints a path with no name.
        report.too_long(&larger.named("[]"), MAX_BYTES);
    }
}

pub(super) fn secret(report: &mut Report, secret: &Field, old: &Field) {
    labels::known_finalizers(report, secret);
    let data = secret.at("data");
    if old.is_set() {
        report.immutable(&secret.at("type"), &old.at("type"));
    }
    if is_sealed(report, secret, old) {
        let differs = in_memory::differs(report, &data, &old.at("data"));
        unchanged(report, &data, differs);
    }
    keys(report, &data);
    if decoded_size(&data) > MAX_BYTES {
        report.too_long(&data, MAX_BYTES);
    }
    match secret.at("type").text().strip_prefix("kubernetes.io/") {
        Some("service-account-token") => {
            let annotations = secret.at("metadata.annotations");
            report.require(&annotations.key("kubernetes.io/service-account.name"));
        }
        Some("dockercfg") => registry_logins(report, &data.key(".dockercfg")),
        Some("dockerconfigjson") => registry_logins(report, &data.key(".dockerconfigjson")),
        Some("basic-auth") if !has_key(&data, "username") && !has_key(&data, "password") => {
            report.required(&data.key("username"), "");
            report.required(&data.key("password"), "");
        }
        Some("ssh-auth") => drop(report.require(&data.key("ssh-privatekey"))),
        Some("tls") => {
            for key in ["tls.crt", "tls.key"] {
                if !has_key(&data, key) {
                    report.required(&data.key(key), "");
                }
            }
            key_pair::warnings(report, &data, &old.at("data"));
        }
        _ => {}
    }
}

fn has_key(data: &Field, key: &str) -> bool {
    data.value.get(key).is_some()
}

/// Whether the old object is `immutable`, which the new one must then be too.
fn is_sealed(report: &mut Report, new: &Field, old: &Field) -> bool {
    let (seal, is_sealed) = (new.at("immutable"), old.at("immutable").is_true());
    unchanged(report, &seal, is_sealed && !seal.is_true());
    is_sealed
}

fn unchanged(report: &mut Report, field: &Field, differs: bool) {
    if differs {
        report.forbidden(field, "field is immutable when `immutable` is set");
        report.mark(Nature::Immutable);
    }
}

fn keys(report: &mut Report, data: &Field) {
    for (key, entry) in data.entries() {
        for complaint in names::config_key(key) {
            report.invalid_as(&entry, key.into(), &complaint);
        }
    }
}

/// Normalised base64 has no line breaks, so its length gives that of the bytes.
fn decoded_size(data: &Field) -> usize {
    let size = |text: &str| text.trim_end_matches('=').len() * 3 / 4;
    data.entries().map(|(_, entry)| size(entry.text())).sum()
}

/// Docker's file must be a JSON object.
fn registry_logins(report: &mut Report, file: &Field) {
    if !file.is_set() {
        return report.required(file, "");
    }
    let bytes = decode_base64(file.text()).unwrap_or_default();
    if let Some(fault) = json::object_fault(&bytes) {
        report.invalid_as(file, "<secret contents redacted>".into(), &fault);
    }
}
