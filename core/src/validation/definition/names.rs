//! A CRD's own name, its group, and the names of its kind.

use crate::kinds::{Url, names};
use crate::release::Release;
use crate::validation::{Field, Report};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn validate_object_name(report: &mut Report, definition: &Field) {
    let (plural, group) = (
        definition.at("spec.names.plural"),
        definition.at("spec.group"),
    );
    let expected = format!("{}.{}", plural.text(), group.text());
    for key in ["metadata.generateName", "metadata.name"] {
        if let Some(name) = definition.filled(key)
            && name.text() != expected
        {
            report.invalid(&name, r#"must be spec.names.plural+"."+spec.group"#);
        }
    }
}

/// All of a name's faults make one error here, where other kinds give one for each.
fn complain_once(report: &mut Report, field: &Field, preface: &str, complaints: Vec<String>) {
    if !complaints.is_empty() {
        report.invalid(field, &format!("{preface}{}", complaints.join(",")));
    }
}

pub(super) fn validate_label(report: &mut Report, field: &Field) {
    complain_once(report, field, "", names::dns_1035_label(field.text()));
}

pub(super) fn validate_group(report: &mut Report, group: &Field) {
    if !report.require(group) {
        return;
    }
    let mut complaints = names::dns_subdomain(group.text());
    if complaints.is_empty() && !group.text().contains('.') {
        complaints.push("should be a domain with at least one dot".into());
    }
    complain_once(report, group, "", complaints);
}

/// The form of those that are given.
pub(super) fn validate_names(report: &mut Report, given: &Field) {
    for name in ["plural", "singular"] {
        if let Some(field) = given.filled(name) {
            validate_label(report, &field);
        }
    }
    let (kind, list_kind) = (given.at("kind"), given.at("listKind"));
    for field in [&kind, &list_kind] {
        if !field.is_blank() {
            let complaints = names::dns_1035_label(&field.text().to_ascii_lowercase());
            let preface = "may have mixed case, but should otherwise match: ";
            complain_once(report, field, preface, complaints);
        }
    }
    if !kind.is_blank() && kind.text() == list_kind.text() {
        report.invalid(&list_kind, "kind and listKind may not be the same");
    }
    for list in ["shortNames", "categories"] {
        for item in given.at(list).items() {
            validate_label(report, &item);
        }
    }
}

#[derive(PartialEq)]
enum Approval {
    Missing,
    Malformed,
    /// A link to the review, or the admission that there was none.
    Stated,
}

impl Approval {
    fn of(annotation: &str, release: Release) -> Approval {
        let is_link = || {
            Url::of_request(annotation, release)
                .is_ok_and(|url| !url.scheme.is_empty() && !url.host.is_empty())
        };
        match annotation {
            "" => Approval::Missing,
            _ if annotation.starts_with("unapproved") || is_link() => Approval::Stated,
            _ => Approval::Malformed,
        }
    }
}

/// A CRD in one of the Kubernetes project's own groups has to say who approved it.
pub(super) fn validate_approval(report: &mut Report, new: &Field, old: &Field) {
    let group = format!(".{}", new.at("spec.group").text());
    if !group.ends_with(".k8s.io") && !group.ends_with(".kubernetes.io") {
        return;
    }
    let annotations = new.at("metadata.annotations");
    let annotation = annotations.key(APPROVAL);
    let approval = Approval::of(annotation.text(), report.release());
    let before = &old.value["metadata"]["annotations"][APPROVAL];
    if old.is_set() && approval == Approval::of(before.text(), report.release()) {
        return;
    }
    let detail = |form: &str| {
        format!(
            "protected groups must have approval annotation \"{APPROVAL}\"{form}, see \
             https://github.com/kubernetes/enhancements/pull/1111"
        )
    };
    match approval {
        Approval::Missing => report.required(&annotation, &detail("")),
        Approval::Malformed => report.invalid(
            &annotation,
            &detail(" with either a URL or a reason starting with \"unapproved\""),
        ),
        Approval::Stated => {}
    }
}
