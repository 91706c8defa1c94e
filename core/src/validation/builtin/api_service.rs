//! APIServices.

use crate::kinds::{decode_base64, names};
use crate::validation::{Field, Report};
use crate::value::Quoted;

pub(super) fn api_service(report: &mut Report, object: &Field, _: &Field) {
    let spec = object.at("spec");
    let (group, version) = (spec.at("group"), spec.at("version"));
    let wanted = format!("{}.{}", version.text(), group.text());
    super::whole_generate_name(report, object);
    for key in ["metadata.generateName", "metadata.name"] {
        if let Some(name) = object.filled(key)
            && name.text() != wanted
            && names::path_segment(name.text()).is_empty()
        {
            let detail = format!(
                r#"must be `spec.version+"."+spec.group`: {}"#,
                Quoted(&wanted)
            );
            report.invalid(&name, &detail);
        }
    }
    if group.is_blank() && version.text() != "v1" {
        let detail = "only v1 may have an empty group and it better be legacy kube";
        report.required(&group, detail);
    }
    report.optional_form(&group, names::dns_subdomain);
    report.form(&version, names::dns_1035_label);
    for (name, max) in [("groupPriorityMinimum", 20_000), ("versionPriority", 1000)] {
        let priority = spec.at(name);
        if !(1..=max).contains(&priority.int()) {
            report.invalid_int(&priority, &format!("must be positive and less than {max}"));
        }
    }
    connection(report, &spec);
}

fn connection(report: &mut Report, spec: &Field) {
    let (bundle, is_insecure) = (spec.at("caBundle"), spec.at("insecureSkipTLSVerify"));
    let Some(service) = spec.get("service") else {
        if !bundle.is_blank() {
            let size = decode_base64(bundle.text()).unwrap_or_default().len();
            let detail = "local APIServices may not have a caBundle";
            report.invalid_as(&bundle, format!("{size} bytes").into(), detail);
        }
        if is_insecure.is_true() {
            let detail = "local APIServices may not have insecureSkipTLSVerify";
            report.invalid(&is_insecure, detail);
        }
        return;
    };
    report.require_all(&service, &["namespace", "name"]);
    let port = service.at("port");
    if !(1..=65535).contains(&port.int()) {
        let detail = "port is not valid: must be between 1 and 65535, inclusive";
        report.invalid_int(&port, detail);
    }
    if is_insecure.is_true() && !bundle.is_blank() {
        report.invalid(&is_insecure, "may not be true if caBundle is present");
        report.clash(&[&is_insecure, &bundle]);
    }
}

pub(super) fn status(report: &mut Report, object: &Field, _: &Field) {
    for condition in object.at("status.conditions").items() {
        report.one_of(&condition.at("status"), &["True", "False", "Unknown"]);
    }
}
