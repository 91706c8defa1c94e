//! A stored custom resource under its CRD, which may be newer than the object.

use super::mend::Issue;
use crate::explain::{Code, Finding, Severity, listed};
use crate::kinds::{FieldError, Kind};
use crate::server::Caveat;
use crate::typed::{Duplicates, check};
use crate::validation::{Candidate, validate};
use crate::value::{Location, Value};

/// `object` is as the server reads it, which drops the `pruned` places. `is_new` is whether the CRD
/// has yet to be installed.
pub(super) fn issues(kind: &Kind, object: &Value, pruned: &[Location], is_new: bool) -> Vec<Issue> {
    let mut findings = Vec::new();
    let (schema, severity) = match is_new {
        true => ("the new schema", Severity::Error),
        false => ("its schema", Severity::Warning),
    };
    if !pruned.is_empty() {
        let message = format!(
            "It loses {}, which {schema} does not have. No read shows that any more, the next write \
             deletes it for good, and an apply that has it is refused.",
            listed(pruned.iter().map(|place| format!(".{place}")))
        );
        findings.push(Finding::new(Code::StoredFieldPruned, severity, message).about_all(pruned));
    }
    let verdict = |old| {
        let mut verdict = validate(Candidate {
            kind,
            new: object,
            old,
            sent: &Value::Null,
            is_status: false,
        });
        // A dump may be abridged there, and no CRD has a say in it.
        verdict
            .errors
            .retain(|error| !error.field.starts_with("metadata"));
        verdict
    };
    let created = verdict(None);
    if let Some(first) = created.errors.first() {
        let (severity, sequel) = if !verdict(Some(object)).errors.is_empty() {
            (
                Severity::Error,
                "Every write that does not mend that is refused.",
            )
        } else if check(object, kind.ty(), Duplicates::Allowed).is_err() {
            (
                Severity::Error,
                "Every apply fails, and an update cannot be tracked.",
            )
        } else if check(object, kind.ty(), Duplicates::Refused).is_err() {
            let sequel = "It stays stored, but an apply that has those duplicates is refused, and so \
                          is creating it anew, as a restore does.";
            (severity, sequel)
        } else {
            let sequel = "It stays stored, and a write passes as long as it leaves that part as it is. \
                          Creating it anew, as a restore does, is refused.";
            (severity, sequel)
        };
        let causes = listed(created.errors.iter().map(FieldError::to_string));
        let message = format!(
            "It breaks {schema}: {}. {sequel}",
            causes.trim_end_matches('.')
        );
        let finding = Finding::new(Code::StoredObjectInvalid, severity, message);
        findings.push(if first.location.is_empty() {
            finding
        } else {
            finding.about_all(created.errors.iter().map(|error| &error.location))
        });
    }
    let (rules, text) = (created.unchecked.rules, created.unchecked.text);
    let pattern = text.map(|(place, pattern)| Caveat::PatternNotChecked(place, pattern));
    for caveat in [rules.map(Caveat::RulesNotChecked), pattern]
        .into_iter()
        .flatten()
    {
        findings.extend(is_new.then(|| Finding::note(Code::NotChecked, caveat.to_string())));
    }
    findings.into_iter().map(Issue::of).collect()
}
