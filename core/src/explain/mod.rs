//! Changes with reasons, findings with fixes, schema lint and repairs. It reads what `server` did and merges nothing itself.
//!
//! Each file that makes findings takes a [`Case`](case::Case), and offers fixes through `Case::offer`, which tries them.

mod case;
mod changes;
mod conflicts;
mod finding;
mod fixes;
mod invalid;
mod kept;
mod lint;
mod misfits;
mod not_applied;
mod notices;
mod owner_changes;
mod ownership;
mod patches;
mod refusals;
mod repairs;
mod schema_edits;
mod secret;
mod webhook;
mod words;

pub(crate) use case::outline;
pub use finding::{Amendment, Change, Effect, Finding, Fix, Place, Severity};
pub use lint::lint;
pub(crate) use notices::about_objects;
pub use ownership::{OwnedField, Ownership};
pub(crate) use words::listed;

use crate::ownership::ManagerError;
use crate::request::Resolved;
use crate::server::{Answer, Refusal, Trace, Warning};
use case::Case;
use fixes::Trials;

/// The trace of a write that conflicts is used up: that of the same write when forced has all of its stages and more.
pub(crate) fn explain(resolved: &Resolved, answer: &mut Answer) -> (Vec<Change>, Vec<Finding>) {
    let forced = matches!(answer.result, Err(Refusal::FieldManager(ManagerError::Conflicts(_)))).then(|| {
        answer.trace = Trace::default();
        Resolved { force: true, ..resolved.clone() }.execute()
    });
    let mut case = Case::new(resolved, answer, forced.as_ref());
    // A fix is judged against the errors that there are without it, so a refusal's are worked out first.
    case.trials = Some(Trials::new(resolved, if answer.result.is_err() { findings(&case) } else { Vec::new() }));
    let findings = findings(&case);
    case.forget_places();
    (changes::changes(&case), findings)
}

/// The gravest come first, and so get the first tries at a fix.
fn findings(case: &Case) -> Vec<Finding> {
    let is_spurious = |warning: &Warning| matches!(warning, Warning::LaggingCache { retried: false });
    let mut findings = match &case.answer.result {
        // The refusal is about an older object, so its usual causes and fixes would mislead.
        Err(_) if case.answer.warnings.iter().any(is_spurious) => Vec::new(),
        Err(refusal) => refusals::findings(case, refusal),
        Ok(_) => Vec::new(),
    };
    findings.extend(notices::findings(case));
    findings.extend(owner_changes::reshaped(case));
    if let (Ok(_), Some(result)) = (&case.answer.result, &case.after) {
        findings.extend(secret::overwrites(case));
        findings.extend(not_applied::findings(case, result));
        findings.extend(kept::findings(case));
        findings.extend(owner_changes::findings(case, result));
    }
    findings.sort_by_key(|one| one.severity);
    findings
}
