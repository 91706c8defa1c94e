//! What a Job's spec and a CronJob's template of one have in common.

use super::{is_indexed, policies, scheduling};
use crate::kinds::names;
use crate::validation::builtin::pod;
use crate::validation::{Field, Report};

/// Above this many completions, the status could not list every index that failed.
const MANY: i64 = 100_000;
const FEW: i64 = 10_000;

pub(super) fn check(report: &mut Report, spec: &Field, old: &Field) {
    report.all_non_negative(
        spec,
        &[
            "parallelism",
            "completions",
            "activeDeadlineSeconds",
            "backoffLimit",
            "ttlSecondsAfterFinished",
            "backoffLimitPerIndex",
            "maxFailedIndexes",
        ],
    );
    let (per_index, failures) = (spec.at("backoffLimitPerIndex"), spec.at("maxFailedIndexes"));
    if failures.is_set() && !per_index.is_set() {
        report.required(&per_index, "when maxFailedIndexes is specified");
    }
    if let Some(controller) = spec.get("managedBy") {
        domain_and_path(report, &controller);
        report.max_bytes(&controller, 63);
    }
    let mode = spec.at("completionMode");
    report.optional_one_of(&mode, &["NonIndexed", "Indexed"]);
    if is_indexed(spec.value) {
        indexed(report, spec);
    } else if !mode.is_set() || mode.text() == "NonIndexed" {
        for field in [per_index, failures].iter().filter(|field| field.is_set()) {
            report.invalid(field, "requires indexed completion mode");
        }
    }
    policies::check(report, spec);
    scheduling::check(report, spec, old);
    pod::template(report, &spec.at("template"), &old.value["template"]);
    restart_policy(report, spec);
}

fn domain_and_path(report: &mut Report, field: &Field) {
    if !report.require(field) {
        return;
    }
    let (domain, path) = field.text().split_once('/').unwrap_or_default();
    if domain.is_empty() || path.is_empty() {
        let detail = "must be a domain-prefixed path (such as \"acme.io/foo\")";
        return report.invalid(field, detail);
    }
    report.form(&field.with(&domain.into()), names::dns_subdomain);
    if !names::is_made_of(path, b"/-._~%!$&'()*+,;=:") {
        let detail =
            r"Invalid path (regex used for validation is '[A-Za-z0-9/\-._~%!$&'()*+,;=:]+')";
        report.invalid_as(field, path.into(), detail);
    }
}

fn indexed(report: &mut Report, spec: &Field) {
    let (completions, parallelism) = (spec.at("completions"), spec.at("parallelism"));
    let failures = spec.at("maxFailedIndexes");
    if !completions.is_set() {
        report.required(&completions, "when completion mode is Indexed");
    } else if failures.is_set() && failures.int() > completions.int() {
        report.invalid(&failures, "must be less than or equal to completions");
    }
    at_most(
        report,
        &parallelism,
        MANY,
        " when completion mode is Indexed",
    );
    at_most(report, &failures, MANY, "");
    if completions.int() > MANY && spec.get("backoffLimitPerIndex").is_some() {
        if !failures.is_set() {
            report.required(
                &failures,
                "must be specified when completions is above 100000",
            );
        }
        let when = " when completions are above 100000 and used with backoff limit per index";
        at_most(report, &parallelism, FEW, when);
        at_most(report, &failures, FEW, when);
    }
}

pub(super) fn at_most(report: &mut Report, number: &Field, max: i64, ending: &str) {
    if number.int() > max {
        report.invalid(
            number,
            &format!("must be less than or equal to {max}{ending}"),
        );
    }
}

/// The default, `Always`, counts as none.
fn restart_policy(report: &mut Report, spec: &Field) {
    let policy = spec.at("template.spec.restartPolicy");
    match policy.text() {
        "Always" | "" => report.required(&policy, r#"valid values: "OnFailure", "Never""#),
        "OnFailure" if spec.get("podFailurePolicy").is_some() => {
            let detail = r#"only "Never" is supported when podFailurePolicy is specified"#;
            report.invalid(&policy, detail);
            report.clash(&[&policy, &spec.at("podFailurePolicy")]);
        }
        _ => report.one_of(&policy, &["OnFailure", "Never"]),
    }
}

pub(super) fn warnings(report: &mut Report, spec: &Field) {
    if is_indexed(spec.value)
        && spec.at("completions").int() > MANY
        && spec.at("parallelism").int() > FEW
    {
        let text = "In Indexed Jobs with a number of completions higher than 10^5 and a \
                    parallelism higher than 10^4, Kubernetes might not be able to track \
                    completedIndexes when a big number of indexes fail";
        report.warn(spec, text);
    }
    pod::warn_of_template(report, &spec.at("template"));
}
