//! What a pod's operating system rules out, and the options of Windows.

use super::each_container;
use crate::kinds::names;
use crate::validation::common::in_memory;
use crate::validation::{Field, Report};

const LINUX_ONLY_IN_POD: &[&str] = &[
    "appArmorProfile",
    "seLinuxOptions",
    "seccompProfile",
    "fsGroup",
    "fsGroupChangePolicy",
    "sysctls",
    "runAsUser",
    "runAsGroup",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "seLinuxChangePolicy",
];

const LINUX_ONLY_IN_CONTAINER: &[&str] = &[
    "appArmorProfile",
    "seLinuxOptions",
    "seccompProfile",
    "capabilities",
    "readOnlyRootFilesystem",
    "privileged",
    "allowPrivilegeEscalation",
    "procMount",
    "runAsUser",
    "runAsGroup",
];

pub(super) fn check(report: &mut Report, spec: &Field) {
    let Some(os) = spec.get("os") else {
        return;
    };
    let name = os.at("name");
    let (in_pod, in_container, detail): (&[&str], &[&str], _) = match name.text() {
        "" => return report.required(&name, ""),
        "linux" => (
            &["windowsOptions"],
            &["windowsOptions"],
            "windows options cannot be set for a linux pod",
        ),
        "windows" => {
            let detail = "cannot be set for a windows pod";
            report.forbid_all(
                spec,
                &["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"],
                detail,
            );
            let groups = spec.at("securityContext.supplementalGroups");
            if !groups.is_set() && in_memory::is_given(report, &groups) {
                report.forbidden(&groups, detail);
            }
            (LINUX_ONLY_IN_POD, LINUX_ONLY_IN_CONTAINER, detail)
        }
        _ => return report.unsupported(&name.named(""), &["linux", "windows"]),
    };
    report.forbid_all(&spec.at("securityContext"), in_pod, detail);
    each_container(spec, &mut |container| {
        report.forbid_all(&container.at("securityContext"), in_container, detail);
    });
}

/// Either all containers run as processes of the host, on its network, or none does.
pub(super) fn host_process(report: &mut Report, spec: &Field) {
    const FLAG: &str = "securityContext.windowsOptions.hostProcess";
    let whole = spec.at(FLAG);
    let (mut any, mut all) = (false, true);
    each_container(spec, &mut |container| {
        let own = container.at(FLAG);
        if own.is_set() && whole.is_set() && own.value != whole.value {
            let detail = format!(
                "pod hostProcess value must be identical if both are specified, was {}",
                whole.value
            );
            report.invalid(&own, &detail);
            report.clash(&[&whole, &own]);
        }
        let is_on_host = if own.is_set() {
            own.is_true()
        } else {
            whole.is_true()
        };
        (any, all) = (any || is_on_host, all && is_on_host);
    });
    if any && !all {
        let detail = "If pod contains any hostProcess containers then all containers must be \
                      HostProcess containers";
        report.invalid_as(spec, "".into(), detail);
    }
    if any && !spec.at("hostNetwork").is_true() {
        let detail = "hostNetwork must be true if pod contains any hostProcess containers";
        report.invalid_as(&spec.at("hostNetwork"), false.into(), detail);
    }
}

pub(super) fn windows_options(report: &mut Report, options: &Field) {
    if let Some(name) = options.get("gmsaCredentialSpecName") {
        report.form(&name, names::dns_subdomain);
    }
    if let Some(spec) = options.get("gmsaCredentialSpec") {
        if spec.is_blank() {
            report.invalid(&spec, "gmsaCredentialSpec cannot be an empty string");
        } else if spec.text().len() > 64 * 1024 {
            report.invalid(&spec, "gmsaCredentialSpec size must be under 64 KiB");
        }
    }
    if let Some(name) = options.get("runAsUserName") {
        for complaint in account_name(name.text()) {
            report.invalid(&name, &format!("runAsUserName{complaint}"));
        }
    }
}

/// The ends of the complaints about a `user` or `domain\user`.
fn account_name(text: &str) -> Vec<&'static str> {
    let (domain, user) = match text.split_once('\\') {
        _ if text.is_empty() => return vec![" cannot be an empty string"],
        _ if text.bytes().any(|byte| byte.is_ascii_control()) => {
            return vec![" cannot contain control characters"];
        }
        Some((_, user)) if user.contains('\\') => {
            return vec![" cannot contain more than one backslash"];
        }
        Some((domain, user)) => (Some(domain), user),
        None => (None, text),
    };
    let faults = [
        (
            domain.is_some_and(|domain| domain.len() >= 256),
            "'s Domain length must be under 256 characters",
        ),
        (
            domain.is_some_and(|domain| !is_domain(domain)),
            "'s Domain doesn't match the NetBios nor the DNS format",
        ),
        (user.is_empty(), "'s User cannot be empty"),
        (
            user.len() > 104,
            "'s User length must not be longer than 104 characters",
        ),
        (
            !user.is_empty() && user.trim_matches(['.', ' ']).is_empty(),
            "'s User cannot contain only periods or spaces",
        ),
        (
            user.contains(|one| r#""/\:;|=,+*?<>@[]"#.contains(one)),
            r#"'s User cannot contain the following characters: "/\:;|=,+*?<>@[]"#,
        ),
    ];
    let found = faults.into_iter().filter(|(is_so, _)| *is_so);
    found.map(|(_, complaint)| complaint).collect()
}

fn is_domain(text: &str) -> bool {
    let is_net_bios = (1..=15).contains(&text.chars().count())
        && !text.starts_with('.')
        && !text.contains(|one| r#"/:*?"<>|"#.contains(one));
    let is_label = |label: &str| names::dns_label(&label.to_ascii_lowercase()).is_empty();
    is_net_bios || text.split('.').all(is_label)
}
