//! How a CRD converts between its versions.

use super::leniency::is_established;
use crate::kinds::{ca_bundle_fault, names};
use crate::validation::common::client_config::client_config;
use crate::validation::{Field, Report, Seen};
use crate::value::Value;

pub(super) fn validate(report: &mut Report, spec: &Field, old: &Value) {
    let conversion = spec.at("conversion");
    let strategy = conversion.at("strategy");
    if strategy.text() != "None" && spec.at("preserveUnknownFields").is_true() {
        let detail = "must be None if spec.preserveUnknownFields is true";
        report.invalid(&strategy, detail);
    }
    if strategy.is_blank() && report.candidate.sent["spec"]["conversion"].is_null() {
        // The write gave up the conversion, and what another manager holds of it is the fault.
        report.required(&conversion.blaming(&strategy), "");
    } else {
        report.required_one_of(&strategy, &["None", "Webhook"]);
    }
    // The server's internal form has no `webhook` between.
    let webhook = conversion.at("webhook").named("");
    let client = webhook.at("clientConfig").named("webhookClientConfig");
    let versions = webhook.at("conversionReviewVersions");
    if strategy.text() != "Webhook" {
        for (field, is_given) in [(&client, client.is_set()), (&versions, versions.len() > 0)] {
            if is_given {
                let detail = "should not be set when strategy is not set to Webhook";
                report.forbidden(field, detail);
                report.clash(&[&strategy, &webhook]);
            }
        }
        return;
    }
    let before = &old["spec"]["conversion"]["webhook"];
    if client.is_set() {
        client_config(report, &client);
        // Until a CRD is established, an injector may be yet to replace a placeholder.
        let bundle = client.at("caBundle");
        let old_bundle = before["clientConfig"]["caBundle"].text();
        if is_established(old) && ca_bundle_fault(old_bundle).is_none() {
            if let Some(fault) = ca_bundle_fault(bundle.text()) {
                let detail = format!("unable to load root certificates: {fault}");
                report.invalid(&bundle, &detail);
            } else if !bundle.is_blank() && bundle.text() != old_bundle {
                report.not_checked(&bundle, "whether each certificate is sound inside");
            }
        }
    } else {
        report.required(&client, "required when strategy is set to Webhook");
    }
    validate_review_versions(report, &versions, &before["conversionReviewVersions"]);
}

fn validate_review_versions(report: &mut Report, versions: &Field, old: &Value) {
    if !report.require(versions) {
        return;
    }
    let mut seen = Seen::default();
    for (position, version) in versions.items().enumerate() {
        match seen.repeat(version.text(), position) {
            Some(_) => report.invalid(&version, "duplicate version"),
            None => report.form(&version, names::dns_1035_label),
        }
    }
    let are_all_unknown = |list: &Value| {
        let is_known = |version: &Value| matches!(version.text(), "v1" | "v1beta1");
        !list.items().is_empty() && !list.items().iter().any(is_known)
    };
    if are_all_unknown(versions.value) && !are_all_unknown(old) {
        report.invalid(versions, "must include at least one of v1, v1beta1");
    }
}
