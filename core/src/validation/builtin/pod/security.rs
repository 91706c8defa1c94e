//! Security contexts, of the pod and of its containers.

use super::{MAX_ID, Pod, each_container, has_own_users, os};
use crate::kinds::names;
use crate::release::Gate;
use crate::validation::builtin::volume_source::descending_path;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

const PROFILE_TYPES: &[&str] = &["Localhost", "RuntimeDefault", "Unconfined"];

pub(super) fn of_pod(report: &mut Report, pod: &Pod) {
    let (spec, context) = (pod.spec, pod.spec.at("securityContext"));
    let shared = spec.at("shareProcessNamespace");
    if shared.is_true() && spec.at("hostPID").is_true() {
        let former = context.at("shareProcessNamespace");
        let blamed = if report.release().since(37) {
            shared
        } else {
            shared.blaming(&former)
        };
        let detail = "ShareProcessNamespace and HostPID cannot both be enabled";
        report.invalid(&blamed, detail);
        report.clash_among(spec, &["shareProcessNamespace", "hostPID"]);
    }
    if context.is_blank() {
        return;
    }
    report.range(&context.at("fsGroup"), 0, MAX_ID);
    for group in context.at("supplementalGroups").items() {
        report.range(&group, 0, MAX_ID);
    }
    common(report, &context);
    sysctls(report, pod, &context.at("sysctls"));
    report.optional_one_of(
        &context.at("fsGroupChangePolicy"),
        &["Always", "OnRootMismatch"],
    );
    report.optional_one_of(
        &context.at("supplementalGroupsPolicy"),
        &["Merge", "Strict"],
    );
    if let Some(policy) = context.get("seLinuxChangePolicy") {
        let had_policy = !pod.old["securityContext"]["seLinuxChangePolicy"].is_null();
        if report.is_on(Gate::SELinuxMount) || had_policy {
            report.one_of(&policy, &["MountOption", "Recursive"]);
        } else {
            report.one_of(&policy, &["Recursive"]);
        }
    }
}

/// Privileged containers pass, as they do on a server with `--allow-privileged`.
pub(super) fn of_container(report: &mut Report, pod: &Pod, container: &Field) {
    let Some(context) = container.filled("securityContext") else {
        return;
    };
    common(report, &context);
    let mount = context.at("procMount");
    report.optional_one_of(&mount, &["Default", "Unmasked"]);
    if mount.text() == "Unmasked" && !pod.has_own_users() {
        report.invalid(&mount, "`hostUsers` must be false to use `Unmasked`");
    }
    let escalation = context.at("allowPrivilegeEscalation");
    if !escalation.is_set() || escalation.is_true() {
        return;
    }
    if context.at("privileged").is_true() {
        let detail = "cannot set `allowPrivilegeEscalation` to false and `privileged` to true";
        report.invalid(&context, detail);
        report.clash_among(&context, &["allowPrivilegeEscalation", "privileged"]);
    }
    let is_waived = || report.release().since(37) && pod.any_old_container(&is_confined_admin);
    if is_confined_admin(container.value) && !is_waived() {
        let detail =
            "cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN";
        report.invalid(&context, detail);
        report.clash_among(&context, &["allowPrivilegeEscalation", "capabilities.add"]);
    }
}

fn is_confined_admin(container: &Value) -> bool {
    let context = &container["securityContext"];
    let added = context["capabilities"]["add"].items();
    !context["allowPrivilegeEscalation"].is_true()
        && added.iter().any(|name| name.text() == "CAP_SYS_ADMIN")
}

fn common(report: &mut Report, context: &Field) {
    report.range(&context.at("runAsUser"), 0, MAX_ID);
    report.range(&context.at("runAsGroup"), 0, MAX_ID);
    if let Some(profile) = context.get("seccompProfile") {
        seccomp(report, &profile);
    }
    if let Some(options) = context.get("windowsOptions") {
        os::windows_options(report, &options);
    }
    if let Some(profile) = context.get("appArmorProfile") {
        app_armor(report, &profile);
    }
}

fn seccomp(report: &mut Report, profile: &Field) {
    let (ty, file) = (profile.at("type"), profile.at("localhostProfile"));
    if ty.is_blank() {
        report.required(&ty, "type is required when seccompProfile is set");
    } else {
        report.one_of(&ty, PROFILE_TYPES);
    }
    match (ty.text() == "Localhost", file.is_set()) {
        (true, true) => descending_path(report, &file),
        (true, false) => report.required(&file, "must be set when seccomp type is Localhost"),
        (false, true) => {
            let detail = "can only be set when seccomp type is Localhost";
            report.invalid_as(&file, profile.value.clone(), detail);
            report.clash_among(profile, &["type", "localhostProfile"]);
        }
        (false, false) => {}
    }
}

fn app_armor(report: &mut Report, profile: &Field) {
    let (ty, name) = (profile.at("type"), profile.at("localhostProfile"));
    match ty.text() {
        "Localhost" => {
            if name.is_blank() {
                report.required(&name, "must be set when AppArmor type is Localhost");
            } else if name.text().trim() != name.text() {
                report.invalid(&name, "must not be padded with whitespace");
            }
            report.max_bytes(&name, 4095);
        }
        "RuntimeDefault" | "Unconfined" if name.is_set() => {
            report.invalid(&name, "can only be set when AppArmor type is Localhost");
            report.clash(&[&ty, &name]);
        }
        "" => report.required(&ty, "type is required when appArmorProfile is set"),
        _ => report.one_of(&ty, PROFILE_TYPES),
    }
}

fn sysctls(report: &mut Report, pod: &Pod, sysctls: &Field) {
    const PART: &str = "[a-z0-9]([-_a-z0-9]*[a-z0-9])?";
    let is_part = |part: &str| {
        names::is_made_of(part, b"-_")
            && part.trim_matches(['-', '_']) == part
            && !part.bytes().any(|byte| byte.is_ascii_uppercase())
    };
    let old = pod.old["securityContext"]["sysctls"].items();
    let is_waived = (old.iter()).any(|one| shared_by(pod.old, one["name"].text()).is_some());
    let mut seen = Seen::default();
    for (position, sysctl) in sysctls.items().enumerate() {
        let (name, text) = (sysctl.at("name"), sysctl.value["name"].text());
        if !report.require(&name) {
            continue;
        }
        if text.len() > 253 || !text.split(['.', '/']).all(is_part) {
            let detail =
                format!("must have at most 253 characters and match regex ^({PART}[\\./])*{PART}$");
            report.invalid(&name, &detail);
        } else if let Some(first) = seen.repeat(text, position) {
            report.repeated(sysctls, "name", position, first);
        }
        if let Some(flag) = shared_by(pod.spec.value, text).filter(|_| !is_waived) {
            report.invalid(
                &name,
                &format!("may not be specified when '{flag}' is true"),
            );
        }
    }
}

/// The field by which the pod shares a kernel parameter's namespace with its host, if it does.
fn shared_by(spec: &Value, sysctl: &str) -> Option<&'static str> {
    // The first separator is the one in use, and the other is then part of a name.
    let separator = sysctl.chars().find(|one| matches!(one, '.' | '/'))?;
    let (area, rest) = sysctl.split('*').next()?.split_once(separator)?;
    let flag = match (area, rest) {
        ("net", _) => "hostNetwork",
        ("fs", _) if rest.strip_prefix("mqueue")?.starts_with(separator) => "hostIPC",
        ("kernel", "sem" | "shm" | "shmall" | "shmmax" | "shmmni" | "shm_rmid_forced") => "hostIPC",
        ("kernel", "msg" | "msgmax" | "msgmnb" | "msgmni") => "hostIPC",
        _ => return None,
    };
    spec[flag].is_true().then_some(flag)
}

/// What a pod with `hostUsers: false` cannot share with its host.
pub(super) fn user_namespace(report: &mut Report, pod: &Pod) {
    const DETAIL: &str = "when `hostUsers` is false";
    if !pod.has_own_users() {
        return;
    }
    let had_own = has_own_users(pod.old);
    let may_share_network = report.is_on(Gate::UserNamespacesHostNetworkSupport)
        || report.release().since(35) && had_own && pod.old["hostNetwork"].is_true();
    let flags = [
        ("hostNetwork", "hostNetwork"),
        ("hostPID", "HostPID"),
        ("hostIPC", "HostIPC"),
    ];
    for (name, shown) in flags {
        let flag = pod.spec.at(name);
        if flag.is_true() && !(name == "hostNetwork" && may_share_network) {
            report.forbidden(&flag.named(shown), DETAIL);
            report.clash_among(pod.spec, &["hostUsers", name]);
        }
    }
    if !had_own || !pod.any_old_container(&|old| !old["volumeDevices"].is_null()) {
        each_container(pod.spec, &mut |container| {
            report.forbid_all(container, &["volumeDevices"], DETAIL);
        });
    }
}
