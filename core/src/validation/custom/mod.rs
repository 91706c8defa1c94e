//! The validation of a custom resource against its CRD.

pub(super) mod invariants;
mod numbers;
mod ratchet;
pub(super) mod rule;
pub(super) mod rules;
mod scale;
pub(super) mod values;

use std::collections::HashSet;

use super::{Candidate, Field, Report, Verdict, metadata};
use crate::cel::Declared;
use crate::kinds::{FieldError, Reason};
use crate::schema::Structural;
use crate::value::{Location, Quoted, Trail, Value};

pub(super) fn validate(candidate: Candidate) -> Verdict {
    let Candidate { kind, new, old, .. } = candidate;
    let (mut report, root) = (Report::new(candidate), Field::root(new));
    report.verdict.errors = metadata::validate_object(kind, new, old);
    if new["kind"].text() != kind.name.as_str() {
        report.invalid(&root.at("kind"), &format!("must be {}", kind.name));
    }
    if let Some(paths) = &kind.version().scale {
        scale::validate_scale(new, paths, candidate.is_status, &mut report.verdict.errors);
    }
    if let Some(schema) = &kind.version().structural {
        against_schema(&mut report, schema);
        if schema.has_rules {
            against_rules(&mut report, schema);
        }
    }
    warn_of_finalizers(&mut report, &root.at("metadata.finalizers"));
    report.verdict
}

/// The status subresource checks the values of `status` alone, and the lists of the whole object.
fn against_schema(report: &mut Report, schema: &Structural) {
    let Candidate {
        new,
        old,
        is_status,
        ..
    } = report.candidate;
    let (release, verdict) = (report.release(), &mut report.verdict);
    let errors = &mut verdict.errors;
    let violations = invariants::check(new, schema, release);
    if !is_status {
        verdict.unchecked = values::validate(new, old, schema, &Trail::Root, release, errors);
        errors.extend(violations.embedded);
    } else if let Some((status, schema)) = new.get("status").zip(schema.property("status")) {
        let (old, at) = (old.map(|old| &old["status"]), Trail::Root.key("status"));
        verdict.unchecked = values::validate(status, old, schema, &at, release, errors);
    }
    // An object that already breaks a list's uniqueness may go on doing so, in any list.
    let was_sound = |old| invariants::check(old, schema, release).lists.is_empty();
    if !violations.lists.is_empty() && old.is_none_or(was_sound) {
        errors.extend(violations.lists);
    }
}

/// Rules rely on types and sizes, so the server runs none on an object that gets those wrong.
fn against_rules(report: &mut Report, schema: &Structural) {
    let Candidate { new, old, .. } = report.candidate;
    let blocks_rules = |error: &FieldError| {
        use Reason::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
        matches!(
            error.reason,
            NotSupported | Required | TooLong | TooMany | TypeInvalid
        )
    };
    if report.verdict.errors.iter().any(blocks_rules) {
        let detail = "some validation rules were not checked because the object was invalid; \
                      correct the existing errors to complete validation";
        let remark = FieldError::invalid(Location::default(), Value::Null, detail);
        return report.verdict.errors.push(remark);
    }
    let mut run = rules::Run::new(report, rules::BUDGET, true);
    run.start(&Field::root(new), old, Declared::new(schema, true));
}

/// Of a finalizer that the write adds. A built-in kind refuses such a name.
fn warn_of_finalizers(report: &mut Report, finalizers: &Field) {
    const STANDARD: [&str; 3] = ["kubernetes", "orphan", "foregroundDeletion"];
    let old = report.candidate.old.unwrap_or(&Value::Null);
    let known: HashSet<&Value> = old["metadata"]["finalizers"].items().iter().collect();
    let mut given: Vec<&Value> = finalizers.value.items().iter().collect();
    given.sort();
    given.dedup();
    for name in given.iter().filter(|name| !known.contains(*name)) {
        let name = name.text();
        if !name.contains('/') && !STANDARD.contains(&name) {
            let path = if name.contains('.') {
                " including a path (/)"
            } else {
                ""
            };
            let advice = format!(
                "{}: prefer a domain-qualified finalizer name{path} to avoid accidental conflicts \
                 with other finalizer writers",
                Quoted(name)
            );
            report.warn(finalizers, &advice);
        }
    }
}
