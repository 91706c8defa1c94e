//! A pod's volumes, and the sources that only they can have.

use super::{Pod, containers, projected};
use crate::kinds::names;
use crate::validation::builtin::{claim, volume_source as source};
use crate::validation::common::{in_memory, labels, resources};
use crate::validation::{Field, Report, Seen};
use crate::value::{Quoted, Value};

type Source = fn(&mut Report, &Field);

/// For a source whose rules need more than itself.
const APART: Source = |_, _| ();

/// Of two sources, the server checks the one that comes first here, and forbids the other.
const SOURCES: [(&str, Source); 30] = [
    ("emptyDir", empty_dir),
    ("hostPath", source::host_path),
    ("gitRepo", git_repo),
    ("gcePersistentDisk", source::gce_persistent_disk),
    ("awsElasticBlockStore", source::aws_elastic_block_store),
    ("secret", projected::secret_volume),
    ("nfs", source::nfs),
    ("iscsi", source::iscsi),
    ("glusterfs", source::glusterfs),
    ("flocker", source::flocker),
    ("persistentVolumeClaim", claim_reference),
    ("rbd", source::rbd),
    ("cinder", source::cinder),
    ("cephfs", source::cephfs),
    ("quobyte", source::quobyte),
    ("downwardAPI", projected::downward_volume),
    ("fc", source::fibre_channel),
    ("flexVolume", source::flex_volume),
    ("configMap", projected::config_map_volume),
    ("azureFile", source::azure_file),
    ("vsphereVolume", source::vsphere_volume),
    ("photonPersistentDisk", source::photon_persistent_disk),
    ("portworxVolume", source::portworx_volume),
    ("azureDisk", source::azure_disk),
    ("storageos", source::storageos),
    ("projected", APART),
    ("scaleIO", source::scale_io),
    ("csi", csi),
    ("ephemeral", ephemeral),
    ("image", APART),
];

/// The volumes that passed. The server does not find a faulty one for a mount.
pub(super) struct Volumes<'a> {
    list: &'a [Value],
    names: Seen<'a>,
}

/// The position of a volume that comes from a StatefulSet's claim template.
const CLAIMED: usize = usize::MAX;

impl Volumes<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.names.has(name)
    }

    pub fn is(&self, name: &str, source: &str) -> bool {
        let volume = self.names.position(name).and_then(|at| self.list.get(at));
        volume.is_some_and(|volume| !volume[source].is_null())
    }

    pub fn is_claim(&self, name: &str) -> bool {
        self.names.position(name) == Some(CLAIMED)
            || self.is(name, "persistentVolumeClaim")
            || self.is(name, "ephemeral")
    }
}

pub(super) fn check<'a>(report: &mut Report, pod: &Pod<'a>) -> Volumes<'a> {
    let list = pod.spec.at("volumes");
    let (mut names, mut claimed) = (Seen::default(), Seen::default());
    // Claim templates come first and replace volumes of their names, which shifts the positions in
    // the server's messages.
    let mut shown = 0;
    for template in pod.claims.iter().flat_map(|claims| claims.items()) {
        let text = template.value["metadata"]["name"].text();
        if claimed.repeat(text, CLAIMED).is_some() {
            continue;
        }
        let (before, place) = (report.count(), list.item(shown));
        let (name, blamed) = (template.at("metadata.name"), place.at("name"));
        report.require(&name.blaming(&place.at("persistentVolumeClaim.claimName")));
        report.required_form(&name.blaming(&blamed), names::dns_label);
        if report.count() == before {
            names.repeat(text, CLAIMED);
        }
        shown += 1;
    }
    for (position, value) in pod.spec.value["volumes"].items().iter().enumerate() {
        let text = value["name"].text();
        if claimed.has(text) {
            continue;
        }
        let (before, place) = (report.count(), list.item(shown));
        let volume = list.item(position).blaming(&place);
        sources(report, pod, &volume);
        report.required_form(&volume.at("name"), names::dns_label);
        if let Some(first) = names.position(text) {
            report.duplicate(&volume.at("name"), &list.item(first).at("name"));
        } else if report.count() == before {
            names.repeat(text, position);
        }
        shown += 1;
    }
    own_claims(report, pod, &list);
    Volumes {
        list: pod.spec.value["volumes"].items(),
        names,
    }
}

fn sources(report: &mut Report, pod: &Pod, volume: &Field) {
    let mut first = None;
    for (name, check) in SOURCES {
        let Some(source) = volume.get(name) else {
            continue;
        };
        if let Some(first) = first {
            let misspelt = match name {
                "downwardAPI" => "downwarAPI",
                "cephfs" => "cephFS",
                _ => name,
            };
            let detail = "may not specify more than 1 volume type";
            report.forbidden(&source.named(misspelt), detail);
            report.clash_among(volume, &[first, name]);
            continue;
        }
        first = Some(name);
        check(report, &source);
        match name {
            "projected" => projected::volume(report, pod, &source),
            "image" => image(report, pod, &source),
            "ephemeral" => claim_name(report, pod, &volume.at("name")),
            _ => {}
        }
    }
    let name = volume.at("name");
    if first.is_none() {
        report.required(volume, "must specify a volume type");
    } else if !source::iscsi_name_fits(&volume.at("iscsi"), name.text()) {
        let detail = "Total length of <volume name>:<iscsi.targetPortal> must be under 64 \
                      characters if iscsi.initiatorName is specified.";
        report.invalid(&name, detail);
    }
}

fn empty_dir(report: &mut Report, source: &Field) {
    let (limit, mode) = (source.at("sizeLimit"), source.at("mode"));
    if resources::sign(&limit).is_lt() {
        report.forbidden(&limit, "SizeLimit field must be a valid resource quantity");
    }
    if !(0..=0o1777).contains(&mode.int()) {
        let detail = "must be a number between 0 and 01777 (octal), both inclusive";
        report.invalid(&mode, detail);
    }
}

fn git_repo(report: &mut Report, source: &Field) {
    report.require(&source.at("repository"));
    source::descending_path(report, &source.at("directory"));
}

fn claim_reference(report: &mut Report, source: &Field) {
    report.require(&source.at("claimName"));
}

fn csi(report: &mut Report, source: &Field) {
    source::csi_driver_name(report, &source.at("driver"));
    if let Some(secret) = source.get("nodePublishSecretRef")
        && report.require(&secret.at("name"))
    {
        report.form(&secret.named("").at("name"), names::dns_subdomain);
    }
}

fn image(report: &mut Report, pod: &Pod, source: &Field) {
    let is_unnamed = |volume: &Value| {
        !volume["image"].is_null() && volume["image"]["reference"].text().is_empty()
    };
    let needs_reference = if report.release().since(37) {
        !pod.old["volumes"].items().iter().any(is_unnamed)
    } else {
        !pod.is_template()
    };
    if needs_reference {
        report.require(&source.at("reference"));
    }
    containers::pull_policy(report, &source.at("pullPolicy"));
}

fn ephemeral(report: &mut Report, source: &Field) {
    let template = source.at("volumeClaimTemplate");
    if !template.is_set() {
        return report.required(&template, "");
    }
    let metadata = template.at("metadata");
    labels::annotations(report, &metadata.at("annotations"));
    labels::labels(report, &metadata.at("labels"));
    for (name, field) in metadata.entries() {
        if field.is_set() && !matches!(name, "annotations" | "labels") {
            // The server lowers only the first letter of Go's name for the field.
            let shown = if name == "uid" { "uID" } else { name };
            report.forbidden(&metadata.at(name).named(shown), "cannot be set");
        }
    }
    for list in ["finalizers", "managedFields", "ownerReferences"].map(|name| metadata.at(name)) {
        if !list.is_set() && in_memory::is_given(report, &list) {
            report.forbidden(&list, "cannot be set");
        }
    }
    claim::spec(report, &template.at("spec"), &Field::UNSET);
}

/// The claim of an ephemeral volume is named after the pod and the volume.
fn claim_name(report: &mut Report, pod: &Pod, volume: &Field) {
    let owner = pod.metadata["name"].text();
    if owner.is_empty() || volume.is_blank() {
        return;
    }
    let claim = format!("{owner}-{}", volume.text());
    for complaint in names::dns_subdomain(&claim) {
        report.invalid(volume, &format!("PVC name {}: {complaint}", Quoted(&claim)));
    }
}

/// No other volume may use such a claim.
fn own_claims(report: &mut Report, pod: &Pod, volumes: &Field) {
    let (owner, mut ephemeral) = (pod.metadata["name"].text(), Seen::default());
    if owner.is_empty() {
        return;
    }
    for volume in volumes.value.items() {
        if !volume["ephemeral"].is_null() {
            ephemeral.repeat(volume["name"].text(), 0);
        }
    }
    for volume in volumes.items() {
        let claim = volume.at("persistentVolumeClaim.claimName");
        let rest = claim.text().strip_prefix(owner);
        if (rest.and_then(|rest| rest.strip_prefix('-'))).is_some_and(|name| ephemeral.has(name)) {
            let detail = "must not reference a PVC that gets created for an ephemeral volume";
            report.invalid(&claim, detail);
        }
    }
}
