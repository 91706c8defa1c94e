//! A container's probes and lifecycle hooks.

use super::Pod;
use crate::kinds::names;
use crate::validation::{Field, Report};

/// Without their `SIG`, and without the real-time ones that have a number.
const LINUX_SIGNALS: &str = "ABRT ALRM BUS CHLD CLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF \
                             PWR QUIT RTMAX RTMIN SEGV STKFLT STOP SYS TERM TRAP TSTP TTIN TTOU URG \
                             USR1 USR2 VTALRM WINCH XCPU XFSZ";

pub(super) fn check(report: &mut Report, pod: &Pod, container: &Field) {
    if let Some(lifecycle) = container.get("lifecycle") {
        for hook in ["postStart", "preStop"]
            .iter()
            .filter_map(|name| lifecycle.get(name))
        {
            handler(report, pod, &hook);
        }
        if let Some(signal) = lifecycle.get("stopSignal") {
            stop_signal(report, pod, &signal);
        }
    }
    for name in ["livenessProbe", "readinessProbe", "startupProbe"] {
        if let Some(field) = container.get(name) {
            probe(report, pod, &field, name == "readinessProbe");
        }
    }
}

fn probe(report: &mut Report, pod: &Pod, probe: &Field, is_readiness: bool) {
    handler(report, pod, probe);
    report.all_non_negative(
        probe,
        &[
            "initialDelaySeconds",
            "timeoutSeconds",
            "periodSeconds",
            "successThreshold",
            "failureThreshold",
        ],
    );
    if let Some(grace) = probe.get("terminationGracePeriodSeconds") {
        if grace.int() <= 0 {
            report.invalid(&grace, "must be greater than 0");
        }
        if is_readiness {
            report.invalid(&grace, "must not be set for readinessProbes");
        }
    }
    let threshold = probe.at("successThreshold");
    if !is_readiness && threshold.int() != 1 {
        report.invalid_int(&threshold, "must be 1");
    }
}

fn handler(report: &mut Report, pod: &Pod, handler: &Field) {
    let Some(name) = report.union(
        handler,
        &["exec", "httpGet", "tcpSocket", "grpc", "sleep"],
        "may not specify more than 1 handler type",
    ) else {
        return report.required(handler, "must specify a handler type");
    };
    let action = handler.at(name);
    match name {
        "exec" => report.require_all(&action, &["command"]),
        "httpGet" => http_get(report, &action),
        "sleep" => {
            let seconds = action.at("seconds").named("");
            let grace = pod.spec.at("terminationGracePeriodSeconds").int();
            if !(0..=grace).contains(&seconds.int()) {
                let detail = format!(
                    "must be non-negative and less than terminationGracePeriodSeconds ({grace})"
                );
                report.invalid_int(&seconds, &detail);
            }
        }
        _ => {
            report.port_number_or_name(&action.at("port"));
            report.optional_one_of(&action.at("mode"), &["Plaintext", "TLS"]);
        }
    }
}

fn http_get(report: &mut Report, action: &Field) {
    let scheme = action.at("scheme");
    report.require(&action.at("path"));
    report.port_number_or_name(&action.at("port"));
    report.one_of(&scheme, &["HTTP", "HTTPS"]);
    let headers = action.at("httpHeaders");
    for header in headers.items() {
        let name = header.at("name").blaming(&headers);
        if !names::is_made_of(name.text(), b"-") {
            let detail = format!(
                "a valid HTTP header must consist of alphanumeric characters or '-' {}",
                names::hint(&["X-Header-Name"], "[-A-Za-z0-9]+")
            );
            report.invalid(&name, &detail);
        }
    }
    let protocol = action.at("protocol");
    report.optional_one_of(&protocol, &["HTTP1", "HTTP2"]);
    if protocol.text() != "HTTP2" {
        return;
    }
    if scheme.text() != "HTTP" {
        report.invalid(&protocol, "is only supported with HTTP (H2C)");
        report.clash(&[&protocol, &scheme]);
    } else if let Some(host) = action.filled("host") {
        report.invalid(&host, "must be empty when `protocol` is \"HTTP2\"");
        report.clash(&[&protocol, &host]);
    }
}

fn stop_signal(report: &mut Report, pod: &Pod, signal: &Field) {
    let os = pod.spec.at("os");
    match os.at("name").text() {
        _ if !os.is_set() => {
            let detail = "may not be set for containers with empty `spec.os.name`";
            report.forbidden(signal, detail);
        }
        "windows" => report.one_of(signal, &["SIGKILL", "SIGTERM"]),
        "linux" => {
            let mut signals: Vec<String> = (LINUX_SIGNALS.split(' '))
                .map(|name| format!("SIG{name}"))
                .collect();
            signals.extend((1..=15).map(|offset| format!("SIGRTMIN+{offset}")));
            signals.extend((1..=14).map(|offset| format!("SIGRTMAX-{offset}")));
            let mut signals: Vec<&str> = signals.iter().map(String::as_str).collect();
            signals.sort();
            report.one_of(signal, &signals);
        }
        _ => {}
    }
}
