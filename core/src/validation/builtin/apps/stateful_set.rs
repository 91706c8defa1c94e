//! StatefulSet.

use super::{runs_for_ever, selector, status};
use crate::kinds::{Nature, names};
use crate::release::Gate;
use crate::validation::abridged::is_gap;
use crate::validation::builtin::{Validator, claim, is_new_generation, pod};
use crate::validation::common::{labels, percent};
use crate::validation::{Field, Report};

pub(in crate::validation::builtin) const STATEFUL_SET: Validator =
    Validator::new(stateful_set, |report, new, old| {
        status::replica_counts(report, new, old, &["currentReplicas", "updatedReplicas"])
    });

const FIXED: [&str; 4] = [
    "selector",
    "volumeClaimTemplates",
    "serviceName",
    "podManagementPolicy",
];

fn stateful_set(report: &mut Report, new: &Field, old: &Field) {
    let (spec, old_spec) = (new.at("spec"), old.at("spec"));
    let claims = spec.at("volumeClaimTemplates");
    labels::known_finalizers(report, new);
    let before = report.count();
    check_spec(report, &spec, &old_spec, true);
    if old.is_set() && report.count() > before && was_invalid(report, old) {
        report.verdict.errors.truncate(before);
        check_spec(report, &spec, &old_spec, false);
    }
    if old.is_set() {
        fixed_fields(report, &spec, &old_spec);
    } else {
        for claim in claims.items() {
            claim::spec(report, &claim.at("spec"), &Field::UNSET);
        }
        report.optional_form(&spec.at("serviceName"), names::dns_label);
    }

    if is_new_generation(new, old) {
        pod::warn_of_template(report, &spec.at("template"));
    }
    for claim in claims.items() {
        let shown = if old.is_set() { "Spec" } else { "" };
        claim::warnings(report, &claim.at("spec").named(shown));
    }
    let limit = spec.at("revisionHistoryLimit");
    if limit.int() < 0 {
        let text = "a negative value retains all historical revisions; a value >= 0 is recommended";
        report.warn(&limit, text);
    }
}

/// For years the server did not check a StatefulSet's pods, and it still does not if the stored
/// spec would fail. What only looks cut out of a paste does not count.
fn was_invalid(report: &Report, old: &Field) -> bool {
    let (mut trial, spec) = (Report::new(report.candidate), old.at("spec"));
    check_spec(&mut trial, &spec, &spec, true);
    (trial.verdict.errors.iter()).any(|error| !is_gap(error, old.value))
}

fn check_spec(report: &mut Report, spec: &Field, old: &Field, checks_pods: bool) {
    let policy = spec.at("podManagementPolicy");
    if !matches!(policy.text(), "OrderedReady" | "Parallel") {
        report.invalid(&policy, "must be 'OrderedReady' or 'Parallel'");
        report.choice(&["OrderedReady", "Parallel"]);
    }
    strategy(
        report,
        &spec.at("updateStrategy"),
        &old.at("updateStrategy"),
    );
    let retention = spec.at("persistentVolumeClaimRetentionPolicy");
    for name in ["whenDeleted", "whenScaled"] {
        report.one_of(&retention.at(name), &["Retain", "Delete"]);
    }
    report.all_non_negative(spec, &["replicas", "minReadySeconds", "ordinals.start"]);
    selector(report, &spec.at("selector"), "statefulset");
    let (template, old_template) = (spec.at("template"), &old.value["template"]);
    if !labels::selects_template(report, spec) {
        report.invalid(&spec.at("selector"), "");
    } else if checks_pods {
        let claims = spec.at("volumeClaimTemplates");
        pod::template_with_claims(report, &template, old_template, Some(&claims));
    } else {
        pod::template_metadata(report, &template, old_template);
    }
    runs_for_ever(report, &template, "StatefulSet");
}

fn strategy(report: &mut Report, strategy: &Field, old: &Field) {
    let (ty, rolling) = (strategy.at("type"), strategy.at("rollingUpdate"));
    let may_recreate = report.is_on(Gate::StatefulSetRecreateStrategy)
        || report.release().since(37) && old.at("type").text() == "Recreate";
    if ty.text() == "RollingUpdate" {
        report.non_negative(&rolling.at("partition"));
        if let Some(unavailable) = rolling.get("maxUnavailable") {
            percent::non_negative(report, &unavailable);
            if percent::amount(&unavailable) == 0 {
                report.invalid(&unavailable, "cannot be 0");
            }
            percent::at_most_100(report, &unavailable);
        }
    } else if ty.text() == "OnDelete" || ty.text() == "Recreate" && may_recreate {
        if rolling.is_set() {
            report.invalid(&rolling, "only allowed for updateStrategy 'RollingUpdate'");
            report.clash(&[&ty, &rolling]);
        }
    } else {
        let detail = if may_recreate {
            "must be 'RollingUpdate', 'OnDelete', or 'Recreate'"
        } else {
            "must be 'RollingUpdate' or 'OnDelete'"
        };
        report.invalid(&ty.named("").with(strategy.value), detail);
        report.choice(&["RollingUpdate", "OnDelete", "Recreate"]);
    }
}

fn fixed_fields(report: &mut Report, spec: &Field, old: &Field) {
    let Some(name) = FIXED
        .iter()
        .find(|name| report.differs(&spec.at(name), &old.at(name)))
    else {
        return;
    };
    if report.release().since(37) {
        for name in FIXED {
            report.immutable(&spec.at(name), &old.at(name));
        }
    } else {
        let detail = "updates to statefulset spec for fields other than 'replicas', 'ordinals', \
                      'template', 'updateStrategy', 'revisionHistoryLimit', \
                      'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";
        report.forbidden(&spec.at(name).named(""), detail);
        report.mark(Nature::Immutable);
    }
}
