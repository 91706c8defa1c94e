//! Ingresses and IngressClasses.

use super::load_balancer;
use crate::kinds::names::{self, NameCheck};
use crate::release::Gate;
use crate::validation::common::{in_memory, labels};
use crate::validation::{Field, Report};

pub(super) fn ingress(report: &mut Report, ingress: &Field, old: &Field) {
    labels::known_finalizers(report, ingress);
    let (spec, old_spec) = (ingress.at("spec"), old.at("spec"));
    let (rules, default) = (spec.at("rules"), spec.at("defaultBackend"));
    let service_name = service_name_form(report, &old_spec);
    if default.is_set() {
        backend(report, &default, service_name);
    } else if rules.is_blank() {
        let detail = "either `defaultBackend` or `rules` must be specified";
        report.invalid_as(&rules.named(""), in_memory::value(report, &rules), detail);
    }
    // The paths under wildcard hosts once went unchecked, and an object from then may keep them.
    let is_wild = |rule: &Field| rule.at("host").text().contains('*');
    let any_wild_paths = (old_spec.at("rules").items().filter(is_wild))
        .any(|rule| report.would_fail(&|trial| paths(trial, &rule, names::dns_1035_label)));
    for rule in rules.items() {
        if let Some(name) = rule.filled("host") {
            load_balancer::not_an_address(report, &name);
            host(report, &name);
        }
        if !(any_wild_paths && is_wild(&rule)) {
            paths(report, &rule, service_name);
        }
    }
    certificates(report, &spec.at("tls"), &old_spec.at("tls"));
    if let Some(class) = spec.get("ingressClassName") {
        report.form(&class, names::dns_subdomain);
    }
    if !old.is_set() {
        class_annotation(report, ingress);
    }
}

pub(super) fn status(report: &mut Report, ingress: &Field, old: &Field) {
    labels::known_finalizers(report, ingress);
    load_balancer::status(report, ingress, old);
}

/// A Service's name may start with a digit if the gate is on, or if one in the old object does.
fn service_name_form(report: &Report, old: &Field) -> NameCheck {
    let is_relaxed = |backend: &Field| {
        let name = backend.value["service"]["name"].text();
        name.starts_with(|first: char| first.is_ascii_digit()) && names::dns_label(name).is_empty()
    };
    let has_relaxed =
        |rule: Field| (rule.at("http.paths").items()).any(|path| is_relaxed(&path.at("backend")));
    if report.is_on(Gate::RelaxedServiceNameValidation)
        || report.release().since(35) && is_relaxed(&old.at("defaultBackend"))
        || old.at("rules").items().any(has_relaxed)
    {
        names::dns_label
    } else {
        names::dns_1035_label
    }
}

fn host(report: &mut Report, host: &Field) {
    if host.text().contains('*') {
        report.form(host, names::wildcard_subdomain);
    } else {
        report.form(host, names::dns_subdomain);
    }
}

fn paths(report: &mut Report, rule: &Field, service_name: NameCheck) {
    let paths = rule.at("http.paths");
    if rule.at("http").is_set() {
        report.require(&paths);
    }
    for one in paths.items() {
        let (path, kind) = (one.at("path"), one.at("pathType"));
        if !kind.is_set() {
            report.required(&kind, "pathType must be specified");
            continue;
        }
        report.one_of(&kind, &["Exact", "ImplementationSpecific", "Prefix"]);
        let is_literal = matches!(kind.text(), "Exact" | "Prefix");
        let is_given = kind.text() == "ImplementationSpecific" && !path.is_blank();
        if (is_literal || is_given) && !path.text().starts_with('/') {
            report.invalid(&path, "must be an absolute path");
        }
        if is_literal {
            report.form(&path, literal_path);
        }
        backend(report, &one.at("backend"), service_name);
    }
}

fn literal_path(path: &str) -> Vec<String> {
    let mut complaints = Vec::new();
    for part in ["//", "/./", "/../", "%2f", "%2F"] {
        if path.contains(part) {
            complaints.push(format!("must not contain '{part}'"));
        }
    }
    for end in ["/..", "/."] {
        if path.ends_with(end) {
            complaints.push(format!("cannot end with '{end}'"));
        }
    }
    complaints
}

fn backend(report: &mut Report, backend: &Field, service_name: NameCheck) {
    let (resource, service) = (backend.at("resource"), backend.at("service"));
    let refuse = |report: &mut Report, detail| report.invalid_as(backend, "".into(), detail);
    match (resource.is_set(), service.is_set()) {
        (false, false) => return refuse(report, "resource or service backend is required"),
        (true, false) => return reference(report, &resource),
        (true, true) => {
            refuse(report, "cannot set both resource and service backends");
            return report.clash(&[&resource, &service]);
        }
        (false, true) => report.required_form(&service.at("name"), service_name),
    }
    match (service.filled("port.name"), service.filled("port.number")) {
        (None, None) => {
            let port = service.at("port").blaming(backend);
            report.required(&port, "port name or number is required");
        }
        (Some(name), None) => report.form(&name, names::port_name),
        (None, Some(number)) => report.port_number(&number),
        (Some(name), Some(number)) => {
            refuse(report, "cannot set both port name & port number");
            report.clash(&[&name, &number]);
        }
    }
}

fn reference(report: &mut Report, reference: &Field) {
    if let Some(group) = reference.get("apiGroup") {
        report.form(&group, names::dns_subdomain);
    }
    report.required_form(&reference.at("kind"), names::path_segment);
    report.required_form(&reference.at("name"), names::path_segment);
}

fn certificates(report: &mut Report, list: &Field, old: &Field) {
    let secret = |report: &mut Report, one: &Field| {
        report.optional_form(&one.at("secretName"), names::dns_subdomain);
    };
    let any_secret = (old.items()).any(|one| report.would_fail(&|trial| secret(trial, &one)));
    for one in list.items() {
        for name in one.at("hosts").items() {
            host(report, &name);
        }
        if !any_secret {
            secret(report, &one);
        }
    }
}

fn class_annotation(report: &mut Report, ingress: &Field) {
    const KEY: &str = "kubernetes.io/ingress.class";
    let annotations = ingress.at("metadata.annotations").named("annotations");
    let (annotation, class) = (
        annotations.key(KEY).named(KEY),
        ingress.at("spec.ingressClassName"),
    );
    if annotation.is_set() && !class.is_set() {
        let text = format!(
            "annotation \"{KEY}\" is deprecated, please use 'spec.ingressClassName' instead"
        );
        report.advise(&annotation, text);
    } else if annotation.is_set() && annotation.value != class.value {
        let detail = "must match `ingressClassName` when both are specified";
        report.invalid(&annotation, detail);
        report.clash(&[&annotation, &class]);
    }
}

pub(super) fn class(report: &mut Report, class: &Field, old: &Field) {
    labels::known_finalizers(report, class);
    let controller = class.at("spec.controller");
    if old.is_set() {
        report.immutable(&controller, &old.at("spec.controller"));
    }
    report.max_bytes(&controller, 250);
    domain_prefixed_path(report, &controller);
    let Some(parameters) = class.get("spec.parameters") else {
        return;
    };
    reference(report, &parameters);
    let (scope, namespace) = (parameters.at("scope"), parameters.at("namespace"));
    match (scope.text(), namespace.is_set()) {
        ("Namespace", true) => report.form(&namespace, names::dns_label),
        ("Namespace", false) => {
            report.required(&namespace, "`parameters.scope` is set to 'Namespace'");
        }
        ("Cluster", true) => {
            report.forbidden(&namespace, "`parameters.scope` is set to 'Cluster'");
            report.clash(&[&scope, &namespace]);
        }
        _ => report.one_of(&scope, &["Cluster", "Namespace"]),
    }
}

fn domain_prefixed_path(report: &mut Report, field: &Field) {
    if !report.require(field) {
        return;
    }
    let (domain, path) = field.text().split_once('/').unwrap_or_default();
    if domain.is_empty() || path.is_empty() {
        let detail = r#"must be a domain-prefixed path (such as "acme.io/foo")"#;
        return report.invalid(field, detail);
    }
    report.form(&field.with(&domain.into()), names::dns_subdomain);
    if !names::is_made_of(path, b"/-._~%!$&'()*+,;=:") {
        let detail =
            r"Invalid path (regex used for validation is '[A-Za-z0-9/\-._~%!$&'()*+,;=:]+')";
        report.invalid_as(field, path.into(), detail);
    }
}
