//! Changes with reasons, findings with fixes, schema lint and repairs. It reads what `server` did and merges nothing itself.
//!
//! Each file that makes findings takes a [`Case`](case::Case), and offers fixes through `Case::offer`, which tries them.

mod aftermath;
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

use crate::request::Resolved;
use crate::server::{Answer, Warning};
use case::Case;
use fixes::Trials;

pub(crate) fn explain(resolved: &Resolved, answer: &Answer) -> (Vec<Change>, Vec<Finding>) {
    // A fix is judged against the errors that there are without it, so a refusal's are worked out first.
    let known = if answer.result.is_err() { findings(&Case::new(resolved, answer, None)) } else { Vec::new() };
    let case = Case::new(resolved, answer, Some(Trials::new(resolved).knowing(&known)));
    (changes::changes(&case), findings(&case))
}

/// The gravest come first, and so get the first tries at a fix.
fn findings<'a>(case: &'a Case<'a>) -> Vec<Finding> {
    let is_spurious = |warning: &Warning| matches!(warning, Warning::LaggingCache { retried: false });
    let mut findings = match &case.answer.result {
        // The refusal is about an older object, so its usual causes and fixes would mislead.
        Err(_) if case.answer.warnings.iter().any(is_spurious) => Vec::new(),
        Err(refusal) => refusals::findings(case, refusal),
        Ok(_) => Vec::new(),
    };
    findings.extend(notices::findings(case));
    findings.extend(aftermath::reshaped(case));
    if let (Ok(_), Some(result)) = (&case.answer.result, &case.after) {
        findings.extend(secret::overwrites(case));
        findings.extend(not_applied::findings(case, result));
        findings.extend(kept::findings(case));
        findings.extend(aftermath::findings(case, result));
    }
    crate::value::sort(&mut findings, |a, b| a.severity.cmp(&b.severity));
    findings
}
