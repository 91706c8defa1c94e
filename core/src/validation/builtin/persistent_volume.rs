//! PersistentVolumes.

use super::{claim, volume_source as shared};
use crate::kinds::{Nature, names};
use crate::release::Gate;
use crate::validation::common::{in_memory, labels, node_selector, resources};
use crate::validation::{Field, Report};
use crate::value::Value;

const MOUNT_OPTIONS: &str = "volume.beta.kubernetes.io/mount-options";

/// A source's field, its check, and whether the annotation for mount options applies to it.
type Source = (&'static str, fn(&mut Report, &Field), bool);

/// In the server's order, which decides the source that it blames.
const SOURCES: [Source; 22] = [
    ("hostPath", shared::host_path, false),
    ("gcePersistentDisk", shared::gce_persistent_disk, true),
    (
        "awsElasticBlockStore",
        shared::aws_elastic_block_store,
        true,
    ),
    ("glusterfs", glusterfs, true),
    ("flocker", shared::flocker, false),
    ("nfs", shared::nfs, true),
    ("rbd", shared::rbd, true),
    ("quobyte", shared::quobyte, true),
    ("cephfs", shared::cephfs, true),
    ("iscsi", iscsi, true),
    ("cinder", cinder, true),
    ("fc", shared::fibre_channel, false),
    ("flexVolume", shared::flex_volume, false),
    ("azureFile", azure_file, true),
    ("vsphereVolume", shared::vsphere_volume, true),
    ("photonPersistentDisk", shared::photon_persistent_disk, true),
    ("portworxVolume", shared::portworx_volume, false),
    ("azureDisk", shared::azure_disk, true),
    ("scaleIO", shared::scale_io, false),
    ("local", local, false),
    ("storageos", storageos, false),
    ("csi", csi, false),
];

pub(super) fn volume(report: &mut Report, volume: &Field, old: &Field) {
    labels::known_finalizers(report, volume);
    let (spec, old) = (volume.at("spec"), old.at("spec"));
    report.require(&spec.at("accessModes"));
    claim::access_modes(report, &spec.at("accessModes"));
    capacity(report, &spec.at("capacity"));
    reclaim_policy(report, &spec);
    let required = spec.at("nodeAffinity.required");
    if required.is_set() {
        let any_values = node_selector::has_invalid_value(old.at("nodeAffinity.required").value);
        node_selector::selector(report, &required, any_values);
    } else if spec.at("nodeAffinity").is_set() {
        report.required(&required, "must specify required node constraints");
    }
    source(report, &spec);
    report.optional_form(&spec.at("storageClassName"), names::dns_subdomain);
    report.optional_one_of(&spec.at("volumeMode"), claim::VOLUME_MODES);
    attributes_class(report, &spec, &old);
    let annotations = volume.at("metadata.annotations");
    let options = annotations.key(MOUNT_OPTIONS);
    let takes_options = |(name, _, takes): &Source| *takes && spec.at(name).is_set();
    if options.is_set() && !SOURCES.iter().any(takes_options) {
        let detail = "may not specify mount options for this volume type";
        report.forbidden(&options.named(MOUNT_OPTIONS), detail);
    }
    if old.is_set() {
        update(report, &spec, &old);
    }
    warnings(report, volume);
}

pub(super) fn status(report: &mut Report, volume: &Field, _: &Field) {
    labels::known_finalizers(report, volume);
}

fn capacity(report: &mut Report, capacity: &Field) {
    report.require(capacity);
    if capacity.len() != 1 || !capacity.key("storage").is_set() {
        let shown = in_memory::value(report, capacity);
        report.unsupported(capacity, &["storage"]);
        if let Some(error) = report.verdict.errors.last_mut() {
            error.value = Some(shown);
        }
    }
    for (_, amount) in capacity.entries() {
        claim::valid_amount(report, &amount);
        resources::positive(report, &amount);
    }
}

fn reclaim_policy(report: &mut Report, spec: &Field) {
    let (policy, path) = (
        spec.at("persistentVolumeReclaimPolicy"),
        spec.at("hostPath.path"),
    );
    report.optional_one_of(&policy, &["Delete", "Recycle", "Retain"]);
    let depth = path
        .text()
        .split('/')
        .fold(0usize, |depth, part| match part {
            "" | "." => depth,
            ".." => depth.saturating_sub(1),
            _ => depth + 1,
        });
    if policy.text() == "Recycle" && path.text().starts_with('/') && depth == 0 {
        report.forbidden(&policy, "may not be 'recycle' for a hostPath mount of '/'");
    }
}

fn source(report: &mut Report, spec: &Field) {
    let mut set = SOURCES.iter().filter(|(name, ..)| spec.at(name).is_set());
    let Some((first, check, _)) = set.next() else {
        return report.required(spec, "must specify a volume type");
    };
    check(report, &spec.at(first));
    if *first == "local" && !spec.at("nodeAffinity").is_set() {
        let detail = "Local volume requires node affinity";
        report.required(&spec.at("nodeAffinity"), detail);
    }
    for (name, check, _) in set {
        let source = match *name {
            // The server lets this one stand beside an earlier source.
            "flexVolume" => {
                check(report, &spec.at(name));
                continue;
            }
            "cephfs" => spec.at(name).named("cephFS"),
            _ => spec.at(name),
        };
        report.forbidden(&source, "may not specify more than 1 volume type");
        report.clash_among(spec, &[first, name]);
    }
}

fn glusterfs(report: &mut Report, source: &Field) {
    shared::glusterfs(report, source);
    match source.get("endpointsNamespace") {
        Some(namespace) if namespace.is_blank() => {
            let detail = "if the endpointnamespace is set, it must be a valid namespace name";
            report.invalid(&namespace, detail);
        }
        Some(namespace) => report.form(&namespace, names::dns_label),
        None => {}
    }
}

fn iscsi(report: &mut Report, source: &Field) {
    let count = report.count();
    shared::iscsi(report, source);
    // Only a pod's volume is told which prefixes there are.
    for error in &mut report.verdict.errors[count..] {
        if let Some(end) = error.detail.find(" starting with") {
            error.detail.truncate(end);
        }
    }
    if !shared::iscsi_name_fits(source, report.candidate.new["metadata"]["name"].text()) {
        let detail = "Total length of <volume name>:<iscsi.targetPortal> must be under 64 \
                      characters if iscsi.initiatorName is specified.";
        report.invalid(&source.at("targetPortal").named("targetportal"), detail);
    }
    secret_needs(report, source, "name");
}

fn secret_needs(report: &mut Report, source: &Field, part: &str) {
    if let Some(secret) = source.get("secretRef") {
        report.require(&secret.at(part));
    }
}

fn cinder(report: &mut Report, source: &Field) {
    shared::cinder(report, source);
    secret_needs(report, source, "namespace");
}

fn storageos(report: &mut Report, source: &Field) {
    shared::storageos(report, source);
    secret_needs(report, source, "namespace");
}

fn azure_file(report: &mut Report, source: &Field) {
    shared::azure_file(report, source);
    if let Some(namespace) = source.get("secretNamespace") {
        report.require(&namespace);
    }
}

fn local(report: &mut Report, source: &Field) {
    report.require(&source.at("path"));
    shared::no_backsteps(report, &source.at("path"));
}

fn csi(report: &mut Report, source: &Field) {
    shared::csi_driver_name(report, &source.at("driver"));
    report.require(&source.at("volumeHandle"));
    for name in [
        "controllerPublishSecretRef",
        "controllerExpandSecretRef",
        "nodePublishSecretRef",
        "nodeExpandSecretRef",
    ] {
        if let Some(secret) = source.get(name) {
            report.required_form(&secret.at("name"), names::dns_subdomain);
            report.required_form(&secret.at("namespace"), names::dns_label);
        }
    }
}

fn attributes_class(report: &mut Report, spec: &Field, old: &Field) {
    const NAME: &str = "volumeAttributesClassName";
    let class = spec.at(NAME);
    if old.is_set() && claim::attributes_class_changes(report, spec, old) && !class.is_set() {
        report.forbidden(&class, "update from non-nil value to nil is forbidden");
    }
    if !class.is_set() {
        return;
    }
    if class.is_blank() {
        report.required(&class, "an empty string is disallowed");
    }
    report.optional_form(&class, names::dns_subdomain);
    if !spec.at("csi").is_set() {
        let detail = "has to be specified when using volumeAttributesClassName";
        report.required(&spec.at("csi"), detail);
    }
}

fn update(report: &mut Report, spec: &Field, old: &Field) {
    const SECRET: [&str; 2] = ["csi", "controllerExpandSecretRef"];
    // The new spec with the old source, which may gain a secret for expansion.
    let mut allowed = spec.value.clone();
    for (name, ..) in SOURCES {
        allowed.copy_in(&[name], old.value);
    }
    if old.at("csi").is_set() && allowed.get_in(&SECRET).is_none() {
        allowed.copy_in(&SECRET, spec.value);
    }
    report.frozen(
        &spec.named("spec.persistentvolumesource"),
        &old.with(&allowed),
        "spec.persistentvolumesource is immutable after creation",
    );
    let at_root = spec.named("");
    report.immutable(&at_root.at("volumeMode"), &old.at("volumeMode"));
    let (affinity, before) = (at_root.at("nodeAffinity"), old.at("nodeAffinity"));
    if before.is_set()
        && !report.is_on(Gate::MutablePVNodeAffinity)
        && !is_same_but_for_promotion(affinity.value, before.value, "")
    {
        let detail = "field is immutable, except for updating from beta label to GA";
        report.invalid_as(&affinity, affinity.value.clone(), detail);
        report.mark(Nature::Immutable);
    }
}

/// Whether the values of a field differ only in keys that went from a beta label to its successor.
fn is_same_but_for_promotion(new: &Value, old: &Value, field: &str) -> bool {
    match (new, old) {
        (Value::List(new), Value::List(old)) => {
            let mut pairs = new.iter().zip(old.iter());
            new.len() == old.len()
                && pairs.all(|(new, old)| is_same_but_for_promotion(new, old, ""))
        }
        (Value::Map(_), Value::Map(_)) => {
            new.entries().len() == old.entries().len()
                && (new.entries().iter())
                    .all(|(key, value)| is_same_but_for_promotion(value, &old[key.as_str()], key))
        }
        _ if new == old => true,
        _ => {
            field == "key"
                && node_selector::successor(old.text()).map_or("", |(_, to)| to) == new.text()
        }
    }
}

fn warnings(report: &mut Report, volume: &Field) {
    claim::warn_of_class_annotation(report, volume);
    let (spec, annotations) = (volume.at("spec"), volume.at("metadata.annotations"));
    if annotations.key(MOUNT_OPTIONS).is_set() {
        let text = r#"deprecated since v1.31; use "mountOptions" attribute instead"#;
        report.warn(&annotations.key(MOUNT_OPTIONS), text);
    }
    let policy = spec.at("persistentVolumeReclaimPolicy");
    if policy.text() == "Recycle" {
        let text = "The Recycle reclaim policy is deprecated. Instead, the recommended approach is \
                    to use dynamic provisioning.";
        report.warn(&policy, text);
    }
    for term in spec.at("nodeAffinity.required.nodeSelectorTerms").items() {
        node_selector::warn_of_term(report, &term, false);
    }
    for (source, deprecated, removed) in [
        (spec.at("cephfs"), 28, 31),
        (spec.at("photonPersistentDisk"), 11, 16),
        (spec.at("scaleIO"), 16, 22),
        (spec.at("storageos").named("storageOS"), 22, 25),
        (spec.at("glusterfs"), 25, 26),
        (spec.at("rbd"), 28, 31),
    ] {
        if source.is_set() {
            let text = format!("deprecated in v1.{deprecated}, non-functional in v1.{removed}+");
            report.warn(&source, &text);
        }
    }
}
