//! The validation of Kubernetes' own kinds.

mod volume_source;

use super::{Candidate, Field, Report, Verdict};
use crate::kinds::Kind;

/// Takes the new object and the old one, which is unset in a create.
type Check = fn(&mut Report, &Field, &Field);

pub(super) struct Validator {
    /// Errors and warnings of the main endpoint, apart from those of every object's metadata.
    object: Check,
    status: Check,
}

impl Validator {
    const fn new(object: Check, status: Check) -> Validator {
        Validator { object, status }
    }

    pub fn run(&self, candidate: Candidate) -> Verdict {
        let mut report = Report::new(candidate);
        report.verdict.errors = candidate
            .kind
            .validate_metadata(candidate.new, candidate.old);
        let check = if candidate.is_status {
            self.status
        } else {
            self.object
        };
        let old = Field::root(candidate.old.unwrap_or(&crate::value::Value::Null));
        check(&mut report, &Field::root(candidate.new), &old);
        report.verdict
    }
}

pub(super) fn validator(kind: &Kind) -> Option<Validator> {
    Some(match (kind.group(), kind.name.as_str()) {
        _ if !kind.is_builtin() => return None,
        // Workloads

        // Definitions

        // Other kinds
        _ => return None,
    })
}
