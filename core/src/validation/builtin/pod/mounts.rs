//! How a container takes the pod's volumes: as mounts, or as block devices.

use super::volumes::Volumes;
use crate::validation::builtin::volume_source::{descending_path, has_backstep};
use crate::validation::{Field, Report, Seen};

pub(super) fn check(report: &mut Report, container: &Field, volumes: &Volumes) {
    let (mounts, devices) = (container.at("volumeMounts"), container.at("volumeDevices"));
    let mut paths = Seen::default();
    for (position, mount) in mounts.items().enumerate() {
        let (name, path) = (mount.at("name"), mount.at("mountPath"));
        report.require(&name);
        if !volumes.has(name.text()) {
            report.not_found(&name);
        }
        report.require(&path);
        if let Some(first) = paths.repeat(mount.value["mountPath"].text(), position) {
            report.invalid(&path, "must be unique");
            report.clash(&[&mounts.item(first), &mount]);
        }
        options(report, container, &mount, volumes);
    }
    if !devices.is_blank() {
        block_devices(report, &devices, volumes);
        apart(
            report,
            (&mounts, "mountPath"),
            (&devices, "devicePath"),
            "volumeDevices",
        );
        apart(
            report,
            (&devices, "devicePath"),
            (&mounts, "mountPath"),
            "volumeMounts",
        );
    }
}

fn options(report: &mut Report, container: &Field, mount: &Field, volumes: &Volumes) {
    // For most of these, the server's path leaves out which mount it is.
    let unnumbered = mount.named("");
    descending_path(report, &unnumbered.at("subPath"));
    if let Some(expression) = mount.filled("subPathExpr") {
        if mount.filled("subPath").is_some() {
            report.invalid(
                &expression,
                "subPathExpr and subPath are mutually exclusive",
            );
            report.clash_among(mount, &["subPath", "subPathExpr"]);
        }
        descending_path(report, &unnumbered.at("subPathExpr"));
    }
    let propagation = unnumbered.at("mountPropagation");
    report.optional_one_of(&propagation, &["Bidirectional", "HostToContainer", "None"]);
    if propagation.text() == "Bidirectional"
        && !container.at("securityContext.privileged").is_true()
    {
        let detail = "Bidirectional mount propagation is available only to privileged containers";
        report.forbidden(&propagation, detail);
    }
    let recursive = unnumbered.at("recursiveReadOnly");
    report.optional_one_of(&recursive, &["Disabled", "Enabled", "IfPossible"]);
    if matches!(recursive.text(), "Enabled" | "IfPossible") {
        if !mount.at("readOnly").is_true() {
            report.forbidden(&recursive, "may only be specified when readOnly is true");
        }
        if propagation.is_set() && propagation.text() != "None" {
            let detail = "may only be specified when mountPropagation is None or not specified";
            report.forbidden(&recursive, detail);
            report.clash(&[&propagation, &recursive]);
        }
    }
    if let Some(flags) = mount.filled("bindMountOptions") {
        for flag in flags.items() {
            report.one_of(&flag, &["nodev", "noexec", "nosuid"]);
        }
        report.unique(&flags, "");
        if volumes.is(mount.at("name").text(), "image") {
            let detail = "bindMountOptions may not be used with image volumes";
            report.invalid(&flags, detail);
        }
    }
}

fn block_devices(report: &mut Report, devices: &Field, volumes: &Volumes) {
    let (mut names, mut paths) = (Seen::default(), Seen::default());
    for (position, device) in devices.items().enumerate() {
        let (name, path) = (device.at("name"), device.at("devicePath"));
        if report.require(&name)
            && names
                .repeat(device.value["name"].text(), position)
                .is_some()
        {
            report.invalid(&name, "must be unique");
        }
        if !volumes.has(name.text()) {
            report.not_found(&name);
        } else if !volumes.is_claim(name.text()) {
            let detail = "can only use volume source type of PersistentVolumeClaim or Ephemeral \
                          for block mode";
            report.invalid(&name, detail);
        }
        report.require(&path);
        if has_backstep(path.text()) {
            report.invalid(&path, "can not contain backsteps ('..')");
        } else if (paths.repeat(device.value["devicePath"].text(), position)).is_some() {
            report.invalid(&path, "must be unique");
        }
    }
}

/// No item of one list may have the name or the path of one in the other. Each list comes with the
/// field that has its paths.
fn apart(report: &mut Report, own: (&Field, &str), other: (&Field, &str), other_name: &str) {
    let ((list, key), (others, other_key)) = (own, other);
    let (mut names, mut paths) = (Seen::default(), Seen::default());
    // The server keeps one path for each name, the last.
    for (position, item) in others.value.items().iter().enumerate().rev() {
        if names.repeat(item["name"].text(), position).is_none() {
            paths.repeat(item[other_key].text(), position);
        }
    }
    for item in list.items() {
        let (name, path) = (item.at("name"), item.at(key));
        if names.has(name.text()) {
            report.invalid(&name, &format!("must not already exist in {other_name}"));
        }
        if paths.has(path.text()) {
            let detail = format!("must not already exist as a path in {other_name}");
            report.invalid(&path, &detail);
        }
    }
}
