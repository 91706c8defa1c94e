//! DeviceClasses.

use super::volume_source::csi_driver_name;
use crate::cel::{Environment, syntax_errors};
use crate::validation::common::{declarative, labels, resources};
use crate::validation::{Field, Report};

const MAX_ITEMS: usize = 32;
const MAX_BYTES: usize = 10 << 10;

pub(super) fn class(report: &mut Report, class: &Field, old: &Field) {
    if report.release().since(35) {
        super::name_by_tag(report);
    }
    labels::known_finalizers(report, class);
    let (spec, old) = (class.at("spec"), old.at("spec"));
    let (selectors, configs) = (spec.at("selectors"), spec.at("config"));
    // 1.34 goes on to the items of a list that is too long.
    if report.max_items(&selectors, MAX_ITEMS) || !report.release().since(35) {
        for one in selectors.items() {
            selector(report, &one);
        }
    }
    if report.max_items(&configs, MAX_ITEMS) || !report.release().since(35) {
        let is_stored = configs.value == old.at("config").value;
        for one in configs.items() {
            config(report, &one.at("opaque"), is_stored);
        }
    }
    if let Some(name) = spec.get("extendedResourceName") {
        extended_resource(report, &name);
    }
}

fn selector(report: &mut Report, selector: &Field) {
    let (expression, release) = (selector.at("cel.expression"), report.release());
    let is_new = report.candidate.old.is_none();
    if !selector.at("cel").is_set() {
        report.required(&selector.at("cel"), "");
    } else if expression.text().len() > MAX_BYTES {
        report.too_long(&expression, MAX_BYTES);
    } else if let Some(errors) = syntax_errors(expression.text(), Environment { release, is_new }) {
        report.invalid(&expression, &format!("compilation failed: {errors}"));
    } else {
        let question = "the types and the cost of the CEL expression";
        report.not_checked(&expression, question);
    }
}

fn config(report: &mut Report, opaque: &Field, is_stored: bool) {
    if !opaque.is_set() {
        return report.required(opaque, "");
    }
    driver(report, &opaque.at("driver"));
    let parameters = opaque.at("parameters");
    if !parameters.is_set() {
        report.required(&parameters, "");
    } else if !is_stored && parameters.value.to_string().len() > MAX_BYTES {
        report.too_long(&parameters, MAX_BYTES);
    } else if parameters.value.as_map().is_none() {
        let shown = "<value omitted>".into();
        report.invalid_as(&parameters, shown, "must be a valid JSON object");
    }
}

fn driver(report: &mut Report, name: &Field) {
    let count = report.count();
    csi_driver_name(report, name);
    if !declarative::is_enforced(report) {
        return;
    }
    // The tags on this field have their own words for the same faults.
    for error in &mut report.verdict.errors[count..] {
        for (handwritten, tagged) in [
            ("a lowercase RFC", "an RFC"),
            ("lower case ", ""),
            ("'example.com'", "'Example.com'"),
            ("253 characters", "253 bytes"),
            ("63 bytes", "63 characters"),
        ] {
            error.detail = error.detail.replace(handwritten, tagged);
        }
    }
}

fn extended_resource(report: &mut Report, name: &Field) {
    let text = name.text();
    if resources::is_extended(text) {
        return;
    }
    if !declarative::is_enforced(report) {
        return report.invalid(name, "must be a valid extended resource name");
    }
    if !text.contains('/') {
        let detail = "a name must be a domain-prefixed path, such as 'example.com/my-prop'";
        report.invalid(name, detail);
    } else if resources::is_native(text) {
        report.invalid(name, r#"must not have "kubernetes.io/" domain"#);
    }
    if text.starts_with("requests.") {
        report.invalid(name, r#"must not have "requests." prefix"#);
    }
    let in_quota =
        crate::kinds::names::qualified_name(&format!("requests.{text}"), report.release());
    report.complain(name, in_quota);
}
