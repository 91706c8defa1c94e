//! The sources of storage that both a pod's volume and a PersistentVolume can have, and the forms of
//! paths inside them.

use crate::kinds::names;
use crate::validation::{Field, Report};

pub(super) fn no_backsteps(report: &mut Report, path: &Field) {
    if has_backstep(path.text()) {
        report.invalid(path, "must not contain '..'");
    }
}

pub(super) fn has_backstep(path: &str) -> bool {
    path.as_bytes()
        .split(|byte| *byte == b'/')
        .any(|part| part == b"..")
}

/// A path that stays inside its folder.
pub(super) fn descending_path(report: &mut Report, path: &Field) {
    if path.text().starts_with('/') {
        report.invalid(path, "must be a relative path");
    }
    no_backsteps(report, path);
}

pub(super) fn host_path(report: &mut Report, source: &Field) {
    const TYPES: &[&str] = &[
        "",
        "BlockDevice",
        "CharDevice",
        "Directory",
        "DirectoryOrCreate",
        "File",
        "FileOrCreate",
        "Socket",
    ];
    if report.require(&source.at("path")) {
        no_backsteps(report, &source.at("path"));
        report.one_of(&source.at("type"), TYPES);
    }
}

pub(super) fn gce_persistent_disk(report: &mut Report, source: &Field) {
    let source = source.named("persistentDisk");
    report.require(&source.at("pdName"));
    partition(report, &source);
}

pub(super) fn aws_elastic_block_store(report: &mut Report, source: &Field) {
    report.require(&source.at("volumeID"));
    partition(report, source);
}

fn partition(report: &mut Report, source: &Field) {
    if let Some(partition) = source.filled("partition") {
        report.range(&partition, 1, 255);
    }
}

pub(super) fn nfs(report: &mut Report, source: &Field) {
    report.require_all(source, &["server", "path"]);
    let path = source.at("path");
    if !path.text().starts_with('/') {
        report.invalid(&path, "must be an absolute path");
    }
}

/// `volume` is the name of the pod's volume.
pub(super) fn iscsi_name_fits(source: &Field, volume: &str) -> bool {
    source.get("initiatorName").is_none()
        || volume.len() + 1 + source.at("targetPortal").text().len() <= 64
}

pub(super) fn iscsi(report: &mut Report, source: &Field) {
    report.require(&source.at("targetPortal"));
    if report.require(&source.at("iqn")) {
        iscsi_name(report, &source.at("iqn"));
    }
    report.range(&source.at("lun"), 0, 255);
    let has_chap =
        source.at("chapAuthDiscovery").is_true() || source.at("chapAuthSession").is_true();
    if has_chap && source.get("secretRef").is_none() {
        report.required(&source.at("secretRef"), "");
    }
    if let Some(initiator) = source.get("initiatorName") {
        iscsi_name(report, &initiator.named("initiatorname"));
    }
}

pub(super) fn iscsi_name(report: &mut Report, name: &Field) {
    let text = name.text();
    // The server's patterns take any character for the dot after these two prefixes.
    let has_digits = |count: usize| {
        let mut rest = text.chars().skip(3);
        rest.next().is_some_and(|dot| dot != '\n')
            && rest.clone().count() == count
            && rest.all(|digit| digit.is_ascii_alphanumeric())
    };
    let is_valid = match text.get(..3) {
        Some("iqn") => ends_in_iqn(text),
        Some("eui") => has_digits(16),
        Some("naa") => has_digits(32),
        _ => return report.invalid(name, "must be valid format starting with iqn, eui, or naa"),
    };
    if !is_valid {
        report.invalid(name, "must be valid format");
    }
}

/// Whether the text ends in something like `iqn.2001-04.com.example:storage`.
fn ends_in_iqn(text: &str) -> bool {
    const DATE: &[u8] = b"iqn.0000-00.";
    let is_banned = |one: char| ",;*&$|\t\n\x0c\r ".contains(one);
    let tail = text.rsplit(is_banned).next().unwrap_or_default();
    let is_date = |window: &[u8]| {
        let fits =
            |(byte, form): (&u8, &u8)| byte == form || *form == b'0' && byte.is_ascii_digit();
        window.iter().zip(DATE).all(fits)
    };
    let before_colons = tail.split_inclusive(':').scan(0, |end, part| {
        *end += part.len();
        Some(part.strip_suffix(':').filter(|_| *end < tail.len()))
    });
    before_colons.flatten().any(|part| {
        let is_foreign = |one: char| !one.is_ascii_alphanumeric() && one != '-' && one != '.';
        let plain = part.rsplit(is_foreign).next().unwrap_or_default();
        plain.as_bytes().windows(DATE.len() + 1).any(is_date)
    })
}

pub(super) fn fibre_channel(report: &mut Report, source: &Field) {
    let (targets, lun) = (source.at("targetWWNs"), source.at("lun"));
    let has_ids = source.filled("wwids").is_some();
    if targets.is_blank() {
        if !has_ids {
            let detail = "must specify either targetWWNs or wwids, but not both";
            report.required(&targets, detail);
        }
        return;
    }
    if has_ids {
        let detail = "targetWWNs and wwids can not be specified simultaneously";
        report.invalid(&targets, detail);
        report.clash_among(source, &["targetWWNs", "wwids"]);
    }
    if !lun.is_set() {
        report.required(&lun, "lun is required if targetWWNs is specified");
    }
    report.range(&lun, 0, 255);
}

pub(super) fn quobyte(report: &mut Report, source: &Field) {
    const FORM: &str = "must be a host:port pair or multiple pairs separated by commas";
    let (registry, tenant) = (source.at("registry"), source.at("tenant"));
    if registry.is_blank() {
        report.required(&registry, FORM);
    } else if tenant.text().len() > 64 {
        let detail = "must be a UUID and may not exceed a length of 64 characters";
        report.required(&tenant, detail);
    } else if !registry.text().split(',').all(is_host_and_port) {
        report.invalid(&registry, FORM);
    }
    report.require(&source.at("volume"));
}

/// Either part may be empty, and only a host in brackets may have colons.
fn is_host_and_port(text: &str) -> bool {
    let Some((host, port)) = text.rsplit_once(':') else {
        return false;
    };
    let inside = host
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    !port.contains(['[', ']'])
        && !inside.unwrap_or(host).contains(['[', ']'])
        && (inside.is_some() || !host.contains(':'))
}

pub(super) fn glusterfs(report: &mut Report, source: &Field) {
    report.require_all(source, &["endpoints", "path"]);
}

pub(super) fn flocker(report: &mut Report, source: &Field) {
    let name = source.at("datasetName");
    match (name.is_blank(), source.at("datasetUUID").is_blank()) {
        (true, true) => report.required(source, "one of datasetName and datasetUUID is required"),
        (false, false) => {
            let detail = "datasetName and datasetUUID can not be specified simultaneously";
            report.invalid_as(source, "resource".into(), detail);
            report.clash_among(source, &["datasetName", "datasetUUID"]);
        }
        _ => {}
    }
    if name.text().contains('/') {
        report.invalid(&name, "must not contain '/'");
    }
}

pub(super) fn rbd(report: &mut Report, source: &Field) {
    report.require_all(source, &["monitors", "image"]);
}

pub(super) fn cinder(report: &mut Report, source: &Field) {
    report.require(&source.at("volumeID"));
    secret_name(report, source);
}

fn secret_name(report: &mut Report, source: &Field) {
    if let Some(secret) = source.get("secretRef") {
        report.require(&secret.at("name"));
    }
}

pub(super) fn cephfs(report: &mut Report, source: &Field) {
    report.require(&source.at("monitors"));
}

pub(super) fn flex_volume(report: &mut Report, source: &Field) {
    report.require(&source.at("driver"));
    for (key, option) in source.at("options").entries() {
        let domain = format!(".{}", key.split('/').next().unwrap_or_default());
        let domain = domain.to_ascii_lowercase();
        if domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") {
            let detail = "kubernetes.io and k8s.io namespaces are reserved";
            report.invalid_as(&option, key.into(), detail);
        }
    }
}

pub(super) fn azure_file(report: &mut Report, source: &Field) {
    report.require_all(source, &["secretName", "shareName"]);
}

pub(super) fn azure_disk(report: &mut Report, source: &Field) {
    let (kind, uri) = (source.at("kind"), source.at("diskURI"));
    report.require_all(source, &["diskName", "diskURI"]);
    report.optional_one_of(
        &source.at("cachingMode"),
        &["None", "ReadOnly", "ReadWrite"],
    );
    report.optional_one_of(&kind, &["Dedicated", "Managed", "Shared"]);
    let (start, form) = match kind.text() {
        "Managed" => (
            "/subscriptions/",
            "/subscriptions/{sub-id}/resourcegroups/{group-name}/providers/microsoft.compute/disks/{disk-id}",
        ),
        _ => (
            "https://",
            "https://{account-name}.blob.core.windows.net/{container-name}/{disk-name}.vhd",
        ),
    };
    if kind.is_set() && !uri.text().starts_with(start) {
        report.unsupported(&uri, &[form]);
    }
}

pub(super) fn vsphere_volume(report: &mut Report, source: &Field) {
    report.require(&source.at("volumePath"));
}

pub(super) fn photon_persistent_disk(report: &mut Report, source: &Field) {
    report.require(&source.at("pdID"));
}

pub(super) fn portworx_volume(report: &mut Report, source: &Field) {
    report.require(&source.at("volumeID"));
}

pub(super) fn scale_io(report: &mut Report, source: &Field) {
    report.require_all(source, &["gateway", "system", "volumeName"]);
}

pub(super) fn storageos(report: &mut Report, source: &Field) {
    report.required_form(&source.at("volumeName"), names::dns_label);
    report.optional_form(&source.at("volumeNamespace"), names::dns_label);
    secret_name(report, source);
}

pub(super) fn csi_driver_name(report: &mut Report, name: &Field) {
    if report.require(name) || !report.release().since(35) {
        report.max_bytes(name, 63);
        report.complain(
            name,
            names::dns_subdomain(&name.text().to_ascii_lowercase()),
        );
    }
}
