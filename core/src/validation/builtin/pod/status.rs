//! A write to a Pod's status.

use super::{MAX_ID, annotations, is_sidecar, restarts, status_resources};
use crate::kinds::{Reason, names};
use crate::release::Gate;
use crate::validation::common::{conditions, ip, labels, lists};
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

/// Each list of statuses, and the list of the containers that it is about.
pub(super) const STATUS_LISTS: [(&str, &str); 3] = [
    ("containerStatuses", "containers"),
    ("initContainerStatuses", "initContainers"),
    ("ephemeralContainerStatuses", "ephemeralContainers"),
];

pub(super) fn check(report: &mut Report, new: &Field, old: &Field) {
    let (status, old_status, spec) = (new.at("status"), old.at("status"), &new.value["spec"]);
    let annotations = new.at("metadata.annotations");
    labels::known_finalizers(report, new);
    annotations::unchanged(report, &annotations, old.at("metadata.annotations").value);
    annotations::check(report, &annotations, spec, old.value);
    for condition in status.at("conditions").items() {
        generation(report, &condition);
        report.qualified_name(&condition.at("type").named("Type"));
    }
    let node = status.at("nominatedNodeName");
    if !node.is_blank() && node.value != old_status.at("nominatedNodeName").value {
        report.form(&node, names::dns_subdomain);
        if report.is_on(Gate::ClearingNominatedNodeNameAfterBinding) && !spec["nodeName"].is_null()
        {
            let detail = "may not be set on pods that are already bound to a node";
            report.forbidden(&node, detail);
        }
    }
    generation(report, &status);
    report.immutable(&status.at("qosClass"), &old_status.at("qosClass"));
    for (name, list) in STATUS_LISTS {
        let statuses = status.at(name);
        stay_terminated(report, &statuses, &old_status.value[name], spec, list);
        for container in statuses.items() {
            user(report, &container.at("user.linux"), spec);
            image_volumes(report, &container);
        }
    }
    status_resources::check(report, &status, old_status.value, spec);
    volume_health(
        report,
        &status.at("volumeHealth"),
        &old_status.value["volumeHealth"],
        spec,
    );
    addresses(report, &status, old_status.value, "podIP", "podIPs");
    addresses(report, &status, old_status.value, "hostIP", "hostIPs");
}

fn generation(report: &mut Report, parent: &Field) {
    let generation = parent.at("observedGeneration");
    if generation.int() < 0 {
        report.invalid(&generation, "must be a non-negative integer");
    }
}

/// A container that has ended cannot run again, unless the kubelet would restart it.
fn stay_terminated(report: &mut Report, statuses: &Field, old: &Value, spec: &Value, list: &str) {
    let has_rules = restarts::allows_rules(report, spec)
        && (list == "containers" || report.release().since(35));
    let restarts_all = has_rules && restarts::may_restart_all(spec);
    let (containers, names) = (
        Seen::of(&spec[list], "name"),
        Seen::of(statuses.value, "name"),
    );
    for (position, old) in old.items().iter().enumerate() {
        let (name, ended) = (old["name"].text(), &old["state"]["terminated"]);
        let new = names.position(name).map(|at| statuses.item(at));
        let Some(new) = new.filter(|new| new.get("state.terminated").is_none()) else {
            continue;
        };
        let container = containers.position(name).map(|at| &spec[list].items()[at]);
        let code = &ended["exitCode"];
        let may_run = match container {
            _ if ended.is_null() => true,
            _ if list == "ephemeralContainers" => false,
            _ if restarts_all => true,
            Some(container) if has_rules => restarts::is_restarted(report, spec, container, code),
            None if has_rules => false,
            _ => {
                restarts::policy_restarts(&spec["restartPolicy"], code)
                    || container.is_some_and(is_sidecar)
            }
        };
        if !may_run {
            // The server gives the position in the old list.
            let blamed = statuses.item(position);
            let detail = "may not be transitioned to non-terminated state";
            report.forbidden(&new.blaming(&blamed).at("state"), detail);
        }
    }
}

fn user(report: &mut Report, user: &Field, spec: &Value) {
    if !user.is_set() {
        return;
    }
    if spec["os"]["name"].text() == "windows" {
        return report.forbidden(user, "cannot be set for a windows pod");
    }
    let max_user = if report.release().since(37) {
        u32::MAX.into()
    } else {
        MAX_ID
    };
    report.range(&user.at("uid"), 0, max_user);
    report.range(&user.at("gid"), 0, MAX_ID);
    for group in user.at("supplementalGroups").items() {
        report.range(&group, 0, MAX_ID);
    }
}

fn image_volumes(report: &mut Report, container: &Field) {
    if !report.is_on(Gate::ImageVolumeWithDigest) || !report.release().since(36) {
        return;
    }
    for mount in container.at("volumeMounts").items() {
        if let Some(image) = mount.get("volumeStatus.image") {
            let image = image.named("volumeStatus.imageVolumeStatus");
            let reference = image.at("imageRef");
            if reference.is_blank() {
                report.required(&reference, "imageRef must not be empty");
            }
            report.max_bytes(&reference, 256);
        }
    }
}

fn volume_health(report: &mut Report, volumes: &Field, old: &Value, spec: &Value) {
    if volumes.is_blank() {
        return;
    }
    let (known, is_changed) = (Seen::of(&spec["volumes"], "name"), volumes.value != old);
    lists::unique_by(report, volumes, &["name"]);
    for volume in volumes.items() {
        let (name, health) = (volume.at("name"), volume.at("healthConditions"));
        if report.require(&name) && !known.has(name.text()) {
            report.not_found(&name);
        }
        for condition in health.items() {
            report.optional_form(&condition.at("reason"), conditions::reason);
        }
        if !is_changed || !report.max_items(&health, 16) {
            continue;
        }
        lists::unique_by(report, &health, &["status", "reason"]);
        for condition in health.items() {
            let states = ["DataLoss", "Degraded", "Inaccessible"];
            report.required_one_of(&condition.at("status"), &states);
            report.require(&condition.at("reason"));
            report.max_bytes(&condition.at("reason"), 256);
            report.max_bytes(&condition.at("message"), 1024);
        }
    }
}

/// A list of one address for each family, and the older field that has the first of them.
fn addresses(report: &mut Report, status: &Field, old: &Value, single: &str, plural: &str) {
    let list = status.at(plural);
    if list.is_blank() {
        return;
    }
    let first = list.item(0);
    if first.at("ip").text() != status.at(single).text() && single == "hostIP" {
        report.invalid(&first.at("ip"), "must be equal to `hostIP`");
    }
    if single == "podIP" && status.at(single).is_blank() && report.release().since(37) {
        report.invalid(
            &list,
            "podIP and podIPs must either both be set or both be unset",
        );
    }
    let known = Seen::of(&old[plural], "ip");
    for item in list.items() {
        let address = item.at("ip");
        if !known.has(address.text()) {
            ip::legacy_address(report, &address.named(""));
        }
        ip::warn_of_address(report, &address);
    }
    if list.len() < 2 {
        return;
    }
    let text = |position: usize| list.value.items()[position]["ip"].text();
    let family = |position| ip::parse(text(position)).map(|address| address.is_ipv4());
    let unreadable = (0..list.len()).find(|position| family(*position).is_none());
    if let Some(position) = unreadable {
        let detail = format!(
            "failed to check for dual stack with error:invalid IP[{position}]: {}",
            text(position)
        );
        report.add(Reason::Internal, &list, None, &detail);
    }
    if unreadable.is_some() || list.len() > 2 || family(0) == family(1) {
        report.invalid(&list, "may specify no more than one IP for each IP family");
    }
}
